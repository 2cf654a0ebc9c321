#pragma once

#include <functional>
#include "libkrige/core/samples.hpp"
#include "libkrige/drillhole/holes.hpp"

namespace krige {

/// Where holes start.
struct Collars {
  Points places{3, {}};
  std::vector<bool> rises = {};  ///< For each, or for none: whether its hole starts upward.

  static Collars of(std::span<const Hole> holes);
  /// The highest sample of each group.
  static Collars above(const Samples& samples);
};

/// The ground's surface above a 3D model. Threads may share one.
class Topography {
 public:
  /// Of the samples. With more above it, a surface is taken to be wrong.
  static constexpr double kMostShareAbove = 0.05;

  /// Gives the height above each place in plan, or NaN where it is not known.
  using Heights = std::function<std::vector<double>(const Points& plan)>;

  /// No surface: all is ground.
  Topography() = default;
  explicit Topography(Heights heights, bool is_estimate = false)
      : heights_(std::move(heights)), is_estimate_(is_estimate) {}
  /// Kriged through points of the surface, such as `surface_collars`. With none there is no surface.
  static Topography through(const Points& points);

  [[nodiscard]] bool exists() const { return static_cast<bool>(heights_); }
  /// Whether it was kriged through points, and not surveyed.
  [[nodiscard]] bool is_estimate() const { return is_estimate_; }
  /// Only x and y count. Infinite with no surface.
  [[nodiscard]] std::vector<double> heights(const Points& places) const;
  /// The share of the places that lie above it, estimated from about 2,000 of them.
  [[nodiscard]] double share_above(const Points& places) const;

 private:
  Heights heights_;
  bool is_estimate_ = false;
};

/// The first two coordinates of each place.
Points in_plan(const Points& places);

}  // namespace krige
