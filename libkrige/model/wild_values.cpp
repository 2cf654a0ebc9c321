#include "libkrige/model/wild_values.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "libkrige/core/neighbours.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/geometry/probes.hpp"
#include "libkrige/model/transform.hpp"

namespace krige {
namespace {

constexpr std::size_t kNeighboursOfWild = 12;
constexpr std::size_t kMostWild = 10;
/// A wild value is past all its neighbours, and all but the most extreme few of the rest, by this many times
/// the range of a rough neighbourhood.
constexpr double kRangesBeyond = 2;
constexpr double kChanceAtWild = 0.4;

double over_support(const WildValue& wild, const Sites& sites, std::size_t i, const auto& of_chance) {
  const Support* support = sites.support_of(i);
  double sum = 0;
  for (std::size_t p = 0; p < (support != nullptr ? support->size() : 1); ++p) {
    double square = 0;
    for (std::size_t k = 0; k < sites.dims(); ++k)
      square +=
          std::pow(sites.places[i][k] + (support != nullptr ? support->offsets[p][k] : 0) - wild.place[k], 2);
    sum += (support != nullptr ? support->weight(p) : 1) *
           of_chance(kChanceAtWild * std::pow(std::max(1 - square / (wild.radius * wild.radius), 0.0), 2));
  }
  return sum;
}

/// The range of values that a fifth of the runs of consecutive samples exceed, among those that vary at all.
double rough_range(const Samples& samples, const auto& scale) {
  std::vector<double> ranges;
  const std::size_t step = std::max(kNeighboursOfWild / 3, samples.size() / 2000);
  for (std::size_t first = 0; first + kNeighboursOfWild <= samples.size(); first += step) {
    const auto [least, most] =
        std::ranges::minmax(std::span(samples.values).subspan(first, kNeighboursOfWild));
    if (least < most) ranges.push_back(scale(most) - scale(least));
  }
  std::ranges::sort(ranges);
  return ranges.size() < 5 ? HUGE_VAL : quantile_of_sorted(ranges, ranges.size() < 20 ? 0.5 : 0.8);
}

std::vector<Neighbour> nearest_to(const Samples& samples, Index row, std::size_t count) {
  std::vector<Neighbour> all(samples.size());
  for (Index i = 0; i < all.size(); ++i)
    all[i] = {squared_distance(samples.sites.places[i], samples.sites.places[row]), i};
  all.erase(all.begin() + row);
  count = std::min(count, all.size());
  std::partial_sort(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count), all.end());
  all.resize(count);
  return all;
}

/// That of a bell which holds the space nearest to the sample. Probes thin out with distance, so a small
/// space is measured too.
double radius_of_influence(const Samples& samples, Index row) {
  constexpr std::size_t kProbes = 20'000;
  const Points& places = samples.sites.places;
  const auto dims = static_cast<double>(places.dims);
  const std::vector<Neighbour> around = nearest_to(samples, row, 1000);
  // Holes and lines have many samples before the next one is reached, and an edge has none beyond it.
  const double reach =
      std::sqrt(around[std::min(around.size() - 1, around.size() / 8 + 4)].squared_distance) / 2;
  std::vector<Index> rows{row};
  for (const Neighbour& each : around) rows.push_back(each.index);
  const NeighbourSearch search(pick(places, rows));
  std::vector<double> probe(places.dims);
  double size = 0;
  for (std::size_t i = 0; i < kProbes; ++i) {
    double weight = 1;
    for (std::size_t k = 0; k < places.dims; ++k) {
      const double t = 2 * evenly_spread(static_cast<double>(i), k) - 1;
      probe[k] = places[row][k] + reach * t * std::abs(t);
      weight *= 4 * reach * std::abs(t);
    }
    size += search.nearest(probe).index == 0 ? weight / kProbes : 0;
  }
  size /= 1 + static_cast<double>(std::ranges::count(around, 0.0, &Neighbour::squared_distance));
  constexpr std::array kUnitBells{16.0 / 15, std::numbers::pi / 3, 32 * std::numbers::pi / 105};
  return std::pow(size / kChanceAtWild / kUnitBells[places.dims - 1], 1 / dims);
}

}  // namespace

