#include "libkrige/estimate/detail/patches.hpp"

#include <algorithm>

#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/estimate/detail/cell.hpp"
#include "libkrige/estimate/detail/fault_neighbours.hpp"

namespace krige {
namespace {

/// A cell's weight fades over this share of its half side, on either side of its edge. Either way a
/// target is in about one and a half cells.
double overlap_of(const Cell& cell) { return cell.dims <= 2 ? 0.2 : 0.15; }

/// A cell is halved until its search radius is this many times its own.
constexpr double kReach = 2;

/// Samples surround a place if their centroid is off it by less than this share of the search radius.
constexpr double kMostCentroidOffset = 0.25;

/// The cost for each target grows as the square of their sum.
struct SystemSize {
  std::size_t samples;
  std::size_t inducing;
};

SystemSize usual_size(std::size_t dims) {
  return dims <= 2 ? SystemSize{48, 16} : dims == 3 ? SystemSize{64, 24} : SystemSize{128, 0};
}

/// On a map, at the edge of the samples or beyond it, more of those farther off matter.
constexpr SystemSize kSizeInGaps{64, 32};

/// A cell and the targets within its overlap.
struct Branch {
  Cell cell;
  std::vector<Index> targets;
  bool is_leaf = false;
};

class Tiling {
 public:
  Tiling(const ConditioningData& data, Points targets)
      : data_(data), targets_(std::move(targets)), root_{targets_.dims} {
    // The root reaches far past the samples, where only the trend is left, and is off centre so that a flat
    // or regular layout does not lie along the overlaps. Targets beyond it count as on its edge.
    const Box& box = data.sample_box;
    const double extent = box.diagonal() > 0 ? box.diagonal() : 1;
    smallest_radius_ = extent * 1e-6;
    for (std::size_t k = 0; k < root_.dims; ++k) {
      root_.middle[k] = box.middle(k) + extent * 32 / 3;
      root_.half[k] = extent * 32;
    }
    for (std::size_t i = 0, count = targets_.size(); i < count; ++i) {
      for (std::size_t k = 0; k < root_.dims; ++k) {
        targets_[i][k] =
            std::clamp(targets_[i][k], root_.middle[k] - root_.half[k], root_.middle[k] + root_.half[k]);
      }
    }
    around_targets_ = Box::around(targets_);
  }

  [[nodiscard]] Branch root() const { return {root_, all_rows(targets_.size())}; }

  /// Replaces a branch by those of its halves that hold targets, or marks it as a leaf.
  void grow(Branch branch, std::vector<Branch>& out) const {
    branch.is_leaf = branch.is_leaf || is_small_enough(branch.cell);
    if (branch.is_leaf) return out.push_back(std::move(branch));
    const std::size_t axis = branch.cell.longest_axis();
    const Cell lower = branch.cell.part(-1);
    const Cell upper = branch.cell.part(1);
    const double reach = lower.half[axis] * (1 + overlap_of(lower));
    const double lower_end = lower.middle[axis] + reach;
    const double upper_start = upper.middle[axis] - reach;
    if (around_targets_.high[axis] < upper_start && around_targets_.low[axis] > lower.middle[axis] - reach)
      return out.push_back({lower, std::move(branch.targets)});
    if (around_targets_.low[axis] > lower_end && around_targets_.high[axis] < upper.middle[axis] + reach)
      return out.push_back({upper, std::move(branch.targets)});
    std::vector<Index>& below = branch.targets;
    std::vector<Index> above(below.size());
    const double* coordinates = targets_.coordinates.data() + axis;
    const std::size_t dims = targets_.dims;
    std::size_t kept_below = 0;
    std::size_t kept_above = 0;
    for (const Index target : below) {
      const double x = coordinates[target * dims];
      below[kept_below] = above[kept_above] = target;
      kept_below += std::abs(x - lower.middle[axis]) < reach ? 1 : 0;
      kept_above += std::abs(x - upper.middle[axis]) < reach ? 1 : 0;
    }
    below.resize(kept_below);
    above.resize(kept_above);
    if (kept_below > 0) out.push_back({lower, std::move(below)});
    if (kept_above > 0) out.push_back({upper, std::move(above)});
  }

