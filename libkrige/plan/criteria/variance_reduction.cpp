#include "libkrige/plan/criterion.hpp"

namespace krige::criteria {

/// In the model's units: a back-transformed variance would send every hole to the richest ground.
Criterion variance_reduction() {
  const auto curve = [](const BlockEstimates& /*blocks*/, const Transform& /*transform*/,
                        const Goal& /*goal*/) {
    return GainCurve([](Index /*block*/, std::span<const double> deviations, std::span<double> gains) {
      for (std::size_t k = 0; k < gains.size(); ++k) gains[k] = deviations[k] * deviations[k];
    });
  };
  return {.name = "ivr",
          .aliases = "variance-reduction integrated-variance-reduction integrated-variance imse",
          .question = "Which holes improve the whole map most?",
          .meaning = "the fall in the blocks' mean variance, in the model's units",
          .reason = "Sharpens the estimates of {blocks}; now {mean:.4g} ± {sd:.4g}",
          .curve = curve};
}

}  // namespace krige::criteria
