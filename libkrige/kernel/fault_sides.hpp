#pragma once

#include <functional>
#include <memory>

#include "libkrige/geometry/faults.hpp"
#include "libkrige/simd/buffer.hpp"

namespace krige {

struct Layout;

/// Where each point of a `Layout` lies among the faults.
class FaultSides {
 public:
  /// Writes x - y for each pair, from one array that runs along a first layout and one along a second.
  using Subtract = std::function<void(const double*, const double*, double*)>;

  void find(const std::shared_ptr<const Faults>& faults, const Layout& layout);
  /// `Faults::passage` for `count` pairs, of these from `first` and the others from `second`. It lasts until
  /// this thread's next call.
  [[nodiscard]] const double* passage(std::size_t first, const FaultSides& others, std::size_t second,
                                      std::size_t count, const Subtract& subtract, const double* zeros) const;

 private:
  [[nodiscard]] std::span<const Faults::Side> at(double number) const {
    const auto k = static_cast<std::size_t>(number);
    return {sides_.data() + starts_[k], starts_[k + 1] - starts_[k]};
  }

  std::size_t size_ = 0;
  /// With few faults, their number, and `table_` has an array of cosines and one of sines for each. Otherwise
  /// it has 0, 1, ..., which are paired as coordinates are, and look up the lists of sides.
  std::size_t tabled_ = 0;
  simd::Buffer table_;
  std::vector<Faults::Side> sides_;
  std::vector<std::size_t> starts_;
};

}  // namespace krige
