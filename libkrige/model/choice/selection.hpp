#pragma once

#include <string>
#include <vector>

#include "libkrige/model/choice/trials.hpp"
#include "libkrige/model/fit.hpp"

namespace krige {

struct Selection {
  const Trial* winner;  ///< Still to be finished.
  std::vector<Candidate> runners_up;
  double inflation;  ///< As in `Fit`.
};

/// Chooses what the options leave open: the transform, then smoothness, anisotropy, more structures, a trend
/// and a local variance, each kept only if it raises the score.
Selection choose_model(Trials& trials, std::vector<std::string>& notes);

}  // namespace krige
