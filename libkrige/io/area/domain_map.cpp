#include "libkrige/io/area/domain_map.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "libkrige/core/parallel.hpp"

namespace krige {
namespace {

/// A share of the coordinates that is just beyond their rounding.
constexpr double kHair = 1e-13;

}  // namespace

DomainMap::DomainMap(std::vector<DomainPolygon> polygons) : polygons_(std::move(polygons)) {
  std::set<std::string> distinct{""};
  for (const DomainPolygon& polygon : polygons_) distinct.insert(polygon.domain);
  names_.assign(distinct.begin(), distinct.end());
  std::vector<PlanIndex::Rectangle> rectangles;
  for (const DomainPolygon& polygon : polygons_) {
    codes_.push_back(
        static_cast<std::uint32_t>(std::ranges::lower_bound(names_, polygon.domain) - names_.begin()));
    const auto [west, south, east, north] = edges_.emplace_back(polygon.rings).extent();
    rectangles.push_back({west, south, east, north});
  }
  index_ = PlanIndex(rectangles);
}

std::vector<std::uint32_t> DomainMap::at(const Points& places) const {
  std::vector<std::uint32_t> found(places.size());
  parallel_chunks(found.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double x = places[i][0];
      const double y = places[i][1];
      const std::span<const Index> near = index_.near(x, y);
      const auto holder = [&](double east) {
        return std::ranges::find_if(near, [&](Index k) { return edges_[k].covers(east, y); });
      };
      // On an edge, the ground to the west counts if there is any, as it does on a fault.
      auto first = holder(x - kHair * (std::abs(x) + std::abs(y)));
      if (first == near.end()) first = holder(x);
      if (first != near.end()) found[i] = codes_[*first];
    }
  });
  return found;
}

}  // namespace krige