std::vector<Index> WildValue::within_reach(const Sites& sites) const {
  double reach = 0;
  for (const Support& support : sites.supports) {
    for (const double offset : support.offsets.coordinates) reach = std::max(reach, 2 * std::abs(offset));
  }
  reach += radius;
  std::vector<Index> rows;
  for (Index i = 0; i < sites.size(); ++i) {
    if (squared_distance(sites.places[i], place) < reach * reach && !sites.is_gradient(i)) rows.push_back(i);
  }
  return rows;
}

double WildValue::chance_at(const Sites& sites, std::size_t i) const {
  return over_support(*this, sites, i, [](double chance) { return chance; });
}

double WildValue::drawn_at(const Sites& sites, std::size_t i, double uniform) const {
  return over_support(*this, sites, i, [&](double chance) { return chance > uniform ? excess : 0; });
}

std::vector<WildValue> restrict_wild_values(Samples& samples) {
  std::vector<double>& values = samples.values;
  if (samples.size() < 50 || samples.sites.dims() > 3 || !samples.sites.directions.empty()) return {};
  const std::size_t most = std::min(kMostWild, samples.size() / 50);
  const bool has_logs = std::ranges::min(values) >= 0;
  const double shift = has_logs ? shift_for(values) : 0;
  const auto logarithm = [&](double value) { return std::log(value + shift); };
  const double range = rough_range(samples, std::identity());
  const double range_of_logs = has_logs ? rough_range(samples, logarithm) : 0;
  const auto is_far = [&](double value, double edge) {
    return std::abs(value - edge) > kRangesBeyond * range &&
           (!has_logs || std::abs(logarithm(value) - logarithm(edge)) > kRangesBeyond * range_of_logs);
  };
  std::vector<WildValue> found;
  for (const double sign : {1, -1}) {
    std::vector<Index> rows = all_rows(samples.size());
    const auto height = [&](Index i) { return sign * values[i]; };
    std::ranges::partial_sort(rows, rows.begin() + static_cast<std::ptrdiff_t>(most) + 1, std::greater(),
                              [&](Index i) { return std::pair(height(i), i); });
    for (const Index row : std::span(rows).first(most)) {
      if (!is_far(values[row], values[rows[most]])) break;
      if (const auto [least, greatest] = samples.bounds_of(row); least != greatest) continue;
      const double edge = values[std::ranges::max(nearest_to(samples, row, kNeighboursOfWild), {},
                                                  [&](const Neighbour& each) { return height(each.index); })
                                     .index];
      if (height(row) < sign * edge || !is_far(values[row], edge)) continue;
      const auto place = samples.sites.places[row];
      const double radius = radius_of_influence(samples, row);
      if (!(radius > 0)) continue;
      found.push_back(
          {samples.id(row), values[row], values[row] - edge, {place.begin(), place.end()}, radius});
      values[row] = edge;
      for (auto* bounds : {&samples.lower, &samples.upper}) {
        if (!bounds->empty()) (*bounds)[row] = NAN;
      }
    }
  }
  return found;
}

void add_excess(std::span<const WildValue> all, const Sites& sites, std::span<double> mean,
                std::span<double> variance) {
  constexpr int kSteps = 64;
  for (const WildValue& wild : all) {
    for (const Index i : wild.within_reach(sites)) {
      const double added = wild.excess * wild.chance_at(sites, i);
      double square = added * wild.excess;
      if (sites.support_of(i) != nullptr) {
        square = 0;
        for (int k = 0; k < kSteps; ++k)
          square += std::pow(wild.drawn_at(sites, i, kChanceAtWild * (k + 0.5) / kSteps), 2) * kChanceAtWild /
                    kSteps;
      }
      mean[i] += added;
      variance[i] += std::max(square - added * added, 0.0);
    }
  }
}

}  // namespace krige
