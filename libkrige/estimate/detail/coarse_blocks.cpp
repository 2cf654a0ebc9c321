#include "libkrige/estimate/detail/coarse_blocks.hpp"

#include <array>

#include "libkrige/core/box.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/simd/arrays.hpp"

namespace krige {
namespace {

using simd::kLanes;

/// A sample sees four points beyond the first of these distances from the centre, in diagonals, past which
/// the error in its covariance is under `kFarShift`. That moves a mean by under 0.01 standard deviations
/// (RMS).
constexpr std::array kNearDiagonals{1.0, 1.4, 2.0, 3.0, 5.0};
constexpr double kFarShift = 1e-3;  ///< As `kNegligibleShift`.
/// Of the sill. With less noise in a sample, the solve would magnify the smallest error in a covariance.
constexpr double kLeastNoiseToCoarsen = 0.01;
/// An error in a covariance moves a mean by about itself over the noise's standard deviation. Below this
/// share of the field's standard deviation, not even a sample inside a block needs all its points.
constexpr double kNegligibleShift = 2e-4;
/// Four points misjudge the spread of grades in a block by about its dispersion variance times the relative
/// deviation that they miss. Up to this share of the kriging variance, grades stay within 0.08 standard
/// deviations of exact (RMS).
constexpr double kMostMissedShare = 0.25;

/// The corners of a tetrahedron, or in 2D of a square, with the same second moments as a discretisation.
Points four_points_like(const Points& offsets) {
  const std::size_t dims = offsets.dims;
  std::array<std::array<double, 3>, 3> root{};
  for (std::size_t i = 0; i < dims; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double moment = 0;
      for (std::size_t p = 0; p < offsets.size(); ++p)
        moment += offsets[p][i] * offsets[p][j] / static_cast<double>(offsets.size());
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

bool is_centred(const Points& offsets) {
  std::vector<double> sums(offsets.dims);
  for (std::size_t at = 0; at < offsets.coordinates.size(); ++at)
    sums[at % offsets.dims] += offsets.coordinates[at];
  return std::ranges::all_of(
      sums, [size = Box::around(offsets).diagonal()](double sum) { return std::abs(sum) <= 1e-9 * size; });
}

}  // namespace

std::optional<CoarseBlocks> CoarseBlocks::of(const ConditioningData& data, const Sites& targets) {
  const bool applies = targets.discretisation().size() > kCoarsePoints &&
                       (targets.dims() == 2 || targets.dims() == 3) && targets.directions.empty() &&
                       data.sample_search && !data.model.trend.faults &&
                       data.covariance.kernel().is_stationary() && is_centred(targets.discretisation());
  return applies ? std::optional(CoarseBlocks(data, targets)) : std::nullopt;
}

CoarseBlocks::CoarseBlocks(const ConditioningData& data, const Sites& blocks)
    : data_(data),
      blocks_(blocks),
      usual_(data.model.kernel, blocks.dims()),
      scales_(data.covariance.scales_at(blocks.places)),
      four_points_(four_points_like(blocks.discretisation())),
      weights_(blocks.discretisation().size() + kCoarsePoints, 1),
      sill_(usual_.variances({four_points_}, false)[0]),
      diagonal_(Box::around(data.metric.apply(blocks.discretisation())).diagonal()) {
  Kernel steady = data.model.kernel;
  for (Factor* factor : steady.factors()) factor->sill = factor->local > 0 ? 0.0 : factor->sill;
  steady_sill_ = Covariance(steady, blocks.dims()).variances({four_points_}, false)[0];
  Sites points{blocks.discretisation()};
  points.places.push_back(four_points_.coordinates);
  all_points_ = usual_.lay_out(points);
  for (std::size_t i = 0, count = blocks.discretisation().size(); i < points.size(); ++i)
    weights_(i, 0) = i < count ? 1 / static_cast<double>(count) : -1.0 / kCoarsePoints;
  // A kernel is least smooth at zero lag, so the error peaks at the points themselves.
  Matrix peaks;
  discretisation_errors(points, peaks);
  for (std::size_t j = 0; j < points.size(); ++j) {
    largest_error_ = std::max(largest_error_, std::abs(peaks(0, j)));
    missed_variance_ += weights_(j, 0) * peaks(0, j);
  }
  // Farther off it peaks in line with the four points.
  const Points in_metric = data.metric.apply(four_points_);
  Sites probes{{blocks.dims(), {}}};
  for (const double diagonals : kNearDiagonals) {
    for (std::size_t p = 0; p < kCoarsePoints; ++p) {
      const double length = std::sqrt(squared_distance(in_metric[p], std::vector<double>(blocks.dims())));
      for (const double offset : four_points_[p])
        probes.places.coordinates.push_back(length > 0 ? offset * diagonals * diagonal_ / length : 0);
    }
  }
  discretisation_errors(probes, peaks);
  far_errors_.resize(kNearDiagonals.size());
  for (std::size_t j = 0; j < probes.size(); ++j) {
    for (std::size_t k = 0; k <= j / kCoarsePoints; ++k)
      far_errors_[k] = std::max(far_errors_[k], std::abs(peaks(0, j)));
  }
}

Sites CoarseBlocks::parts() const {
  Sites coarse = blocks_;
  Points& offsets = coarse.supports[0].offsets;
  offsets.coordinates.assign(blocks_.dims(), 0);
  offsets.push_back(four_points_.coordinates);
  return points_of(coarse, all_rows(coarse.size()));
}

std::vector<Index> CoarseBlocks::needing_all_points(std::span<const double> variances) const {
  const Sites block{{blocks_.dims(), std::vector<double>(blocks_.dims())}, {}, blocks_.supports};
  const double within = sill_ - usual_.variances(block, false)[0];
  const double missed = within * std::sqrt(std::max(missed_variance_ / sill_, 0.0));
  std::vector<Index> rows = all_rows(variances.size());
  std::erase_if(rows, [&](Index b) {
    return !(missed * (scales_.empty() ? 1 : scales_[b] * scales_[b]) > kMostMissedShare * variances[b]);
  });
  // With no sample near, a block's points are much alike.
  return pick(rows, data_.crowded(pick(blocks_.places, rows), 1.5 * diagonal_, 0));
}

void CoarseBlocks::discretisation_errors(const Sites& sites, Matrix& out,
                                         std::span<const double> scales) const {
  thread_local Layout layout;
  thread_local Matrix each;
  usual_.lay_out(sites, all_rows(sites.size()), layout, scales);
  usual_.between(all_points_, layout, each);
  out.zero(1, sites.size());
  add_product(1, weights_, each, out);
}

void CoarseBlocks::prepare_view(std::span<const Index> members, const Layout& layout, View& view) const {
  view.members = members;
  view.layout = &layout;
  const std::size_t samples = data_.ordered.size();
  double noise = HUGE_VAL;
  bool are_points = true;
  for (const Index i : members) {
    if (i < samples) {
      const double square = data_.scales.empty() ? 1 : data_.scales[i] * data_.scales[i];
      noise = std::min(noise, (data_.variances[i] - steady_sill_) / square - (sill_ - steady_sill_));
    }
    are_points = are_points && !data_.sites.is_gradient(i) && data_.sites.support_of(i) == nullptr;
  }
  if (noise < kLeastNoiseToCoarsen * sill_ || !are_points) {
    view.near = HUGE_VAL;
  } else {
    const double scale = std::sqrt(noise * sill_);
    const auto enough =
        std::ranges::find_if(far_errors_, [&](double error) { return error <= kFarShift * scale; });
    view.near = largest_error_ <= kNegligibleShift * scale ? 0
                : enough == far_errors_.end()              ? HUGE_VAL
                                              : kNearDiagonals[enough - far_errors_.begin()] * diagonal_;
  }
  if (view.near == 0) return;
  view.places.assign(layout.dims * layout.stride, 0);
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::span<const double> place = members[i] < samples
                                              ? data_.sample_search->points()[members[i]]
                                              : data_.inducing_search->points()[members[i] - samples];
    for (std::size_t k = 0; k < layout.dims; ++k) view.places[k * layout.stride + i] = place[k];
  }
}

void CoarseBlocks::covariance(const View& view, std::span<const Index> rows, Matrix& out) const {
  static const std::vector<Index> kColumns = all_rows(simd::kPanel);
  thread_local Sites points;
  thread_local Layout layout;
  const std::size_t dims = points.places.dims = blocks_.dims();
  points.places.coordinates.resize(simd::kPanel * dims);
  for (std::size_t j = 0; j < kLanes; ++j) {
    const std::span<const double> centre = blocks_.places[rows[std::min(j, rows.size() - 1)]];
    for (std::size_t p = 0; p < kCoarsePoints; ++p) {
      for (std::size_t k = 0; k < dims; ++k)
        points.places[p * kLanes + j][k] = centre[k] + four_points_[p][k];
    }
  }
  std::array<double, simd::kPanel> scales{};
  for (std::size_t j = 0; j < scales.size() && !scales_.empty(); ++j)
    scales[j] = scales_[rows[std::min(j % kLanes, rows.size() - 1)]];
  data_.covariance.lay_out(points, kColumns, layout,
                           std::span(scales).first(scales_.empty() ? 0 : scales.size()));
  data_.covariance.between(*view.layout, layout, out);
  if (view.near > 0) correct_near(view, rows, out);
}

void CoarseBlocks::correct_near(const View& view, std::span<const Index> rows, Matrix& out) const {
  const Points centres = pick(blocks_.places, rows);
  const std::size_t stride = view.layout->stride;
  thread_local simd::Buffer squares;
  thread_local std::vector<std::pair<Index, Index>> pairs;  // A member and a block.
  squares.resize(centres.size() * stride);
  pairs.resize(squares.size());
  simd::squared_distances(view.places.data(), stride, centres.dims, stride,
                          data_.metric.apply(centres).coordinates, squares.data());
  const double bound = view.near * view.near;
  std::size_t count = 0;
  for (Index j = 0; j < centres.size(); ++j) {
    for (Index i = 0; i < view.members.size(); ++i) {
      pairs[count] = {i, j};
      count += static_cast<std::size_t>(squares[j * stride + i] < bound);
    }
  }
  if (count == 0) return;

  std::vector<Index> members(count);
  for (std::size_t n = 0; n < count; ++n) members[n] = view.members[pairs[n].first];
  Sites lags = data_.sites.subset(members);
  for (std::size_t n = 0; n < count; ++n) {
    for (std::size_t k = 0; k < centres.dims; ++k) lags.places[n][k] -= centres[pairs[n].second][k];
  }
  std::vector<double> scales = pick(data_.scales, members);
  for (std::size_t n = 0; n < scales.size(); ++n) scales[n] *= scales_[rows[pairs[n].second]];
  thread_local Matrix missing;
  discretisation_errors(lags, missing, scales);
  for (std::size_t n = 0; n < count; ++n) {
    for (std::size_t p = 0; p < kCoarsePoints; ++p)
      out(pairs[n].first, p * kLanes + pairs[n].second) += missing(0, n);
  }
}

}  // namespace krige
