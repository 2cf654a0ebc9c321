#include "libkrige/simulate/detail/faulted_waves.hpp"

#include <algorithm>
#include <bit>

#include "libkrige/core/random.hpp"

namespace krige {
namespace {

std::vector<double> with_fault_frequencies(const simd::Waves& waves, std::span<const Index> faults) {
  constexpr std::array kTurns{0.0, 0.0, 0.5, -0.5};
  const std::size_t own = waves.dims + 2;
  const std::size_t width = own + faults.size();
  std::vector<double> numbers(waves.count * width);
  for (std::size_t w = 0; w < waves.count; ++w)
    std::copy_n(waves.numbers + w * own, own, &numbers[w * width]);
  for (std::size_t k = 0; k < faults.size(); ++k) {
    Random random(std::bit_cast<std::uint64_t>(waves.numbers[1]), {faults[k]});  // Keyed by a random phase.
    std::uint64_t bits = 0;
    for (std::size_t w = 0; w < waves.count; ++w, bits >>= 2U) {
      if (w % 32 == 0) bits = random.bits();
      numbers[w * width + own + k] = kTurns[bits & 3U];
    }
  }
  return numbers;
}

}  // namespace

Matrix faulted_waves(const simd::Waves& waves, const Faults& faults, const Points& offsets,
                     const Points& places) {
  const std::size_t dims = places.dims;
  Matrix values(offsets.size(), places.size());
  std::array<std::vector<Faults::Side>, Matrix::kPanel> sides;
  std::vector<Index> felt, prepared;
  std::vector<double> numbers = with_fault_frequencies(waves, {});
  Matrix panel;
  for (std::size_t p = 0; p < values.panels(); ++p) {
    for (std::size_t row = 0; row < values.rows(); ++row) {
      const auto at = [&](std::size_t j, std::size_t k) {
        return places[p * Matrix::kPanel + j][k] + offsets[row][k];
      };
      felt.clear();
      for (std::size_t j = 0; j < values.width(p); ++j) {
        sides[j].clear();
        faults.add_sides(at(j, 0), at(j, 1), sides[j]);
        for (const Faults::Side& side : sides[j]) felt.push_back(side.fault);
      }
      std::ranges::sort(felt);
      felt.erase(std::unique(felt.begin(), felt.end()), felt.end());
      if (felt != prepared) numbers = with_fault_frequencies(waves, prepared = felt);
      panel.zero(dims + felt.size(), Matrix::kPanel);
      for (std::size_t j = 0; j < values.width(p); ++j) {
        for (std::size_t k = 0; k < dims; ++k) panel(k, j) = at(j, k);
        for (const Faults::Side& side : sides[j])
          panel(dims + static_cast<std::size_t>(std::ranges::lower_bound(felt, side.fault) - felt.begin()),
                j) = side.value;
      }
      simd::sum_waves({numbers.data(), waves.count, panel.rows()}, panel.panel(0), values.panel(p, row));
    }
  }
  return values;
}

}  // namespace krige
