#include "libkrige/model/scores.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"

namespace krige {
namespace {

/// A sample against the Gaussian distribution that was predicted for it.
struct Comparison {
  const Transform& transform;
  double mean, deviation;
  double least, most;  ///< The sample's value or bounds, in the data's units.
  double low, high;    ///< The same, in deviations from the mean.

  [[nodiscard]] double value_at(double z) const { return transform.backward(mean + z * deviation); }

  /// Twice the quantile loss, averaged over probability. Simpson's rule on each side, in normal scores.
  [[nodiscard]] double crps() const {
    if (!(deviation > 0)) return std::max({0.0, least - value_at(0), value_at(0) - most});
    if (transform.is_identity() && low == high)
      return deviation *
             (low * (2 * normal_cdf(low) - 1) + 2 * normal_density(low) - std::numbers::inv_sqrtpi);
    constexpr double kLast = 5;
    constexpr int kSteps = 16;
    double sum = 0;
    for (const double end : {-kLast, kLast}) {
      const double kink = std::clamp(end > 0 ? high : low, -kLast, kLast);
      const double step = (end - kink) / kSteps;
      for (int k = 0; k <= kSteps && step != 0; ++k) {
        const double node = kink + k * step;
        const double miss = std::max(0.0, end > 0 ? value_at(node) - most : least - value_at(node));
        const int weight = k == 0 || k == kSteps ? 1 : 2 + 2 * (k % 2);
        sum += weight * std::abs(step) / 3 * miss * normal_cdf(end > 0 ? -node : node) * normal_density(node);
      }
    }
    return 2 * sum;
  }

  [[nodiscard]] double expected_value() const {
    if (least == most || !(deviation > 0)) return std::clamp(value_at(0), least, most);
    // Evenly in normal scores, as a long tail holds much of the mean.
    constexpr int kSteps = 8;
    double sum = 0;
    double total = 0;
    for (int k = -kSteps; k <= kSteps; ++k) {
      const double weight = normal_density(k / 2.0);
      sum += weight * value_at(truncated_quantile(low, high, normal_cdf(k / 2.0)));
      total += weight;
    }
    return std::clamp(sum / total, least, most);
  }

  [[nodiscard]] double chance_within_95() const {
    if (low < high) {
      if (low >= kZ95 || high <= -kZ95) return 0;
      return std::exp(TruncatedNormal(std::max(low, -kZ95), std::min(high, kZ95)).log_mass -
                      TruncatedNormal(low, high).log_mass);
    }
    return value_at(-kZ95) <= least && least <= value_at(kZ95) ? 1 : 0;
  }
};

}  // namespace

double standardised_error(const Transform& transform, const Samples& samples, std::size_t i, double mean,
                          double deviation) {
  const auto [low, high] = transform.interval_of(samples, i);
  if (low == high) return (low - mean) / deviation;
  return truncated_quantile((low - mean) / deviation, (high - mean) / deviation,
                            Random(key_of(samples.sites.places[i])).uniform());
}

Outcomes::Outcomes(const Transform& transform, const Samples& samples, std::vector<double> gaussian_mean,
                   std::vector<double> gaussian_variance)
    : observed(samples.values), mean(std::move(gaussian_mean)), variance(std::move(gaussian_variance)) {
  for (const auto list : kOutcomeLists) (this->*list).resize(mean.size(), NAN);
  parallel_chunks(mean.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double deviation = std::sqrt(variance[i]);
      if (std::isnan(mean[i] + deviation)) continue;
      const auto [low, high] = transform.interval_of(samples, i);
      const auto [least, most] = low < high ? samples.bounds_of(i) : std::pair(observed[i], observed[i]);
      const Comparison seen{transform,
                            mean[i],
                            deviation,
                            least,
                            most,
                            (low - mean[i]) / deviation,
                            (high - mean[i]) / deviation};
      lower[i] = seen.value_at(-kZ95);
      upper[i] = seen.value_at(kZ95);
      crps[i] = seen.crps();
      standardised[i] = standardised_error(transform, samples, i, mean[i], deviation);
      error[i] = -seen.expected_value();
      outside[i] = std::max({0.0, lower[i] - most, least - upper[i]});
      covered[i] = deviation > 0 ? seen.chance_within_95() : static_cast<double>(outside[i] == 0);
    }
  });
  transform.to_data_moments(mean, variance);
  for (std::size_t i = 0; i < mean.size(); ++i) {
    if (std::isnan(lower[i])) mean[i] = variance[i] = NAN;
    error[i] += mean[i];
  }
}

Scores score(const Outcomes& outcomes, std::span<const Index> rows) {
  Scores scores;
  for (const Index i : rows) {
    if (std::isnan(outcomes.mean[i])) continue;
    const double error = outcomes.error[i];
    ++scores.count;
    scores.rmse += error * error;
    scores.mae += std::abs(error);
    scores.crps += outcomes.crps[i];
    scores.interval_score += outcomes.upper[i] - outcomes.lower[i] + 40 * outcomes.outside[i];
    scores.coverage += outcomes.covered[i];
    scores.bias += error;
  }
  for (double* sum :
       {&scores.rmse, &scores.mae, &scores.crps, &scores.interval_score, &scores.coverage, &scores.bias}) {
    *sum /= static_cast<double>(scores.count);
  }
  scores.rmse = std::sqrt(scores.rmse);
  return scores;
}

Scores score(const Outcomes& outcomes) { return score(outcomes, all_rows(outcomes.mean.size())); }

}  // namespace krige
