#include "libkrige/core/normal.hpp"

#include <boost/math/special_functions/erf.hpp>

namespace krige {

double normal_quantile(double probability) {
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, InDouble());
}

}  // namespace krige
