#include "libkrige/model/detail/closed_form.hpp"

#include <cmath>
#include <numeric>
#include "libkrige/core/parallel.hpp"
#include "libkrige/model/detail/likelihood.hpp"

namespace krige {
namespace {

Precision precision_of(const Model& model, const Observations& observations, Solver& solver,
                       std::span<const int> groups) {
  const OrderedSamples& ordered = *observations.source;
  Precision precision;
  for (Index i = 0; i < ordered.size(); ++i) {
    const auto group = groups.empty() ? i : static_cast<std::size_t>(groups[i]);
    precision.members.resize(std::max(precision.members.size(), group + 1));
    precision.members[group].push_back(i);
  }
  const Covariance covariance(model.kernel, ordered.dims(), false, observations.local, model.trend.faults);
  for (const double jitter : jitters_from(model.jitter)) {
    precision.solved.assign(observations.table.size(), 0);
    precision.blocks.clear();
    for (const auto& members : precision.members)
      precision.blocks.emplace_back(members.size() * members.size());
    if (solver.precision(observations, covariance, jitter, precision)) return precision;
  }
  fail_as_singular();
}

}  // namespace

/// With P the precision after the trend is taken out, a group's errors are P_gg⁻¹ (Py)_g and their covariance
/// P_gg⁻¹.
LeftOut leave_out_in_closed_form(const Observations& observations, const Model& model, Solver& solver,
                                 std::span<const int> groups) {
  const Precision precision = precision_of(model, observations, solver, groups);
  const std::size_t terms = observations.basis.size();
  const TrendFit trend = fit_trend(precision.gram, terms);
  const std::vector<double> weights = trend.residual_weights();
  const auto solved = [&](Index i) { return &precision.solved[i * (terms + 1)]; };

  LeftOut result{std::vector<double>(observations.size(), NAN),
                 std::vector<double>(observations.size(), NAN)};
  parallel_for(precision.members.size(), [&](std::size_t group) {
    thread_local Matrix block;
    const std::vector<Index>& members = precision.members[group];
    const std::size_t size = members.size();
    block.zero(size, size);
    std::vector<double> weighted_residuals(size);
    std::vector<double> spread(terms);
    for (std::size_t i = 0; i < size; ++i) {
      const double* row = solved(members[i]);
      weighted_residuals[i] = std::inner_product(weights.begin(), weights.end(), row, 0.0);
      for (std::size_t k = 0; k < terms; ++k)
        spread[k] = std::inner_product(row, row + terms, &trend.covariance[k * terms], 0.0);
      for (std::size_t j = i; j < size; ++j) {
        block(i, j) = precision.blocks[group][i * size + j] -
                      std::inner_product(spread.begin(), spread.end(), solved(members[j]), 0.0);
      }
      if (!(block(i, i) > 1e-8 * precision.blocks[group][i * size + i])) return;
    }
    if (!cholesky(block)) return;
    invert(block);
    for (std::size_t i = 0; i < size; ++i) {
      double error = 0;
      for (std::size_t j = 0; j < size; ++j) error += block(i, j) * weighted_residuals[j];
      result.mean[members[i]] = observations.response(members[i]) - error;
      result.variance[members[i]] = block(i, i) - observations.noise_of(members[i]);
    }
  });
  return result;
}

}  // namespace krige
