#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libkrige/core/points.hpp"

namespace krige {

/// A position in a list of samples or targets.
using Index = std::uint32_t;

/// What is measured or predicted: for each site, the value at a place, its slope along a direction, or its
/// average over a block. Samples and targets are both made of these. Any list but `places` may be empty.
struct Sites {
  Points places;
  /// `places.dims` numbers a site. All zeros ask for the value, others for the derivative along that vector.
  std::vector<double> directions{};
  /// Offsets from each place whose average is meant: the points of a block.
  Points stencil{};
  /// One list for each external drift, with a value for each site.
  std::vector<std::vector<double>> drifts{};
  /// Survey or laboratory batch, from 0. A negative one means the average of the batches.
  std::vector<int> batches{};
  /// Which of several models each belongs to, from 0; or -1 for none. See estimate/domains.hpp.
  std::vector<int> domains{};

  [[nodiscard]] std::size_t size() const { return places.size(); }
  [[nodiscard]] std::size_t dims() const { return places.dims; }
  [[nodiscard]] bool is_gradient(std::size_t i) const {
    for (std::size_t k = 0; k < dims() && !directions.empty(); ++k) {
      if (directions[i * dims() + k] != 0) return true;
    }
    return false;
  }
  [[nodiscard]] Sites subset(std::span<const Index> rows) const;
  /// The others must have the same coordinates and drifts.
  void append(const Sites& others);
};

/// Measurements of one variable, in its own units. Any list but `values` may be empty.
struct Samples {
  Sites sites;
  std::vector<double> values;
  std::vector<double> errors{};     ///< Known standard deviation of each measurement.
  std::vector<int> groups{};        ///< The hole of each sample. By default each place is a group.
  std::vector<std::int64_t> ids{};  ///< Row numbers to use in messages. By default from 1.

  [[nodiscard]] std::size_t size() const { return values.size(); }
  [[nodiscard]] std::int64_t id(std::size_t i) const {
    return ids.empty() ? static_cast<std::int64_t>(i) + 1 : ids[i];
  }
  [[nodiscard]] Samples subset(std::span<const Index> rows) const;
  /// Throws unless the lists agree in length, all numbers are finite and no error is negative.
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
