#include "libkrige/estimate/detail/area_average.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/geometry/polygon_cells.hpp"
#include "libkrige/kernel/covariance.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {
namespace {

constexpr std::size_t kHermiteOrders = 12;
constexpr std::size_t kHermiteScores = 36;
constexpr double kHermiteStep = 0.375;

/// A tile's samples and those around it fit in one kriging system.
constexpr std::size_t kSamplesInTile = 1500;
constexpr std::size_t kMostCellsInTile = 30'000;
constexpr std::size_t kMostTiles = 12;
constexpr std::size_t kMostFarCells = 4000;
constexpr std::size_t kProbesInAll = 256;

/// They reach farther upward, where skewed values have their variance.
double hermite_score(std::size_t q) { return kHermiteStep * static_cast<double>(q) - 5.25; }

/// The trapezoid rule's weight times Hₖ at each score, from k = 1, with E Hₖ² = 1.
const auto& hermite_weights() {
  static const auto table = [] {
    std::array<std::array<double, kHermiteOrders>, kHermiteScores> all{};
    for (std::size_t q = 0; q < kHermiteScores; ++q) {
      const double z = hermite_score(q);
      double before = 0;
      double last = kHermiteStep * normal_density(z);
      for (std::size_t k = 0; k < kHermiteOrders; ++k) {
        all[q][k] = (z * last - std::sqrt(k) * before) / std::sqrt(k + 1);
        before = std::exchange(last, all[q][k]);
      }
    }
    return all;
  }();
  return table;
}

/// Offsets in cells, whose weights give a function's sum over a lattice less its integral, within a Gaussian
/// window. Half of the plane serves, as a covariance is symmetric.
Support aliasing_rule() {
  constexpr int kReach = 5;
  constexpr double kWindow = 1.5;
  Support rule;
  const auto add_lattice = [&](int parts, double shift, double sign) {
    const std::size_t first = rule.size();
    for (int i = 0; i <= kReach * parts; ++i) {
      for (int j = -kReach * parts; j <= kReach * parts; ++j) {
        const double u = (i + shift) / parts;
        const double v = (j + shift) / parts;
        if (u * u + v * v > kReach * kReach) continue;
        rule.offsets.push_back(PolygonCells::offset(u, v));
        rule.weights.push_back((u == 0 ? 1 : 2) * std::exp(-(u * u + v * v) / kWindow));
      }
    }
    const auto own = std::span(rule.weights).subspan(first);
    const double sum = std::accumulate(own.begin(), own.end(), 0.0);
    for (double& weight : own) weight *= sign * kWindow * std::numbers::pi / sum;
  };
  add_lattice(1, 0, 1);
  add_lattice(3, 0.5, -1);
  return rule;
}

/// The points of a lattice see variation that is finer than its cells, which the integral does not. This is
/// what that adds to each one's variance, at the usual local scale.
double aliased_variance(const Covariance& prior, const Sites& sites, Index row, double side) {
  static const Support rule = aliasing_rule();
  const std::vector<double>& weights = rule.weights;
  Sites around = sites.subset(std::vector<Index>(weights.size(), row));
  for (std::size_t k = 0; k < rule.offsets.coordinates.size(); ++k)
    around.places.coordinates[k] += side * rule.offsets.coordinates[k];
  const std::vector<double> scales(weights.size(), prior.scale_at(sites.places[row]));
  Layout centre, others;
  prior.lay_out(sites, {&row, 1}, centre);
  prior.lay_out(around, all_rows(weights.size()), others, scales);
  Matrix covariances;
  prior.between(centre, others, covariances);
  double sum = 0;
  for (std::size_t j = 0; j < weights.size(); ++j) sum += weights[j] * covariances(0, j);
  return sum / (scales[0] * scales[0]);
}

/// That of each point. A median passes over a window that some break in the covariance crosses.
std::vector<double> aliased_variances(const Covariance& prior, const Sites& sites, double side) {
  std::array<double, 3> trials{};
  for (std::size_t k = 0; k < trials.size(); ++k)
    trials[k] = aliased_variance(prior, sites, static_cast<Index>((2 * k + 1) * sites.size() / 6), side);
  std::ranges::sort(trials);
  std::vector<double> variances = prior.scales_at(sites.places);
  variances.resize(sites.size(), 1);
  for (double& scale : variances) scale *= scale * std::max(trials[1], 0.0);
  return variances;
}

struct DrawnItem {
  Index row;
  double count;  ///< How many it stands for.
};

/// About `most` items, evenly along the list, with chances in proportion to their sizes.
std::vector<DrawnItem> drawn_by_size(std::span<const double> sizes, std::size_t most) {
  const bool takes_all = sizes.size() <= most;
  const double step = std::accumulate(sizes.begin(), sizes.end(), 0.0) / static_cast<double>(most);
  std::vector<DrawnItem> drawn;
  double passed = 0.5;
  for (Index i = 0; i < sizes.size(); ++i) {
    if (!(sizes[i] > 0)) continue;
    const double chance = takes_all ? 1 : std::min(sizes[i] / step, 1.0);
    passed += chance;
    if (passed < 1) continue;
    passed -= 1;
    drawn.push_back({i, 1 / chance});
  }
  return drawn;
}

struct CellTile {
  std::vector<Index> rows;
  Extent box;
};

/// Halves the cells until each part has few enough of them, and of `samples`.
void split_into_tiles(const Points& cells, std::vector<Index> rows, const Points& samples,
                      std::vector<CellTile>& tiles) {
  const Extent box = extent_of(pick(cells, rows));
  Points inside;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (box.overlaps({samples[i][0], samples[i][1], samples[i][0], samples[i][1]}))
      inside.push_back(samples[i]);
  }
  if (rows.size() < 2 || (inside.size() <= kSamplesInTile && rows.size() <= kMostCellsInTile)) {
    tiles.push_back({std::move(rows), box});
    return;
  }
  const std::size_t axis = box.height() > box.width() ? 1 : 0;
  const auto middle = rows.begin() + std::ssize(rows) / 2;
  std::ranges::nth_element(rows, middle, {}, [&](Index i) { return std::pair(cells[i][axis], i); });
  for (std::vector<Index> half : {std::vector(rows.begin(), middle), std::vector(middle, rows.end())}) {
    std::ranges::sort(half);
    split_into_tiles(cells, std::move(half), inside, tiles);
  }
}

