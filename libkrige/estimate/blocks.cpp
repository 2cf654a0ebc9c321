#include "libkrige/estimate/blocks.hpp"

#include <cmath>

#include "libkrige/core/angles.hpp"
#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/detail/closure.hpp"
#include "libkrige/estimate/detail/coarse_blocks.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {
namespace {

constexpr std::size_t kBlockPointsAtOnce = 1 << 20;

}  // namespace

std::vector<std::size_t> default_block_points(std::size_t dims) {
  std::vector<std::size_t> counts(dims, 4);
  if (dims == 3) counts[2] = 2;
  return counts;
}

Support block_support(std::span<const double> size, std::span<const std::size_t> counts, double azimuth) {
  const std::size_t dims = size.size();
  const std::size_t points = std::accumulate(counts.begin(), counts.end(), 1UL, std::multiplies());
  Points offsets{dims, std::vector<double>(points * dims)};
  for (std::size_t i = 0; i < points; ++i) {
    const std::span<double> offset = offsets[i];
    for (std::size_t k = 0, rest = i; k < dims; rest /= counts[k++]) {
      offset[k] =
          size[k] * ((static_cast<double>(rest % counts[k]) + 0.5) / static_cast<double>(counts[k]) - 0.5);
    }
    if (dims < 2) continue;
    std::copy_n(turned_clockwise({offset[0], offset[1], 0}, azimuth).begin(), 2, offset.begin());
  }
  return {offsets};
}

std::vector<Index> rows_by_plan_tile(const Points& places) {
  constexpr unsigned kTiles = 16;  // Along the longer side. They follow a Z-order curve.
  const Box box = Box::around(places);
  const double scale = kTiles / std::max({box.side(0), box.side(1), 1e-100});
  const auto spread = [&](Index row, std::size_t axis) {
    const unsigned step =
        std::min(static_cast<unsigned>((places[row][axis] - box.low[axis]) * scale), kTiles - 1);
    return (step & 1U) | (step & 2U) << 1 | (step & 4U) << 2 | (step & 8U) << 3;
  };
  std::vector<std::vector<Index>> tiles(std::size_t{kTiles} * kTiles);
  for (Index row = 0, count = places.size(); row < count; ++row)
    tiles[spread(row, 0) | spread(row, 1) << 1].push_back(row);
  std::vector<Index> rows;
  rows.reserve(places.size());
  for (const std::vector<Index>& tile : tiles) rows.insert(rows.end(), tile.begin(), tile.end());
  return rows;
}

Sites points_of(const Sites& blocks, std::span<const Index> rows) {
  std::vector<Index> repeated;
  repeated.reserve(rows.size() * blocks.discretisation().size());
  for (const Index row : rows) {
    const Support* support = blocks.support_of(row);
    repeated.insert(repeated.end(), support != nullptr ? support->size() : 1, row);
  }
  Sites points = blocks.subset(repeated);
  points.supports.clear();
  points.support_ids.clear();
  double* next = points.places.coordinates.data();
  for (const Index row : rows) {
    const Support* support = blocks.support_of(row);
    if (support == nullptr) {
      next += points.dims();
    } else {
      for (const double offset : support->offsets.coordinates) *next++ += offset;
    }
  }
  return points;
}

void require_one_discretisation(const Sites& blocks) {
  blocks.check();
  if (!blocks.supports.empty() && blocks.discretisation().empty())
    throw Error(
        "Under a transform, blocks need one support with equal weights. Take each size of block by itself.");
}

bool averages_linearly(const Posterior& posterior, const Sites& blocks) {
  constexpr double kFarInDeviations = 4;
  const Transform& transform = posterior.model().transform;
  if (transform.kind != Transform::Kind::kNone) return false;
  if (transform.is_identity() || (!blocks.supports.empty() && blocks.discretisation().empty())) return true;
  const std::vector<double> values = posterior.samples().values_of(posterior.model());
  const auto [least, most] = std::ranges::minmax(values);
  const double margin = kFarInDeviations * std::sqrt(variance_of(values));
  return least - margin > transform.floor.value_or(-HUGE_VAL) &&
         most + margin < transform.ceiling.value_or(HUGE_VAL);
}

