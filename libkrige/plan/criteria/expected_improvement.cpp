#include <cmath>

#include "libkrige/core/normal.hpp"
#include "libkrige/plan/criterion.hpp"

namespace krige::criteria {

namespace {

/// The mean improvement in the data's units over that in the transform's, for a mean `z` deviations past the
/// bar. `step` is one deviation in the direction of better.
double grade_per_gaussian(const Transform& transform, double bar, double z, double step) {
  constexpr int kNodes = 48;
  const double low = std::max(z - 6, 0.0);
  const double high = z > -2 ? z + 6 + std::abs(step) : -14 / z;
  const double level = transform.backward(bar);
  double grades = 0;
  double gaussians = 0;
  for (int k = 0; k < kNodes; ++k) {
    const double t = low + (high - low) * (k + 0.5) / kNodes;
    const double weight = std::exp(z > 0 ? -(t - z) * (t - z) / 2 : t * (z - t / 2));
    grades += weight * (transform.backward(bar + t * step) - level);
    gaussians += weight * t * step;
  }
  return grades / gaussians > 1e-100 ? grades / gaussians : 1e-100;
}

}  // namespace

/// Mockus 1978, in logs as in Ament et al. 2023.
Criterion expected_improvement() {
  const auto score = [](const Outlook& outlook) {
    const double bar = outlook.bar();
    std::vector<double> logs = outlook.ground.mean;
    for (std::size_t i = 0; i < logs.size(); ++i) {
      const double step = outlook.goal.sign() * outlook.deviation(i);
      const double z = (logs[i] - bar) / step;
      logs[i] = std::log(outlook.deviation(i)) + log_normal_excess(z);
      if (outlook.transform.kind != Transform::Kind::kNone)
        logs[i] += std::log(grade_per_gaussian(outlook.transform, bar, z, step));
    }
    return logs;
  };
  return {.name = "ei",
          .aliases = "expected-improvement",
          .question = "Where is the best so far beaten by most, on average?",
          .meaning = "the expected improvement on the best so far",
          .reason = "Expected to improve on the best so far by {score:.4g}; now {mean:.4g} ± {sd:.4g}",
          .score = score,
          .in_logs = true};
}

}  // namespace krige::criteria
