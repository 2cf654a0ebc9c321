#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "libkrige/core/samples.hpp"

namespace krige {

/// The increasing map (anamorphosis) from the data's units to those in which the random field is Gaussian.
struct Transform {
  enum class Kind { kNone, kLog, kBoxCox, kNormalScore };

  Kind kind = Kind::kNone;
  double lambda = 0;  ///< Of Box-Cox: ((y + shift)^lambda - 1) / lambda, which at 0 is the log.
  double shift = 0;
  /// Of normal scores: the data's values at evenly spaced scores from -5 to 5.
  std::vector<double> quantiles{};
  /// All Gaussian values past these give the floor or the ceiling itself, as barren ground gives zero. So a
  /// sample that is on one says only that the Gaussian value is past it.
  std::optional<double> floor{};
  std::optional<double> ceiling{};

  bool operator==(const Transform&) const = default;

  [[nodiscard]] Transform without_limits() const;
  /// Whether Gaussian values are the data's own.
  [[nodiscard]] bool is_identity() const { return kind == Kind::kNone && !floor && !ceiling; }

  struct Interval {
    double low, high;
    [[nodiscard]] bool is_point() const { return low == high; }
  };
  /// The Gaussian values that a sample allows: one, unless it has bounds or is on the floor or the ceiling.
  [[nodiscard]] Interval interval_of(const Samples& samples, std::size_t i) const;

  /// Minus infinity below the transform's domain.
  [[nodiscard]] double forward(double value) const;
  [[nodiscard]] double backward(double gaussian) const;
  /// The log-Jacobian of `forward`, for likelihoods in the data's units. Normal scores have none, and give 0.
  /// So does a censored sample, whose likelihood is a probability.
  [[nodiscard]] double log_slope(const Samples& samples, std::size_t i) const;

  /// The Gaussian variance of a measurement with this standard deviation in the data's units.
  [[nodiscard]] double error_variance(double value, double error) const;

  /// Turns Gaussian means and variances into the mean and variance in the data's units. With `shares`, the
  /// variance is that of a block whose Gaussian average has that share of the variance of its points.
  void to_data_moments(std::span<double> mean, std::span<double> variance,
                       std::span<const double> shares = {}) const;
  /// The chance that a value with this Gaussian mean and variance is above `cutoff`, in the data's units.
  [[nodiscard]] double chance_above(double cutoff, double mean, double variance) const;
  /// The Gaussian mean that, with this variance, gives the wanted mean in the data's units.
  [[nodiscard]] double gaussian_mean(double data_mean, double variance) const;

  /// Throws, naming the row, if a sample has no finite transform.
  void check(const Samples& samples) const;
};

/// The words that flags and records use, in the order of `Transform::Kind`.
inline const std::vector<std::string> kTransformNames{"none", "log", "boxcox", "nscore"};
std::string_view name_of(Transform::Kind kind);

/// 0 for positive values. With zeros, Q1² / Q3 of the positive ones, which leaves well-measured values alone
/// and keeps zeros from becoming outliers. It is a rule since the likelihood is unbounded in the shift.
double shift_for(std::span<const double> values);

/// From a histogram of the values, in which each may have a weight. Tied values share one score, and the
/// table still rises through it, so that rounding makes no terraces. Values on a limit have all the scores
/// past it.
Transform normal_scores(std::span<const double> values, std::span<const double> weights = {},
                        std::optional<double> floor = {}, std::optional<double> ceiling = {});

}  // namespace krige
