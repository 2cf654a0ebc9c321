#include "libkrige/core/normal.hpp"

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

}  // namespace krige
