#include "libkrige/estimate/declustering.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"

namespace krige {
namespace {

struct Probe {
  std::array<double, 3> offset;
  double weight;
};

/// Evenly spread in a ball, but with as many at each radius, so that small polygons are measured too.
std::vector<Probe> probes_in_ball(std::size_t count, std::size_t dims, double reach) {
  std::vector<Probe> probes;
  for (std::size_t k = 0; k < count; ++k) {
    const double step = static_cast<double>(k) + 0.5;
    const double share = step / static_cast<double>(count);
    const double angle = dims == 1 ? std::numbers::pi * static_cast<double>(k)
                                   : 2 * std::numbers::pi * std::numbers::phi * step;
    const double up = dims == 3 ? 2 * std::fmod(step * std::numbers::sqrt2, 1) - 1 : 0;
    const double flat = share * reach * std::sqrt(1 - up * up);
    probes.push_back({{flat * std::cos(angle), flat * std::sin(angle), share * reach * up},
                      std::pow(share, static_cast<double>(dims) - 1)});
  }
  return probes;
}

}  // namespace

std::vector<double> declustering_weights(const Footprint& footprint) {
  const NeighbourSearch& search = footprint.search();
  const Points& samples = search.points();
  const Box box = Box::around(samples);
  const std::vector<Probe> probes = probes_in_ball(std::clamp<std::size_t>(400'000 / samples.size(), 8, 512),
                                                   samples.dims, footprint.reach());
  std::vector<Index> firsts(samples.size());  // The first sample at each one's place.
  std::vector<double> areas(samples.size());
  parallel_chunks(samples.size(), 64, [&](std::size_t begin, std::size_t end) {
    std::vector<double> place(samples.dims);
    for (std::size_t i = begin; i < end; ++i) {
      firsts[i] = search.nearest(samples[i]).index;
      areas[i] = probes.front().weight;
      for (const Probe& probe : std::span(probes).subspan(1)) {
        bool is_in_box = firsts[i] == i;
        for (std::size_t k = 0; k < place.size(); ++k) {
          place[k] = samples[i][k] + (box.side(k) > 0 ? probe.offset[k] : 0);
          is_in_box = is_in_box && place[k] >= box.low[k] && place[k] <= box.high[k];
        }
        if (is_in_box && search.nearest(place).index == i) areas[i] += probe.weight;
      }
    }
  });
  std::vector<double> sharers(samples.size());
  double total = 0;
  for (const Index first : firsts) total += ++sharers[first] == 1 ? areas[first] : 0;
  std::vector<double> weights;
  for (const Index first : firsts) weights.push_back(areas[first] / sharers[first] / total);
  return weights;
}

}  // namespace krige
