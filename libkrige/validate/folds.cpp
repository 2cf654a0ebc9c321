#include "libkrige/validate/folds.hpp"

#include <algorithm>
#include <cmath>
#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/geometry/lines.hpp"
#include "libkrige/geometry/probes.hpp"
#include "libkrige/model/detail/buffers.hpp"

namespace krige {
namespace {

constexpr std::size_t kBlocksPerFold = 4;

Folds spread_to_samples(const OrderedSamples& ordered, const std::vector<int>& fold_of_group) {
  Folds folds(ordered.size());
  for (std::size_t i = 0; i < folds.size(); ++i) {
    folds[ordered.rows[i]] = fold_of_group[static_cast<std::size_t>(ordered.samples.groups[i])];
  }
  return folds;
}

Points group_centres(const OrderedSamples& ordered) {
  std::vector<double> members(count_groups(ordered));
  Points centres{ordered.dims(), std::vector<double>(members.size() * ordered.dims())};
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    const auto group = static_cast<std::size_t>(ordered.samples.groups[i]);
    ++members[group];
    for (std::size_t k = 0; k < centres.dims; ++k) {
      centres[group][k] += (ordered.samples.sites.places[i][k] - centres[group][k]) / members[group];
    }
  }
  return centres;
}

/// Gives each of `folds` to one block of `groups`, by halving them along their longest side.
void cut_into_blocks(const Points& centres, std::span<Index> groups, std::span<const int> folds,
                     std::vector<int>& fold_of_group) {
  if (folds.size() == 1) {
    for (const Index group : groups) fold_of_group[group] = folds[0];
    return;
  }
  const std::size_t axis = Box::around(pick(centres, groups)).longest_axis();
  std::stable_sort(groups.begin(), groups.end(),
                   [&](Index a, Index b) { return centres[a][axis] < centres[b][axis]; });
  const std::size_t half = folds.size() / 2;
  const std::size_t cut = groups.size() * half / folds.size();
  cut_into_blocks(centres, groups.first(cut), folds.first(half), fold_of_group);
  cut_into_blocks(centres, groups.subspan(cut), folds.subspan(half), fold_of_group);
}

std::vector<int> dealt(std::size_t items, std::size_t folds, std::uint64_t seed) {
  std::vector<int> fold_of_item;
  for (const Index rank : shuffled_rows(items, seed)) fold_of_item.push_back(static_cast<int>(rank % folds));
  return fold_of_item;
}

void add_buffers(const OrderedSamples& ordered, Scheme& scheme) {
  constexpr std::size_t kFewestLines = 5;
  const Points& places = ordered.samples.sites.places;
  const Footprint footprint(places);
  const std::vector<double> radii =
      Buffers(ordered, footprint, all_rows(ordered.size()), distances_of_cells(footprint)).radii;
  scheme.buffers.resize(radii.size());
  for (std::size_t i = 0; i < radii.size(); ++i) scheme.buffers[ordered.rows[i]] = radii[i];
  const std::vector<int> lines = find_lines(places);
  const std::size_t units = !lines.empty()      ? static_cast<std::size_t>(std::ranges::max(lines)) + 1
                            : ordered.has_holes ? scheme.groups
                                                : 0;
  scheme.too_few = units < kFewestLines ? units : 0;
}

}  // namespace

std::size_t count_groups(const OrderedSamples& ordered) {
  const std::vector<int>& groups = ordered.samples.groups;
  return static_cast<std::size_t>(*std::max_element(groups.begin(), groups.end())) + 1;
}

Folds random_folds(const OrderedSamples& ordered, std::size_t count, std::uint64_t seed) {
  return spread_to_samples(ordered, dealt(count_groups(ordered), count, seed));
}

Folds spatial_folds(const OrderedSamples& ordered, std::size_t count, std::uint64_t seed) {
  const Points centres = group_centres(ordered);
  std::vector<Index> groups = all_rows(centres.size());
  std::vector<int> fold_of_group(groups.size());
  cut_into_blocks(centres, groups, dealt(std::min(kBlocksPerFold * count, groups.size()), count, seed),
                  fold_of_group);
  return spread_to_samples(ordered, fold_of_group);
}

