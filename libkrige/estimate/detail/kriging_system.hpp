#pragma once

#include "libkrige/estimate/detail/global_part.hpp"

namespace krige {

/// Targets projected on one kriging system, a column each. With e, t and u their `explained`,
/// `trend_uncertainty` and `inducing_uncertainty`, the posterior covariance of a and b is C(a, b) - eₐ·e_b +
/// tₐ·t_b + uₐ·u_b.
struct Projection {
  Layout layout;
  Matrix means;  ///< A row for each response, without the observations' `level`.
  Matrix explained;
  Matrix trend_uncertainty;
  Matrix inducing_uncertainty;
};

/// Kriging from some samples and inducing points. The global part supplies the trend and the inducing points'
/// values, and their uncertainty is added back. With all samples and no inducing points, this is exact
/// kriging.
class KrigingSystem {
 public:
  KrigingSystem(const ConditioningData& data, const Observations& observations)
      : data_(&data), observations_(&observations) {}

  /// `members` index `ConditioningData::sites`, inducing points last. Memory is reused from the last call.
  void factor(std::span<const Index> members);
  /// The trend by generalised least squares from the members alone.
  [[nodiscard]] GlobalPart gls_trend() const;
  /// Follows `factor`.
  void condition_on(const GlobalPart& global);

  [[nodiscard]] std::span<const Index> members() const { return members_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// `terms` holds the trend's terms at all of `targets`, row by row.
  void project(const Sites& targets, std::span<const double> terms, std::span<const Index> rows,
               Projection& out) const;
  /// Finishes a projection whose `explained` holds the targets' covariances with the members.
  void explain(std::span<const double> terms, std::span<const Index> rows, Projection& out) const;
  /// The posterior covariance of a few projected targets with `many`. Their kriging weights are
  /// found once, which spares each of the many its own solve.
  [[nodiscard]] Matrix covariance_with_many(const Projection& few, const Sites& many,
                                            std::span<const double> terms) const;
  /// The mean and covariance of `Posterior::weighted_sum`, without the observations' `level`.
  [[nodiscard]] std::pair<double, double> weighted_sum(const Sites& points, std::span<const double> terms,
                                                       std::span<const double> weights,
                                                       std::span<const double> others) const;
  /// The Lagrange term: the covariance of the trend's estimate at target `row` with the error in `column`.
  [[nodiscard]] double lagrange(std::span<const double> terms, Index row, const Projection& seen,
                                std::size_t column) const;

 private:
  const ConditioningData* data_;
  const Observations* observations_;
  std::vector<Index> members_;
  std::size_t samples_ = 0;  ///< Members that are not inducing points.
  Layout layout_;
  Matrix factor_;
  Matrix root_;  ///< R, with RᵀR the covariance of the trend's coefficients and these inducing points.
  // Whitened, with a row for each member: the data less the trend; and how they move with each row of R.
  Matrix residuals_;
  Matrix trend_loadings_;
  Matrix inducing_loadings_;
  // With a row for each trend term: the same for the coefficients.
  Matrix coefficients_;
  Matrix coefficient_loadings_;
};

}  // namespace krige
