#include "libkrige/core/normal.hpp"
#include "libkrige/plan/criterion.hpp"

namespace krige::criteria {

Criterion probability_of_improvement() {
  const auto score = [](const Outlook& outlook) {
    const double bar = outlook.bar();
    std::vector<double> logs = outlook.ground.mean;
    for (std::size_t i = 0; i < logs.size(); ++i)
      logs[i] = log_normal_cdf(outlook.goal.sign() * (logs[i] - bar) / outlook.deviation(i));
    return logs;
  };
  return {.name = "pi",
          .aliases = "probability-of-improvement poi",
          .question = "Where is the best so far most likely beaten, by --margin?",
          .meaning = "the chance of beating the best so far",
          .reason = "A chance of {score:.2g} to beat the best so far; expected {mean:.4g}",
          .score = score,
          .in_logs = true};
}

}  // namespace krige::criteria
