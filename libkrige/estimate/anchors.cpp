#include "libkrige/estimate/anchors.hpp"

#include <queue>

#include "libkrige/core/box.hpp"
#include "libkrige/estimate/cell.hpp"

namespace krige {
namespace {

/// The anchors are solved densely, in time that grows as their cube. This keeps that a small part of any job:
/// 1,500 for 10,000 samples, and 3,500 for ten million.
std::size_t anchor_budget(std::size_t samples) {
  const auto count = static_cast<double>(samples);
  return static_cast<std::size_t>(std::min(count / 6, 1500 * std::pow(count / 10'000, 0.125)));
}

struct RankedCell {
  double need;
  Cell cell;

  bool operator<(const RankedCell& other) const { return need < other.need; }
};

/// Anchors thin out as the square root of the distance to the samples, and are a little closer where the
/// samples lie to one side than among them. Tuned against exact solves of clusters, lines, holes and clouds.
RankedCell ranked(const Cell& cell, const NeighbourSearch& samples, NeighbourQuery& query) {
  samples.find(cell.centre(), query);
  const double reach = std::max(std::sqrt(query.squared_reach), cell.radius() / 2);
  const double nearest =
      std::sqrt(std::min_element(query.found.begin(), query.found.end())->squared_distance);
  return {cell.radius() / std::sqrt(reach) * std::min(1.0, 0.7 + nearest / reach / 2), cell};
}

}  // namespace

Points place_anchors(const NeighbourSearch& samples, double margin) {
  const Points& places = samples.points();
  const Box box = Box::around(places);
  Cell root{places.dims};
  for (std::size_t k = 0; k < places.dims; ++k) {
    root.middle[k] = box.middle(k);
    root.half[k] = box.side(k) / 2 + margin;
  }
  NeighbourQuery query{.count = 48};
  std::priority_queue<RankedCell> cells;
  cells.push({0, root});
  for (const std::size_t budget = anchor_budget(places.size()); cells.size() < budget;) {
    const Cell parent = cells.top().cell;
    cells.pop();
    for (const double side : {-1, 1}) cells.push(ranked(parent.part(side), samples, query));
  }
  Points anchors{places.dims, {}};
  for (; !cells.empty(); cells.pop()) anchors.push_back(cells.top().cell.centre());
  return anchors;
}

}  // namespace krige
