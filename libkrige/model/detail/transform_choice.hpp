#pragma once

#include <string>
#include <vector>

#include "libkrige/model/detail/cross_validator.hpp"

namespace krige {

/// The transform of this kind for the values, with the options' lambda, shift and limits where they give
/// them.
Transform make_transform(Transform::Kind kind, const Samples& samples, const FitOptions& options);

/// Fits Box-Cox's lambda within 0 to 1, to the nearest 1/32, under the model's kernel and trend.
const Trial& choose_lambda(Trials& trials, Model model);

/// Chooses among none, Box-Cox, log and normal scores, under the model's kernel and trend. Adds a note for
/// each time that the likelihood was overruled.
const Trial& choose_transform(Trials& trials, CrossValidator& validator, Model model,
                              std::vector<std::string>& notes);

}  // namespace krige
