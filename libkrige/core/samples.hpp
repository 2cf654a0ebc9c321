#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <cmath>
#include <utility>
#include "libkrige/core/points.hpp"

namespace krige {

/// A position in a list of samples or targets.
using Index = std::uint32_t;

/// The volume that a site averages over, by its discretisation points.
struct Support {
  Points offsets;                 ///< From the site's place.
  std::vector<double> weights{};  ///< They sum to 1. By default they are equal.

  bool operator==(const Support& other) const {
    return offsets.coordinates == other.offsets.coordinates && weights == other.weights;
  }
  [[nodiscard]] std::size_t size() const { return offsets.size(); }
  [[nodiscard]] double weight(std::size_t point) const {
    return weights.empty() ? 1 / static_cast<double>(size()) : weights[point];
  }
};

/// What is measured or predicted: for each site, a variable's value at a place, its gradient along a
/// direction, or its average over a support. Samples and targets are both made of these. Any list but
/// `places` may be empty.
struct Sites {
  Points places;
  /// `places.dims` numbers a site. All zeros ask for the value, others for the derivative along that vector.
  std::vector<double> directions{};
  /// The distinct supports. With none, every site is a point.
  std::vector<Support> supports{};
  /// The covariates: one list for each external drift, with a value for each site.
  std::vector<std::vector<double>> drifts{};
  /// Survey or laboratory batch, from 0. A negative one means the average of the batches.
  std::vector<int> batches{};
  /// From 0, or -1 for none. With `variables`, it picks each site's component of a `Mixture`.
  std::vector<int> domains{};
  std::vector<int> variables{};  ///< From 0.
  /// Each site's position in `supports`, or -1 for a point. By default all have the first.
  std::vector<int> support_ids{};
  /// Of a sample's core, as a share of the usual length. Its nugget is divided by this, and it counts for
  /// this much in a histogram.
  std::vector<double> lengths{};
  /// The line, hole or batch whose error a sample shares under `shared()`, or -1. By default a model takes
  /// the holes, or else the lines that the layout shows.
  std::vector<int> sources{};

  [[nodiscard]] std::size_t size() const { return places.size(); }
  [[nodiscard]] std::size_t dims() const { return places.dims; }
  [[nodiscard]] bool is_gradient(std::size_t i) const {
    for (std::size_t k = 0; k < dims() && !directions.empty(); ++k) {
      if (directions[i * dims() + k] != 0) return true;
    }
    return false;
  }
  /// Null for a point.
  [[nodiscard]] const Support* support_of(std::size_t i) const {
    if (support_ids.empty()) return supports.empty() ? nullptr : supports.data();
    return support_ids[i] < 0 ? nullptr : &supports[static_cast<std::size_t>(support_ids[i])];
  }
  /// The offsets that all sites average with equal weights, as the blocks of a lattice do. Otherwise empty.
  [[nodiscard]] const Points& discretisation() const;

  [[nodiscard]] Sites subset(std::span<const Index> rows) const;
  /// The others must have the same coordinates and drifts.
  void append(const Sites& others);
  /// Throws unless the lists agree in length, and each support is sound.
  void check() const;
};

/// Measurements, each in its variable's own units. Any list but `values` may be empty.
struct Samples {
  Sites sites;
  std::vector<double> values;
  std::vector<double> errors{};     ///< Known standard deviation of each measurement.
  std::vector<int> groups{};        ///< The hole of each sample. By default each place is a group.
  std::vector<std::int64_t> ids{};  ///< Row numbers to use in messages. By default from 1.
  /// For a bounded (censored) sample, the interval that holds it, which is infinite or NaN on an open side.
  /// Its entry in `values` is a stand-in within them. Both are NaN for an exact sample.
  std::vector<double> lower{}, upper{};

  /// Checked values at points. `measured` is any range of numbers, such as a span or an Eigen vector.
  template <typename Range>
  static Samples at(Points places, const Range& measured) {
    Samples samples{{std::move(places)}, {std::begin(measured), std::end(measured)}};
    samples.check();
    return samples;
  }

  [[nodiscard]] std::size_t size() const { return values.size(); }
  [[nodiscard]] std::int64_t id(std::size_t i) const {
    return ids.empty() ? static_cast<std::int64_t>(i) + 1 : ids[i];
  }
  /// The least and the greatest value that a sample allows: its own twice, unless it has bounds.
  [[nodiscard]] std::pair<double, double> bounds_of(std::size_t i) const {
    const double least = lower.empty() ? NAN : lower[i];
    const double most = upper.empty() ? NAN : upper[i];
    if (std::isnan(least) && std::isnan(most)) return {values[i], values[i]};
    return {std::fmax(least, -HUGE_VAL), std::fmin(most, HUGE_VAL)};
  }
  [[nodiscard]] Samples subset(std::span<const Index> rows) const;
  /// Reads `values`, `lower` and `upper` as a table gives them, with NaN for a blank. A row with bounds but
  /// no value is bounded. So, if there is no such row, is one whose value lies within its bounds. Any other
  /// value is exact, as a rockhead above the total depth is, and so are equal bounds. The stand-in is the
  /// middle of an interval, half of a positive upper bound, or else the lone bound. Throws, naming the row,
  /// if two bounds cross or exclude its value.
  void settle_bounds();
  /// Whether any is exact, or in an interval that is closed and does not start at 0.
  [[nodiscard]] bool has_detected_value() const;
  /// Throws unless the lists agree in length, and every number is possible.
  void check() const;
};

/// 0, 1, ... up to `count`.
std::vector<Index> all_rows(std::size_t count);

/// The same, in an order that is fixed by the seed.
std::vector<Index> shuffled_rows(std::size_t count, std::uint64_t seed);

/// The given rows of a list that holds `width` items a row. An empty list stays empty.
template <typename T>
std::vector<T> pick(const std::vector<T>& list, std::span<const Index> rows, std::size_t width = 1) {
  std::vector<T> picked(list.empty() ? 0 : rows.size() * width);
  if (list.empty()) return picked;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t k = 0; k < width; ++k) picked[i * width + k] = list[rows[i] * width + k];
  }
  return picked;
}

/// Appends to a list of `length` items one of `added`. An empty list stands for `usual` throughout.
template <typename T>
void join(std::vector<T>& list, std::size_t length, const std::vector<T>& more, std::size_t added, T usual) {
  if (list.empty() && more.empty()) return;
  list.resize(length, usual);
  list.insert(list.end(), more.begin(), more.end());
  list.resize(length + added, usual);
}

inline Points pick(const Points& points, std::span<const Index> rows) {
  return {points.dims, pick(points.coordinates, rows, points.dims)};
}

}  // namespace krige
