#include "libkrige/estimate/blocks.hpp"

#include <array>
#include <cmath>

#include "libkrige/core/angles.hpp"
#include "libkrige/core/box.hpp"
#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/footprint.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {
namespace {

constexpr std::size_t kBlockPointsAtOnce = 1 << 20;

/// The variance of a block's grade, by the trapezoid rule, which converges
/// fastest for a Gaussian weight.
double block_variance(const Transform& transform, double mean, double variance, double sample_variance) {
  constexpr std::size_t kNodes = 16;
  constexpr double kStep = 0.8;
  // The square of a skewed grade has its weight above the mean.
  const double first = -kStep * (kNodes - 1) / 2 + std::min(std::sqrt(variance), 2.0);
  std::array<double, kNodes> grades{}, within{}, weights{};
  for (std::size_t k = 0; k < kNodes; ++k) {
    const double z = first + kStep * static_cast<double>(k);
    grades[k] = mean + z * std::sqrt(variance);
    within[k] = sample_variance - variance;
    weights[k] = normal_density(z);
  }
  transform.to_data_moments(grades, within);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double centre = std::inner_product(weights.begin(), weights.end(), grades.begin(), 0.0) / total;
  double squares = 0;
  for (std::size_t k = 0; k < kNodes; ++k) squares += weights[k] * std::pow(grades[k] - centre, 2);
  return squares / total;
}

/// For each block, 1 if a sample is within about its diagonal of its centre, or all its points are wanted
/// anyway.
std::vector<char> near_samples(const Posterior& posterior, const Sites& blocks) {
  if (posterior.is_exact() || blocks.stencil.size() <= 4 || blocks.dims() > 3)
    return std::vector<char>(blocks.size(), 1);
  const double diagonal = Box::around(blocks.stencil).diagonal();
  return Footprint(posterior.samples().samples.sites.places, 1.5 * diagonal).contains(blocks.places);
}

}  // namespace

Points four_points_like(const Points& stencil) {
  const std::size_t dims = stencil.dims;
  std::array<std::array<double, 3>, 3> root{};
  for (std::size_t i = 0; i < dims; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double moment = 0;
      for (std::size_t p = 0; p < stencil.size(); ++p)
        moment += stencil[p][i] * stencil[p][j] / static_cast<double>(stencil.size());
      for (std::size_t k = 0; k < j; ++k) moment -= root[i][k] * root[j][k];
      root[i][j] = i == j ? std::sqrt(std::max(moment, 0.0)) : root[j][j] > 0 ? moment / root[j][j] : 0;
    }
  }
  Points four{dims, {}};
  for (const double a : {-1, 1}) {
    for (const double b : {-1, 1}) {
      for (std::size_t i = 0; i < dims; ++i)
        four.coordinates.push_back(root[i][0] * a + root[i][1] * b + root[i][2] * a * b);
    }
  }
  return four;
}

std::vector<std::size_t> default_block_points(std::size_t dims) {
  std::vector<std::size_t> counts(dims, 4);
  if (dims == 3) counts[2] = 2;
  return counts;
}

Points block_stencil(std::span<const double> size, std::span<const std::size_t> counts, double azimuth) {
  const std::size_t dims = size.size();
  const std::size_t points = std::accumulate(counts.begin(), counts.end(), 1UL, std::multiplies());
  Points stencil{dims, std::vector<double>(points * dims)};
  for (std::size_t i = 0; i < points; ++i) {
    const std::span<double> offset = stencil[i];
    for (std::size_t k = 0, rest = i; k < dims; rest /= counts[k++]) {
      offset[k] =
          size[k] * ((static_cast<double>(rest % counts[k]) + 0.5) / static_cast<double>(counts[k]) - 0.5);
    }
    if (dims < 2) continue;
    std::copy_n(turned_clockwise({offset[0], offset[1], 0}, azimuth).begin(), 2, offset.begin());
  }
  return stencil;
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
  const std::size_t each = blocks.stencil.size();
  if (each == 0) return blocks.subset(rows);
  std::vector<Index> repeated(rows.size() * each);
  for (std::size_t i = 0; i < repeated.size(); ++i) repeated[i] = rows[i / each];
  Sites points = blocks.subset(repeated);
  points.stencil = {};
  const std::vector<double>& offsets = blocks.stencil.coordinates;
  for (std::size_t at = 0; at < points.places.coordinates.size(); at += offsets.size()) {
    for (std::size_t k = 0; k < offsets.size(); ++k) points.places.coordinates[at + k] += offsets[k];
  }
  return points;
}

BlockEstimates::BlockEstimates(const Posterior& posterior, const Sites& blocks, bool with_quality)
    : gaussians(posterior.predict(blocks, with_quality)) {
  const Transform& transform = posterior.model().transform;
  mean = gaussians.mean;
  variance = gaussians.variance;
  if (transform.kind == Transform::Kind::kNone) {
    for (double& value : mean) value = transform.backward(value);
    return;
  }

  sample_variance.resize(blocks.size());
  const std::vector<char> is_near = near_samples(posterior, blocks);
  std::vector<Index> near;
  std::vector<Index> far;
  for (Index b = 0; b < is_near.size(); ++b) (is_near[b] != 0 ? near : far).push_back(b);
  back_transform(posterior, blocks, near);
  if (far.empty()) return;
  Sites coarse = blocks;
  coarse.stencil = four_points_like(blocks.stencil);
  back_transform(posterior, coarse, far);
}

void BlockEstimates::back_transform(const Posterior& posterior, const Sites& blocks,
                                    std::span<const Index> rows) {
  const Transform& transform = posterior.model().transform;
  const std::size_t each = std::max<std::size_t>(1, blocks.stencil.size());
  const std::size_t step = std::max<std::size_t>(1, kBlockPointsAtOnce / each);
  for (std::size_t first = 0; first < rows.size(); first += step) {
    const auto part = rows.subspan(first, std::min(step, rows.size() - first));
    Gaussians points = posterior.predict(points_of(blocks, part));
    parallel_chunks(part.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const std::size_t b = part[i];
        if (std::isnan(mean[b])) continue;
        const auto means = std::span(points.mean).subspan(i * each, each);
        const auto variances = std::span(points.variance).subspan(i * each, each);
        for (std::size_t k = 0; k < each; ++k) variances[k] += points.nugget[i * each + k];
        sample_variance[b] = std::max(mean_of(variances) + variance_of(means), variance[b]);
        variance[b] = block_variance(transform, mean[b], variance[b], sample_variance[b]);
        transform.to_data_moments(means, variances);
        mean[b] = mean_of(means);
      }
    });
  }
}

}  // namespace krige
