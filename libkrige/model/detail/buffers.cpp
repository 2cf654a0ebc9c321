#include "libkrige/model/detail/buffers.hpp"

#include <cmath>

#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/geometry/lines.hpp"

namespace krige {

namespace {

/// A gap in a line has samples that point into it from both sides, where a cell is near one line only. So a
/// gap is as hard to fill only if it is longer, and longer still on a contour, whose value is the same at
/// both ends.
double stretch_at(const Samples& samples, const NeighbourSearch& search, Index row) {
  if (samples.sites.dims() != 2) return 1;
  return is_level_at(search, samples.values, row) ? 1.5 : heading_at(search, row) ? 1.2 : 1;
}

/// Whether samples are nearer to one another than cells are to them, by more than a few at random can be.
bool are_nearer(std::vector<double> distances, std::span<const double> cells) {
  std::ranges::sort(distances);
  const double least = 1.4 + 4 / std::sqrt(static_cast<double>(distances.size()));
  return std::ranges::any_of(std::array{0.25, 0.5, 0.75, 0.9}, [&](double share) {
    return quantile_of_sorted(cells, share) > least * quantile_of_sorted(distances, share);
  });
}

}  // namespace

Buffers::Buffers(const OrderedSamples& ordered, const Footprint& footprint, std::span<const Index> rows,
                 std::span<const double> cells)
    : distances(rows.size()) {
  // A cell that is less than this many times as far needs no buffer.
  constexpr double kNearEnough = 1.4;
  const std::vector<int>& groups = ordered.samples.groups;
  std::vector<double> shaken(rows.size());
  parallel_chunks(rows.size(), 512, [&](std::size_t begin, std::size_t end) {
    NeighbourQuery query{.groups = groups};
    for (std::size_t i = begin; i < end; ++i) {
      query.without_group = groups[rows[i]];
      footprint.search().find(ordered.samples.sites.places[rows[i]], query);
      distances[i] = query.found.empty() ? HUGE_VAL : std::sqrt(query.found[0].squared_distance);
      // Along lines or on a grid, all are about equal.
      shaken[i] = distances[i] * Random(rows[i], {1}).uniform(0.8, 1.2);
    }
  });
  if (cells.empty() || !are_nearer(distances, cells)) return;
  std::vector<Index> order = all_rows(rows.size());
  std::ranges::stable_sort(order, {}, [&](Index i) { return shaken[i]; });
  radii.resize(rows.size());

  for (double rank = 0.5; const Index i : order) {
    const double wanted = quantile_of_sorted(cells, rank++ / static_cast<double>(rows.size()));
    if (wanted < kNearEnough * distances[i]) continue;
    // The nearest that is left lies a little beyond the buffer.
    const double stretch = std::min(stretch_at(ordered.samples, footprint.search(), rows[i]),
                                    wanted / distances[i] / kNearEnough);
    radii[i] = std::max(stretch * wanted - distances[i] / 2, 1.01 * distances[i]);
  }
}

}  // namespace krige
