#include "libkrige/kernel/unknowns.hpp"

#include <cmath>

#include "libkrige/core/angles.hpp"

namespace krige {
namespace {

template <typename AnyFactor>
auto& parameter_of(AnyFactor& factor, Role role, std::size_t axis) {
  if (role == Role::kScale) return factor.scales[axis];
  if (role == Role::kAngle) return factor.angles[axis];
  return role == Role::kSill ? factor.sill : factor.exponent;
}

}  // namespace

Parameter& Unknown::in(Kernel& kernel) const { return parameter_of(*kernel.factors()[factor], role, axis); }

const Parameter& Unknown::in(const Kernel& kernel) const {
  return parameter_of(*kernel.factors()[factor], role, axis);
}

double Unknown::to_search(double value) const {
  return role == Role::kAngle ? value * kDegree : std::log(value);
}

double Unknown::from_search(double coordinate) const {
  return role == Role::kAngle ? coordinate / kDegree : std::exp(coordinate);
}

std::vector<Unknown> unknowns(const Kernel& kernel) {
  std::vector<Unknown> found;
  const std::vector<const Factor*> factors = kernel.factors();
  for (std::size_t i = 0; i < factors.size(); ++i) {
    const auto add = [&](Role role, std::size_t count) {
      for (std::size_t axis = 0; axis < count; ++axis) {
        const Parameter& parameter = parameter_of(*factors[i], role, axis);
        if (parameter.stated && !parameter.fixed) found.push_back({i, role, axis});
      }
    };
    add(Role::kSill, 1);
    add(Role::kScale, factors[i]->scales.size());
    add(Role::kAngle, factors[i]->angles.size());
    add(Role::kExponent, 1);
  }
  return found;
}

std::vector<double> search_coordinates(const Kernel& kernel) {
  std::vector<double> coordinates;
  for (const Unknown& unknown : unknowns(kernel))
    coordinates.push_back(unknown.to_search(unknown.in(kernel).number()));
  return coordinates;
}

Kernel at_coordinates(Kernel kernel, std::span<const double> coordinates) {
  const std::vector<Unknown> all = unknowns(kernel);
  for (std::size_t k = 0; k < all.size(); ++k) all[k].in(kernel).value = all[k].from_search(coordinates[k]);
  return kernel;
}

}  // namespace krige
