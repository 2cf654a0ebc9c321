#include "libkrige/core/neighbours.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <nanoflann.hpp>
#include <numeric>
#include <variant>

namespace krige {
namespace {

constexpr double kFar = std::numeric_limits<double>::max();
constexpr std::size_t kLeafSize = 24;

/// nanoflann's view of the points. With the dimension fixed at compile time its loops unroll.
template <int Dims>
struct Cloud {
  const double* coordinates;
  std::size_t count;
  std::size_t dims;

  [[nodiscard]] std::size_t axes() const { return Dims > 0 ? std::size_t{Dims > 0 ? Dims : 0} : dims; }
  [[nodiscard]] std::size_t kdtree_get_point_count() const { return count; }
  [[nodiscard]] double kdtree_get_pt(Index i, std::size_t axis) const {
    return coordinates[i * axes() + axis];
  }
  template <typename Bounds>
  bool kdtree_get_bbox(Bounds& /*unused*/) const {
    return false;
  }
};

/// The tree uses it only to rule out boxes. Each point of a leaf passes, and the `Visitor` measures it, since
/// the tree's own test is a branch that the processor cannot predict.
template <int Dims>
struct Distance {
  using ElementType = double;
  using DistanceType = double;

  explicit Distance(const Cloud<Dims>& /*points*/) {}
  // NOLINTNEXTLINE(readability-identifier-naming): nanoflann's name
  [[nodiscard]] double evalMetric(const double* /*place*/, Index /*i*/, std::size_t /*dims*/) const {
    return -1;
  }
  [[nodiscard]] double accum_dist(double a, double b, std::size_t /*axis*/) const {
    return (a - b) * (a - b);
  }
};

template <int Dims>
struct KdTree {
  Cloud<Dims> cloud;
  nanoflann::KDTreeSingleIndexAdaptor<Distance<Dims>, Cloud<Dims>, Dims, Index> index;

  explicit KdTree(const Points& points)
      : cloud{points.coordinates.data(), points.size(), points.dims},
        index(static_cast<int>(points.dims), cloud, {kLeafSize}) {}
};

/// Hands `seeker.take` each point of the leaves that come within `seeker.bound()`, which is asked before each
/// leaf.
template <int Dims, typename Seeker>
struct Visitor {
  using DistanceType = double;
  Cloud<Dims> cloud;
  const double* place;
  Seeker seeker;

  // NOLINTBEGIN(readability-identifier-naming): nanoflann's names
  bool addPoint(double /*unmeasured*/, Index index) {
    double sum = 0;
    const std::size_t axes = cloud.axes();
#pragma GCC unroll 3
    for (std::size_t k = 0; k < axes; ++k) {
      const double gap = place[k] - cloud.kdtree_get_pt(index, k);
      sum += gap * gap;
    }
    seeker.take({sum, index});
    return true;
  }
  [[nodiscard]] double worstDist() { return seeker.bound(); }
  // NOLINTEND(readability-identifier-naming)
  [[nodiscard]] bool full() const { return true; }
  void sort() const {}  ///< The seeker puts them in order.
};

/// A bound that still admits points tied at this distance, whatever the rounding in the tree's own bounds.
double just_beyond(double squared_distance) { return squared_distance * (1 + 1e-12) + 1e-300; }

/// Sorts by as many equal steps of squared distance as there are neighbours, which needs no comparisons.
/// Gives those that share a step with the one at `position`.
std::span<Neighbour> sort_by_steps(std::span<Neighbour> found, std::size_t position) {
  struct Scratch {
    std::vector<Neighbour> unsorted;
    std::vector<Index> ends;
  };
  thread_local Scratch scratch;
  auto& [unsorted, ends] = scratch;
  double least = kFar;
  double most = 0;
  for (const Neighbour& each : found) {
    least = std::min(least, each.squared_distance);
    most = std::max(most, each.squared_distance);
  }
  const double rate = static_cast<double>(found.size()) / (just_beyond(most) - least + 1e-280);
  const auto step_of = [&](const Neighbour& each) {
    return static_cast<Index>((each.squared_distance - least) * rate);
  };
  unsorted.assign(found.begin(), found.end());
  ends.assign(found.size() + 2, 0);
  for (const Neighbour& each : unsorted) ++ends[step_of(each) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (const Neighbour& each : unsorted) found[ends[step_of(each)]++] = each;
  const Index step = step_of(found[position]);
  return found.first(ends[step]).subspan(step == 0 ? 0 : ends[step - 1]);
}

/// Puts the nearest `count` first, with the farthest of them last.
void select_nearest(std::span<Neighbour> found, std::size_t count) {
  const std::span<Neighbour> alike = sort_by_steps(found, count - 1);
  if (alike.size() > 1) std::nth_element(alike.data(), &found[count - 1], alike.data() + alike.size());
}

/// Gathers those within `limit`, and now and then drops all but the nearest `most`. That takes far fewer
/// branches than keeping a sorted list.
template <typename Filter>
struct Gatherer {
  Neighbour* first;  ///< With room for three times `most`, and a leaf.
  std::size_t most;
  double limit;
  const Filter* admits;
  Neighbour* next = first;

  void take(Neighbour neighbour) {
    *next = neighbour;
    next +=
        static_cast<int>(neighbour.squared_distance < limit) & static_cast<int>((*admits)(neighbour.index));
  }
  double bound() {
    if (next >= first + 3 * most) keep_nearest();
    return limit;
  }
  void keep_nearest() {
    if (next <= first + most) return;
    select_nearest({first, next}, most);
    next = first + most;
    limit = just_beyond(next[-1].squared_distance);
  }
};

struct NearestSeeker {
  Neighbour best{kFar, kNoIndex};

  void take(Neighbour neighbour) {
    if (neighbour.squared_distance <= best.squared_distance) best = std::min(best, neighbour);
  }
  [[nodiscard]] double bound() const { return just_beyond(best.squared_distance); }
};

struct Counter {
  double limit;
  std::size_t most;
  std::size_t seen = 0;

  void take(Neighbour neighbour) { seen += static_cast<std::size_t>(neighbour.squared_distance < limit); }
  [[nodiscard]] double bound() const { return seen > most ? -1 : limit; }
};

/// Applies the cap on groups. Says whether it left enough; if not, those passed over make up the number.
bool cap_groups(NeighbourQuery& query) {
  struct Tally {
    int group;
    Index members;
  };
  std::vector<Neighbour>& found = query.found;
  sort_by_steps(found, 0);
  // A hash table, in which no more groups are entered than neighbours are kept.
  std::vector<Tally> tallies(std::bit_ceil(4 * query.count));
  std::vector<Neighbour> passed_over(found.size());
  for (std::size_t i = 1; i < found.size(); ++i) {
    for (std::size_t j = i; j > 0 && found[j] < found[j - 1]; --j) std::swap(found[j], found[j - 1]);
  }
  std::size_t kept = 0;
  std::size_t seen = 0;
  for (; seen < found.size() && kept < query.count; ++seen) {
    const Neighbour neighbour = found[seen];
    const int group = query.groups[neighbour.index];
    std::size_t slot =
        static_cast<std::uint32_t>(group) * std::size_t{0x9E3779B1} >> 16 & (tallies.size() - 1);
    while (tallies[slot].members * Index{tallies[slot].group != group} != 0)
      slot = (slot + 1) & (tallies.size() - 1);
    tallies[slot].group = group;
    found[kept] = passed_over[seen - kept] = neighbour;
    kept += static_cast<std::size_t>(++tallies[slot].members <= std::max<std::size_t>(query.per_group, 1)) |
            static_cast<std::size_t>(kept < query.uncapped);
    query.squared_reach = neighbour.squared_distance;
  }
  found.resize(std::min(seen, query.count));
  std::copy_n(passed_over.begin(), found.size() - kept, found.data() + kept);
  return kept == query.count;
}

}  // namespace

struct NeighbourSearch::Tree {
  Points points;
  std::variant<std::monostate, KdTree<2>, KdTree<3>, KdTree<-1>> tree;