Folds holdout_fold(const OrderedSamples& ordered, double share, std::uint64_t seed) {
  const std::size_t groups = count_groups(ordered);
  const double held = std::max(1.0, std::round(share * static_cast<double>(groups)));
  std::vector<int> fold_of_group;
  for (const Index rank : shuffled_rows(groups, seed)) {
    fold_of_group.push_back(rank < held && rank + 1 < groups ? 0 : kNeverTested);
  }
  return spread_to_samples(ordered, fold_of_group);
}

std::vector<std::vector<Neighbour>> nearest_left_in(const Samples& samples, const Scheme& scheme,
                                                    std::size_t count) {
  const NeighbourSearch search(samples.sites.places);
  std::vector<int> units = scheme.is_closed_form ? scheme.units : scheme.folds;
  for (int& unit : units) unit += 1;
  std::vector<std::vector<Neighbour>> all(samples.size());
  parallel_chunks(all.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (scheme.folds[i] == kNeverTested) continue;
      const double buffer = scheme.buffers.empty() ? 0 : scheme.buffers[i];
      NeighbourQuery query{
          .count = count, .groups = units, .per_group = samples.size(), .without_group = units[i]};
      for (bool has_more = true; has_more && query.found.size() < count; query.count *= 4) {
        search.find(samples.sites.places[i], query);
        has_more = query.found.size() == query.count;
        std::erase_if(query.found, [&](const Neighbour& each) {
          return buffer > 0 && each.squared_distance <= buffer * buffer;
        });
      }
      std::sort(query.found.begin(), query.found.end());
      all[i].assign(query.found.begin(),
                    query.found.begin() + static_cast<std::ptrdiff_t>(std::min(count, query.found.size())));
    }
  });
  return all;
}

void ValidationOptions::check() const {
  if (by_group && (spatial || folds)) throw UsageError("--spatial needs a number of --folds");
  if ((by_group || folds || spatial) && holdout)
    throw UsageError("give one of --folds (with or without --spatial) and --holdout");
  if (holdout && !(*holdout > 0 && *holdout < 1))
    throw UsageError("--holdout is the share to test on, between 0 and 1, such as 0.2");
  if (folds && (*folds < 2 || *folds > Scheme::kMostFolds))
    throw UsageError("--folds takes loo, hole or a number from 2 to {}, not '{}'", Scheme::kMostFolds,
                     *folds);
}

Scheme::Scheme(const Samples& samples, const ValidationOptions& options) {
  options.check();
  const bool is_default =
      !options.by_group && !options.folds && !options.spatial && !options.holdout && !options.refit;
  // In plan a group may be a line or a cluster, of which a stretch is enough.
  if (is_default && samples.sites.dims() < 3 && !samples.groups.empty()) {
    *this = Scheme(with_groups_as_sources(samples), options);
    if (!buffers.empty()) return;
  }
  // A group is left out with all its variables.
  Samples split = samples;
  split.sites.variables.clear();
  const OrderedSamples ordered(split);
  groups = count_groups(ordered);
  has_holes = ordered.has_holes;
  units = spread_to_samples(ordered, [&] {
    const std::vector<Index> each = all_rows(groups);
    return std::vector<int>(each.begin(), each.end());
  }());
  const char* unit = has_holes ? "hole" : "place";
  if (groups < 2)
    throw Error("all samples are in one {}, so none can be left out. Try --folds loo or --against FILE",
                unit);
  if (options.holdout) {
    kind = Kind::kHoldout;
    count = 1;
    folds = holdout_fold(ordered, *options.holdout, options.seed);
    return;
  }
  if (options.folds || options.spatial || (options.refit && !options.by_group)) {
    kind = options.spatial ? Kind::kSpatialFolds : Kind::kRandomFolds;
    count = options.folds.value_or(std::min(kDefaultFolds, groups));
    if (count > groups)
      throw Error("--folds {} is more than the {} {}s. Give fewer, or loo", count, groups, unit);
  } else if (options.refit) {
    if (groups > kMostFolds)
      throw Error("--refit would take {} fits. Give a number of --folds, such as 10", groups);
    count = groups;
  } else {
    is_closed_form = true;
    count = kDefaultFolds;
  }
  if (is_default && !options.mixed_units && ordered.dims() <= 3 && split.sites.directions.empty())
    add_buffers(ordered, *this);
  folds = (options.spatial || !buffers.empty() ? spatial_folds : random_folds)(ordered, count, options.seed);
}

}  // namespace krige
