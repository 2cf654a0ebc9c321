#pragma once

#include <array>
#include <functional>

#include "libkrige/geometry/footprint.hpp"

namespace krige {

/// Nearly the convex hull in plan, grown by `margin`: the samples' extent along each of several bearings.
class Outline {
 public:
  Outline(const Points& samples, double margin);

  [[nodiscard]] bool contains(std::span<const double> place) const;

 private:
  struct Side {
    double east, north, limit;
    [[nodiscard]] double along(std::span<const double> place) const {
      return east * place[0] + (place.size() > 1 ? north * place[1] : 0);
    }
  };
  std::array<Side, 24> sides_{};
};

/// Term `count` of Roberts's sequence, which is evenly spread from 0 to 1 in up to three dimensions.
double evenly_spread(double count, std::size_t axis);

/// Calls `use` with about `count` evenly spread places that cover the footprint, a batch at a time. Only
/// boxes near samples are filled, so that far outliers and thin veins cost little. For up to three
/// dimensions.
void probe_near_samples(const Footprint& footprint, std::size_t count,
                        const std::function<void(const Points&)>& use);

/// The distances from evenly spread cells of the footprint to their nearest samples, rising.
std::vector<double> distances_of_cells(const Footprint& footprint);

/// The same for the wider gaps among samples in plan, which the footprint leaves out. Empty if they are under
/// a tenth of the samples' outline.
std::vector<double> distances_in_gaps(const Footprint& footprint);

}  // namespace krige