  [[nodiscard]] Patch patch_of(const Branch& leaf) const {
    Patch patch{leaf.targets, std::vector<double>(leaf.targets.size(), 1)};
    for (std::size_t k = 0; k < leaf.cell.dims; ++k) {
      const double rate = 1 / (2 * overlap_of(leaf.cell) * leaf.cell.half[k]);
      for (std::size_t i = 0; i < patch.targets.size(); ++i) {
        const double inside =
            leaf.cell.half[k] - std::abs(targets_[patch.targets[i]][k] - leaf.cell.middle[k]);
        const double t = std::min(0.5 + inside * rate, 1.0);
        patch.weights[i] *= t * t * (3 - 2 * t);
      }
    }
    return patch;
  }

 private:
  /// Whether the system's samples, and its inducing points, reach well beyond the cell.
  [[nodiscard]] bool is_small_enough(const Cell& cell) const {
    const auto [samples, inducing] = usual_size(cell.dims);
    const double reach = kReach * cell.radius();
    return cell.radius() < smallest_radius_ ||
           !(data_.sample_search->more_within(cell.centre(), reach, data_.for_variables(samples)) ||
             data_.inducing_search->more_within(cell.centre(), reach, inducing));
  }

  const ConditioningData& data_;
  Points targets_;
  Box around_targets_;
  Cell root_;
  double smallest_radius_;
};

template <typename Item>
std::vector<Item> joined(std::vector<std::vector<Item>> lists) {
  std::vector<Item> all;
  for (auto& list : lists) std::move(list.begin(), list.end(), std::back_inserter(all));
  return all;
}

/// Enough branches to keep the threads evenly busy.
std::vector<Branch> first_branches(const Tiling& tiling) {
  std::vector<Branch> branches{tiling.root()};
  const auto is_leaf = [](const Branch& branch) { return branch.is_leaf; };
  while (std::ssize(branches) < 32L * thread_count() &&
         !std::all_of(branches.begin(), branches.end(), is_leaf)) {
    std::vector<std::vector<Branch>> grown(branches.size());
    parallel_for(branches.size(), [&](std::size_t i) { tiling.grow(std::move(branches[i]), grown[i]); });
    branches = joined(std::move(grown));
  }
  return branches;
}

std::vector<Patch> work_on_single_targets(const ConditioningData& data, const Points& targets,
                                          const std::function<PatchWorker()>& make_worker) {
  std::vector<Patch> patches(targets.size());
  parallel_chunks(targets.size(), 32, [&](std::size_t begin, std::size_t end) {
    const PatchWorker work = make_worker();
    MovingSearch search(data);
    for (std::size_t i = begin; i < end; ++i) {
      patches[i] = {{static_cast<Index>(i)}, {1}};
      work(patches[i], search.around(targets[i]));
    }
  });
  return patches;
}

/// For so few, counting the lower ones takes a quarter of the time of a sort, whose branches cannot be
/// predicted.
void append_in_order(std::span<const Neighbour> found, Index offset, std::vector<Index>& out) {
  thread_local std::vector<int> indices;
  indices.resize(found.size());
  std::ranges::transform(found, indices.begin(), [](Neighbour each) { return static_cast<int>(each.index); });
  const std::size_t first = out.size();
  out.resize(first + found.size());
  const int* const all = indices.data();
  for (const int index : indices) {
    int lower = 0;
#pragma omp simd reduction(+ : lower)
    for (std::size_t k = 0; k < found.size(); ++k) lower += all[k] < index ? 1 : 0;
    out[first + static_cast<std::size_t>(lower)] = offset + static_cast<Index>(index);
  }
}

}  // namespace

MovingSearch::MovingSearch(const ConditioningData& data) : data_(data) {}

void MovingSearch::find(std::span<const double> place, std::size_t samples, std::size_t inducing) {
  samples_.count = samples;
  samples_.groups = data_.ordered.crowding_groups;
  samples_.uncapped = samples / 2;
  samples_.per_group = samples / 8;
  if (const std::size_t variables = data_.model.co.size(); variables > 0) {
    samples_.count = data_.for_variables(samples);
    samples_.uncapped = 0;
    samples_.per_group = samples_.count / variables / (samples_.groups.empty() ? 1 : 4) + 1;
    samples_.groups = data_.quota_groups;
  }
  inducing_.count = inducing;
  data_.sample_search->find(place, samples_);
  data_.inducing_search->find(place, inducing_);
}

bool MovingSearch::is_surrounded(std::span<const double> place) const {
  const Points& places = data_.sample_search->points();
  const auto count = static_cast<double>(samples_.found.size());
  double squared_offset = 0;
  for (std::size_t k = 0; k < place.size(); ++k) {
    double offset = 0;
    for (const Neighbour& sample : samples_.found) offset += places[sample.index][k] - place[k];
    squared_offset += std::pow(offset / count, 2);
  }
  const double nearest = std::min_element(samples_.found.begin(), samples_.found.end())->squared_distance;
  return std::max(squared_offset, nearest / 2) <
         kMostCentroidOffset * kMostCentroidOffset * samples_.squared_reach;
}

std::span<const Index> MovingSearch::around(std::span<const double> place) {
  const auto [samples, inducing] = usual_size(place.size());
  find(place, samples, inducing);
  if (place.size() <= 2 && !is_surrounded(place)) find(place, kSizeInGaps.samples, kSizeInGaps.inducing);
  if (data_.model.trend.faults) {
    fill_both_sides(data_, *data_.sample_search, 0, place, samples_);
    fill_both_sides(data_, *data_.inducing_search, static_cast<Index>(data_.ordered.size()), place,
                    inducing_);
  }
  // The search's own order depends on earlier searches, and rounding must not.
  members_.clear();
  append_in_order(samples_.found, 0, members_);
  append_in_order(inducing_.found, static_cast<Index>(data_.ordered.size()), members_);
  return members_;
}

std::vector<Patch> work_on_patches(const ConditioningData& data, const Points& targets,
                                   const std::function<PatchWorker()>& make_worker) {
  if (targets.dims > kMostTiledDims)
    return work_on_single_targets(data, data.metric.apply(targets), make_worker);
  const Tiling tiling(data, data.metric.apply(targets));
  std::vector<Branch> branches = first_branches(tiling);
  std::vector<std::vector<Patch>> patches(branches.size());
  parallel_for(branches.size(), [&](std::size_t i) {
    const PatchWorker work = make_worker();
    MovingSearch search(data);
    std::vector<Branch> pending;
    pending.push_back(std::move(branches[i]));
    while (!pending.empty()) {
      Branch branch = std::move(pending.back());
      pending.pop_back();
      if (branch.is_leaf) {
        patches[i].push_back(tiling.patch_of(branch));
        work(patches[i].back(), search.around(branch.cell.centre()));
      } else {
        const auto before = std::ssize(pending);
        tiling.grow(std::move(branch), pending);
        std::reverse(pending.begin() + before, pending.end());
      }
    }
  });
  return joined(std::move(patches));
}

void blend(std::span<const Patch> patches, std::size_t width, std::span<double> all) {
  const std::size_t count = all.size() / width;
  // Each thread takes a run of the targets through all patches, so the order of their sums is fixed.
  parallel_chunks(count, count / thread_count() + 1, [&](std::size_t begin, std::size_t end) {
    std::vector<double> totals(end - begin);
    for (const auto& [targets, weights, answers] : patches) {
      auto i = static_cast<std::size_t>(std::ranges::lower_bound(targets, begin) - targets.begin());
      for (; i < targets.size() && targets[i] < end; ++i) {
        totals[targets[i] - begin] += weights[i];
        for (std::size_t j = 0; j < width; ++j)
          all[targets[i] * width + j] += weights[i] * answers[i * width + j];
      }
    }
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t j = 0; j < width; ++j) all[i * width + j] /= totals[i - begin];
    }
  });
}

}  // namespace krige
