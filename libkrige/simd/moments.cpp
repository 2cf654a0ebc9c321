#include "libkrige/simd/moments.hpp"

#include <algorithm>
#include <array>

#include "libkrige/core/normal.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libkrige/simd/moments.cpp"
#include <hwy/foreach_target.h>

#include "libkrige/simd/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace krige::simd::HWY_NAMESPACE {

constexpr int kMostNodes = 32;  ///< On each side of the mean.
constexpr double kNodeStep = 0.25;
constexpr int kOrders = 12;

/// For each order from 0: each node's weight times the normalised Hermite polynomial there.
const auto& hermite_weights() {
  static const auto kWeights = [] {
    std::array<std::array<double, kMostNodes + 1>, kOrders + 1> weights{};
    for (int k = 1; k <= kMostNodes; ++k) {
      const double z = k * kNodeStep;
      weights[0][k] = kNodeStep * normal_density(z);
      for (int n = 1; n <= kOrders; ++n)
        weights[n][k] =
            (z * weights[n - 1][k] - std::sqrt(n - 1) * weights[std::max(n - 2, 0)][k]) / std::sqrt(n);
    }
    return weights;
  }();
  return kWeights;
}

/// Each Hermite coefficient of order n gives its square times share^n (Chilès and Delfiner 2012,
/// section 6.5). `sums` are f above the mean plus f below it, node by node, and then their differences.
HWY_INLINE Vector variance_given_part(const Vector (&sums)[2][kMostNodes + 1], int nodes, Vector total,
                                      Vector share) {
  const auto& weights = hermite_weights();
  Vector coefficients[kOrders + 1];
  for (Vector& coefficient : coefficients) coefficient = all(0);
  for (int k = 1; k <= nodes; ++k) {
    for (int n = 1; n <= kOrders; ++n)
      coefficients[n] = hn::MulAdd(all(weights[n][k]), sums[n % 2][k], coefficients[n]);
  }
  Vector power = all(1);
  Vector variance = all(0);
  for (int n = 1; n <= kOrders; ++n) {
    const Vector square = coefficients[n] * coefficients[n];
    power = power * share;
    variance = hn::MulAdd(square, power, variance);
    total = total - square;
  }
  // Only a step in f leaves much to higher orders, and then about twice the last is typical of them.
  return hn::MulAdd(hn::Max(total, all(0)), power * power, variance);
}

template <typename Function>
HWY_INLINE void integrate(const Function& function, int nodes, std::span<double> mean,
                          std::span<double> variance, std::span<const double> shares) {
  const auto& weights = hermite_weights()[0];
  for (std::size_t i = 0; i < mean.size(); i += kWidth) {
    const std::size_t count = std::min(kWidth, mean.size() - i);
    std::array<double, kWidth> part{};
    const auto read = [&](std::span<const double> from) {
      std::copy_n(&from[i], count, part.begin());
      return part.data();
    };
    const Vector centre = load(read(mean));
    const Vector step = hn::Sqrt(load(read(variance))) * all(kNodeStep);
    // Summing departures from the median keeps a small variance from cancelling.
    const Vector median = function(centre);
    Vector sums[2][kMostNodes + 1];
    Vector first = all(0);
    Vector second = all(0);
    for (int k = 1; k <= nodes; ++k) {
      const Vector above = function(hn::MulAdd(all(k), step, centre)) - median;
      const Vector below = function(hn::NegMulAdd(all(k), step, centre)) - median;
      sums[0][k] = above + below;
      sums[1][k] = above - below;
      first = hn::MulAdd(all(weights[k]), sums[0][k], first);
      second = hn::MulAdd(all(weights[k]), hn::MulAdd(above, above, below * below), second);
    }
    store(median + first, part.data());
    std::copy_n(part.begin(), count, &mean[i]);
    const Vector total = hn::Max(second - first * first, all(0));
    store(shares.empty() ? total : variance_given_part(sums, nodes, total, load(read(shares))), part.data());
    std::copy_n(part.begin(), count, &variance[i]);
  }
}

struct BoxCox {
  double lambda;

  HWY_INLINE Vector operator()(Vector y) const {
    const Vector base = hn::MulAdd(all(lambda), y, all(1));
    const Vector power = hn::Min(log(hn::Max(base, all(1e-280))) * all(1 / lambda), all(300));
    return hn::IfThenElseZero(base > all(0), exp(power));
  }
};

struct Table {
  double first;
  double step;
  std::span<const double> values;

  HWY_INLINE Vector operator()(Vector y) const {
    const Vector given = (y - all(first)) * all(1 / step);
    const Vector position = hn::Min(hn::IfThenElseZero(given > all(0), given),
                                    all(static_cast<double>(values.size()) - 1 - 1e-9));
    const Vector below = hn::Floor(position);
    const auto at = hn::ConvertTo(IntegerTag(), below);
    const Vector low = hn::GatherIndex(Tag(), values.data(), at);
    return hn::MulAdd(hn::GatherIndex(Tag(), values.data() + 1, at) - low, position - below, low);
  }
};

void box_cox_moments_here(double lambda, std::span<double> mean, std::span<double> variance,
                          std::span<const double> shares) {
  integrate(BoxCox{lambda}, kMostNodes, mean, variance, shares);
}

void table_moments_here(double first, double step, std::span<const double> values, std::span<double> mean,
                        std::span<double> variance, std::span<const double> shares) {
  // A table is bounded, so six standard deviations are enough.
  integrate(Table{first, step, values}, 24, mean, variance, shares);
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace krige::simd {

HWY_EXPORT(box_cox_moments_here);
HWY_EXPORT(table_moments_here);

void box_cox_moments(double lambda, std::span<double> mean, std::span<double> variance,
                     std::span<const double> shares) {
  HWY_DYNAMIC_DISPATCH(box_cox_moments_here)(lambda, mean, variance, shares);
}

void table_moments(double first, double step, std::span<const double> values, std::span<double> mean,
                   std::span<double> variance, std::span<const double> shares) {
  HWY_DYNAMIC_DISPATCH(table_moments_here)(first, step, values, mean, variance, shares);
}

}  // namespace krige::simd
#endif
