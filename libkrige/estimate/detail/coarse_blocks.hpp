#pragma once

#include <optional>

#include "libkrige/estimate/detail/conditioning_data.hpp"
#include "libkrige/estimate/posterior.hpp"

namespace krige {

constexpr std::size_t kCoarsePoints = simd::kPanel / simd::kLanes;
constexpr std::size_t kBlockParts = 1 + kCoarsePoints;

/// Of blocks that are kriged through four points each.
struct Posterior::FourPoints {
  Gaussians gaussians;         ///< One block after another. Empty if the blocks were kriged otherwise.
  std::vector<Index> too_few;  ///< The blocks whose grades vary more than their four points show.
};

/// At a distance only a block's centre and second moments matter, so four points replace its discretisation.
/// Each pair of a sample and a block is decided by itself, so a block's answer does not depend on the others.
class CoarseBlocks {
 public:
  /// Empty unless the targets are 2D or 3D blocks of over four points about their places, under a stationary
  /// kernel, in a solve that need not be exact.
  static std::optional<CoarseBlocks> of(const ConditioningData& data, const Sites& targets);

  /// A kriging system's members, laid out for covariances with blocks.
  struct View {
    std::span<const Index> members;
    const Layout* layout = nullptr;
    double near = 0;      ///< In the search metric. A member this near to a block uses all its points.
    simd::Buffer places;  ///< In that metric, axis by axis.
  };
  void prepare_view(std::span<const Index> members, const Layout& layout, View& view) const;

  /// Of the members with the four points of up to `simd::kLanes` blocks: one panel, a point after another.
  /// Where a member is near, a block's four are shifted alike, so that their mean is that of all its points.
  void covariance(const View& view, std::span<const Index> rows, Matrix& out) const;

  /// The centre and the four points of each block, one block after another.
  [[nodiscard]] Sites parts() const;

  /// The blocks whose grade, under a transform, needs each of their points kriged by itself, given their
  /// posterior `variances`.
  [[nodiscard]] std::vector<Index> needing_all_points(std::span<const double> variances) const;

 private:
  CoarseBlocks(const ConditioningData& data, const Sites& blocks);

  /// One row: each site's covariance with a block at the origin, less that with its four points.
  /// `scales` are the products of the two sides' local scales, and by default 1.
  void discretisation_errors(const Sites& sites, Matrix& out, std::span<const double> scales = {}) const;
  void correct_near(const View& view, std::span<const Index> rows, Matrix& out) const;

  const ConditioningData& data_;
  const Sites& blocks_;
  Covariance usual_;            ///< With no local variance.
  std::vector<double> scales_;  ///< Of the blocks, if there is one.
  Points four_points_;
  Layout all_points_;  ///< The discretisation's, then the four.
  Matrix weights_;     ///< Of those in a discretisation error.
  double sill_;
  double steady_sill_ = 0;  ///< The part of it that has no local variance.
  double largest_error_ = 0;
  std::vector<double> far_errors_;  ///< The largest at each of some distances, or beyond it.
  double missed_variance_ = 0;  ///< Of the difference between a block's average and that of its four points.
  double diagonal_;             ///< In the search metric.
};

}  // namespace krige
