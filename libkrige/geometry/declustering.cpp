#include "libkrige/geometry/declustering.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/geometry/probes.hpp"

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

/// For each sample that is the first at its place, how many probes of the footprint are nearest to it.
std::vector<double> volumes_of_influence(const Footprint& footprint) {
  const NeighbourSearch& search = footprint.search();
  // A sample that no probe finds still has some volume.
  std::vector<double> volumes(search.points().size(), 0.05);
  if (footprint.spacing() == 0) return volumes;
  probe_near_samples(footprint, std::max<std::size_t>(4 * volumes.size(), 30'000), [&](const Points& places) {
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
