#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "libkrige/core/neighbours.hpp"

namespace krige {

/// An order that depends only on what the samples hold, and that keeps near samples near in memory.
struct ContentOrder {
  std::vector<Index> rows;
  /// For each of `rows`, its place, numbered from 0. Samples within about 1e-7 of the data's extent share
  /// one.
  std::vector<int> places;
};

ContentOrder order_by_content(const Samples& samples);

/// Ranks points from coarse to fine, so that those up to any rank are evenly spread. It approximates the
/// maximin order (Guinness 2018) at the cost of a sort.
std::vector<Index> rank_coarse_to_fine(const Points& points);

/// Finds the nearest points among those ranked earlier.
class OrderedSearch {
 public:
  /// `groups` may be empty.
  OrderedSearch(Points points, const std::vector<int>& groups);

  [[nodiscard]] const Points& points() const { return points_; }
  [[nodiscard]] const std::vector<Index>& ranks() const { return ranks_; }
  /// `count` neighbours for each of `rows`, padded with `kNoIndex`. At most a third come from one group.
  /// Quickest for rows that lie together. Threads may call it at once.
  [[nodiscard]] std::vector<Index> earlier_neighbours(std::span<const Index> rows, std::size_t count) const;
  /// The same, but of any rank: two thirds are the nearest, and the rest come from the coarser points, which
  /// show the level of the ground around. They leave out the row itself, or with `groups` its whole group.
  [[nodiscard]] std::vector<Index> neighbours_around(std::span<const Index> rows, std::size_t count,
                                                     std::span<const int> groups = {}) const;

  /// For a row with a buffer about it, the same from several scales: the finest at which most near points are
  /// `is_admitted`, down to the coarsest. Fills `out`, which starts as `kNoIndex`.
  void neighbours_beyond(Index row, const std::function<bool(Index)>& is_admitted,
                         std::span<Index> out) const;

 private:
  /// The points ranked below a power of two, so at least half of them are eligible in any search.
  struct Level {
    std::vector<Index> members;
    std::vector<Index> ranks;
    std::vector<int> groups;
    std::optional<NeighbourSearch> search;
  };

  Points points_;
  std::vector<Index> ranks_;
  std::vector<Level> levels_;
};

}  // namespace krige
