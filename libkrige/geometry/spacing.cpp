#include "libkrige/geometry/spacing.hpp"

#include <bit>
#include <cmath>
#include <numbers>
#include <optional>
#include <unordered_map>

#include "libkrige/core/box.hpp"
#include "libkrige/core/error.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"

namespace krige {
namespace {

constexpr std::size_t kProbes = 500;
constexpr std::size_t kFarthestRank = 16'384;
constexpr std::size_t kBearings = 12;
/// Of half the opening of a two-way cone. At 47.5° every cone holds a row or a column of a square grid.
constexpr double kSquaredCosine = 0.4564;

/// Chosen by their coordinates, so that the order of rows cannot matter.
std::vector<Index> probe_rows(const Points& samples) {
  std::vector<Index> rows;
  const std::size_t count = samples.size();
  const std::uint64_t step = UINT64_MAX / std::max(count, kProbes);
  for (Index i = 0; i < count; ++i) {
    std::uint64_t key = 0;
    for (const double x : samples[i]) key = Random(key ^ std::bit_cast<std::uint64_t>(x)).bits();
    if (key <= step * kProbes) rows.push_back(i);
  }
  return rows.empty() ? all_rows(count) : rows;
}

/// Squared distances from one sample to the nearest other in each of several horizontal two-way cones.
class Cones {
 public:
  Cones() {
    for (std::size_t k = 0; k < kBearings; ++k) {
      east_[k] = std::sin(std::numbers::pi * static_cast<double>(k) / kBearings);
      north_[k] = std::cos(std::numbers::pi * static_cast<double>(k) / kBearings);
    }
  }

  /// In rising order, and infinite for those that hold none of `others`.
  [[nodiscard]] std::array<double, kBearings> gaps(const Points& samples, std::span<const double> from,
                                                   std::span<const Neighbour> others) const {
    std::array<double, kBearings> nearest{};
    nearest.fill(HUGE_VAL);
    for (const auto [squared, other] : others) {
      const double dx = samples[other][0] - from[0];
      const double dy = samples.dims > 1 ? samples[other][1] - from[1] : 0;
      for (std::size_t k = 0; k < kBearings; ++k) {
        const double along = dx * east_[k] + dy * north_[k];
        nearest[k] = std::min(nearest[k], along * along >= kSquaredCosine * squared ? squared : HUGE_VAL);
      }
    }
    std::ranges::sort(nearest);
    return nearest;
  }

