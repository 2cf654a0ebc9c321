

#include "libkrige/plan/criterion.hpp"

namespace krige::criteria {

/// Thompson 1933: one draw for each hole.
Criterion thompson() {
  const auto score = [](const AcquisitionInput& input) {
    std::vector<double> values = input.draw();
    const Transform unclipped = input.transform.without_limits();  // A limit would tie all draws past it.
    for (double& value : values) value = input.goal.sign() * unclipped.backward(value);
    return values;
  };
  return {.name = "thompson",
          .aliases = "thompson-sampling ts",
          .question = "Where is the best spot of one realisation, drawn anew for each hole?",
          .meaning = "the value in that hole's draw",
          .reason = "The best spot, at {score:.4g}, in one realisation; expected {mean:.4g}",
          .score = score,
          .is_grade = true,
          .apart = 0.02};
}

}  // namespace krige::criteria