/// The cells in and near a tile, and some that stand for the rest.
std::vector<DrawnItem> cells_seen_from(const CellTile& tile, const Points& cells, std::vector<double> sizes) {
  const Extent near = tile.box.padded(std::max(tile.box.width(), tile.box.height()) / 6);
  std::vector<DrawnItem> seen;
  for (Index i = 0; i < cells.size(); ++i) {
    if (!near.overlaps({cells[i][0], cells[i][1], cells[i][0], cells[i][1]})) continue;
    seen.push_back({i, 1});
    sizes[i] = 0;
  }
  std::ranges::copy(drawn_by_size(sizes, kMostFarCells), std::back_inserter(seen));
  return seen;
}

std::vector<Index> rows_drawn(std::span<const DrawnItem> items) {
  std::vector<Index> rows;
  for (const DrawnItem& item : items) rows.push_back(item.row);
  return rows;
}

}  // namespace

/// For each cell, wᵢ cᵢₖ / sᵢᵏ, with s the deviation that includes the nugget. Then a pair's share of the
/// variance is a polynomial in its Gaussian covariance.
struct AreaAverage::Expansion {
  Expansion(const Transform& transform, const Gaussians& gaussians, std::span<const double> weights,
            std::vector<double> aliased)
      : orders(transform.is_identity() ? 1 : kHermiteOrders),
        terms(orders * weights.size()),
        own(std::move(aliased)),
        stride(orders) {
    parallel_chunks(weights.size(), 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        own[i] = std::max(gaussians.variance[i] - own[i], 0.0);
        expand(transform, gaussians.mean[i], gaussians.variance[i] + gaussians.nugget[i], weights[i], i);
      }
    });
    totals.resize(orders);
    std::vector<double> powers(orders);
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double deviation = std::sqrt(gaussians.variance[i]);
      double power = 1;
      for (std::size_t k = 0; k < orders; ++k) {
        const double term = terms[i * stride + k] * (power *= deviation);
        totals[k] += term;
        powers[k] += term * term;
      }
    }
    for (double dropped = 0; orders > 1 && (dropped += powers[orders - 1]) <= 0.003 * powers[0];) --orders;
  }

  void expand(const Transform& transform, double centre, double spread, double weight, std::size_t i) {
    if (transform.is_identity()) terms[i] = weight;
    if (transform.is_identity() || !(spread > 1e-40)) return;
    const double deviation = std::sqrt(spread);
    const double median = transform.backward(centre);
    const auto& table = hermite_weights();
    std::array<double, kHermiteOrders> sums{};
    for (std::size_t q = 0; q < kHermiteScores; ++q) {
      const double value = transform.backward(centre + deviation * hermite_score(q)) - median;
      for (std::size_t k = 0; k < kHermiteOrders; ++k) sums[k] += value * table[q][k];
    }
    for (std::size_t k = 0; k < kHermiteOrders; ++k) terms[i * stride + k] = sums[k] * (weight /= deviation);
  }

  /// Of the orders after the first `skipped`, which is 0 or 1.
  [[nodiscard]] double pair(std::size_t i, std::size_t j, double covariance, std::size_t skipped = 0) const {
    const double x = i == j ? own[i] : covariance;
    double sum = 0;
    for (std::size_t k = orders; k-- > skipped;)
      sum = (sum + terms[i * stride + k] * terms[j * stride + k]) * x;
    return skipped > 0 ? sum * x : sum;
  }
  [[nodiscard]] double slope(std::size_t i) const { return terms[i * stride]; }

  /// The r for which Σ totalsₖ² r²ᵏ is this variance.
  [[nodiscard]] double support_for(double wanted) const {
    double low = 0;
    double high = 1;
    for (int halving = 0; halving < 50; ++halving) {
      const double r = (low + high) / 2;
      double sum = 0;
      for (std::size_t k = totals.size(); k-- > 0;) sum = (sum + totals[k] * totals[k]) * r * r;
      (sum < wanted ? low : high) = r;
    }
    return low;
  }

  std::size_t orders;  ///< Those that matter.
  std::vector<double> terms;
  std::vector<double> own;  ///< Each cell's Gaussian variance, less what is aliased.
  std::size_t stride;
  std::vector<double> totals;  ///< The sum's own coefficients, if all its cells moved together.
};

