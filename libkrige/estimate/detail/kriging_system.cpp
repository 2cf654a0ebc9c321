#include "libkrige/estimate/detail/kriging_system.hpp"

#include <array>
#include <numeric>

#include "libkrige/core/parallel.hpp"
#include "libkrige/simd/arrays.hpp"
#include "libkrige/simd/panels.hpp"

namespace krige {
namespace {

/// C(sites, points) times `weights`, a panel of sites at a time.
std::vector<double> covariances_with_sum(const Covariance& covariance, const Layout& sites,
                                         const Layout& points, std::span<const double> weights) {
  constexpr std::size_t kRows = 128;
  std::vector<double> sums(sites.stride);
  parallel_for(sites.stride / Matrix::kPanel, [&](std::size_t p) {
    simd::Buffer cross(kRows * Matrix::kPanel);
    std::array<double, Matrix::kPanel> sum{};
    for (std::size_t first = 0; first < points.size; first += kRows) {
      const std::size_t end = std::min(first + kRows, points.size);
      covariance.panel(points, first, end, sites, p, {cross.data()});
      for (std::size_t i = first; i < end; ++i) {
        for (std::size_t j = 0; j < Matrix::kPanel; ++j)
          sum[j] += weights[i] * cross[(i - first) * Matrix::kPanel + j];
      }
    }
    std::ranges::copy(sum, &sums[p * Matrix::kPanel]);
  });
  return sums;
}

}  // namespace

void KrigingSystem::factor(std::span<const Index> members) {
  members_.assign(members.begin(), members.end());
  samples_ = static_cast<std::size_t>(std::count_if(
      members.begin(), members.end(), [&](Index member) { return member < observations_->size(); }));
  data_->with_least_jitter([&](double jitter) { return data_->factor(members, jitter, layout_, factor_); });
}

GlobalPart KrigingSystem::gls_trend() const {
  const std::size_t terms = observations_->basis.size();
  Matrix basis(members_.size(), terms);
  Matrix values(members_.size(), observations_->responses);
  for (std::size_t i = 0; i < members_.size(); ++i) {
    const double* row = observations_->row(members_[i]);
    for (std::size_t j = 0; j < observations_->width(); ++j)
      (j < terms ? basis(i, j) : values(i, j - terms)) = row[j];
  }
  whiten(factor_, basis);
  whiten(factor_, values);
  GlobalPart global;
  if (!global.solve(product(basis, basis), product(basis, values))) fail_as_singular();
  return global;
}

void KrigingSystem::condition_on(const GlobalPart& global) {
  const std::size_t terms = observations_->basis.size();
  const std::size_t responses = observations_->responses;
  const std::size_t size = members_.size();
  const std::size_t inducing = size - samples_;
  thread_local std::vector<std::size_t> unknowns;
  unknowns.resize(terms + inducing);
  for (std::size_t k = 0; k < unknowns.size(); ++k)
    unknowns[k] = k < terms ? k : terms + members_[samples_ + k - terms] - observations_->size();
  data_->with_least_jitter([&](double jitter) {
    global.covariance->pick(unknowns, root_);
    for (std::size_t j = 0; j < unknowns.size(); ++j) root_(j, j) *= 1 + jitter;
    return cholesky(root_);
  });

  coefficients_.zero(terms, responses);
  coefficient_loadings_.zero(terms, terms);
  residuals_.zero(size, responses);
  trend_loadings_.zero(size, terms);
  inducing_loadings_.zero(size, inducing);
  for (std::size_t k = 0; k < terms; ++k) {
    for (std::size_t j = 0; j < responses; ++j) coefficients_(k, j) = global.mean(k, j);
    for (std::size_t j = 0; j <= k; ++j) coefficient_loadings_(k, j) = root_(j, k);
  }
  for (std::size_t i = 0; i < samples_; ++i) {
    const double* row = observations_->row(members_[i]);
    for (std::size_t j = 0; j < responses; ++j) residuals_(i, j) = row[terms + j];
    for (std::size_t k = 0; k < terms; ++k) {
      if (row[k] == 0) continue;
      for (std::size_t j = 0; j < responses; ++j) residuals_(i, j) -= row[k] * coefficients_(k, j);
      for (std::size_t j = 0; j <= k; ++j) trend_loadings_(i, j) -= row[k] * coefficient_loadings_(k, j);
    }
  }
  for (std::size_t a = 0; a < inducing; ++a) {
    for (std::size_t j = 0; j < responses; ++j)
      residuals_(samples_ + a, j) = global.mean(unknowns[terms + a], j);
    for (std::size_t j = 0; j < terms; ++j) trend_loadings_(samples_ + a, j) = root_(j, terms + a);
    for (std::size_t j = 0; j <= a; ++j) inducing_loadings_(samples_ + a, j) = root_(terms + j, terms + a);
  }
  whiten(factor_, residuals_);
  whiten(factor_, trend_loadings_);
  whiten(factor_, inducing_loadings_, samples_ / Matrix::kPanel * Matrix::kPanel);
}

void KrigingSystem::project(const Sites& targets, std::span<const double> terms, std::span<const Index> rows,
                            Projection& out) const {
  data_->covariance.lay_out(targets, rows, out.layout);
  data_->covariance.between(layout_, out.layout, out.explained);
  explain(terms, rows, out);
}

void KrigingSystem::explain(std::span<const double> terms, std::span<const Index> rows,
                            Projection& out) const {
  const std::size_t count = observations_->basis.size();
  thread_local Matrix basis;
  basis.zero(count, rows.size());
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t j = 0; j < rows.size(); ++j) basis(k, j) = terms[rows[j] * count + k];
  }
  whiten(factor_, out.explained);

  out.means.zero(residuals_.columns(), rows.size());
  add_product(1, coefficients_, basis, out.means);
  add_product(1, residuals_, out.explained, out.means);
  out.trend_uncertainty.zero(count, rows.size());
  add_product(1, coefficient_loadings_, basis, out.trend_uncertainty);
  add_product(1, trend_loadings_, out.explained, out.trend_uncertainty);
  out.inducing_uncertainty.zero(inducing_loadings_.columns(), rows.size());
  add_product(1, inducing_loadings_, out.explained, out.inducing_uncertainty, samples_);
}

