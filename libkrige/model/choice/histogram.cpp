#include "libkrige/model/choice/histogram.hpp"

#include <algorithm>
#include <numeric>
#include "libkrige/geometry/declustering.hpp"
#include "libkrige/geometry/footprint.hpp"

namespace krige {

std::vector<double> sample_weights(const Sites& sites, bool mixed_units) {
  constexpr std::size_t kMostDeclustered = 20'000;
  // A sample that is nearest to no ground still has a place in the histogram.
  constexpr double kLeastShare = 0.02;
  const auto count = static_cast<double>(sites.size());
  std::vector<double> weights = sites.lengths.empty() ? std::vector(sites.size(), 1.0) : sites.lengths;
  if (!mixed_units && sites.dims() <= 3) {
    // One sample stands for each run of them, as they lie together.
    const std::size_t step = (sites.size() - 1) / kMostDeclustered + 1;
    std::vector<Index> rows;
    for (std::size_t i = 0; i < sites.size(); i += step) rows.push_back(static_cast<Index>(i));
    const std::vector<double> shares = declustering_weights(Footprint(pick(sites.places, rows)));
    for (std::size_t i = 0; i < weights.size(); ++i)
      weights[i] = std::min(weights[i], 1.0) *
                   std::fmax(shares[i / step] / static_cast<double>(step), kLeastShare / count);
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

std::vector<double> spread_over_bounds(const Samples& samples, const std::vector<double>& weights) {
  constexpr int kRounds = 30;
  if (samples.lower.empty() && samples.upper.empty()) return weights;
  std::vector<Index> order = all_rows(samples.size());
  std::ranges::stable_sort(order, {}, [&](Index i) { return samples.values[i]; });
  const std::vector<double> sorted = pick(samples.values, order);
  struct Span {
    std::size_t begin, end;
    double weight;
  };
  std::vector<Span> bounded;
  std::vector<double> exact = pick(weights, order);
  std::vector<double> masses = exact;
  for (std::size_t k = 0; k < order.size(); ++k) {
    const auto [least, most] = samples.bounds_of(order[k]);
    if (least == most) continue;
    // A value on the limit was detected, and so is not among those below it.
    const auto end = static_cast<std::size_t>(std::ranges::lower_bound(sorted, most) - sorted.begin());
    bounded.push_back({static_cast<std::size_t>(std::ranges::lower_bound(sorted, least) - sorted.begin()),
                       std::max(end, k + 1), std::exchange(exact[k], 0)});
  }
  std::vector<double> below(order.size() + 1);
  for (int round = 0; round < kRounds; ++round) {
    std::partial_sum(masses.begin(), masses.end(), below.begin() + 1);
    std::vector<double> steps(below.size());
    for (const auto& [begin, end, weight] : bounded) {
      const double rate = weight / std::max(below[end] - below[begin], 1e-6 * weight);
      steps[begin] += rate;
      steps[end] -= rate;
    }
    double rate = 0;
    for (std::size_t k = 0; k < masses.size(); ++k)
      masses[k] = exact[k] + masses[k] * std::max(rate += steps[k], 0.0);
  }
  std::vector<double> spread(masses.size());
  for (std::size_t k = 0; k < order.size(); ++k) spread[order[k]] = masses[k];
  return spread;
}

}  // namespace krige
