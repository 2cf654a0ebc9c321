#include "libkrige/core/metric.hpp"

#include <algorithm>

#include "libkrige/core/box.hpp"

namespace krige {
namespace {

Points multiply(const std::vector<double>& matrix, const Points& points) {
  if (matrix.empty()) return points;
  const std::size_t dims = points.dims;
  Points mapped{dims, std::vector<double>(points.coordinates.size())};
  for (std::size_t i = 0, count = points.size(); i < count; ++i) {
    for (std::size_t axis = 0; axis < dims; ++axis) {
      double sum = 0;
      for (std::size_t k = 0; k < dims; ++k) sum += matrix[axis * dims + k] * points[i][k];
      mapped[i][axis] = sum;
    }
  }
  return mapped;
}

/// The greatest length under `to` of the unit axes of `from`.
double stretch(const Metric& from, const Metric& to) {
  Points axes{from.dims, std::vector<double>(from.dims * from.dims)};
  for (std::size_t k = 0; k < from.dims; ++k) axes[k][k] = 1;
  const Points mapped = to.apply(from.undo(axes));
  const std::vector<double> zero(from.dims);
  double longest = 0;
  for (std::size_t k = 0; k < from.dims; ++k) longest = std::max(longest, squared_distance(mapped[k], zero));
  return std::sqrt(longest);
}

}  // namespace

Points Metric::apply(const Points& points) const { return multiply(matrix, points); }

Points Metric::undo(const Points& points) const {
  std::vector<double> inverse(matrix.size());
  const std::vector<double> zero(dims);
  for (std::size_t axis = 0; axis < dims && !matrix.empty(); ++axis) {
    const double norm = squared_distance({&matrix[axis * dims], dims}, zero);
    for (std::size_t k = 0; k < dims; ++k) inverse[k * dims + axis] = matrix[axis * dims + k] / norm;
  }
  return multiply(inverse, points);
}

bool Metric::is_like(const Metric& other) const {
  return stretch(*this, other) * stretch(other, *this) < 1.5;
}

}  // namespace krige