AreaAverage::AreaAverage(const Posterior& posterior, const WeightedPoints& cells, double side,
                         const WeightedPoints& fine)
    : transform_(&posterior.model().transform), weights_(cells.weights) {
  const bool is_dense = cells.sites.size() <= kMostDenseCells;
  const Posterior local = is_dense ? posterior.around(cells.sites.places) : posterior;
  const auto sum_at = [&](Gaussians points, std::span<const double> weights) {
    std::ranges::transform(points.variance, points.nugget, points.variance.begin(), std::plus());
    return sum_of_means(std::move(points.mean), std::move(points.variance), weights);
  };
  gaussians_ = local.predict(cells.sites);
  mean_of_cells_ = sum_at(gaussians_, weights_);
  mean = sum_at(local.predict(fine.sites), fine.weights);
  refinement = mean - mean_of_cells_;
  const Expansion terms(*transform_, gaussians_, weights_,
                        aliased_variances(local.prior(), cells.sites, side));
  if (is_dense) {
    const Matrix joint = local.covariance(cells.sites, cells.sites);
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) variance += (i == j ? 1 : 2) * terms.pair(i, j, joint(i, j));
    }
  } else {
    add_tiles(posterior, cells.sites, terms);
  }
  variance = std::max(variance, 0.0);
  support_ = terms.support_for(variance);
}

