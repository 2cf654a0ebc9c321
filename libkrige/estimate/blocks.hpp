#pragma once

#include <span>
#include <vector>

#include "libkrige/estimate/posterior.hpp"

namespace krige {

/// A block's discretisation: the centres of `counts` equal parts along each side, as offsets from
/// its centre. `azimuth` turns the block clockwise in plan, in degrees.
Support block_support(std::span<const double> size, std::span<const std::size_t> counts, double azimuth = 0);

/// The usual `counts`: 4 along each side, but 2 up a 3D block.
std::vector<std::size_t> default_block_points(std::size_t dims);

/// The rows of the places, so ordered that any long run of them lies together in plan.
std::vector<Index> rows_by_plan_tile(const Points& places);

/// The points of the given blocks, one block after another, each with its block's drifts and batch.
Sites points_of(const Sites& blocks, std::span<const Index> rows);

/// Throws unless the sites are points, or share one support with equal weights.
void require_one_discretisation(const Sites& blocks);

/// Whether the blocks' grades follow from their Gaussian averages alone: there is no transform, and any floor
/// or ceiling is far from the samples. Blocks of several supports have to be taken so.
bool averages_linearly(const Posterior& posterior, const Sites& blocks);

/// The average over each block, in the data's units. The nugget averages out of the variance. Under a
/// transform the mean averages the points' back-transformed means, nugget included, and the variance follows
/// from the discrete Gaussian model (Chilès and Delfiner 2012, section 6.5).
struct BlockEstimates {
  /// With no support, each place is a block of one point.
  BlockEstimates(const Posterior& posterior, const Sites& blocks, bool with_quality = false);

  std::vector<double> mean;
  std::vector<double> variance;
  Gaussians gaussians;  ///< Of the block's average in the transform's units.
  /// Under a transform: the Gaussian variance of a sample taken anywhere in the block. Otherwise empty.
  std::vector<double> sample_variance;

 private:
  void append(const BlockEstimates& more);
  /// Gives these blocks their means and variances from `points`, of which each has the same number in turn.
  void back_transform(const Transform& transform, std::span<const Index> rows, Gaussians points);
};

}  // namespace krige
