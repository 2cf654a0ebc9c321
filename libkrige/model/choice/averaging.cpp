#include "libkrige/model/choice/averaging.hpp"

#include <algorithm>

#include "libkrige/model/detail/search_space.hpp"

namespace krige {

void average_and_inflate(Fit& fit) {
  Kernel& kernel = fit.model.kernel;
  const double window = kernel.local_window();
  double own_weight = 1;
  for (const Candidate& rival : fit.runners_up) own_weight -= rival.weight;
  scale_sills(kernel, own_weight, true);
  for (const Candidate& rival : fit.runners_up) {
    if (rival.weight == 0) continue;
    for (const Factor* factor : rival.model.kernel.factors()) {
      Factor part = *factor;
      part.sill = rival.weight * part.sill.number();
      part.local = part.shape == Shape::kShared ? 0 : window;
      const auto same = std::ranges::find_if(kernel.parts, [&](const Kernel& each) {
        return part.is_error() && each.factor.shape == part.shape;
      });
      if (same == kernel.parts.end()) {
        kernel.parts.push_back({.factor = part});
      } else {
        same->factor.sill = same->factor.sill.number() + part.sill.number();
      }
    }
  }
  scale_sills(kernel, fit.inflation, true);
  for (Estimate& estimate : fit.estimates) {
    if (estimate.unknown.role != Role::kSill) continue;
    const double value = estimate.unknown.in(kernel).number();
    estimate.standard_error *= value / estimate.value;
    estimate.value = value;
  }
}

}  // namespace krige
