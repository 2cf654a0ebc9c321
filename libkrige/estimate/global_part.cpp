#include "libkrige/estimate/global_part.hpp"

#include "libkrige/core/ordering.hpp"
#include "libkrige/model/conditionals.hpp"

namespace krige {
namespace {

/// What each sample is conditioned on. Doubling either brings predictions under 0.01 standard deviations
/// nearer exact.
constexpr std::size_t kSamplesEach = 20;
constexpr std::size_t kAnchorsEach = 20;

/// The anchors' prior precision, after `terms` rows and columns of zeros: the trend's prior is flat.
bool prior_precision(const Evidence& evidence, std::size_t terms, Matrix& precision) {
  const std::size_t samples = evidence.ordered.size();
  const std::size_t anchors = evidence.anchor_count();
  std::vector<Index> rows = all_rows(anchors);
  for (Index& row : rows) row += static_cast<Index>(samples);
  Layout layout;
  evidence.covariance.lay_out(evidence.sites, rows, layout);
  Matrix prior;
  evidence.covariance.among(layout, evidence.variances.data() + samples, prior);
  if (!cholesky(prior)) return false;
  invert(prior, precision);
  precision.zero(terms + anchors, terms + anchors);
  for (std::size_t p = 0; p < prior.panels(); ++p) {
    for (std::size_t i = 0; i < p * Matrix::kPanel + prior.width(p); ++i) {
      for (std::size_t j = 0; j < prior.width(p); ++j)
        precision(terms + i, terms + p * Matrix::kPanel + j) = prior.panel(p, i)[j];
    }
  }
  return true;
}

/// A whitened residual is its row of the table, less the trend's part, plus the weighted anchors.
void add_rows(const WhiteningRows& rows, std::size_t samples, std::size_t terms, std::size_t anchors_each,
              Matrix& precision, Matrix& pull) {
  const std::size_t width = terms + pull.columns();
  std::vector<std::size_t> unknowns(terms + anchors_each);
  std::vector<double> slopes(unknowns.size());
  for (std::size_t row = 0; row * width < rows.table.size(); ++row) {
    const double* table = &rows.table[row * width];
    for (std::size_t k = 0; k < terms; ++k) {
      unknowns[k] = k;
      slopes[k] = table[k];
    }
    for (std::size_t k = 0; k < anchors_each; ++k) {
      unknowns[terms + k] = terms + rows.members[row * rows.size + k] - samples;
      slopes[terms + k] = -rows.weights[row * rows.size + k];
    }
    for (std::size_t j = 0; j < unknowns.size(); ++j) {
      double* column = &precision(0, unknowns[j]);
      for (std::size_t i = 0; i <= j; ++i) column[unknowns[i] * Matrix::kPanel] += slopes[i] * slopes[j];
      for (std::size_t response = 0; response < pull.columns(); ++response) {
        pull(unknowns[j], response) += slopes[j] * table[terms + response];
      }
    }
  }
}

}  // namespace

bool GlobalPart::solve(Matrix precision, const Matrix& pull) {
  if (!cholesky(precision)) return false;
  Matrix scratch;
  invert(precision, scratch);
  covariance = std::move(precision);
  mean = product(covariance, pull);
  return true;
}

GlobalPart solve_global_part(const Evidence& evidence, const Observations& observations,
                             const Progress& progress) {
  const std::size_t samples = observations.size();
  const std::size_t terms = observations.basis.size();
  const std::size_t anchors_each = std::min(kAnchorsEach, evidence.anchor_count());
  const OrderedSearch search(evidence.sample_search->points(), evidence.ordered.crowding_groups);
  const std::vector<Index> rows = all_rows(samples);

  // Each list has the anchors first, in rising order.
  const auto neighbours = [&](std::size_t begin, std::size_t end) {
    const std::vector<Index> earlier =
        search.earlier_neighbours(std::span(rows).subspan(begin, end - begin), kSamplesEach);
    std::vector<Index> lists;
    lists.reserve((end - begin) * (anchors_each + kSamplesEach));
    NeighbourQuery query{.count = anchors_each};
    for (std::size_t i = begin; i < end; ++i) {
      evidence.anchor_search->find(search.points()[i], query);
      for (const Neighbour& anchor : query.found) lists.push_back(static_cast<Index>(samples) + anchor.index);
      std::sort(lists.end() - static_cast<std::ptrdiff_t>(anchors_each), lists.end());
      std::copy_n(earlier.data() + (i - begin) * kSamplesEach, kSamplesEach, std::back_inserter(lists));
    }
    return lists;
  };

  GlobalPart global;
  evidence.with_least_jitter([&](double jitter) {
    Matrix precision;
    if (!prior_precision(evidence, terms, precision)) return false;
    Matrix pull(precision.rows(), observations.responses);
    std::size_t done = 0;
    const auto use = [&](const WhiteningRows& part) {
      add_rows(part, samples, terms, anchors_each, precision, pull);
      done += part.members.size() / part.size;
      report(progress, "Weighing the samples", static_cast<double>(done) / static_cast<double>(samples));
    };
    const Conditionals conditionals(observations, evidence.sites, evidence.covariance, jitter,
                                    evidence.anchor_noise);
    return whiten_in_order(conditionals, rows, neighbours, use) && global.solve(std::move(precision), pull);
  });
  return global;
}

}  // namespace krige
