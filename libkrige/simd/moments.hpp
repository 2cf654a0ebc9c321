#pragma once

#include <optional>
#include <span>

/// The mean and variance of f(Y) for Gaussian Y, by the trapezoid rule, in place of Y's own. With `shares`,
/// the variance is Var E[f(Y) | X], where X is a component of Y with that share of its variance.
namespace krige::simd {

/// f(y) = max(0, 1 + lambda y)^(1 / lambda), which at 0 is exp(y); or with no lambda, y itself. It is held
/// from `least` to `most`.
struct Power {
  std::optional<double> lambda;
  double least, most;
};
void power_moments(const Power& power, std::span<double> mean, std::span<double> variance,
                   std::span<const double> shares);

/// f is linear between `values`, which stand `step` apart from `first`, and level beyond them.
void table_moments(double first, double step, std::span<const double> values, std::span<double> mean,
                   std::span<double> variance, std::span<const double> shares);

}  // namespace krige::simd
