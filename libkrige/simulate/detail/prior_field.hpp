#pragma once

#include <cstdint>
#include <vector>

#include "libkrige/core/points.hpp"
#include "libkrige/kernel/kernel.hpp"
#include "libkrige/simd/matrix.hpp"

namespace krige {

class Faults;

/// One unconditional realisation, with a kernel's covariance, zero mean and no nugget: a function of seed,
/// index and place alone. Stationary parts are sums of waves (Shinozuka 1971), drawn anew for each index, so
/// that the covariance over many draws has no error. Threads may share one.
class PriorField {
 public:
  /// Those with indices from `first`. The kernel must be complete. They are of its terms that have a `local`
  /// variance, still to be scaled, or of the others.
  static std::vector<PriorField> draw(const Kernel& kernel, std::size_t dims, std::uint64_t seed,
                                      std::size_t first, std::size_t count, bool local = false,
                                      const Faults* faults = nullptr);

  /// At each of `offsets` (rows) from each of `places` (columns). Many offsets cost little more than one.
  [[nodiscard]] Matrix at(const Points& offsets, const Points& places) const;

  /// A plane and some waves.
  struct Part {
    double level = 0;
    std::vector<double> slopes{};
    std::vector<double> waves{};  ///< As in `simd::Waves`.
  };

 private:
  /// The field is the sum of these products of independent parts.
  std::vector<std::vector<Part>> products_;
  const Faults* faults_ = nullptr;  ///< They cut the last part of each product, and must outlive this.
};

}  // namespace krige
