#include "libkrige/estimate/far_blocks.hpp"

#include <array>
#include <bit>

#include "libkrige/core/box.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/simd/arrays.hpp"

namespace krige {
namespace {

/// A sample nearer than this to a block's centre sees all its points.
constexpr double kNearDiagonals = 1.25;
constexpr std::size_t kFewestCoarsened = 16;
constexpr double kLeastNoiseToCoarsen = 0.01;

}  // namespace

std::optional<FarBlocks> FarBlocks::of(const Evidence& evidence, const Sites& targets) {
  const bool applies = targets.size() > 0 && targets.stencil.size() >= kFewestCoarsened &&
                       targets.dims() == 3 && evidence.sample_search &&
                       evidence.covariance.kernel().is_stationary();
  return applies ? std::optional(FarBlocks(evidence, targets)) : std::nullopt;
}

FarBlocks::FarBlocks(const Evidence& evidence, const Sites& blocks)
    : evidence_(evidence),
      blocks_(blocks),
      four_points_(four_points_like(blocks.stencil)),
      near_(kNearDiagonals * Box::around(evidence.metric.apply(blocks.stencil)).diagonal()),
      least_variance_((1 + kLeastNoiseToCoarsen) *
                      evidence.covariance.variances({pick(blocks.places, std::array{Index{0}})}, false)[0]) {}

bool FarBlocks::suits(std::span<const Index> samples) const {
  return std::ranges::all_of(samples, [&](Index i) { return evidence_.variances[i] >= least_variance_; });
}

void FarBlocks::covariance(std::span<const Index> members, const Layout& laid_out,
                           std::span<const Index> rows, Matrix& out) const {
  const Covariance& covariance = evidence_.covariance;
  thread_local Layout targets;
  const Sites coarse{pick(blocks_.places, rows), {}, four_points_};
  covariance.lay_out(coarse, all_rows(rows.size()), targets);
  covariance.between(laid_out, targets, out);

  const Points centres = evidence_.metric.apply(coarse.places);
  const Box box = Box::around(centres);
  std::array<double, 3 * Matrix::kPanel> by_axis{};
  for (std::size_t j = 0; j < rows.size(); ++j) {
    for (std::size_t k = 0; k < 3; ++k) by_axis[k * Matrix::kPanel + j] = centres[j][k];
  }
  const std::size_t samples = evidence_.ordered.size();
  std::vector<Index> near;
  std::vector<std::pair<std::size_t, std::uint64_t>> near_columns;  // A row of `out`, and a bit for each.
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::span<const double> place = members[i] < samples
                                              ? evidence_.sample_search->points()[members[i]]
                                              : evidence_.anchor_search->points()[members[i] - samples];
    double to_box = 0;
    for (std::size_t k = 0; k < 3; ++k)
      to_box += std::pow(std::max({box.low[k] - place[k], place[k] - box.high[k], 0.0}), 2);
    if (to_box >= near_ * near_) continue;
    std::array<double, Matrix::kPanel> squares{};
    simd::squared_distances(by_axis.data(), Matrix::kPanel, 3, Matrix::kPanel, place, squares.data());
    std::uint64_t columns = 0;
    for (std::size_t j = 0; j < rows.size(); ++j) columns |= std::uint64_t{squares[j] < near_ * near_} << j;
    if (columns == 0) continue;
    near.push_back(members[i]);
    near_columns.emplace_back(i, columns);
  }
  if (near.empty()) return;

  thread_local Layout near_layout;
  thread_local Matrix full;
  covariance.lay_out(evidence_.sites, near, near_layout);
  covariance.lay_out(blocks_, rows, targets);
  covariance.between(near_layout, targets, full);
  for (std::size_t n = 0; n < near.size(); ++n) {
    for (auto [row, columns] = near_columns[n]; columns != 0; columns &= columns - 1)
      out(row, std::countr_zero(columns)) = full(n, std::countr_zero(columns));
  }
}

}  // namespace krige
