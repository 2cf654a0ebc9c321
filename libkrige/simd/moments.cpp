#include "libkrige/simd/moments.hpp"

#include <algorithm>
#include <array>
#include <vector>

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

/// For each order from 0: each node's weight times the normalised Hermite polynomial there. Node k stands for
/// those at k and -k, so the middle one has half its weight.
const auto& hermite_weights() {
  static const auto kWeights = [] {
    std::array<std::array<double, kMostNodes + 1>, kOrders + 1> weights{};
    for (int k = 0; k <= kMostNodes; ++k) {
      const double z = k * kNodeStep;
      weights[0][k] = kNodeStep * normal_density(z) * (k == 0 ? 0.5 : 1);
      for (int n = 1; n <= kOrders; ++n)
        weights[n][k] =
            (z * weights[n - 1][k] - std::sqrt(n - 1) * weights[std::max(n - 2, 0)][k]) / std::sqrt(n);
    }
    return weights;
  }();
  return kWeights;
}

/// A function at the nodes, less its value at the mean, which keeps a small variance from cancelling.
struct Departures {
  Vector median;
  Vector sums[2][kMostNodes + 1];  ///< That above the mean plus that below it, and then their difference.
  Vector squares[kMostNodes + 1];  ///< The sum of their squares.

  HWY_INLINE void set(int node, Vector above, Vector below, Vector sum_of_squares) {
    sums[0][node] = above + below;
    sums[1][node] = above - below;
    squares[node] = sum_of_squares;
  }
};

/// Var E[f(Y) | X] = Σ cₙ² shareⁿ, for Hermite coefficients cₙ (Chilès and Delfiner 2012, section 6.5).
/// Smoothing has divided cₙ² by `Function::kSmoothing`ⁿ.
template <typename Function>
HWY_INLINE Vector variance_given_part(const Departures& at, Vector total, Vector share) {
  const auto& weights = hermite_weights();
  Vector coefficients[kOrders + 1];
  for (Vector& coefficient : coefficients) coefficient = all(0);
  for (int k = 0; k <= Function::kNodes; ++k) {
    for (int n = 1; n <= kOrders; ++n)
      coefficients[n] = hn::MulAdd(all(weights[n][k]), at.sums[n % 2][k], coefficients[n]);
  }
  Vector power = all(1);
  Vector variance = all(0);
  double restored = 1;
  for (int n = 1; n <= kOrders; ++n) {
    restored *= Function::kSmoothing;
    const Vector square = coefficients[n] * coefficients[n] * all(restored);
    power = power * share;
    variance = hn::MulAdd(square, power, variance);
    total = total - square;
  }
  // Higher orders matter only if f has a step, and are then taken at twice the last order.
  return hn::MulAdd(hn::Max(total, all(0)), power * power, variance);
}

template <typename Function>
HWY_INLINE void integrate(const Function& function, std::span<double> mean, std::span<double> variance,
                          std::span<const double> shares) {
  const auto& weights = hermite_weights()[0];
  for (std::size_t i = 0; i < mean.size(); i += kWidth) {
    const std::size_t count = std::min(kWidth, mean.size() - i);
    std::array<double, kWidth> part{};
    const auto read = [&](std::span<const double> from) {
      std::copy_n(&from[i], count, part.begin());
      return part.data();
    };
    const Vector centre = load(read(mean));
    const Vector step = hn::Sqrt(load(read(variance))) * all(kNodeStep / std::sqrt(Function::kSmoothing));
    Departures at;
    function.sample(centre, step, at);
    Vector first = all(0);
    Vector second = all(0);
    for (int k = 0; k <= Function::kNodes; ++k) {
      first = hn::MulAdd(all(weights[k]), at.sums[0][k], first);
      second = hn::MulAdd(all(weights[k]), at.squares[k], second);
    }
    store(at.median + first, part.data());
    std::copy_n(part.begin(), count, &mean[i]);
    const Vector total = hn::Max(second - first * first, all(0));
    store(shares.empty() ? total : variance_given_part<Function>(at, total, load(read(shares))), part.data());
    std::copy_n(part.begin(), count, &variance[i]);
  }
}

struct BoxCox {
  static constexpr int kNodes = kMostNodes;
  static constexpr double kSmoothing = 1;
  Power power;

  [[nodiscard]] HWY_INLINE Vector unlimited(Vector y) const {
    if (!power.lambda) return y;
    if (*power.lambda == 0) return exp(hn::Min(y, all(300)));
    const Vector base = hn::MulAdd(all(*power.lambda), y, all(1));
    // Quarters and halves are the usual choices, and need no logarithm.
    if (*power.lambda == 0.5 || *power.lambda == 0.25) {
      const Vector square = hn::IfThenElseZero(base > all(0), base * base);
      return *power.lambda == 0.5 ? square : square * square;
    }
    const Vector exponent = hn::Min(log(hn::Max(base, all(1e-280))) * all(1 / *power.lambda), all(300));
    return hn::IfThenElseZero(base > all(0), exp(exponent));
  }
  HWY_INLINE Vector operator()(Vector y) const {
    return hn::Min(hn::Max(unlimited(y), all(power.least)), all(power.most));
  }
  HWY_INLINE void sample(Vector centre, Vector step, Departures& at) const {
    at.median = (*this)(centre);
    at.set(0, all(0), all(0), all(0));
    for (int k = 1; k <= kNodes; ++k) {
      const Vector above = (*this)(hn::MulAdd(all(k), step, centre)) - at.median;
      const Vector below = (*this)(hn::NegMulAdd(all(k), step, centre)) - at.median;
      at.set(k, above, below, hn::MulAdd(above, above, below * below));
    }
  }
};

