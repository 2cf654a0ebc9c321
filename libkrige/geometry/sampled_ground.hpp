#pragma once

#include <optional>

#include "libkrige/geometry/spacing.hpp"

namespace krige {

/// The ground between samples, and a margin about it, in up to three dimensions. A place p is on it if some
/// weights λ on the samples, which are not negative and sum to 1, give
///
///     Σ λᵢ |xᵢ − p|² / gap² + |Σ λᵢ xᵢ − p|² / margin² ≤ 1.
///
/// So p must be nearly an average of samples that are near to it. That fills gaps up to twice `gap` wide,
/// with flat faces, and in a sheet or a line as well as in a volume. Both lengths follow the local spacing.
/// In 3D the margin is thin above and below, since holes tend to stop where the ore does.
class SampledGround {
 public:
  /// `spacing` is the samples' median, and above zero.
  SampledGround(const NeighbourSearch& samples, double spacing);

  /// Sets `inside` to 1 or 0 for the places from `begin` to `end`. `samples` are those that it was made from.
  void mark(const NeighbourSearch& samples, const Points& places, std::size_t begin, std::size_t end,
            std::span<char> inside) const;

  /// No place on it is farther from a sample.
  [[nodiscard]] double reach() const { return gap_ * spacings_.widest(); }
  /// Nor farther beyond all of them, along this axis.
  [[nodiscard]] double margin(std::size_t axis) const {
    return axis < 2 ? margin_ * spacings_.widest() : vertical_margin_;
  }

 private:
  double gap_, margin_;  ///< In spacings.
  double step_;
  LocalSpacing spacings_;
  double vertical_margin_;
  /// Heights count this many times over in a gap, so that one deep hole makes a column and not a cone.
  double stretch_ = 1;
  std::optional<NeighbourSearch> stretched_;
};

}  // namespace krige
