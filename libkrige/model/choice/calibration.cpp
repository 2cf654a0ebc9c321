#include "libkrige/model/choice/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/statistics.hpp"

namespace krige {
namespace {

/// Prior standard deviations of the logarithms of the factor's two parts.
constexpr double kPriorOfVariance = 0.7;
constexpr double kPriorOfTails = 0.15;

/// An estimate of a logarithm, shrunk as under a prior about 0.
double shrunk(double estimate, double variance, double prior_deviation) {
  return estimate / (1 + variance / (prior_deviation * prior_deviation));
}

}  // namespace

double calibration_for(std::span<const double> errors) {
  constexpr std::size_t kRuns = 16;
  constexpr double kLargestError = 5;
  if (errors.size() < kRuns) return 1;
  const auto count = static_cast<double>(errors.size());
  // Neighbours miss together, so the evidence is counted in runs of them.
  std::vector<double> sizes, runs(kRuns);
  for (std::size_t i = 0; i < errors.size(); ++i)
    runs[i * kRuns / errors.size()] +=
        std::pow(sizes.emplace_back(std::min(std::abs(errors[i]), kLargestError)), 2) * kRuns / count;
  const double square = mean_of(runs);
  if (!(square > 0)) return 1;
  // Heavy tails move the ends of the 95% interval too.
  std::ranges::sort(sizes);
  double seen = 0;
  double expected = 0;
  for (const double share : {0.93, 0.94, 0.95, 0.96, 0.97}) {
    seen += quantile_of_sorted(sizes, (share * (count + 1) - 1) / (count - 1));
    expected += normal_quantile((1 + share) / 2);
  }
  const double tails = seen > 0 ? 2 * std::log(seen / expected) - std::log(square) : 0;
  const double factor = std::exp(
      shrunk(std::log(square), sample_variance_of(runs) / kRuns / (square * square), kPriorOfVariance) +
      shrunk(tails, 2.5 / count, kPriorOfTails));
  return std::clamp(factor, 0.25, 25.0);
}

double doubt_factor(std::size_t parameters, const Observations& observations) {
  // A bound says about half as much as a value.
  const double count =
      static_cast<double>(observations.size()) - static_cast<double>(observations.censored.size()) / 2;
  return 1 + (2.5 + 2 * static_cast<double>(parameters)) / count;
}

}  // namespace krige
