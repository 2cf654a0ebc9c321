#pragma once

#include <string>
#include <vector>

#include "libkrige/project/result.hpp"
#include "libkrige/validate/validation.hpp"

namespace krige {

/// How one model did.
struct Validated {
  std::string model;
  Samples samples;
  Folds folds = {};  ///< Over which the spread of scores is taken.
  Outcomes outcomes = {};
};

/// The models' scores side by side, and a `verdict` on the first. `scheme` is null for a test on other
/// samples.
void describe_scores(const std::vector<Validated>& models, const Scheme* scheme, Result& result);

}  // namespace krige