BlockEstimates::BlockEstimates(const Posterior& posterior, const Sites& blocks, bool with_quality) {
  const Transform& transform = posterior.model().transform;
  const bool is_plain = averages_linearly(posterior, blocks);
  if (!is_plain) require_one_discretisation(blocks);
  if (constexpr std::size_t kAtOnce = kBlockPointsAtOnce / kBlockParts;
      !is_plain && blocks.size() > kAtOnce) {
    const std::vector<Index> rows = all_rows(blocks.size());
    for (std::size_t first = 0; first < rows.size(); first += kAtOnce)
      append({posterior,
              blocks.subset(std::span(rows).subspan(first, std::min(kAtOnce, rows.size() - first))),
              with_quality});
    return;
  }
  Posterior::FourPoints four_points;
  gaussians = posterior.predict(blocks, with_quality, is_plain ? nullptr : &four_points);
  mean = gaussians.mean;
  variance = gaussians.variance;
  if (is_plain) {
    transform.to_data_moments(mean, variance);
    add_excess(posterior.samples().wild, blocks, mean, variance);
    close_to_total(posterior, blocks.places, mean, variance);
    return;
  }

  sample_variance.resize(blocks.size());
  std::vector<Index> rows = all_rows(blocks.size());
  if (!four_points.gaussians.mean.empty()) {
    back_transform(transform, rows, std::move(four_points.gaussians));
    rows = std::move(four_points.too_few);
  }
  const std::size_t step = kBlockPointsAtOnce / std::max<std::size_t>(1, blocks.discretisation().size()) + 1;
  for (std::size_t first = 0; first < rows.size(); first += step) {
    const auto part = std::span(rows).subspan(first, std::min(step, rows.size() - first));
    back_transform(transform, part, posterior.predict(points_of(blocks, part)));
  }
  add_excess(posterior.samples().wild, blocks, mean, variance);
  close_to_total(posterior, blocks.places, mean, variance);
}

void BlockEstimates::append(const BlockEstimates& more) {
  const auto add = [](const std::vector<double>& from, std::vector<double>& to) {
    to.insert(to.end(), from.begin(), from.end());
  };
  for (const auto list : {&BlockEstimates::mean, &BlockEstimates::variance, &BlockEstimates::sample_variance})
    add(more.*list, this->*list);
  for (const auto list : {&Gaussians::mean, &Gaussians::variance, &Gaussians::nugget, &Gaussians::slope,
                          &Gaussians::efficiency})
    add(more.gaussians.*list, gaussians.*list);
}

void BlockEstimates::back_transform(const Transform& transform, std::span<const Index> rows,
                                    Gaussians points) {
  const std::size_t each = points.mean.size() / rows.size();
  parallel_chunks(rows.size(), 256, [&](std::size_t begin, std::size_t end) {
    const std::size_t count = end - begin;
    const auto means = std::span(points.mean).subspan(begin * each, count * each);
    const auto variances = std::span(points.variance).subspan(begin * each, count * each);
    for (std::size_t k = 0; k < variances.size(); ++k) variances[k] += points.nugget[begin * each + k];
    std::vector<double> centres(count), spreads(count), shares(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t b = rows[begin + i];
      const double spread =
          mean_of(variances.subspan(i * each, each)) + variance_of(means.subspan(i * each, each));
      centres[i] = gaussians.mean[b];
      spreads[i] = std::max(spread, gaussians.variance[b]);
      shares[i] = spreads[i] > 0 ? gaussians.variance[b] / spreads[i] : 0;
      if (!std::isnan(centres[i])) sample_variance[b] = spreads[i];
    }
    transform.to_data_moments(centres, spreads, shares);
    transform.to_data_moments(means, variances);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t b = rows[begin + i];
      if (std::isnan(gaussians.mean[b])) continue;
      mean[b] = mean_of(means.subspan(i * each, each));
      variance[b] = spreads[i];
    }
  });
}

}  // namespace krige