/// The variance is the sum of each tile's covariance with the whole. Its first order is that of two weighted
/// sums. The higher orders are positive and local, so some cells can speak for all.
void AreaAverage::add_tiles(const Posterior& posterior, const Sites& sites, const Expansion& terms) {
  std::vector<double> sizes(sites.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = std::sqrt(terms.pair(i, i, 0));
  std::vector<CellTile> tiles;
  split_into_tiles(sites.places, all_rows(sites.size()), posterior.samples().samples.sites.places, tiles);
  std::vector<double> tile_sizes;
  for (const CellTile& tile : tiles) {
    double& size = tile_sizes.emplace_back(1e-300);
    for (const Index i : tile.rows) size += sizes[i] * sizes[i];
  }
  const std::vector<DrawnItem> chosen = drawn_by_size(tile_sizes, kMostTiles);
  for (const DrawnItem& each : chosen) {
    const CellTile& tile = tiles[each.row];
    const std::vector<DrawnItem> seen = cells_seen_from(tile, sites.places, sizes);
    const Sites points = sites.subset(rows_drawn(seen));
    const Posterior local = posterior.around(pick(sites.places, tile.rows), points.places);
    std::vector<double> inner, all, probe_sizes;
    double sum = 0;
    double patched_mean = 0;
    for (const auto& [i, count] : seen) {
      all.push_back(terms.slope(i) * count);
      const bool is_inner = std::ranges::binary_search(tile.rows, i);
      const double slope = inner.emplace_back(is_inner ? terms.slope(i) : 0);
      probe_sizes.push_back(is_inner ? terms.pair(i, i, 0, 1) : 0);
      sum -= slope * slope * (gaussians_.variance[i] - terms.own[i]);
      patched_mean += slope * gaussians_.mean[i];
    }
    const Posterior::WeightedSum linear = local.weighted_sum(points, inner, all);
    sum += linear.covariance;
    // Over a large area, even a slight bias of the moving neighbourhood would rival the standard deviation.
    if (chosen.size() == tiles.size()) mean += linear.mean - patched_mean;
    const std::vector<DrawnItem> probes =
        drawn_by_size(probe_sizes, std::max(kProbesInAll / chosen.size(), Matrix::kPanel));
    const Matrix joint = local.covariance(points.subset(rows_drawn(probes)), points);
    for (std::size_t p = 0; p < probes.size(); ++p) {
      for (std::size_t j = 0; j < seen.size(); ++j)
        sum += probes[p].count * seen[j].count *
               terms.pair(seen[probes[p].row].row, seen[j].row, joint(p, j), 1);
    }
    variance += each.count * sum;
  }
}

double AreaAverage::sum_of_means(std::vector<double> means, std::vector<double> variances,
                                 std::span<const double> weights) const {
  transform_->to_data_moments(means, variances);
  return std::inner_product(means.begin(), means.end(), weights.begin(), 0.0);
}

double AreaAverage::deviation(double score) const {
  if (transform_->is_identity()) return score * std::sqrt(variance);
  std::vector<double> means = gaussians_.mean;
  std::vector<double> variances = gaussians_.nugget;
  for (std::size_t i = 0; i < means.size(); ++i) {
    means[i] += support_ * score * std::sqrt(gaussians_.variance[i]);
    variances[i] += (1 - support_ * support_) * gaussians_.variance[i];
  }
  return sum_of_means(std::move(means), std::move(variances), weights_) - mean_of_cells_;
}

}  // namespace krige
