#include "libkrige/kernel/fault_sides.hpp"

#include "libkrige/kernel/covariance.hpp"

namespace krige {

void FaultSides::find(const Faults& faults, const Layout& layout) {
  sides.clear();
  starts.assign(1, 0);
  numbers.resize(layout.points * layout.stride);
  for (std::size_t point = 0, k = 0; point < layout.points; ++point) {
    for (std::size_t i = 0; i < layout.stride; ++i, ++k) {
      faults.add_sides(layout.coordinate(point, 0)[i], layout.coordinate(point, 1)[i], sides);
      starts.push_back(sides.size());
      numbers[k] = static_cast<double>(k);
    }
  }
}

}  // namespace krige
