#pragma once

#include <span>
#include <vector>

#include "libkrige/kernel/kernel.hpp"

namespace krige {

enum class Role { kSill, kScale, kAngle, kExponent };

/// A parameter to be fitted. The search, and every derivative, is in radians for an angle and in the
/// logarithm for all others.
struct Unknown {
  std::size_t factor;  ///< Position in `Kernel::factors()`.
  Role role;
  std::size_t axis = 0;  ///< Which scale or angle.

  [[nodiscard]] Parameter& in(Kernel& kernel) const;
  [[nodiscard]] const Parameter& in(const Kernel& kernel) const;
  [[nodiscard]] double to_search(double value) const;
  [[nodiscard]] double from_search(double coordinate) const;
};

/// Those of a complete kernel, factor by factor.
std::vector<Unknown> unknowns(const Kernel& kernel);

std::vector<double> search_coordinates(const Kernel& kernel);
Kernel at_coordinates(Kernel kernel, std::span<const double> coordinates);

}  // namespace krige
