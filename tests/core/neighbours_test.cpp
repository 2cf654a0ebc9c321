#include "libkrige/core/neighbours.hpp"

#include <boost/test/unit_test.hpp>
#include <map>
#include <set>

#include "libkrige/core/box.hpp"
#include "libkrige/core/ordering.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(neighbours)
using namespace krige;

Points lattice(int side) {
  Points points;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      points.push_back(std::array<double, 2>{1.0 * column, 1.0 * row});
  }
  return points;
}

std::vector<Index> by_distance(const Points& points, std::span<const double> place, std::size_t count) {
  std::vector<Neighbour> all;
  for (Index i = 0; i < points.size(); ++i) all.push_back({squared_distance(points[i], place), i});
  std::sort(all.begin(), all.end());
  std::vector<Index> nearest;
  for (std::size_t k = 0; k < count; ++k) nearest.push_back(all[k].index);
  return nearest;
}

std::set<Index> found_by(const NeighbourQuery& query) {
  std::set<Index> found;
  for (const Neighbour& neighbour : query.found) found.insert(neighbour.index);
  return found;
}

BOOST_AUTO_TEST_CASE(the_search_equals_brute_force_even_with_ties) {
  for (const Points& points :
       {lattice(20), reference::uniform_points(400, 3, 9, 1), reference::uniform_points(400, 7, 9, 2)}) {
    const NeighbourSearch search(points);
    NeighbourQuery query{.count = 11};
    for (std::size_t i = 0; i < points.size(); i += 3) {
      search.find(points[i], query);
      const std::vector<Index> nearest = by_distance(points, points[i], 11);
      BOOST_TEST((found_by(query) == std::set(nearest.begin(), nearest.end())));
      BOOST_TEST(search.nearest(points[i]).index == i);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_cap_brings_in_other_holes) {
  Points points{3, {}};
  std::vector<int> holes;
  for (int hole = 0; hole < 6; ++hole) {
    for (int metre = 0; metre < 200; ++metre) {
      points.push_back(std::array<double, 3>{50.0 * hole, 0, 1.0 * metre});
      holes.push_back(hole);
    }
  }
  NeighbourQuery query{.count = 30, .groups = holes, .per_group = 10};
  NeighbourSearch(points).find(points[500], query);
  std::set<int> used;
  for (const Neighbour& neighbour : query.found) used.insert(holes[neighbour.index]);
  BOOST_TEST(query.found.size() == 30U);
  BOOST_TEST(used.size() == 3U);
}

BOOST_AUTO_TEST_CASE(a_capped_search_takes_the_nearest_of_each_group_whatever_came_before) {
  const Points points = reference::uniform_points(3000, 3, 100, 5);
  std::vector<int> groups;
  for (std::size_t i = 0; i < points.size(); ++i)
    groups.push_back(static_cast<int>(points[i][0] / 4) * 4096 - 9000);
  const NeighbourSearch search(points);
  NeighbourQuery query{.count = 16, .groups = groups, .per_group = 3, .uncapped = 6};
  for (std::size_t i = 0; i < points.size(); i += 17) {
    std::set<Index> expected;
    std::vector<Index> passed_over;
    std::map<int, std::size_t> members;
    for (const Index row : by_distance(points, points[i], 8 * query.count)) {
      if (expected.size() == query.count) break;
      const bool is_kept = ++members[groups[row]] <= query.per_group || expected.size() < query.uncapped;
      is_kept ? static_cast<void>(expected.insert(row)) : passed_over.push_back(row);
    }
    for (std::size_t k = 0; expected.size() < query.count; ++k) expected.insert(passed_over[k]);
    search.find(points[i], query);
    BOOST_TEST((found_by(query) == expected));
  }
}

BOOST_AUTO_TEST_CASE(many_samples_at_one_place_go_by_their_index) {
  const Points points{2, std::vector<double>(1000, 7.0)};
  NeighbourQuery query{.count = 3};
  NeighbourSearch(points).find(points[400], query);
  BOOST_TEST((found_by(query) == std::set<Index>{0, 1, 2}));
}

BOOST_AUTO_TEST_CASE(early_ranks_cover_the_ground_and_neighbours_are_earlier) {
  Points points = reference::uniform_points(500, 2, 100, 3);
  points.push_back(reference::uniform_points(3000, 2, 5, 4).coordinates);
  const OrderedSearch search(points, {});
  std::vector<Index> first;
  for (Index i = 0; i < points.size(); ++i) {
    if (search.ranks()[i] < 64) first.push_back(i);
  }
  const NeighbourSearch coarse(pick(points, first));
  for (std::size_t i = 0; i < points.size(); ++i)
    BOOST_TEST(coarse.nearest(points[i]).squared_distance < 20 * 20);

  const std::vector<Index> lists = search.earlier_neighbours(all_rows(points.size()), 5);
  for (std::size_t k = 0; k < lists.size(); ++k) {
    const Index rank = search.ranks()[k / 5];
    BOOST_TEST((k % 5 < rank ? search.ranks()[lists[k]] < rank : lists[k] == kNoIndex));
  }
}

BOOST_AUTO_TEST_SUITE_END()
