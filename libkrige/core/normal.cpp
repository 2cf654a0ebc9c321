#include "libkrige/core/normal.hpp"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>

namespace krige {

double normal_quantile(double probability) {
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, InDouble());
}

namespace {

/// Past this, the asymptotic series are good to 1e-8, and the plain formulas start to cancel.
constexpr double kFarTail = -25;

double log_normal_density(double z) { return -z * z / 2 + std::log(normal_density(0)); }

}  // namespace

double log_normal_cdf(double z) {
  if (z > kFarTail) return std::log(normal_cdf(z));
  const double u = 1 / (z * z);
  return log_normal_density(z) - std::log(-z) + std::log1p(u * (-1 + u * (3 - 15 * u)));
}

double log_normal_excess(double z) {
  if (z > kFarTail) return std::log(normal_density(z) + z * normal_cdf(z));
  const double u = 1 / (z * z);
  return log_normal_density(z) - 2 * std::log(-z) + std::log1p(u * (-3 + u * (15 - 105 * u)));
}

TruncatedNormal::TruncatedNormal(double low, double high) : log_mass(0), mean(0), variance(1) {
  if (std::isinf(low) && std::isinf(high)) return;
  // Φ keeps its digits only in the lower tail.
  const double sign = low + high > 0 ? -1 : 1;
  const double a = sign > 0 ? low : -high;
  const double b = sign > 0 ? high : -low;
  const double width = b - a;
  if (width * (1 - a) < 0.01) {
    log_mass = log_normal_density(a + width / 2) + std::log(width);
    mean = sign * (a + width / 2);
    variance = width * width / 12;
    return;
  }
  const double log_below = log_normal_cdf(b);
  log_mass = std::isinf(a) ? log_below : log_below + std::log(-std::expm1(log_normal_cdf(a) - log_below));
  if (b < kFarTail) {  // All but exponential.
    mean = sign * (b - std::min(-1 / b, width / 2));
    variance = std::min(1 / (b * b), width * width / 12);
    return;
  }
  const double at_low = std::isinf(a) ? 0 : std::exp(log_normal_density(a) - log_mass);
  const double at_high = std::exp(log_normal_density(b) - log_mass);
  mean = sign * (at_low - at_high);
  variance = std::max(1 + (at_low > 0 ? a * at_low : 0) - b * at_high - mean * mean, 0.0);
}

double truncated_quantile(double low, double high, double share) {
  if (low + high > 0) return -truncated_quantile(-high, -low, 1 - share);
  const double probability = std::lerp(normal_cdf(low), normal_cdf(high), share);
  return probability > 0 && probability < 1 ? std::clamp(normal_quantile(probability), low, high) : high;
}

}  // namespace krige