  template <typename Seeker>
  [[nodiscard]] Seeker walk(std::span<const double> place, Seeker seeker) const {
    const auto search = [&]<int Dims>(const KdTree<Dims>* chosen) {
      if (chosen == nullptr) return;
      Visitor<Dims, Seeker> visitor{chosen->cloud, place.data(), seeker};
      chosen->index.findNeighbors(visitor, place.data(), {});
      seeker = visitor.seeker;
    };
    search(std::get_if<1>(&tree));
    search(std::get_if<2>(&tree));
    search(std::get_if<3>(&tree));
    return seeker;
  }

  /// Finds those within `bound`, or the nearest `most` of them.
  template <typename Filter>
  void gather(std::span<const double> place, double bound, std::size_t most, NeighbourQuery& query,
              Filter admits) const {
    thread_local std::vector<Neighbour> memory;
    memory.resize(std::max(memory.size(), 3 * most + kLeafSize));
    Gatherer gatherer = walk(place, Gatherer<Filter>{memory.data(), most, bound, &admits});
    gatherer.keep_nearest();
    query.found.assign(gatherer.first, gatherer.next);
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
  query.found.clear();
  // Other groups are sought among a bounded number of candidates, so one long hole cannot make this slow.
  const std::size_t most = query.groups.empty() ? query.count : 8 * query.count;
  const double guess = query.squared_reach * 1.35;
  for (const double bound : {guess, guess * 2, guess * 5, kFar}) {
    if (bound == 0 || most == 0) continue;
    if (!query.ranks.empty()) {
      tree_->gather(place, bound, most, query, [ranks = query.ranks.data(), before = query.before](Index i) {
        return ranks[i] < before;
      });
    } else if (query.without_group >= 0) {
      tree_->gather(
          place, bound, most, query,
          [groups = query.groups.data(), own = query.without_group](Index i) { return groups[i] != own; });
    } else {
      tree_->gather(place, bound, most, query, [](Index /*any*/) { return true; });
    }
    const std::size_t within = query.found.size();
    if (within == 0 || (within < query.count && bound < kFar)) continue;
    if (query.groups.empty()) {
      query.squared_reach = 0;
      for (const Neighbour& each : query.found)
        query.squared_reach = std::max(query.squared_reach, each.squared_distance);
      return;
    }
    if (cap_groups(query) || within == most) return;
  }
}

Neighbour NeighbourSearch::nearest(std::span<const double> place) const {
  return tree_->walk(place, NearestSeeker()).best;
}

bool NeighbourSearch::more_within(std::span<const double> place, double radius, std::size_t count) const {
  return tree_->walk(place, Counter{radius * radius, count}).seen > count;
}

}  // namespace krige
