#pragma once

#include <cmath>
#include <numbers>

namespace krige {

inline double normal_density(double z) {
  return std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

inline double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

/// For a probability strictly between 0 and 1.
double normal_quantile(double probability);

}  // namespace krige
