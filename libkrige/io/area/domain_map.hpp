#pragma once

#include <string>
#include <vector>

#include "libkrige/geometry/plan_index.hpp"
#include "libkrige/io/area/area_edges.hpp"

namespace krige {

struct DomainPolygon {
  std::string domain;
  std::vector<Ring> rings;
};

/// Domains as polygons in plan. It may be shared between threads.
class DomainMap {
 public:
  /// Where polygons overlap, the earlier one counts.
  explicit DomainMap(std::vector<DomainPolygon> polygons);

  [[nodiscard]] const std::vector<DomainPolygon>& polygons() const { return polygons_; }
  /// Distinct and sorted. The first is blank, for ground in no polygon.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// For each place, a position in `names`.
  [[nodiscard]] std::vector<std::uint32_t> at(const Points& places) const;

 private:
  std::vector<DomainPolygon> polygons_;
  std::vector<std::string> names_;
  std::vector<std::uint32_t> codes_;
  std::vector<AreaEdges> edges_;
  PlanIndex index_;
};

}  // namespace krige
