#include "libkrige/estimate/detail/vecchia_blocks.hpp"

#include <algorithm>

#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"

namespace krige {
namespace {

/// With these, predictions are as near exact as if each sample had 20 inducing points and 20 samples of its
/// own.
constexpr std::size_t kMostInVecchiaBlock = 64;
constexpr std::size_t kEarlierSamples = 48;
constexpr std::size_t kNearInducingPoints = 40;

}  // namespace

VecchiaBlocks::VecchiaBlocks(const ConditioningData& data)
    : data_(data), order_(all_rows(data.ordered.size())), ranks_(order_.size()) {
  const std::size_t longest = std::clamp<std::size_t>(order_.size() / 512, 1024, 8192);
  std::vector<Range> ranges{{0, order_.size()}};
  const auto is_long = [&](Range range) { return range.second - range.first > longest; };
  while (std::ranges::any_of(ranges, is_long)) {
    std::vector<Range> halves(2 * ranges.size());
    parallel_for(ranges.size(), [&](std::size_t i) {
      const Index middle = is_long(ranges[i]) ? halve(ranges[i]) : ranges[i].second;
      halves[2 * i] = {ranges[i].first, middle};
      halves[2 * i + 1] = {middle, ranges[i].second};
    });
    std::erase_if(halves, [](Range range) { return range.first == range.second; });
    ranges = std::move(halves);
  }
  runs_.resize(ranges.size());
  parallel_for(ranges.size(), [&](std::size_t run) {
    divide(ranges[run], runs_[run]);
    for (Index rank = ranges[run].first; rank < ranges[run].second; ++rank) ranks_[order_[rank]] = rank;
  });
}

Index VecchiaBlocks::halve(Range range) {
  const Points& places = data_.sample_search->points();
  const auto rows = std::span(order_).subspan(range.first, range.second - range.first);
  const Box box = Box::around(pick(places, rows));
  const std::size_t axis = box.longest_axis();
  const auto upper =
      std::partition(rows.begin(), rows.end(), [&](Index i) { return places[i][axis] < box.middle(axis); });
  const auto lower = static_cast<std::size_t>(upper - rows.begin());
  return range.first + static_cast<Index>(lower > 0 ? lower : rows.size() / 2);
}

void VecchiaBlocks::divide(Range range, std::vector<Range>& out) {
  const auto rows = std::span(order_).subspan(range.first, range.second - range.first);
  if (rows.size() <= kMostInVecchiaBlock) {
    const Box box = Box::around(pick(data_.sample_search->points(), rows));
    // Its inducing points must span twice its own extent.
    if (!data_.inducing_search->more_within(box.centre(), box.diagonal(), kNearInducingPoints))
      return out.push_back(range);
  }
  const Index middle = halve(range);
  divide({range.first, middle}, out);
  divide({middle, range.second}, out);
}

std::vector<VecchiaBlock> VecchiaBlocks::in_run(std::size_t run) const {
  NeighbourQuery inducing{.count = kNearInducingPoints};
  NeighbourQuery earlier{.count = data_.for_variables(kEarlierSamples),
                         .ranks = ranks_,
                         .groups = data_.ordered.crowding_groups,
                         .per_group = data_.for_variables(kEarlierSamples) / 3};
  std::vector<VecchiaBlock> blocks;
  for (const auto& [begin, end] : runs_[run]) {
    const auto own = std::span(order_).subspan(begin, end - begin);
    const std::vector<double> centre = Box::around(pick(data_.sample_search->points(), own)).centre();
    earlier.before = begin;
    data_.sample_search->find(centre, earlier);
    data_.inducing_search->find(centre, inducing);
    std::vector<Index> sites;
    for (const Neighbour& point : inducing.found) sites.push_back(order_.size() + point.index);
    for (const Neighbour& sample : earlier.found) sites.push_back(sample.index);
    sites.insert(sites.end(), own.begin(), own.end());
    blocks.push_back({std::move(sites), inducing.found.size(), inducing.found.size() + earlier.found.size()});
  }
  return blocks;
}

}  // namespace krige
