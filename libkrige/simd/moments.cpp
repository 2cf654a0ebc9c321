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

template <typename Function>
HWY_INLINE void integrate(const Function& function, std::span<double> mean, std::span<double> variance) {
  constexpr int kSide = 32;
  constexpr double kStep = 0.25;
  std::array<double, kSide + 1> weights{};
  for (int k = 1; k <= kSide; ++k) weights[k] = kStep * normal_density(k * kStep);
  for (std::size_t i = 0; i < mean.size(); i += kWidth) {
    const std::size_t count = std::min(kWidth, mean.size() - i);
    std::array<double, kWidth> means{};
    std::array<double, kWidth> variances{};
    std::copy_n(&mean[i], count, means.begin());
    std::copy_n(&variance[i], count, variances.begin());
    const Vector centre = load(means.data());
    const Vector step = hn::Sqrt(load(variances.data())) * all(kStep);
    // Summing departures from the median keeps a small variance from cancelling.
    const Vector median = function(centre);
    Vector first = all(0);
    Vector second = all(0);
    for (int k = 1; k <= kSide; ++k) {
      const Vector above = function(hn::MulAdd(all(k), step, centre)) - median;
      const Vector below = function(hn::NegMulAdd(all(k), step, centre)) - median;
      first = hn::MulAdd(all(weights[k]), above + below, first);
      second = hn::MulAdd(all(weights[k]), hn::MulAdd(above, above, below * below), second);
    }
    store(median + first, means.data());
    store(hn::Max(second - first * first, all(0)), variances.data());
    std::copy_n(means.begin(), count, &mean[i]);
    std::copy_n(variances.begin(), count, &variance[i]);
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

void box_cox_moments_here(double lambda, std::span<double> mean, std::span<double> variance) {
  integrate(BoxCox{lambda}, mean, variance);
}

void table_moments_here(double first, double step, std::span<const double> values, std::span<double> mean,
                        std::span<double> variance) {
  integrate(Table{first, step, values}, mean, variance);
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace krige::simd {

HWY_EXPORT(box_cox_moments_here);
HWY_EXPORT(table_moments_here);

void box_cox_moments(double lambda, std::span<double> mean, std::span<double> variance) {
  HWY_DYNAMIC_DISPATCH(box_cox_moments_here)(lambda, mean, variance);
}

void table_moments(double first, double step, std::span<const double> values, std::span<double> mean,
                   std::span<double> variance) {
  HWY_DYNAMIC_DISPATCH(table_moments_here)(first, step, values, mean, variance);
}

}  // namespace krige::simd
#endif
