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

/// What a run of samples adds to the precision and the pull, on the unknowns that it touches: the trend's
/// terms and the anchors near it.
class RunSums {
 public:
  /// A whitened residual is its row of the table, less the trend's part, plus the weighted anchors.
  RunSums(const WhiteningRows& rows, const Observations& observations, std::size_t anchors)
      : responses_(observations.responses), unknowns_(all_rows(observations.basis.size())) {
    const std::size_t terms = unknowns_.size();
    const std::size_t each = std::min(kAnchorsEach, anchors);
    const std::size_t count = rows.members.size() / rows.size;
    const auto anchor = [&](std::size_t row, std::size_t k) {
      return rows.members[row * rows.size + k] - observations.size();
    };
    std::vector<Index> positions(anchors, kNoIndex);
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t k = 0; k < each; ++k) positions[anchor(row, k)] = 0;
    }
    for (std::size_t a = 0; a < anchors; ++a) {
      if (positions[a] == kNoIndex) continue;
      positions[a] = static_cast<Index>(unknowns_.size());
      unknowns_.push_back(static_cast<Index>(terms + a));
    }
    halves_.resize(unknowns_.size() * unknowns_.size());
    pull_.resize(unknowns_.size() * responses_);

    std::vector<Index> own = all_rows(terms + each);
    std::vector<double> slopes(own.size());
    for (std::size_t row = 0; row < count; ++row) {
      const double* table = &rows.table[row * observations.width()];
      std::copy_n(table, terms, slopes.begin());
      for (std::size_t k = 0; k < each; ++k) {
        own[terms + k] = positions[anchor(row, k)];
        slopes[terms + k] = -rows.weights[row * rows.size + k];
      }
      add_row(own, slopes, table + terms);
    }
  }

  /// The number of unknowns, then for each: its index, its column of the upper triangle, and its pulls.
  [[nodiscard]] Message packed() const {
    const std::size_t size = unknowns_.size();
    Message numbers{static_cast<double>(size)};
    numbers.reserve(1 + size * (size + 3) / 2 + pull_.size());
    for (std::size_t j = 0; j < size; ++j) {
      numbers.push_back(unknowns_[j]);
      for (std::size_t i = 0; i <= j; ++i)
        numbers.push_back(halves_[j * size + i] + (i < j ? halves_[i * size + j] : 0));
      std::copy_n(&pull_[j * responses_], responses_, std::back_inserter(numbers));
    }
    return numbers;
  }

  static void add_packed(std::span<const double> numbers, Matrix& precision, Matrix& pull) {
    std::vector<std::size_t> unknowns(static_cast<std::size_t>(numbers[0]));
    const double* next = numbers.data() + 1;
    for (std::size_t j = 0; j < unknowns.size(); ++j) {
      unknowns[j] = static_cast<std::size_t>(*next++);
      double* column = &precision(0, unknowns[j]);
      for (std::size_t i = 0; i <= j; ++i) column[unknowns[i] * Matrix::kPanel] += *next++;
      for (std::size_t response = 0; response < pull.columns(); ++response)
        pull(unknowns[j], response) += *next++;
    }
  }

 private:
  void add_row(std::span<const Index> own, std::span<const double> slopes, const double* values) {
    for (std::size_t j = 0; j < own.size(); ++j) {
      const double slope = slopes[j];
      double* products = &halves_[own[j] * unknowns_.size()];
      for (std::size_t i = 0; i <= j; ++i) products[own[i]] += slopes[i] * slope;
      double* pulls = &pull_[own[j] * responses_];
      for (std::size_t response = 0; response < responses_; ++response)
        pulls[response] += slope * values[response];
    }
  }

  std::size_t responses_;
  std::vector<Index> unknowns_;
  std::vector<double> halves_;  ///< Each product is on one side of the diagonal or the other.
  std::vector<double> pull_;
};

/// For each row, its nearest anchors and then its nearest earlier samples.
std::vector<Index> conditioning_sites(const Evidence& evidence, const OrderedSearch& search,
                                      std::span<const Index> rows) {
  const std::vector<Index> earlier = search.earlier_neighbours(rows, kSamplesEach);
  const auto first_anchor = static_cast<Index>(evidence.ordered.size());
  NeighbourQuery query{.count = std::min(kAnchorsEach, evidence.anchor_count())};
  std::vector<Index> lists;
  lists.reserve(rows.size() * (query.count + kSamplesEach));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    evidence.anchor_search->find(search.points()[rows[i]], query);
    for (const Neighbour& anchor : query.found) lists.push_back(first_anchor + anchor.index);
    std::copy_n(&earlier[i * kSamplesEach], kSamplesEach, std::back_inserter(lists));
  }
  return lists;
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

GlobalPart solve_global_part(const Evidence& evidence, const Observations& observations, Team& team,
                             const Progress& progress) {
  const OrderedSearch search(evidence.sample_search->points(), evidence.ordered.crowding_groups);
  const std::vector<Index> rows = all_rows(observations.size());
  // Runs depend on the number of samples alone, so their sum does not depend on threads or processes.
  const std::size_t length =
      simd::round_up(std::clamp<std::size_t>(rows.size() / 1024, 512, 2048), simd::kLanes);

  GlobalPart global;
  evidence.with_least_jitter([&](double jitter) {
    Matrix precision;
    if (!prior_precision(evidence, observations.basis.size(), precision)) return false;
    Matrix pull(precision.rows(), observations.responses);
    const Conditionals conditionals(observations, evidence.sites, evidence.covariance, jitter,
                                    evidence.anchor_noise);
    bool singular = false;
    const auto work = [&](std::size_t run) {
      const auto own = std::span(rows).subspan(run * length, std::min(length, rows.size() - run * length));
      WhiteningRows part;
      if (singular || !whitening_rows(conditionals, own, conditioning_sites(evidence, search, own), part))
        return Message();
      return RunSums(part, observations, evidence.anchor_count()).packed();
    };
    const auto use = [&](std::span<const double> sums) {
      singular = singular || sums.empty();
      if (!singular) RunSums::add_packed(sums, precision, pull);
    };
    share_among_all(team, (rows.size() + length - 1) / length, work, use, progress, "Weighing the samples");
    return !singular && global.solve(std::move(precision), pull);
  });
  return global;
}

}  // namespace krige
