#pragma once

#include <algorithm>
#include <cmath>

#include "libkrige/estimate/mixture.hpp"
#include "libkrige/resource/block_model.hpp"

namespace krige {

/// For each block: its grade in the data's units, and how far that can be trusted.
struct BlockGrades {
  std::vector<double> mean, variance;
  std::vector<double> distance;  ///< To the nearest sample of its domain.
  std::vector<double> holes;     ///< How many have a sample of its domain within `hole_reach`.
  /// The slope of regression and the kriging efficiency (Krige 1996), in the transform's units.
  std::vector<double> slope, efficiency;
  std::vector<double> nearest;  ///< The row of that nearest sample.
};

inline constexpr std::array kBlockGradeLists{
    &BlockGrades::mean,  &BlockGrades::variance,   &BlockGrades::distance, &BlockGrades::holes,
    &BlockGrades::slope, &BlockGrades::efficiency, &BlockGrades::nearest};

/// `samples` are those of the mixture. All of a team must call it, and only the leader gets the grades.
BlockGrades estimate_blocks(const Mixture& mixture, const Samples& samples, const BlockModel& blocks,
                            const Progress& progress = {}, Team& team = Team::alone());

/// The mean of the estimates of some blocks, beside the declustered mean of the samples.
struct MeanCheck {
  static constexpr double kLeastShare = 0.05;  ///< Of the mean, for a difference to matter.

  std::size_t blocks = 0;
  double volume = 0;
  double estimate = 0;
  double declustered = 0;
  /// The standard error of `declustered`, with each hole as one independent draw.
  double error = 0;
  /// That of `estimate` less `declustered`. It is the smaller, since a rich hole raises both.
  double paired_error = 0;
  double least_difference = 0;  ///< Any less is too small to matter.

  /// Whether the two differ by enough to matter, and by more than so many standard errors.
  [[nodiscard]] bool differs(double errors = 2) const {
    return std::abs(estimate - declustered) > std::max(least_difference, errors * paired_error);
  }
  [[nodiscard]] double difference() const { return estimate == declustered ? 0 : estimate / declustered - 1; }
};

/// Declusters by nearest neighbour: each of `blocks` gives its volume to its nearest sample, so the samples
/// represent exactly the volume that is compared.
MeanCheck check_mean(const Samples& samples, const BlockGrades& grades, std::span<const double> volumes,
                     std::span<const Index> blocks);

/// The blocks of a slice across one axis.
struct Swath {
  double from, to;
  std::vector<Index> blocks;
};

/// Up to `count` swaths of equal width, in whole blocks, without the empty ones.
std::vector<Swath> swaths_along(const BlockModel& model, std::size_t axis, std::size_t count = 10);

}  // namespace krige
