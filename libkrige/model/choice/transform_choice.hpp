#pragma once

#include <string>
#include <vector>

#include "libkrige/model/choice/cross_validator.hpp"

namespace krige {

/// The transform of this kind for the values, with the options' lambda, shift and limits where they give
/// them.
Transform make_transform(Transform::Kind kind, const Samples& samples, const FitOptions& options);

/// Fits what the options leave open of the model's transform, under its kernel and trend: Box-Cox's lambda
/// within 0 to 1, to the nearest 1/32, and the shift if zeros are censored.
const Trial& fit_transform(Trials& trials, Model model);

/// Chooses among none, Box-Cox, log and normal scores, under the model's kernel and trend. Adds a note for
/// each time that the likelihood was overruled.
const Trial& choose_transform(Trials& trials, CrossValidator& validator, Model model,
                              std::vector<std::string>& notes);

/// The chosen model, unless it misjudges the metal in left-out holes and its kernel does better under another
/// of the transforms that were tried.
const Trial& guard_metal(Trials& trials, CrossValidator& validator, const Trial& chosen,
                         std::vector<std::string>& notes);

}  // namespace krige