/// Linear between its entries, and level beyond them. Tied values make steps in it, which values at the nodes
/// would place only to within a node. So each node takes the exact means of f and f² over its cell, from
/// their integrals. That adds a uniform error to the Gaussian, whose variance is shrunk to make up for it
/// (Sheppard's correction).
class Table {
 public:
  static constexpr int kNodes = 22;  ///< A table is bounded, so 5.5 standard deviations are enough.
  static constexpr double kSmoothing = 1 + kNodeStep * kNodeStep / 12;

  Table(double first, double step, std::span<const double> values)
      : first_(first), step_(step), level_(values[values.size() / 2]), integrals_(1), square_integrals_(1) {
    for (const double value : values) values_.push_back(value - level_);
    for (std::size_t j = 1; j < values_.size(); ++j) {
      const double a = values_[j - 1];
      const double b = values_[j];
      integrals_.push_back(integrals_.back() + (a + b) / 2);
      square_integrals_.push_back(square_integrals_.back() + (a * a + a * b + b * b) / 3);
    }
  }

  HWY_INLINE void sample(Vector centre, Vector step, Departures& at) const {
    const Vector middle = (centre - all(first_)) * all(1 / step_);
    const Vector width = step * all(1 / step_);
    const Vector median = edge_at(middle).value;
    // Over a cell this narrow the integrals would cancel, and f is all but straight.
    const auto is_narrow = width < all(0.02);
    const Vector scale = all(1) / hn::IfThenElse(is_narrow, all(1), width);
    Vector means[2 * kNodes + 1];
    Vector squares[2 * kNodes + 1];
    Edge low = edge_at(hn::MulAdd(all(-kNodes - 0.5), width, middle));
    for (int k = 0; k <= 2 * kNodes; ++k) {
      const Edge high = edge_at(hn::MulAdd(all(k - kNodes + 0.5), width, middle));
      const Vector a = low.value - median;
      const Vector b = high.value - median;
      const Vector mean = (high.integral - low.integral) * scale - median;
      const Vector square =
          (high.square_integral - low.square_integral) * scale - median * (mean + mean + median);
      // The table only rises, so it is level across a cell whose edges are.
      const auto is_straight = hn::Or(is_narrow, a == b);
      means[k] = hn::IfThenElse(is_straight, (a + b) * all(0.5), mean);
      squares[k] = hn::IfThenElse(is_straight, hn::MulAdd(a, a + b, b * b) * all(1.0 / 3), square);
      low = high;
    }
    at.median = median + all(level_);
    for (int k = 0; k <= kNodes; ++k)
      at.set(k, means[kNodes + k], means[kNodes - k], squares[kNodes + k] + squares[kNodes - k]);
  }

 private:
  struct Edge {
    Vector value, integral, square_integral;
  };

  /// At a position in steps from the first entry.
  [[nodiscard]] HWY_INLINE Edge edge_at(Vector given) const {
    const Vector position = hn::Min(hn::IfThenElseZero(given > all(0), given),
                                    all(static_cast<double>(values_.size()) - 1 - 1e-9));
    const Vector below = hn::Floor(position);
    const Vector part = position - below;
    const Vector beyond = given - position;
    const auto at = hn::ConvertTo(IntegerTag(), below);
    const Vector a = hn::GatherIndex(Tag(), values_.data(), at);
    const Vector b = hn::MulAdd(hn::GatherIndex(Tag(), values_.data() + 1, at) - a, part, a);
    return {b, hn::GatherIndex(Tag(), integrals_.data(), at) + hn::MulAdd(part * all(0.5), a + b, beyond * b),
            hn::GatherIndex(Tag(), square_integrals_.data(), at) +
                hn::MulAdd(part * all(1.0 / 3), hn::MulAdd(a, a + b, b * b), beyond * b * b)};
  }

  double first_, step_;
  double level_;  ///< Taken off the values, to keep the integrals small.
  std::vector<double> values_, integrals_, square_integrals_;
};

void power_moments_here(const Power& power, std::span<double> mean, std::span<double> variance,
                        std::span<const double> shares) {
  integrate(BoxCox{power}, mean, variance, shares);
}

void table_moments_here(double first, double step, std::span<const double> values, std::span<double> mean,
                        std::span<double> variance, std::span<const double> shares) {
  integrate(Table(first, step, values), mean, variance, shares);
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace krige::simd {

HWY_EXPORT(power_moments_here);
HWY_EXPORT(table_moments_here);

void power_moments(const Power& power, std::span<double> mean, std::span<double> variance,
                   std::span<const double> shares) {
  HWY_DYNAMIC_DISPATCH(power_moments_here)(power, mean, variance, shares);
}

void table_moments(double first, double step, std::span<const double> values, std::span<double> mean,
                   std::span<double> variance, std::span<const double> shares) {
  HWY_DYNAMIC_DISPATCH(table_moments_here)(first, step, values, mean, variance, shares);
}

}  // namespace krige::simd
#endif
