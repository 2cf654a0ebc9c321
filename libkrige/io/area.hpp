#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "libkrige/core/grid.hpp"
#include "libkrige/io/locate.hpp"
#include "libkrige/io/raster_reader.hpp"

namespace krige {

/// Ground in the working CRS: a lease, an exclusion or a mask. It may be shared between threads.
class Area {
 public:
  /// From the polygons of a GIS file; a table of an outline's corners, in order; or a raster's cells that
  /// have data and are not 0. Vectors and tables with no CRS are in the CRS that the samples came in.
  static Area read(const std::filesystem::path& file, const Frame& frame);

  /// The convex hull of the points in plan. Refuses points that lie on one line.
  static Area hull(const Points& points);

  /// For each point, 1 if it is inside or on an edge. Only x and y count.
  [[nodiscard]] std::vector<char> contains(const Points& points) const;
  [[nodiscard]] const Extent& extent() const { return extent_; }

 private:
  struct Edge {
    double x0, y0, x1, y1;
  };
  void add_ring(const Points& ring, bool is_hole);
  void add_vectors(const std::filesystem::path& file, const Frame& frame);
  void index_edges();
  [[nodiscard]] std::size_t strip_of(double y) const;
  [[nodiscard]] bool contains(double x, double y) const;

  Extent extent_ = extent_of({});
  std::optional<Raster> raster_;
  std::vector<Edge> edges_;
  std::vector<std::vector<Edge>> strips_;  ///< The edges that reach into each east-west strip.
};

}  // namespace krige
