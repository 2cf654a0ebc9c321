#include "libkrige/estimate/detail/fault_neighbours.hpp"

#include <algorithm>

#include "libkrige/geometry/faults.hpp"

namespace krige {
namespace {

/// How many times the usual number are looked through.
constexpr std::size_t kFaultSearchWidening = 10;

}  // namespace

void fill_both_sides(const ConditioningData& data, const NeighbourSearch& search, Index first,
                     std::span<const double> place, NeighbourQuery& query) {
  const Faults& faults = *data.model.trend.faults;
  const Points centre = data.metric.undo({place.size(), {place.begin(), place.end()}});
  std::vector<Faults::Side> own, other;
  faults.add_sides(centre[0][0], centre[0][1], own);
  NeighbourQuery wider{.count = kFaultSearchWidening * query.count};
  search.find(place, wider);
  std::sort(wider.found.begin(), wider.found.end());
  const std::vector<Neighbour> usual = query.found;
  std::array wanted{query.count, query.count};
  for (const Neighbour& each : wider.found) {
    const auto at = data.sites.places[first + each.index];
    other.clear();
    faults.add_sides(at[0], at[1], other);
    std::size_t& room = wanted[Faults::passage(own, other) < 0.5 ? 1 : 0];
    if (room == 0) continue;
    --room;
    if (std::ranges::count(usual, each.index, &Neighbour::index) == 0) query.found.push_back(each);
  }
}

}  // namespace krige
