#include <cmath>

#include "libkrige/core/statistics.hpp"
#include "libkrige/plan/criterion.hpp"

namespace krige::criteria {

/// Bryan et al. 2005: by how much the 95% interval of the ground reaches past the cut-off.
Criterion straddle() {
  const auto score = [](const Outlook& outlook) {
    const Gaussians& ground = outlook.ground;
    // The ground is ore where its samples average the cut-off.
    const double threshold =
        outlook.transform.gaussian_mean(outlook.goal.cutoff.value_or(0), mean_of(ground.nugget));
    std::vector<double> overlaps = ground.mean;
    for (std::size_t i = 0; i < overlaps.size(); ++i)
      overlaps[i] = 1.96 * outlook.deviation(i) - std::abs(overlaps[i] - threshold);
    return overlaps;
  };
  return {.name = "straddle",
          .aliases = "",
          .question = "Where is it most in doubt whether the ground is ore?",
          .meaning = "how far the 95% interval reaches past the cut-off, in the model's units",
          .reason = "Could be either side of the cut-off: a {chance:.0f}% chance of being above it",
          .score = score,
          .needs_cutoff = true};
}

}  // namespace krige::criteria