 private:
  std::array<double, kBearings> east_{};
  std::array<double, kBearings> north_{};
};

/// The squared radius of the sample's site, if it is one of many that each have a tight cluster of
/// subsamples.
double squared_site_radius(const NeighbourSearch& search, Index row) {
  constexpr std::size_t kMostInSite = 64;
  constexpr std::size_t kFewestSites = 10;
  // Among samples at random, a leap of this size after so many is rare.
  const auto least_leap = [](std::ptrdiff_t inside) {
    return std::clamp(std::pow(64.0, 1 / static_cast<double>(inside)), 2.2, 8.0);
  };
  NeighbourQuery query{.count = std::min(kMostInSite, search.points().size() / kFewestSites) + 1};
  search.find(search.points()[row], query);
  std::sort(query.found.rbegin(), query.found.rend());
  for (auto outer = query.found.begin(); outer + 2 < query.found.end(); ++outer) {
    const double leap = least_leap(query.found.end() - outer - 2);
    if (outer->squared_distance > leap * leap * outer[1].squared_distance) return outer[1].squared_distance;
  }
  return 0;
}

struct Gap {
  double width = 0;
  bool is_along_line = false;  ///< Nothing was found to either side.
};

/// `same_place` is a squared distance.
Gap gap_at(const NeighbourSearch& search, const Cones& cones, std::span<const double> place,
           double same_place, std::size_t farthest_rank) {
  const Points& samples = search.points();
  NeighbourQuery query{.count = 4};
  std::array<double, kBearings> gaps{};
  do {
    query.count *= 4;
    search.find(place, query);
    std::erase_if(query.found, [&](Neighbour other) { return other.squared_distance <= same_place; });
    gaps = cones.gaps(samples, place, query.found);
    if (gaps.back() < HUGE_VAL) return {std::sqrt(gaps.back())};
  } while (query.count < std::min(samples.size(), farthest_rank));
  // On one section, or in a steep vein, nothing lies across the sheet, and the gap is that along it.
  if (samples.dims == 3 && gaps.front() < HUGE_VAL)
    return {std::sqrt(*std::prev(std::ranges::find(gaps, HUGE_VAL)))};
  // A lone line has only its own step, and there the fourth nearest sample is two steps away.
  if (query.found.empty()) return {};
  const std::size_t rank = query.found.size() < 4 ? 0 : 3;
  std::nth_element(query.found.begin(), query.found.begin() + static_cast<std::ptrdiff_t>(rank),
                   query.found.end());
  return {std::sqrt(query.found[rank].squared_distance) / (rank == 0 ? 1 : 2), true};
}

double median_at_probes(const Points& samples, const std::function<double(Index)>& measure) {
  if (samples.empty()) throw Error("There are no samples with a value.");
  const std::vector<Index> rows = probe_rows(samples);
  std::vector<double> values(rows.size());
  parallel_for(rows.size(), [&](std::size_t i) { values[i] = measure(rows[i]); });
  std::ranges::sort(values);
  return quantile_of_sorted(values, 0.5);
}

double squared_rounding(const Points& samples) { return std::pow(1e-7 * Box::around(samples).diagonal(), 2); }

using PlanPlace = std::array<double, 2>;

/// In plan, the first place by coordinates in each square of a lattice, in that order. With over `most`
/// squares it gives none.
Points one_to_a_square(const Points& places, const PlanPlace& origin, double side,
                       std::size_t most = SIZE_MAX) {
  std::unordered_map<std::uint64_t, PlanPlace> squares;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const PlanPlace place{places[i][0], places.dims > 1 ? places[i][1] : 0};
    // The offset keeps a regular grid of samples off the squares' edges.
    const auto step = [&](std::size_t k) {
      return static_cast<std::uint64_t>((place[k] - origin[k]) / side + 0.318);
    };
    PlanPlace& first = squares.try_emplace(step(0) << 32 ^ step(1), place).first->second;
    first = std::min(first, place);
    if (squares.size() > most) return {2, {}};
  }
  std::vector<PlanPlace> firsts;
  firsts.reserve(squares.size());
  for (const auto& square : squares) firsts.push_back(square.second);
  std::ranges::sort(firsts);
  Points thinned{2, {}};
  for (const PlanPlace& place : firsts) thinned.push_back(place);
  return thinned;
}

/// The gap among the other stations that are like this one and around it, or 0 if they are too few.
double gap_among_peers(const Points& stations, std::span<const Gap> gaps, std::size_t own) {
  constexpr double kFarthest = 2.3;  // Takes in a knight's move on a grid.
  constexpr double kNearest = 0.7;   // Stations along one line or hole must not pass for a grid.
  const double width = gaps[own].width;
  std::vector<std::size_t> peers{own};
  std::vector<double> widths;
  std::size_t i = own;
  while (i > 0 && stations[i - 1][0] >= stations[own][0] - kFarthest * width) --i;
  for (; i < gaps.size() && stations[i][0] <= stations[own][0] + kFarthest * width; ++i) {
    const auto is_within = [&](std::size_t other, double widths_away) {
      return squared_distance(stations[i], stations[other]) < std::pow(widths_away * width, 2);
    };
    if (gaps[i].width < width / 2 || !is_within(own, kFarthest) ||
        std::ranges::any_of(peers, [&](std::size_t peer) { return is_within(peer, kNearest); }))
      continue;
    peers.push_back(i);
    widths.push_back(gaps[i].width);
  }
  if (widths.size() < (gaps[own].is_along_line ? 3U : 5U)) return 0;
  // The narrow ones were passed over, so a third of the way up is about the middle of all.
  std::ranges::sort(widths);
  return std::min(width, quantile_of_sorted(widths, 1.0 / 3));
}

/// A station's spacing holds as far as `full`, and has faded at `none`.
struct WideGround {
  PlanPlace centre;
  double spacing, full, none;
};

std::vector<WideGround> wide_grounds(const NeighbourSearch& samples, double median, double step) {
  constexpr std::size_t kMostStations = 4096;
  constexpr std::size_t kFarthestSite = 1024;
  constexpr double kLeastWider = 1.45;  // Less than this comes by chance among random samples.
  const Box box = Box::around(samples.points());
  const PlanPlace origin{box.low[0], box.low.size() > 1 ? box.low[1] : 0};
  std::optional<NeighbourSearch> thinned;
  if (samples.points().dims != 2 || step < median / 4)
    thinned.emplace(one_to_a_square(samples.points(), origin, median / 2));
  const NeighbourSearch& sites = thinned ? *thinned : samples;
  double side = median / 2;
  Points stations;
  while ((stations = one_to_a_square(sites.points(), origin, side, kMostStations)).empty()) side *= 2;

  const Cones cones;
  std::vector<Gap> gaps(stations.size());
  parallel_chunks(gaps.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      gaps[i] = gap_at(sites, cones, stations[i], median * median / 4, kFarthestSite);
  });
  std::vector<WideGround> grounds;
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const double spacing = gaps[i].width > kLeastWider * median ? gap_among_peers(stations, gaps, i) : 0;
    const double full = std::max(spacing, side);
    if (spacing > kLeastWider * median)
      grounds.push_back({{stations[i][0], stations[i][1]}, spacing, full, full + 2 * spacing});
  }
  return grounds;
}

}  // namespace

