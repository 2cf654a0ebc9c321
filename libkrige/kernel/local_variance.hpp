#pragma once

#include <array>
#include <span>
#include <vector>
#include "libkrige/core/metric.hpp"
#include "libkrige/core/points.hpp"

namespace krige {

/// A smooth field of the ground's variance, as a share of the usual: the square of a moving average of the
/// sizes of the samples' standardised errors, which one large error moves less than it would their squares.
/// Where samples are few it gives way to a wider average, and that to 1.
class LocalVariance {
 public:
  /// `window` is the weights' standard deviation in `metric`. For up to three coordinates.
  LocalVariance(Metric metric, const Points& places, std::vector<double> squares, double window);

  /// The square root of the field.
  [[nodiscard]] double scale_at(std::span<const double> place) const;
  /// The field at each of its samples, as it would be without those of the same group.
  [[nodiscard]] std::vector<double> without_own_group(std::span<const int> groups) const;
  /// Those that it was made from, scaled to a mean of 1.
  [[nodiscard]] const std::vector<double>& squares() const { return squares_; }

 private:
  using Place = std::array<double, 3>;
  struct Sums {
    double sizes = 0, weights = 0;
  };
  /// Samples are spread over its nodes by quadratic B-splines and read back by them, which together are close
  /// to a Gaussian window, at the cost of three nodes an axis.
  struct Lattice {
    std::size_t dims;
    Place corner{};
    double rate = 0;  ///< Cells in a unit of distance.
    std::array<std::size_t, 3> counts{1, 1, 1};
    std::vector<Sums> nodes{};

    template <typename Visit>
    void around(const Place& place, const Visit& visit) const;
    void add(const Place& place, Sums sums);
    [[nodiscard]] Sums at(const Place& place) const;
  };

  [[nodiscard]] Place in_metric(std::span<const double> place) const;
  [[nodiscard]] static double variance_at(std::span<const Lattice> lattices, const Place& place);

  Metric metric_;
  std::vector<Place> places_;
  std::vector<double> squares_, sizes_;
  std::vector<Lattice> lattices_;  ///< The widest window first.
};

}  // namespace krige
