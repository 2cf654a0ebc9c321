#pragma once

#include "libkrige/estimate/posterior.hpp"

namespace krige {

/// Cells of a polygon, as points with their shares of it.
struct WeightedPoints {
  Sites sites;
  std::vector<double> weights;

  [[nodiscard]] WeightedPoints subset(std::span<const Index> rows) const {
    return {sites.subset(rows), pick(weights, rows)};
  }
};

/// The distribution of Σ wᵢ Zᵢ under one posterior, in the data's units, without wild values' excess.
///
/// With Zᵢ = Σₖ cᵢₖ Hₖ(Yᵢ) in Hermite polynomials of its standardised Gaussian value, Cov(Zᵢ, Zⱼ) =
/// Σₖ cᵢₖ cⱼₖ ρᵢⱼᵏ (Mehler's formula). Quantiles follow the discrete Gaussian model with that variance.
class AreaAverage {
 public:
  /// Up to this many cells, the covariance of every pair is found.
  static constexpr std::size_t kMostDenseCells = 600;

  /// The variance comes from `cells` of this `side`, and the mean from the `fine` ones.
  AreaAverage(const Posterior& posterior, const WeightedPoints& cells, double side,
              const WeightedPoints& fine);

  double mean = 0, variance = 0;
  double refinement = 0;  ///< How far the fine cells moved the mean.

  /// Its quantile at this normal score, less its mean.
  [[nodiscard]] double deviation(double score) const;

 private:
  struct Expansion;
  void add_tiles(const Posterior& posterior, const Sites& sites, const Expansion& terms);
  [[nodiscard]] double sum_of_means(std::vector<double> means, std::vector<double> variances,
                                    std::span<const double> weights) const;

  const Transform* transform_;
  Gaussians gaussians_;  ///< Of the cells.
  std::vector<double> weights_;
  double mean_of_cells_ = 0;
  double support_ = 1;  ///< The change-of-support coefficient r.
};

}  // namespace krige