double median_spacing(const NeighbourSearch& samples) {
  const double same_place = squared_rounding(samples.points());
  const Cones cones;
  return median_at_probes(samples.points(), [&](Index row) {
    return gap_at(samples, cones, samples.points()[row],
                  std::max(same_place, squared_site_radius(samples, row)), kFarthestRank)
        .width;
  });
}

double median_step(const NeighbourSearch& samples) {
  const double same_place = squared_rounding(samples.points());
  return median_at_probes(samples.points(), [&](Index row) {
    NeighbourQuery query{.count = 8};
    samples.find(samples.points()[row], query);
    std::erase_if(query.found, [&](Neighbour other) { return other.squared_distance <= same_place; });
    return query.found.empty()
               ? 0
               : std::sqrt(std::min_element(query.found.begin(), query.found.end())->squared_distance);
  });
}

double median_rise(const NeighbourSearch& samples, double spacing) {
  return median_at_probes(samples.points(), [&](Index row) {
    const auto from = samples.points()[row];
    const auto miss = [&](double rise) {
      return samples.nearest(std::array{from[0], from[1], from[2] + rise}).squared_distance;
    };
    return 2 * std::sqrt(std::min(miss(spacing / 2), miss(-spacing / 2)));
  });
}

LocalSpacing::LocalSpacing(const NeighbourSearch& samples, double median, double step)
    : median_(median), widest_(median) {
  constexpr double kMostNodes = 400;  // Along a side.
  const std::vector<WideGround> grounds = wide_grounds(samples, median, step);
  if (grounds.empty()) return;
  Points corners{2, {}};
  double narrowest = HUGE_VAL;
  for (const auto& [centre, spacing, full, none] : grounds) {
    corners.push_back(std::array{centre[0] - none, centre[1] - none});
    corners.push_back(std::array{centre[0] + none, centre[1] + none});
    narrowest = std::min(narrowest, spacing);
    widest_ = std::max(widest_, spacing);
  }
  const Box box = Box::around(corners);
  const double cell = std::max(narrowest / 2, box.side(box.longest_axis()) / kMostNodes);
  nodes_per_unit_ = 1 / cell;
  origin_ = {box.low[0] - 2 * cell, box.low[1] - 2 * cell};
  for (std::size_t k = 0; k < 2; ++k) counts_[k] = static_cast<std::size_t>(box.side(k) / cell) + 6;
  nodes_.assign(counts_[0] * counts_[1], median);
  for (const WideGround& ground : grounds) {
    const PlanPlace centre{(ground.centre[0] - origin_[0]) / cell, (ground.centre[1] - origin_[1]) / cell};
    const double full = std::max(ground.full / cell, 1.5);
    const double none = std::max(ground.none / cell, 1.9);
    const auto node = [](double steps) { return static_cast<std::size_t>(steps); };
    for (std::size_t j = node(centre[1] - none); j <= node(centre[1] + none); ++j) {
      for (std::size_t i = node(centre[0] - none); i <= node(centre[0] + none); ++i) {
        const double away =
            std::sqrt(squared_distance(centre, std::array{static_cast<double>(i), static_cast<double>(j)}));
        double& spacing = nodes_[j * counts_[0] + i];
        spacing = std::max(spacing, ground.spacing * std::min(1.0, (none - away) / (none - full)));
      }
    }
  }
}

double LocalSpacing::at(double x, double y) const {
  const double u = (x - origin_[0]) * nodes_per_unit_;
  const double v = (y - origin_[1]) * nodes_per_unit_;
  if (!(u > 0 && v > 0 && u + 1 < static_cast<double>(counts_[0]) && v + 1 < static_cast<double>(counts_[1])))
    return median_;
  const auto i = static_cast<int>(u);
  const auto j = static_cast<int>(v);
  const double* const south = &nodes_[static_cast<std::size_t>(j) * counts_[0] + static_cast<std::size_t>(i)];
  const double* const north = south + counts_[0];
  const double low = south[0] + (u - i) * (south[1] - south[0]);
  const double high = north[0] + (u - i) * (north[1] - north[0]);
  return low + (v - j) * (high - low);
}

}  // namespace krige
