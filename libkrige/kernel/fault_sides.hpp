#pragma once

#include "libkrige/geometry/faults.hpp"
#include "libkrige/simd/buffer.hpp"

namespace krige {

struct Layout;

/// Where each point of a `Layout` lies among the faults.
struct FaultSides {
  std::vector<Faults::Side> sides;
  std::vector<std::size_t> starts;  ///< In `sides`, of each point of each site, and then their end.
  simd::Buffer numbers;             ///< 0, 1, ...: pairs are formed of these as they are of coordinates.

  void find(const Faults& faults, const Layout& layout);
  [[nodiscard]] std::span<const Faults::Side> at(double number) const {
    const auto k = static_cast<std::size_t>(number);
    return {sides.data() + starts[k], starts[k + 1] - starts[k]};
  }
};

}  // namespace krige
