#pragma once

#include <array>
#include <span>
#include <vector>

#include "libkrige/model/transform.hpp"

namespace krige {

/// A 95% interval runs this many standard deviations either side of a Gaussian mean.
constexpr double kZ95 = 1.959963984540054;

/// Predictions against held-out values: a number for each, in the data's units.
struct Outcomes {
  /// The Gaussian variances are of the measurements, so with their nuggets and errors.
  Outcomes(const Transform& transform, const Samples& samples, std::vector<double> gaussian_mean,
           std::vector<double> gaussian_variance);
  Outcomes() = default;

  std::vector<double> observed;
  std::vector<double> mean;  ///< NaN where there is no prediction.
  std::vector<double> variance;
  std::vector<double> lower;  ///< Of the 95% interval.
  std::vector<double> upper;
  /// The continuous ranked probability score. Between a sample's bounds nothing counts as a miss.
  std::vector<double> crps;
  /// The error in standard deviations, in the transform's units. For a censored sample it is drawn from those
  /// that the sample allows: a randomised quantile residual (Dunn and Smyth 1996).
  std::vector<double> standardised;
  /// The mean less the value; for a sample with bounds, less the value that is expected between them.
  std::vector<double> error;
  std::vector<double>
      covered;  ///< The chance that the Gaussian value is in its 95% interval: 0 or 1, unless censored.
  std::vector<double> outside;  ///< The distance from that interval to the value, or to its bounds.
};

/// One of `Outcomes::standardised`.
double standardised_error(const Transform& transform, const Samples& samples, std::size_t i, double mean,
                          double deviation);

/// The lists that a prediction fills in: all but `observed`.
inline constexpr std::array kOutcomeLists{&Outcomes::mean,  &Outcomes::variance, &Outcomes::lower,
                                          &Outcomes::upper, &Outcomes::crps,     &Outcomes::standardised,
                                          &Outcomes::error, &Outcomes::covered,  &Outcomes::outside};

/// Averages over the outcomes that have a prediction. The scores are from Gneiting and Raftery 2007.
struct Scores {
  std::size_t count = 0;
  double rmse = 0;
  double mae = 0;
  double crps = 0;
  double interval_score = 0;  ///< The 95% interval's width, plus 40 times any distance outside it.
  double coverage = 0;        ///< The share within the 95% interval.
  double bias = 0;            ///< Predicted less observed.
};

/// Over the given rows, or over all.
Scores score(const Outcomes& outcomes, std::span<const Index> rows);
Scores score(const Outcomes& outcomes);

}  // namespace krige
