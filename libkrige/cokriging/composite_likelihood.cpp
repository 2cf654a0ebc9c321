#include "libkrige/cokriging/composite_likelihood.hpp"

#include <cmath>
#include <utility>

#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/kernel/covariance.hpp"

namespace krige {
namespace {

constexpr std::size_t kMostBlocksOfLevel = 24;
constexpr std::size_t kThinning = 6;
/// In observations. It keeps the matrices from being singular.
constexpr double kCrossPriorWeight = 1;

/// The rows at each place. Where the scarcest variable is far scarcer than the rest, places that lack it are
/// thinned.
std::vector<std::vector<Index>> rows_by_place(const OrderedSamples& ordered, std::size_t variables) {
  const std::vector<int>& named = ordered.samples.sites.variables;
  std::vector<std::size_t> counts(variables);
  for (const int variable : named) ++counts[static_cast<std::size_t>(variable)];
  const auto scarcest = static_cast<int>(std::ranges::min_element(counts) - counts.begin());
  std::vector<std::vector<Index>> places(ordered.place_count());
  for (Index i = 0; i < ordered.size(); ++i) {
    std::vector<Index>& rows = places[static_cast<std::size_t>(ordered.places[i])];
    if (rows.size() < 2 * variables) rows.push_back(i);
  }
  std::erase_if(places, [&, all = places.size()](const std::vector<Index>& rows) {
    return std::ranges::none_of(rows, [&](Index i) { return named[i] == scarcest; }) &&
           Random(rows[0]).below(all) >= 2 * std::ranges::min(counts);
  });
  return places;
}

/// A block's terms of the log-likelihood, and of A and M for each factor.
struct BlockSums {
  double log_likelihood = -HUGE_VAL;
  std::vector<CrossMatrix> a, m;
};

}  // namespace

CompositeLikelihood::CompositeLikelihood(const Observations& observations, std::size_t variables)
    : variables_(variables), correlation_(variables * variables) {
  const std::vector<int>& named = observations.sites().variables;
  std::vector<std::vector<double>> values(variables);
  for (std::size_t i = 0; i < named.size(); ++i)
    values[static_cast<std::size_t>(named[i])].push_back(observations.response(i));
  for (const std::vector<double>& own : values) {
    means_.push_back(mean_of(own));
    deviations_.push_back(std::sqrt(variance_of(own)));
  }
  std::vector<std::vector<Index>> places = rows_by_place(*observations.source, variables);
  const std::size_t most = 96 + 16 * variables;
  for (std::size_t before = 0; blocks_.size() != before + 1 && !places.empty();) {
    before = blocks_.size();
    add_blocks(observations, places, most);
    std::erase_if(places, [&](const std::vector<Index>& rows) {
      return Random(rows[0], {before + 1}).below(kThinning) > 0;
    });
  }
  // Sums of outer products are valid, though variables that seldom meet then seem less alike than they are.
  for (const Block& block : blocks_) {
    for (std::size_t i = 0; i < block.values.size(); ++i) {
      for (std::size_t j = 0; j < block.values.size(); ++j) {
        if (block.sites.sources[i] == block.sites.sources[j])
          correlation_[static_cast<std::size_t>(block.sites.variables[i]) * variables +
                       static_cast<std::size_t>(block.sites.variables[j])] +=
              block.values[i] * block.values[j];
      }
    }
  }
  const CrossMatrix sums = correlation_;
  for (std::size_t at = 0; at < sums.size(); ++at) {
    const double size =
        std::sqrt(sums[at / variables * (variables + 1)] * sums[at % variables * (variables + 1)]);
    correlation_[at] = at % (variables + 1) == 0 ? 1 : 0.95 * sums[at] / (size + 1e-9);
  }
}

void CompositeLikelihood::add_blocks(const Observations& observations,
                                     std::span<const std::vector<Index>> places, std::size_t most) {
  std::vector<Index> rows;
  for (const std::vector<Index>& own : places) rows.insert(rows.end(), own.begin(), own.end());
  const std::size_t count = (rows.size() - 1) / most + 1;
  const std::size_t taken = std::min(count, kMostBlocksOfLevel);
  const std::vector<int>& place_of = observations.source->places;
  const auto start_of = [&](std::size_t k) {
    std::size_t at = k * rows.size() / count;
    while (at > 0 && at < rows.size() && place_of[rows[at]] == place_of[rows[at - 1]]) --at;
    return at;
  };
  for (std::size_t k = 0; k < taken; ++k) {
    const std::size_t first = start_of(k * count / taken);
    const auto own = std::span(rows).subspan(first, start_of(k * count / taken + 1) - first);
    Block& block = blocks_.emplace_back(Block{observations.sites().subset(own), {}, {}});
    for (const Index i : own) {
      const auto v = static_cast<std::size_t>(observations.sites().variables[i]);
      block.values.push_back((observations.response(i) - means_[v]) / deviations_[v]);
      block.noise.push_back(observations.noise_of(i) / (deviations_[v] * deviations_[v]) + 1e-8);
    }
  }
}

std::vector<Matrix> CompositeLikelihood::correlations_of(Factor factor) const {
  factor.sill = 1;
  factor.cross = {variables_, CrossMatrix(variables_ * variables_, 1)};
  const Covariance covariance({.factor = factor}, blocks_[0].sites.dims());
  std::vector<Matrix> all(blocks_.size());
  parallel_for(all.size(),
               [&](std::size_t b) { all[b] = covariance.between(blocks_[b].sites, blocks_[b].sites); });
  return all;
}

double CompositeLikelihood::climb(const Correlations& correlations, std::vector<CrossMatrix>& matrices,
                                  int steps) const {
  const std::size_t factors = matrices.size();
  const auto sums_of = [&](std::size_t b) {
    const Block& block = blocks_[b];
    const std::size_t size = block.values.size();
    const int* named = block.sites.variables.data();
    // Calls `use(entry of the matrices, i, j)` for the upper triangle.
    const auto for_each_pair = [&](const auto& use) {
      for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = i; j < size; ++j)
          use(static_cast<std::size_t>(named[i]) * variables_ + static_cast<std::size_t>(named[j]), i, j);
      }
    };
    Matrix system(size, size);
    for (std::size_t s = 0; s < factors; ++s)
      for_each_pair([&](std::size_t at, std::size_t i, std::size_t j) {
        system(i, j) += matrices[s][at] * correlations[s][b](i, j);
      });
    for (std::size_t i = 0; i < size; ++i) system(i, i) += block.noise[i];
    if (!cholesky(system)) return BlockSums{};
    BlockSums sums{
        -log_determinant(system) / 2, std::vector(factors, CrossMatrix(variables_ * variables_)), {}};
    sums.m = sums.a;
    invert(system);
    std::vector<double> weights(size);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < size; ++j) weights[i] += system(i, j) * block.values[j];
      sums.log_likelihood -= weights[i] * block.values[i] / 2;
    }
    for (std::size_t s = 0; s < factors; ++s) {
      for_each_pair([&](std::size_t at, std::size_t i, std::size_t j) {
        const double share = correlations[s][b](i, j) * (i == j ? 0.5 : 1);
        sums.a[s][at] += share * weights[i] * weights[j];
        sums.m[s][at] += share * system(i, j);
      });
    }
    return sums;
  };
  CrossMatrix centre = correlation_;
  for (double& entry : centre) entry /= static_cast<double>(2 * factors);
  double log_likelihood = 0;
  for (int step = 0; step < steps; ++step) {
    std::vector<BlockSums> all(blocks_.size());
    parallel_for(all.size(), [&](std::size_t b) { all[b] = sums_of(b); });
    log_likelihood = 0;
    for (const BlockSums& sums : all) log_likelihood += sums.log_likelihood;
    if (!std::isfinite(log_likelihood)) return -HUGE_VAL;
    for (std::size_t s = 0; s < factors; ++s) {
      CrossMatrix a(centre.size()), m(centre.size());
      for (const BlockSums& sums : all) {
        for (std::size_t at = 0; at < a.size(); ++at) {
          const std::size_t mirror = at % variables_ * variables_ + at / variables_;
          a[at] += sums.a[s][at] + sums.a[s][mirror];
          m[at] += sums.m[s][at] + sums.m[s][mirror];
        }
      }
      matrices[s] = minorising_step(matrices[s], a, m, centre, kCrossPriorWeight);
    }
  }
  return log_likelihood;
}

