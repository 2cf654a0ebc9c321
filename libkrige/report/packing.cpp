#include "libkrige/report/packing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "libkrige/io/text.hpp"

namespace krige {

Json packed(std::span<const double> numbers, Detail detail) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double number : numbers) {
    low = number < low ? number : low;
    high = number > high ? number : high;
  }
  // Numbers far from zero, such as northings, would spend their digits on what they share.
  const double offset = low <= high && std::abs(low) > high - low ? low : 0;
  const std::uint32_t dropped = detail == Detail::picture ? 0xfff : 0;
  constexpr double kLargest = std::numeric_limits<float>::max() / 2;

  // Each byte of the floats has its own plane, since the high ones of neighbours are mostly equal.
  const std::size_t count = numbers.size();
  std::vector<std::uint8_t> planes(4 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto number = static_cast<float>(std::clamp(numbers[i] - offset, -kLargest, kLargest));
    const std::uint32_t bits = (std::bit_cast<std::uint32_t>(number) + dropped / 2) & ~dropped;
    for (std::size_t k = 0; k < 4; ++k) planes[k * count + i] = static_cast<std::uint8_t>(bits >> (8 * k));
  }
  return Json::object({{"packed", deflated_base64(planes)}, {"offset", offset}});
}

}  // namespace krige
