#include "libkrige/plan/criterion.hpp"

namespace krige::criteria {

Criterion confidence_bound() {
  const auto score = [](const AcquisitionInput& input) {
    const double sign = input.goal.sign();
    const Transform unclipped = input.transform.without_limits();  // A limit would tie all bounds past it.
    std::vector<double> bounds = input.latent.mean;
    for (std::size_t i = 0; i < bounds.size(); ++i)
      bounds[i] = sign * unclipped.backward(bounds[i] + sign * input.goal.confidence * input.deviation(i));
    return bounds;
  };
  return {.name = "ucb",
          .aliases = "confidence-bound bound lcb",
          .question = "Where could the best value be?",
          .meaning = "the confidence bound of the value",
          .reason = "Expected {mean:.4g}, and the value could reach {score:.4g}",
          .score = score,
          .is_grade = true};
}

}  // namespace krige::criteria
