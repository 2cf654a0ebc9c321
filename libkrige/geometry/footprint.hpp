#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "libkrige/core/neighbours.hpp"

namespace krige {

class SampledGround;

/// The ground that the samples speak for: that between them, with gaps of three local spacings filled, and a
/// margin of under a spacing. In 3D the margin is under half a spacing, and thinner still above and below. A
/// place's answer depends on no other place, so it is the same on every grid. Threads may share one.
class Footprint {
 public:
  static constexpr double kSpacings = 3;

  /// With `max_distance`, which may be infinite, it is all within that of a sample instead. With over three
  /// coordinates, that defaults to three spacings.
  explicit Footprint(Points samples, std::optional<double> max_distance = {});

  /// The median distance from a sample to the next in its emptiest direction in plan. That is the step of a
  /// square grid, the gap between lines or holes, and about one over the root of the density if at random.
  [[nodiscard]] double spacing() const { return spacing_; }
  /// No place in it is farther from a sample. By default it is at least three spacings.
  [[nodiscard]] double reach() const { return reach_; }
  /// No place in it is farther beyond all the samples along this axis.
  [[nodiscard]] double margin(std::size_t axis = 0) const;
  [[nodiscard]] const NeighbourSearch& search() const { return search_; }

  /// For each place, 1 if it is inside. Quickest where consecutive places lie together.
  [[nodiscard]] std::vector<char> contains(const Points& places) const;
  /// For each place, 1 if a sample is within `reach`.
  [[nodiscard]] std::vector<char> reaches(const Points& places) const;
  /// To the nearest sample; NaN for a place that is not finite.
  [[nodiscard]] std::vector<double> distances(const Points& places) const;

 private:
  NeighbourSearch search_;
  double spacing_;
  double reach_;
  std::shared_ptr<const SampledGround> ground_;  ///< Null if the reach alone decides.
};

}  // namespace krige