Kernel CompositeLikelihood::maximise(Kernel kernel) const {
  constexpr int kStepsToSettle = 30;
  constexpr int kStepsToJudge = 5;
  const std::vector<Factor*> factors = kernel.factors();
  Correlations correlations;
  for (const Factor* factor : factors) correlations.push_back(correlations_of(*factor));
  std::vector<CrossMatrix> matrices(factors.size(), correlation_);
  for (CrossMatrix& matrix : matrices) {
    for (double& entry : matrix) entry /= static_cast<double>(factors.size());
  }
  double best = climb(correlations, matrices, kStepsToSettle);
  if (!std::isfinite(best)) fail_as_singular();
  // A pattern search in the ranges.
  const auto stretches = [&](std::size_t s, double ratio) {
    Factor factor = *factors[s];
    for (Parameter& scale : factor.scales) scale.value = scale.number() * ratio;
    std::vector<Matrix> before = std::exchange(correlations[s], correlations_of(factor));
    std::vector<CrossMatrix> moved = matrices;
    const double reached = climb(correlations, moved, kStepsToJudge);
    if (!(reached > best + 1)) {
      correlations[s] = std::move(before);
      return false;
    }
    *factors[s] = factor;
    matrices = std::move(moved);
    best = climb(correlations, matrices, kStepsToJudge);
    return true;
  };
  for (std::size_t s = 0; s < factors.size(); ++s) {
    if (!factors[s]->decays() || std::ranges::any_of(factors[s]->scales, &Parameter::fixed)) continue;
    int taken = 0;
    for (const double ratio : {1.5, 1 / 1.5}) {
      for (const bool is_first = taken == 0; is_first && taken < 4 && stretches(s, ratio);) ++taken;
    }
  }
  climb(correlations, matrices, kStepsToSettle / 2);
  for (CrossMatrix& matrix : matrices) {
    const CrossMatrix found = matrix;
    for (std::size_t at = 0; at < matrix.size(); ++at)
      matrix[at] = (found[at] + found[at % variables_ * variables_ + at / variables_]) / 2 *
                   deviations_[at / variables_] * deviations_[at % variables_];
  }
  return with_cross_matrices(freeze(kernel), matrices, 0);
}

}  // namespace krige
