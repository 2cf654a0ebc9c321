#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace krige {

inline double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// About the mean, dividing by the count.
inline double variance_of(std::span<const double> values) {
  const double mean = mean_of(values);
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum / static_cast<double>(values.size());
}

/// The unbiased estimate, dividing by one less than the count. NaN for under two values.
inline double sample_variance_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  return variance_of(values) * count / (count - 1);
}

/// The power of ten at or below a positive number, times ten to the `shift`.
inline double power_of_ten_below(double number, int shift = 0) {
  return std::pow(10.0, std::floor(std::log10(number)) + shift);
}

/// Linear between the `levels` at rising `knots`, and constant beyond them.
inline double interpolate(std::span<const double> knots, std::span<const double> levels, double at) {
  const auto past = static_cast<std::size_t>(std::ranges::upper_bound(knots, at) - knots.begin());
  if (past == 0 || past == knots.size()) return past == 0 ? levels.front() : levels.back();
  return std::lerp(levels[past - 1], levels[past], (at - knots[past - 1]) / (knots[past] - knots[past - 1]));
}

/// Linear between the values: 0 or less gives the first, and 1 or more the last.
inline double quantile_of_sorted(std::span<const double> sorted, double share) {
  const double position = std::clamp(share, 0.0, 1.0) * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const double above = sorted[std::min(below + 1, sorted.size() - 1)];
  return sorted[below] + (above - sorted[below]) * (position - static_cast<double>(below));
}

}  // namespace krige
