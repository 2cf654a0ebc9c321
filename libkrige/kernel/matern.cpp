#include "libkrige/kernel/matern.hpp"

#include <boost/math/special_functions/bessel.hpp>
#include <cmath>

namespace krige {

Matern::Matern(double nu) : nu_(nu), scale_(std::exp2(1 - nu) / std::tgamma(nu)) {}

double Matern::operator()(double s) const {
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const double r = std::sqrt(2 * nu_ * s);
  if (r < 1e-12) return 1;
  if (r > 200) return 0;
  return scale_ * std::pow(r, nu_) * boost::math::cyl_bessel_k(nu_, r, InDouble());
}

}  // namespace krige
