#include <cmath>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/plan/criterion.hpp"

namespace krige::criteria {

namespace {

/// Where a block's expected grade meets the cut-off, for each Gaussian deviation that is still unexplained.
struct BreakEven {
  static constexpr std::size_t kSteps = 128;

  BreakEven(Transform transform, double cutoff, double most_variance) : most(std::sqrt(most_variance)) {
    // The expected grade never meets a cut-off that is on a limit.
    if (cutoff <= transform.floor.value_or(-HUGE_VAL) || cutoff >= transform.ceiling.value_or(HUGE_VAL))
      transform = transform.without_limits();
    const double half = most * 1e-3;
    for (std::size_t k = 0; k <= kSteps; ++k) {
      const double variance = std::pow(most * static_cast<double>(k) / kSteps, 2);
      means.push_back(transform.gaussian_mean(cutoff, variance));
      std::vector grades{means.back() - half, means.back() + half};
      std::vector variances(2, variance);
      transform.to_data_moments(grades, variances);
      slopes.push_back((grades[1] - grades[0]) / (2 * half));
    }
  }

  double most;
  std::vector<double> means;   ///< The Gaussian mean there.
  std::vector<double> slopes;  ///< d expected grade / d Gaussian mean.
};

/// The expected grade is a martingale, so the gain grows only by its local time at the cut-off (Tanaka's
/// formula): d gain / d s = slope x φ((break-even mean - mean) / s), both taken at the variance left after s.
GainCurve in_grade_units(const BlockEstimates& blocks, const Transform& transform, double cutoff) {
  double most = 1e-200;
  for (const double variance : blocks.sample_variance) most = std::max(most, variance);
  return [&blocks, even = BreakEven(transform, cutoff, most)](Index block, std::span<const double> deviations,
                                                              std::span<double> gains) {
    const double total = blocks.sample_variance[block];
    const auto rate = [&](double s) {
      const double position = std::sqrt(std::max(total - s * s, 0.0)) / even.most;
      return quantile_of_sorted(even.slopes, position) *
             normal_density((quantile_of_sorted(even.means, position) - blocks.gaussians.mean[block]) / s);
    };
    const int parts = gains.size() < 8 ? 8 : 1;
    double sum = 0;
    double from = 0;
    for (std::size_t k = 0; k < gains.size(); from = deviations[k++]) {
      const double width = (deviations[k] - from) / parts;
      for (int part = 0; part < parts && width > 0; ++part) {
        for (const double node : {0.21132486540519, 0.78867513459481})  // Gauss-Legendre
          sum += width / 2 * rate(from + (part + node) * width);
      }
      gains[k] = sum;
    }
  };
}

}  // namespace

/// The profit that is gained, on average, by sorting blocks into ore and waste after the holes, not before.
Criterion value_of_information() {
  const auto curve = [](const BlockEstimates& blocks, const Transform& transform, const Goal& goal) {
    const double cutoff = goal.cutoff.value_or(0);
    if (!blocks.sample_variance.empty()) return in_grade_units(blocks, transform, cutoff);
    return GainCurve(
        [&blocks, cutoff](Index block, std::span<const double> deviations, std::span<double> gains) {
          const double d = std::abs(blocks.gaussians.mean[block] - cutoff);
          for (std::size_t k = 0; k < gains.size(); ++k) {
            const double s = deviations[k];
            gains[k] = d < 12 * s ? s * normal_density(d / s) - d * normal_cdf(-d / s) : 0;
          }
        });
  };
  return {
      .name = "voi",
      .aliases = "value-of-information",
      .question = "Which holes most improve the choice between ore and waste?",
      .meaning = "the expected gain from sorting ore and waste better",
      .reason = "Could change the call on {blocks}; a {chance:.0f}% chance of being above the cut-off here",
      .curve = curve,
      .needs_cutoff = true};
}

}  // namespace krige::criteria
