#pragma once

#include <array>
#include <span>
#include <vector>

#include "libkrige/geometry/plan_index.hpp"

namespace krige {

/// A line in plan across which the ground is cut. In 3D it is a vertical wall.
struct FaultTrace {
  enum class Kind {
    kTips,     ///< It dies out at both ends.
    kThrough,  ///< Its first and last sides go on without end.
    kRing,     ///< Its last corner is its first.
  };
  Points corners;
  Kind kind = Kind::kTips;
  double healing = 0;      ///< Within this distance of a tip, the two sides begin to be correlated.
  std::size_t number = 0;  ///< Of the line that it was drawn as, from 1.
};

/// From lines as they are drawn. Pieces that meet end to end are joined. An end on another line is carried on
/// along that, and one outside the samples' convex hull is carried on outward, so that neither is a tip.
std::vector<FaultTrace> trace_faults(std::span<const Points> lines, const Points& samples);

/// Faults and coastlines. Each has a side function s: its winding number about a place, which rises by 1 from
/// its right to its left, is smooth elsewhere, and is tapered to 0 at its tips and far away. The covariance
/// of two places is multiplied by cos²(π(s - s')/2) for each. That is 0 across the line, and is positive
/// definite, being (1 + cos πs cos πs' + sin πs sin πs')/2. Immutable, so threads may share one.
class Faults {
 public:
  struct Side {
    Index fault;
    double value, cosine, sine;  ///< s, cos πs and sin πs.
  };

  explicit Faults(std::vector<FaultTrace> traces);
  Faults(std::span<const Points> lines, const Points& samples) : Faults(trace_faults(lines, samples)) {}

  [[nodiscard]] const std::vector<FaultTrace>& traces() const { return traces_; }

  /// Appends those that are not 0 at a place, in the order of the faults.
  void add_sides(double x, double y, std::vector<Side>& sides) const;
  /// The factor on the covariance of two places.
  [[nodiscard]] static double passage(std::span<const Side> a, std::span<const Side> b);

  /// What a throw of 1, up on the left, adds to the mean. It is greatest midway and dies out toward the tips.
  [[nodiscard]] double lift(std::size_t fault, double x, double y) const;
  /// The faults whose throws these places can measure: at most `most`, the best measured.
  [[nodiscard]] std::vector<Index> measured_by(const Points& places, std::size_t most) const;

 private:
  struct Prepared {
    std::array<double, 2> centre{};
    double radius = 0;  ///< Of a circle that holds the line.
    double fading = 0;  ///< The throw dies out within this distance of a tip.
    double offset = 0;  ///< Taken off the winding number.
    double south = 0, rate = 0;
    std::vector<std::vector<Index>> strips;  ///< The sides that reach into each east-west strip.

    [[nodiscard]] std::size_t strip_of(double y) const;
  };
  static Prepared prepare(const FaultTrace& trace);
  [[nodiscard]] double winding(std::size_t fault, double x, double y) const;
  [[nodiscard]] double tapered(std::size_t fault, double x, double y, double tip) const;

  std::vector<FaultTrace> traces_;
  std::vector<Prepared> prepared_;
  PlanIndex index_;
};

}  // namespace krige
