#pragma once

#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "libkrige/core/samples.hpp"

namespace krige {

constexpr Index kNoIndex = std::numeric_limits<Index>::max();

struct Neighbour {
  double squared_distance;
  Index index;

  /// Ties go to the lower index, so a search has one answer.
  bool operator<(const Neighbour& other) const {
    return squared_distance != other.squared_distance ? squared_distance < other.squared_distance
                                                      : index < other.index;
  }
};

/// What to look for, and the answer. Reuse one for nearby places: the last answer is the next first guess.
struct NeighbourQuery {
  std::size_t count = 1;
  /// With `ranks`, a rank for each point, only those ranked before `before` are found.
  std::span<const Index> ranks{};
  Index before = kNoIndex;
  /// With `groups`, a group for each point, those past the nearest `uncapped` are passed over once their
  /// group has `per_group` members, so that neighbours come from several holes.
  std::span<const int> groups{};
  std::size_t per_group = 0;
  std::size_t uncapped = 0;
  int without_group = -1;  ///< One of `groups` that is never found. It cannot go with `ranks`.

  std::vector<Neighbour> found{};  ///< In no particular order.
  double squared_reach = 0;        ///< To the farthest one found, or passed over.
};

/// Exact nearest-neighbour search. Apply any `Metric` to the points and the queries first.
class NeighbourSearch {
 public:
  explicit NeighbourSearch(Points points);
  NeighbourSearch(NeighbourSearch&&) noexcept;
  NeighbourSearch& operator=(NeighbourSearch&&) noexcept;
  ~NeighbourSearch();

  [[nodiscard]] const Points& points() const;
  void find(std::span<const double> place, NeighbourQuery& query) const;
  [[nodiscard]] Neighbour nearest(std::span<const double> place) const;
  /// Whether more than `count` points lie within `radius`. It stops counting there.
  [[nodiscard]] bool more_within(std::span<const double> place, double radius, std::size_t count) const;

 private:
  struct Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace krige
