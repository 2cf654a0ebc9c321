#pragma once

#include <cstdint>
#include <vector>

#include "libkrige/geometry/grid.hpp"
#include "libkrige/geometry/ring.hpp"

namespace krige {

/// Rings, lines and points, indexed to tell quickly what they cover.
class AreaEdges {
 public:
  AreaEdges() = default;
  /// A line of one corner is a point. Everything is widened by `margin`, which lines and points need.
  explicit AreaEdges(std::span<const Ring> rings, std::span<const Points> lines = {}, double margin = 0);

  [[nodiscard]] bool empty() const { return strips_.empty(); }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  /// Whether a place is within the margin of an edge, or inside more outer rings than holes.
  [[nodiscard]] bool covers(double x, double y) const;

 private:
  /// From south to north, so that two faces which share an edge agree on which side a place is.
  struct Edge {
    double x0, y0, x1, y1;
    std::uint32_t ring;
    std::int8_t turn;    ///< -1 if the ring runs from north to south here.
    std::int8_t weight;  ///< 1 for an outer ring, -1 for a hole, 0 for a line.
  };
  [[nodiscard]] std::size_t strip_of(double y) const;
  [[nodiscard]] bool is_near(const Edge& edge, double x, double y) const;

  double margin_ = 0;
  Extent extent_ = extent_of({});
  std::vector<std::vector<Edge>> strips_;  ///< The edges that reach into each east-west strip, ring by ring.
};

}  // namespace krige