std::pair<double, double> KrigingSystem::weighted_sum(const Sites& points, std::span<const double> terms,
                                                      std::span<const double> weights,
                                                      std::span<const double> others) const {
  const Covariance& prior = data_->covariance;
  const std::size_t count = observations_->basis.size();
  std::array<Layout, 2> layouts;
  std::array<std::vector<double>, 2> kept;
  std::vector<double> summed_terms(2 * count);
  Projection sums;
  sums.explained.zero(members_.size(), 2);
  for (std::size_t side = 0; side < 2; ++side) {
    const std::span<const double> own = side == 0 ? weights : others;
    std::vector<Index> rows = all_rows(points.size());
    std::erase_if(rows, [&](Index i) { return own[i] == 0; });
    if (rows.empty()) return {0, 0};
    for (const Index i : rows) {
      kept[side].push_back(own[i]);
      for (std::size_t k = 0; k < count; ++k) summed_terms[side * count + k] += own[i] * terms[i * count + k];
    }
    prior.lay_out(points, rows, layouts[side]);
    const std::vector<double> cross = covariances_with_sum(prior, layout_, layouts[side], kept[side]);
    for (std::size_t i = 0; i < members_.size(); ++i) sums.explained(i, side) = cross[i];
  }
  explain(summed_terms, all_rows(2), sums);
  const std::vector<double> cross = covariances_with_sum(prior, layouts[0], layouts[1], kept[1]);
  const auto dot = [](const Matrix& columns) { return product(columns, columns)(0, 1); };
  return {sums.means(0, 0), std::inner_product(kept[0].begin(), kept[0].end(), cross.begin(), 0.0) -
                                dot(sums.explained) + dot(sums.trend_uncertainty) +
                                dot(sums.inducing_uncertainty)};
}

double KrigingSystem::lagrange(std::span<const double> terms, Index row, const Projection& seen,
                               std::size_t column) const {
  const std::size_t count = observations_->basis.size();
  double sum = 0;
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t j = 0; j <= k; ++j)
      sum += terms[row * count + k] * coefficient_loadings_(k, j) * seen.trend_uncertainty(j, column);
  }
  return sum;
}

Matrix KrigingSystem::covariance_with_many(const Projection& few, const Sites& many,
                                           std::span<const double> terms) const {
  const std::size_t count = observations_->basis.size();
  const Matrix on_terms = product(transpose(coefficient_loadings_), few.trend_uncertainty);
  Matrix weights = product(transpose(trend_loadings_), few.trend_uncertainty);
  add_product(1, transpose(inducing_loadings_), few.inducing_uncertainty, weights);
  simd::sum_products({{1, weights.panel(0)}, {-1, few.explained.panel(0)}},
                     weights.panels() * weights.rows() * Matrix::kPanel, weights.panel(0));
  solve_upper(factor_, weights);
  const Layout layout = data_->covariance.lay_out(many);
  Matrix basis(count, many.size());
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t j = 0; j < layout.size; ++j) basis(k, j) = terms[j * count + k];
  }
  Matrix joint;
  data_->covariance.between(few.layout, layout, joint);
  add_product(1, on_terms, basis, joint);
  parallel_for(joint.panels(), [&](std::size_t p) {
    thread_local simd::Buffer cross;
    cross.resize(members_.size() * Matrix::kPanel);
    data_->covariance.panel(layout_, 0, layout_.size, layout, p, {cross.data()});
    for (std::size_t block = 0; block < weights.panels(); ++block) {
      simd::multiply_add(1, weights.panel(block), cross.data(), weights.rows(), weights.width(block),
                         joint.width(p), joint.panel(p, block * Matrix::kPanel));
    }
  });
  return joint;
}

}  // namespace krige
