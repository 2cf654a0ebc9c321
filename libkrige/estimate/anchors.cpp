#include "libkrige/estimate/anchors.hpp"

#include <queue>

#include "libkrige/core/box.hpp"
#include "libkrige/estimate/cell.hpp"

namespace krige {
double knob(const char* name, double usual) {
  const char* v = getenv(name);
  return v ? atof(v) : usual;
}

Points place_anchors(const NeighbourSearch& samples, double margin) {
  const Points& places = samples.points();
  const Box box = Box::around(places);
  Cell root{places.dims};
  for (std::size_t k = 0; k < places.dims; ++k) {
    root.middle[k] = box.middle(k);
    root.half[k] = box.side(k) / 2 + margin;
  }
  const auto budget =
      static_cast<std::size_t>(std::min(knob("A_MAX", 1500), places.size() / knob("A_PER", 6)));
  const double gamma = knob("A_GAMMA", 0.5), dense = knob("A_DENSE", 0.5);

  struct Ranked {
    double need;
    Cell cell;
    bool operator<(const Ranked& other) const { return need < other.need; }
  };
  NeighbourQuery query{.count = 48};
  std::priority_queue<Ranked> cells;
  cells.push({0, root});
  while (cells.size() < budget) {
    const Cell parent = cells.top().cell;
    cells.pop();
    for (const double side : {-1, 1}) {
      const Cell cell = parent.part(side);
      samples.find(cell.centre(), query);
      const double reach = std::sqrt(query.squared_reach);
      const double nearest =
          std::sqrt(std::min_element(query.found.begin(), query.found.end())->squared_distance);
      const double gap = std::min(1.0, dense + (1 - dense) * nearest / reach / 0.6);
      cells.push(
          {cell.radius() * gap / std::pow(std::max(reach, cell.radius() * knob("A_CAP", 0.5)), gamma), cell});
    }
  }
  Points anchors{places.dims, {}};
  for (; !cells.empty(); cells.pop()) anchors.push_back(cells.top().cell.centre());
  return anchors;
}

}  // namespace krige
