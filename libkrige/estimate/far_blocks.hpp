#pragma once

#include <optional>

#include "libkrige/estimate/evidence.hpp"

namespace krige {

/// Seen from afar, only a block's centre and second moments matter, so four points stand for its many. Each
/// pair of a sample and a block is judged by itself, so a block's answer does not depend on the others.
class FarBlocks {
 public:
  /// Empty unless the targets are 3D blocks of many points, in a solve that need not be exact.
  static std::optional<FarBlocks> of(const Evidence& evidence, const Sites& targets);

  /// Without noise in these samples, the solve would magnify the smallest error in a covariance.
  [[nodiscard]] bool suits(std::span<const Index> samples) const;
  /// Between the evidence's `members`, as laid out, and up to a panel of `rows` of the blocks.
  void covariance(std::span<const Index> members, const Layout& laid_out, std::span<const Index> rows,
                  Matrix& out) const;

 private:
  FarBlocks(const Evidence& evidence, const Sites& blocks);

  const Evidence& evidence_;
  const Sites& blocks_;
  Points four_points_;
  double near_;  ///< In the evidence's metric.
  double least_variance_;
};

}  // namespace krige
