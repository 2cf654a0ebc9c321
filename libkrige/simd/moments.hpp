#pragma once

#include <span>

/// The mean and variance of f(Y) for Gaussian Y, by the trapezoid rule. Y's own mean and variance are
/// replaced. With `shares`, the variance is that of f(Y)'s mean given a part of Y, which has that share of
/// Y's variance.
namespace krige::simd {

/// f(y) = max(0, 1 + lambda y)^(1 / lambda), for positive lambda.
void box_cox_moments(double lambda, std::span<double> mean, std::span<double> variance,
                     std::span<const double> shares);

/// f is linear between `values`, which stand `step` apart from `first`, and level beyond them.
void table_moments(double first, double step, std::span<const double> values, std::span<double> mean,
                   std::span<double> variance, std::span<const double> shares);

}  // namespace krige::simd
