#include "libkrige/kernel/fault_sides.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "libkrige/kernel/covariance.hpp"
#include "libkrige/simd/arrays.hpp"

namespace krige {
namespace {

/// Up to here, vector code for every fault is quicker than merging the lists of those that are felt.
constexpr std::size_t kMostTabledFaults = 32;

/// A sample is laid out again for each of its neighbours, at each step of a fit.
std::span<const Faults::Side> remembered_sides(const std::shared_ptr<const Faults>& faults, double x,
                                               double y) {
  struct Entry {
    double x = NAN, y = NAN;
    std::vector<Faults::Side> sides;
  };
  constexpr unsigned kBits = 14;
  thread_local std::shared_ptr<const Faults> owner;
  thread_local std::vector<Entry> entries;
  if (owner != faults) {
    owner = faults;
    entries.assign(1U << kBits, {});
  }
  const std::uint64_t key = std::bit_cast<std::uint64_t>(x) ^ std::rotl(std::bit_cast<std::uint64_t>(y), 32);
  Entry& entry = entries[(key * 0x9E3779B97F4A7C15U) >> (64 - kBits)];
  if (entry.x != x || entry.y != y) {
    entry.x = x;
    entry.y = y;
    entry.sides.clear();
    faults->add_sides(x, y, entry.sides);
  }
  return entry.sides;
}

}  // namespace

void FaultSides::find(const std::shared_ptr<const Faults>& faults, const Layout& layout) {
  size_ = layout.points * layout.stride;
  tabled_ = faults->traces().size() <= kMostTabledFaults ? faults->traces().size() : 0;
  sides_.clear();
  starts_.assign(1, 0);
  table_.assign(std::max<std::size_t>(2 * tabled_, 1) * size_, 0);
  if (tabled_ == 0) std::iota(table_.begin(), table_.end(), 0.0);
  for (std::size_t fault = 0; fault < tabled_; ++fault) std::fill_n(&table_[2 * fault * size_], size_, 1);
  for (std::size_t point = 0, k = 0; point < layout.points; ++point) {
    for (std::size_t i = 0; i < layout.stride; ++i, ++k) {
      const auto own =
          remembered_sides(faults, layout.coordinate(point, 0)[i], layout.coordinate(point, 1)[i]);
      if (tabled_ == 0) {
        sides_.insert(sides_.end(), own.begin(), own.end());
        starts_.push_back(sides_.size());
        continue;
      }
      for (const Faults::Side& side : own) {
        table_[2 * size_ * side.fault + k] = side.cosine;
        table_[2 * size_ * side.fault + size_ + k] = side.sine;
      }
    }
  }
}

const double* FaultSides::passage(std::size_t first, const FaultSides& others, std::size_t second,
                                  std::size_t count, const Subtract& subtract, const double* zeros) const {
  thread_local Scratch scratch;
  const Arrays work = scratch.arrays(3, count);
  double* product = work[2];
  std::fill_n(product, count, 1);
  if (tabled_ == 0) {
    subtract(&table_[first], zeros, work[0]);
    subtract(zeros, &others.table_[second], work[1]);
    for (std::size_t i = 0; i < count; ++i)
      product[i] = Faults::passage(at(work[0][i]), others.at(-work[1][i]));
  }
  // cos²(a/2) is 1 less a quarter of the squared chord of the angle a.
  for (std::size_t fault = 0; fault < tabled_; ++fault) {
    for (std::size_t k = 0; k < 2; ++k)
      subtract(&table_[(2 * fault + k) * size_ + first],
               &others.table_[(2 * fault + k) * others.size_ + second], work[k]);
    simd::sum_products({{1, work[0], work[0]}, {1, work[1], work[1]}}, count, work[0]);
    simd::sum_products({{1, product}, {-0.25, product, work[0]}}, count, product);
  }
  return product;
}

}  // namespace krige
