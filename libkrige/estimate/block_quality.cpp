#include "libkrige/estimate/block_quality.hpp"

#include <array>
#include <map>

#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"

namespace krige {
namespace {

struct Spot {
  std::array<double, 3> place;
  Index label;  ///< A sample's group, or a target's row.
};

Spot spot_at(std::span<const double> place, Index label) {
  return {{place[0], place.size() > 1 ? place[1] : 0, place.size() > 2 ? place[2] : 0}, label};
}

// Halves the targets again and again. A group that reaches all of their box, or none of it, is settled there.
// `samples` are in order of their groups.
void count_groups_near(std::span<Spot> targets, std::span<const Spot> samples, double squared_reach,
                       double settled, std::vector<double>& counts) {
  std::array low = targets[0].place;
  std::array high = low;
  for (const Spot& target : targets) {
    for (std::size_t k = 0; k < 3; ++k) {
      low[k] = std::min(low[k], target.place[k]);
      high[k] = std::max(high[k], target.place[k]);
    }
  }
  std::vector<Spot> open;
  open.reserve(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    double nearest = 0;
    double farthest = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      const double below = low[k] - samples[i].place[k];
      const double above = samples[i].place[k] - high[k];
      nearest += std::pow(std::max({below, above, 0.0}), 2);
      farthest += std::pow(std::min(below, above), 2);
    }
    if (farthest <= squared_reach) {
      const Index group = samples[i].label;
      ++settled;
      while (!open.empty() && open.back().label == group) open.pop_back();
      while (i + 1 < samples.size() && samples[i + 1].label == group) ++i;
    } else if (nearest <= squared_reach) {
      open.push_back(samples[i]);
    }
  }
  if (open.empty()) {
    for (const Spot& target : targets) counts[target.label] = settled;
    return;
  }
  std::size_t axis = 0;
  for (std::size_t k = 1; k < 3; ++k) axis = high[k] - low[k] > high[axis] - low[axis] ? k : axis;
  const double middle = std::max((low[axis] + high[axis]) / 2, std::nextafter(low[axis], HUGE_VAL));
  const auto half = std::partition(targets.begin(), targets.end(),
                                   [&](const Spot& spot) { return spot.place[axis] < middle; });
  count_groups_near({targets.begin(), half}, open, squared_reach, settled, counts);
  count_groups_near({half, targets.end()}, open, squared_reach, settled, counts);
}

Index group_of(const Samples& samples, Index i) {
  return samples.groups.empty() ? i : static_cast<Index>(samples.groups[i]);
}

}  // namespace

std::vector<double> groups_within(const Samples& samples, const Points& places, double reach) {
  std::vector<Spot> spots;
  for (Index i = 0; i < samples.size(); ++i)
    spots.push_back(spot_at(samples.sites.places[i], group_of(samples, i)));
  std::ranges::stable_sort(spots, {}, &Spot::label);
  std::vector<double> counts(places.size());
  parallel_chunks(counts.size(), 1 << 17, [&](std::size_t begin, std::size_t end) {
    std::vector<Spot> targets;
    for (Index i = begin; i < end; ++i) targets.push_back(spot_at(places[i], i));
    count_groups_near(targets, spots, reach * reach, 0, counts);
  });
  return counts;
}

MeanCheck check_mean(const Samples& samples, std::span<const double> estimates,
                     std::span<const double> nearest, std::span<const Index> blocks) {
  MeanCheck check{blocks.size()};
  const double share = 1 / static_cast<double>(blocks.size());
  std::vector<double> weights(samples.size());
  for (const Index block : blocks) {
    check.estimate += share * estimates[block];
    weights[static_cast<Index>(nearest[block])] += share;
  }
  for (Index i = 0; i < weights.size(); ++i) check.declustered += weights[i] * samples.values[i];
  std::map<Index, double> pulls;
  for (Index i = 0; i < weights.size(); ++i) {
    if (weights[i] > 0) pulls[group_of(samples, i)] += weights[i] * (samples.values[i] - check.declustered);
  }
  for (const auto& [group, pull] : pulls) check.error = std::hypot(check.error, pull);
  return check;
}

}  // namespace krige
