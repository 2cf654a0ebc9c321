#include "libkrige/plan/detail/representatives.hpp"

#include <algorithm>
#include <numeric>

#include "libkrige/core/parallel.hpp"

namespace krige {
namespace {

constexpr std::size_t kProfileBlocks = 64;

/// Each site's share of the kriging variance. Empty if there is none.
std::vector<double> variance_profile(const Mixture& mixture, const Sites& sites) {
  std::vector<double> shares = by_component(
      mixture.components(), sites, 1,
      [&](std::size_t d, const Sites& own) { return Columns{mixture[d].predict(own).variance}; })[0];
  for (double& share : shares) share = std::fmax(share, 0);
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  if (!(sum > 0)) return {};
  for (double& share : shares) share /= sum;
  return shares;
}

double profile_distance(const std::vector<double>& a, const std::vector<double>& b) {
  if (a.size() != b.size()) return 2;
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                            [](double x, double y) { return std::abs(x - y); });
}

}  // namespace

// The greedy start of k-medoids (Kaufman and Rousseeuw 1990).
std::vector<Representative> representatives_of(std::span<const Mixture* const> elements,
                                               const Sites& blocks) {
  std::vector<Representative> chosen;
  if (elements.size() <= kMostValuedElements) {
    for (const Mixture* element : elements) chosen.push_back({element, 1});
    return chosen;
  }
  std::vector<Index> rows = shuffled_rows(blocks.size(), 1);
  rows.resize(std::min(rows.size(), kProfileBlocks));
  const Sites probes = blocks.subset(rows);
  Columns profiles(elements.size());
  parallel_for(elements.size(), [&](std::size_t e) { profiles[e] = variance_profile(*elements[e], probes); });
  std::vector<double> distances(elements.size(), HUGE_VAL);
  std::vector<std::size_t> owners(elements.size());
  for (std::size_t next = 0; next < elements.size() && chosen.size() < kMostValuedElements;) {
    for (std::size_t e = 0; e < elements.size(); ++e) {
      const double distance = profile_distance(profiles[e], profiles[next]);
      if (distance < distances[e]) owners[e] = chosen.size();
      distances[e] = std::min(distances[e], distance);
    }
    chosen.push_back({elements[next], 0});
    std::vector<double> savings(elements.size());
    for (std::size_t c = 0; c < elements.size(); ++c) {
      for (std::size_t e = 0; e < elements.size(); ++e)
        savings[c] += std::max(0.0, distances[e] - profile_distance(profiles[e], profiles[c]));
    }
    const auto best = std::ranges::max_element(savings);
    next = *best > 0 ? static_cast<std::size_t>(best - savings.begin()) : elements.size();
  }
  for (const std::size_t owner : owners) ++chosen[owner].count;
  return chosen;
}

}  // namespace krige
