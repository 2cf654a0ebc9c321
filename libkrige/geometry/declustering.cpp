#include "libkrige/geometry/declustering.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"

namespace krige {
namespace {

struct Probe {
  std::array<double, 2> offset;
  double weight;
};

/// Evenly spread in a disc, but with as many at each radius, so that small polygons are measured too.
std::vector<Probe> probes_in_disc(std::size_t count, std::size_t dims, double reach) {
  std::vector<Probe> probes;
  for (std::size_t k = 0; k < count; ++k) {
    const double step = static_cast<double>(k) + 0.5;
    const double share = step / static_cast<double>(count);
    const double angle = dims == 1 ? std::numbers::pi * static_cast<double>(k)
                                   : 2 * std::numbers::pi * std::numbers::phi * step;
    probes.push_back(
        {{share * reach * std::cos(angle), share * reach * std::sin(angle)}, dims == 2 ? share : 1});
  }
  return probes;
}

/// Nearly the convex hull in plan, grown by `margin`: the samples' extent along each of several bearings.
class Outline {
 public:
  Outline(const Points& samples, double margin) {
    for (std::size_t k = 0; k < sides_.size(); ++k) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(sides_.size());
      Side& side = sides_[k] = {std::cos(angle), std::sin(angle), -HUGE_VAL};
      for (std::size_t i = 0; i < samples.size(); ++i)
        side.limit = std::max(side.limit, side.along(samples[i]) + margin);
    }
  }

  [[nodiscard]] bool contains(std::span<const double> place) const {
    return std::ranges::all_of(sides_, [&](const Side& side) { return side.along(place) <= side.limit; });
  }

 private:
  struct Side {
    double east, north, limit;
    [[nodiscard]] double along(std::span<const double> place) const {
      return east * place[0] + (place.size() > 1 ? north * place[1] : 0);
    }
  };
  std::array<Side, 24> sides_{};
};

/// Calls `use` with evenly spread places that cover the footprint's volume, a batch at a time. Only boxes
/// near samples are filled, so that far outliers and thin veins cost little.
void probe_volume(const Footprint& footprint, const std::function<void(const Points&)>& use) {
  using Corner = std::array<double, 3>;
  const Points& samples = footprint.search().points();
  Box box = Box::around(samples);
  for (std::size_t k = 0; k < 3; ++k) {
    const double margin = std::min(footprint.margin(k), box.diagonal());
    box.low[k] -= margin;
    box.high[k] += margin;
  }
  // A box is divided while it is wider than the reach, and kept if the reach comes into it.
  const double reach = std::min(footprint.reach(), box.diagonal());
  Corner sides{box.side(0), box.side(1), box.side(2)};
  std::vector<Corner> centres{{box.middle(0), box.middle(1), box.middle(2)}};
  while (std::ranges::max(sides) > reach / 2 && centres.size() < 4 * samples.size() + 1000) {
    const auto axis = static_cast<std::size_t>(std::ranges::max_element(sides) - sides.begin());
    sides[axis] /= 2;
    const double radius = reach * 0.6 + std::hypot(sides[0], sides[1], sides[2]) / 2;
    std::vector<Corner> halves;
    for (const Corner& centre : centres) {
      for (const double way : {-0.5, 0.5}) {
        Corner half = centre;
        half[axis] += way * sides[axis];
        if (footprint.search().more_within(half, radius, 0)) halves.push_back(half);
      }
    }
    centres = std::move(halves);
  }
  const std::size_t each = std::max<std::size_t>(4 * samples.size(), 30'000) / centres.size() + 1;
  // Roberts's sequence, from the real root of x⁴ = x + 1.
  constexpr Corner kSteps{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  Points places{3, {}};
  double count = 0;
  for (const Corner& centre : centres) {
    for (std::size_t i = 0; i < each; ++i) {
      ++count;
      for (std::size_t k = 0; k < 3; ++k)
        places.coordinates.push_back(centre[k] +
                                     sides[k] * (count * kSteps[k] - std::floor(count * kSteps[k]) - 0.5));
    }
    if (places.size() < 1U << 20 && &centre != &centres.back()) continue;
    use(places);
    places.coordinates.clear();
  }
}

/// For each sample that is the first at its place, how many probes of the footprint are nearest to it.
std::vector<double> volumes_of_influence(const Footprint& footprint) {
  const NeighbourSearch& search = footprint.search();
  // A sample that no probe finds still has some volume.
  std::vector<double> volumes(search.points().size(), 0.05);
  if (footprint.spacing() == 0) return volumes;
  probe_volume(footprint, [&](const Points& places) {
    const std::vector<char> inside = footprint.contains(places);
    std::vector<Index> owners(places.size(), kNoIndex);
    parallel_chunks(owners.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        if (inside[i] != 0) owners[i] = search.nearest(places[i]).index;
      }
    });
    for (const Index owner : owners) {
      if (owner != kNoIndex) ++volumes[owner];
    }
  });
  return volumes;
}

std::vector<double> areas_of_influence(const Footprint& footprint) {
  const NeighbourSearch& search = footprint.search();
  const Points& samples = search.points();
  const Box box = Box::around(samples);
  const Outline outline(samples, footprint.spacing() / 2);
  const std::vector<Probe> probes = probes_in_disc(std::clamp<std::size_t>(400'000 / samples.size(), 8, 512),
                                                   samples.dims, footprint.reach());
  std::vector<double> areas(samples.size());
  parallel_chunks(samples.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::vector<double> place(samples.dims);
    for (std::size_t i = begin; i < end; ++i) {
      areas[i] = probes.front().weight;
      for (const Probe& probe : std::span(probes).subspan(1)) {
        for (std::size_t k = 0; k < place.size(); ++k)
          place[k] = samples[i][k] + (box.side(k) > 0 ? probe.offset[k] : 0);
        if (search.nearest(place).index == i && outline.contains(place)) areas[i] += probe.weight;
      }
    }
  });
  return areas;
}

}  // namespace

std::vector<double> declustering_weights(const Footprint& footprint) {
  const NeighbourSearch& search = footprint.search();
  const Points& samples = search.points();
  const std::vector<double> areas =
      samples.dims == 3 ? volumes_of_influence(footprint) : areas_of_influence(footprint);
  std::vector<Index> firsts(samples.size());  // The first sample at each one's place.
  parallel_chunks(samples.size(), 1 << 10, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) firsts[i] = search.nearest(samples[i]).index;
  });
  std::vector<double> sharers(samples.size());
  double total = 0;
  for (const Index first : firsts) total += ++sharers[first] == 1 ? areas[first] : 0;
  std::vector<double> weights;
  for (const Index first : firsts) weights.push_back(areas[first] / sharers[first] / total);
  return weights;
}

}  // namespace krige
