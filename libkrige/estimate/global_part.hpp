#pragma once

#include "libkrige/core/team.hpp"
#include "libkrige/estimate/evidence.hpp"

namespace krige {

/// The joint posterior of the trend's coefficients, then of the ground less its trend at each anchor.
struct GlobalPart {
  Matrix mean;  ///< A column for each response.
  Matrix covariance;

  /// From the upper triangle of its precision, and the precision times its mean. False if that is singular.
  [[nodiscard]] bool solve(Matrix precision, const Matrix& pull);
};

/// From all samples. The anchors have their exact prior. Each huddle of samples is conditioned on its nearest
/// anchors and its nearest earlier samples, which gives a valid joint distribution at a cost in step with the
/// samples. All of the team must call it, and each gets the same answer as one process would.
GlobalPart solve_global_part(const Evidence& evidence, const Observations& observations, Team& team,
                             const Progress& progress);

}  // namespace krige
