#include "libkrige/core/neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <nanoflann.hpp>
#include <variant>

namespace krige {
namespace {

constexpr double kFar = std::numeric_limits<double>::max();

/// nanoflann's view of the points. With the dimension fixed at compile time its loops unroll.
template <int Dims>
struct Cloud {
  const double* coordinates;
  std::size_t count;
  std::size_t dims;

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return count; }
  [[nodiscard]] double kdtree_get_pt(Index i, std::size_t axis) const {
    return coordinates[i * (Dims > 0 ? std::size_t{Dims > 0 ? Dims : 0} : dims) + axis];
  }
  template <typename Bounds>
  bool kdtree_get_bbox(Bounds& /*unused*/) const {
    return false;
  }
};

template <int Dims>
struct Distance {
  using ElementType = double;
  using DistanceType = double;
  Cloud<Dims> cloud;

  explicit Distance(const Cloud<Dims>& points) : cloud(points) {}
  // NOLINTNEXTLINE(readability-identifier-naming): nanoflann's name
  [[nodiscard]] double evalMetric(const double* place, Index i, std::size_t dims) const {
    double sum = 0;
    for (std::size_t k = 0; k < dims; ++k) sum += accum_dist(place[k], cloud.kdtree_get_pt(i, k), k);
    return sum;
  }
  [[nodiscard]] double accum_dist(double a, double b, std::size_t /*axis*/) const {
    return (a - b) * (a - b);
  }
};

template <int Dims>
struct KdTree {
  static constexpr std::size_t kLeafSize = 24;
  Cloud<Dims> cloud;
  nanoflann::KDTreeSingleIndexAdaptor<Distance<Dims>, Cloud<Dims>, Dims, Index> index;

  explicit KdTree(const Points& points)
      : cloud{points.coordinates.data(), points.size(), points.dims},
        index(static_cast<int>(points.dims), cloud, {kLeafSize}) {}
};

/// Hands each point within `bound` to `visit`, which may lower the bound and returns whether to go on.
template <typename Visit>
struct Visitor {
  using DistanceType = double;
  const double& bound;
  Visit visit;

  // NOLINTBEGIN(readability-identifier-naming): nanoflann's names
  bool addPoint(double squared_distance, Index index) { return visit(Neighbour{squared_distance, index}); }
  [[nodiscard]] double worstDist() const { return bound; }
  // NOLINTEND(readability-identifier-naming)
  [[nodiscard]] bool full() const { return true; }
};

/// A bound that still admits points tied at this distance, whatever the rounding in the tree's own bounds.
double just_beyond(double squared_distance) { return squared_distance * (1 + 1e-12) + 1e-300; }

/// Keeps the nearest `count`, with the farthest of them last.
void keep_nearest(std::vector<Neighbour>& found, std::size_t count) {
  count = std::min(count, found.size());
  if (count == 0) return;
  std::nth_element(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(count - 1), found.end());
  found.resize(count);
}

/// Applies the cap on groups. Says whether it left enough; if not, those passed over make up the number.
bool cap_groups(NeighbourQuery& query) {
  std::sort(query.found.begin(), query.found.end());
  std::vector<std::pair<int, std::size_t>> members;
  std::vector<Neighbour> passed_over;
  std::size_t kept = 0;
  for (const Neighbour neighbour : query.found) {
    if (kept == query.count) break;
    const int group = query.groups[neighbour.index];
    auto entry =
        std::find_if(members.begin(), members.end(), [&](const auto& m) { return m.first == group; });
    if (entry == members.end()) entry = members.insert(entry, {group, 0});
    if (++entry->second <= query.per_group || kept < query.uncapped) {
      query.found[kept++] = neighbour;
    } else {
      passed_over.push_back(neighbour);
    }
  }
  query.found.resize(kept);
  passed_over.resize(std::min(passed_over.size(), query.count - kept));
  query.found.insert(query.found.end(), passed_over.begin(), passed_over.end());
  return kept == query.count;
}

}  // namespace

struct NeighbourSearch::Tree {
  Points points;
  std::variant<std::monostate, KdTree<2>, KdTree<3>, KdTree<-1>> tree;

  template <typename Visit>
  void walk(std::span<const double> place, const double& bound, Visit visit) const {
    Visitor<Visit> visitor{bound, visit};
    const auto search = [&](const auto* chosen) {
      if (chosen != nullptr) chosen->index.findNeighbors(visitor, place.data(), {});
    };
    search(std::get_if<1>(&tree));
    search(std::get_if<2>(&tree));
    search(std::get_if<3>(&tree));
  }

  /// Gathers all within a guessed radius and selects once: far fewer branches than keeping a sorted list.
  void find(std::span<const double> place, std::size_t count, NeighbourQuery& query) const {
    auto& found = query.found;
    const double guess = query.squared_reach * 1.35;
    for (double bound : {guess, guess * 2.5, kFar}) {
      if (bound == 0) continue;
      found.resize(2 * count + 1);
      std::size_t size = 0;
      walk(place, bound, [&](Neighbour neighbour) {
        found[size] = neighbour;
        size += query.ranks.empty() || query.ranks[neighbour.index] < query.before ? 1 : 0;
        if (size == found.size()) {
          keep_nearest(found, count);
          bound = just_beyond(found.back().squared_distance);
          size = count;
          found.resize(2 * count + 1);
        }
        return true;
      });
      found.resize(size);
      if (size >= count) break;
    }
    keep_nearest(found, count);
    query.squared_reach = found.empty() ? 0 : found.back().squared_distance;
  }
};

NeighbourSearch::NeighbourSearch(Points points) : tree_(std::make_unique<Tree>()) {
  tree_->points = std::move(points);
  if (tree_->points.empty()) return;
  if (tree_->points.dims == 2) {
    tree_->tree.emplace<1>(tree_->points);
  } else if (tree_->points.dims == 3) {
    tree_->tree.emplace<2>(tree_->points);
  } else {
    tree_->tree.emplace<3>(tree_->points);
  }
}

NeighbourSearch::NeighbourSearch(NeighbourSearch&&) noexcept = default;
NeighbourSearch& NeighbourSearch::operator=(NeighbourSearch&&) noexcept = default;
NeighbourSearch::~NeighbourSearch() = default;

const Points& NeighbourSearch::points() const { return tree_->points; }

void NeighbourSearch::find(std::span<const double> place, NeighbourQuery& query) const {
  if (query.count == 0) return query.found.clear();
  if (query.groups.empty()) return tree_->find(place, query.count, query);
  // Other groups are sought among a bounded number of candidates, so one long hole cannot make this slow.
  for (const std::size_t candidates : {2 * query.count, 8 * query.count}) {
    tree_->find(place, candidates, query);
    const bool exhausted = query.found.size() < candidates;
    if (cap_groups(query) || exhausted) break;
  }
}

Neighbour NeighbourSearch::nearest(std::span<const double> place) const {
  Neighbour best{kFar, kNoIndex};
  double bound = kFar;
  tree_->walk(place, bound, [&](Neighbour neighbour) {
    best = std::min(best, neighbour);
    bound = just_beyond(best.squared_distance);
    return true;
  });
  return best;
}

bool NeighbourSearch::more_within(std::span<const double> place, double radius, std::size_t count) const {
  std::size_t seen = 0;
  const double bound = radius * radius;
  tree_->walk(place, bound, [&](Neighbour /*unused*/) { return ++seen <= count; });
  return seen > count;
}

}  // namespace krige
