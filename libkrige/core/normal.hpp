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

/// log Φ(z) and log(φ(z) + zΦ(z)) = log E[max(Z + z, 0)], accurate in the far tail.
double log_normal_cdf(double z);
double log_normal_excess(double z);

/// The standard normal distribution between two limits, either of which may be infinite.
struct TruncatedNormal {
  TruncatedNormal(double low, double high);

  double log_mass;  ///< Of the interval.
  double mean;
  double variance;
};

/// The standard normal value with this share of the interval's mass below it.
double truncated_quantile(double low, double high, double share);

}  // namespace krige
