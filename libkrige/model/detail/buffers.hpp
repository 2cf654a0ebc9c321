#pragma once

#include <span>
#include <vector>

#include "libkrige/geometry/footprint.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {

/// How much to leave out about each tested sample, besides its group, so that those samples are as far from
/// data as some cells are. The two sets of distances are matched by rank (Milà et al. 2022).
struct Buffers {
  Buffers() = default;
  /// `footprint` is that of the ordered samples, and `cells` are distances, rising.
  Buffers(const OrderedSamples& ordered, const Footprint& footprint, std::span<const Index> rows,
          std::span<const double> cells);

  /// For each of the rows, or 0. Empty if leaving out the group is enough for nearly all.
  std::vector<double> radii;
  std::vector<double> distances;  ///< From each to the nearest sample outside its group.
};

}  // namespace krige
