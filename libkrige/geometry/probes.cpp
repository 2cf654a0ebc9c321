#include "libkrige/geometry/probes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "libkrige/core/box.hpp"

namespace krige {

namespace {

constexpr std::size_t kCellsProbed = 3000;

/// Of the places that are inside the footprint, or else of those that are not.
void add_distances(const Footprint& footprint, const Points& places, bool wants_inside,
                   std::vector<double>& found) {
  const std::vector<char> inside = footprint.contains(places);
  const std::vector<double> distances = footprint.distances(places);
  for (std::size_t i = 0; i < inside.size(); ++i) {
    if ((inside[i] != 0) == wants_inside) found.push_back(distances[i]);
  }
}

}  // namespace

Outline::Outline(const Points& samples, double margin) {
  for (std::size_t k = 0; k < sides_.size(); ++k) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(sides_.size());
    Side& side = sides_[k] = {std::cos(angle), std::sin(angle), -HUGE_VAL};
    for (std::size_t i = 0; i < samples.size(); ++i)
      side.limit = std::max(side.limit, side.along(samples[i]) + margin);
  }
}

bool Outline::contains(std::span<const double> place) const {
  return std::ranges::all_of(sides_, [&](const Side& side) { return side.along(place) <= side.limit; });
}

double evenly_spread(double count, std::size_t axis) {
  // From the real root of x⁴ = x + 1.
  constexpr std::array kSteps{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  return count * kSteps[axis] - std::floor(count * kSteps[axis]);
}

void probe_near_samples(const Footprint& footprint, std::size_t count,
                        const std::function<void(const Points&)>& use) {
  using Corner = std::array<double, 3>;
  const Points& samples = footprint.search().points();
  const Box box = Box::around(samples);
  Corner sides{};
  std::vector<Corner> centres(1);
  for (std::size_t k = 0; k < samples.dims; ++k) {
    sides[k] = box.side(k) + 2 * std::min(footprint.margin(k), box.diagonal());
    centres[0][k] = box.middle(k);
  }
  // A box is divided while it is wider than the reach, and kept if the reach comes into it.
  const double reach = std::min(footprint.reach(), std::hypot(sides[0], sides[1], sides[2]));
  while (std::ranges::max(sides) > reach / 2 && centres.size() < count / 4) {
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(sides) - sides.begin());
    sides[axis] /= 2;
    const double radius = reach * 0.6 + std::hypot(sides[0], sides[1], sides[2]) / 2;
    std::vector<Corner> halves;
    for (const Corner& centre : centres) {
      for (const double way : {-0.5, 0.5}) {
        Corner half = centre;
        half[axis] += way * sides[axis];
        if (footprint.search().more_within(std::span(half).first(samples.dims), radius, 0))
          halves.push_back(half);
      }
    }
    centres = std::move(halves);
  }
  const std::size_t each = count / centres.size() + 1;
  Points places{samples.dims, {}};
  double made = 0;
  for (const Corner& centre : centres) {
    for (std::size_t i = 0; i < each; ++i) {
      ++made;
      for (std::size_t k = 0; k < samples.dims; ++k)
        places.coordinates.push_back(centre[k] + sides[k] * (evenly_spread(made, k) - 0.5));
    }
    if (places.size() < 1U << 20 && &centre != &centres.back()) continue;
    use(places);
    places.coordinates.clear();
  }
}

std::vector<double> distances_of_cells(const Footprint& footprint) {
  const Points& samples = footprint.search().points();
  std::vector<double> found;
  if (!(footprint.spacing() > 0) || samples.dims > 3) return found;
  probe_near_samples(footprint, kCellsProbed,
                     [&](const Points& places) { add_distances(footprint, places, true, found); });
  std::ranges::sort(found);
  return found;
}

std::vector<double> distances_in_gaps(const Footprint& footprint) {
  const Points& samples = footprint.search().points();
  std::vector<double> found;
  if (!(footprint.spacing() > 0) || samples.dims != 2) return found;
  const Box box = Box::around(samples);
  const Outline outline(samples, 0);
  Points places{2, {}};
  for (std::size_t i = 0; i < kCellsProbed; ++i) {
    const auto along = [&](std::size_t k) {
      return box.low[k] + box.side(k) * evenly_spread(static_cast<double>(i), k);
    };
    if (const std::array place{along(0), along(1)}; outline.contains(place)) places.push_back(place);
  }
  add_distances(footprint, places, false, found);
  if (10 * found.size() < places.size()) found.clear();
  std::ranges::sort(found);
  return found;
}

}  // namespace krige
