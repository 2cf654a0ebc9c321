#include "libkrige/estimate/huddles.hpp"

#include <algorithm>

#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"

namespace krige {
namespace {

/// With these, predictions are as near exact as if each sample had 20 anchors and 20 samples of its own.
constexpr std::size_t kMostInHuddle = 64;
constexpr std::size_t kEarlierSamples = 48;
constexpr std::size_t kNearAnchors = 40;

}  // namespace

Huddles::Huddles(const Evidence& evidence)
    : evidence_(evidence), order_(all_rows(evidence.ordered.size())), ranks_(order_.size()) {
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

Index Huddles::halve(Range range) {
  const Points& places = evidence_.sample_search->points();
  const auto rows = std::span(order_).subspan(range.first, range.second - range.first);
  const Box box = Box::around(pick(places, rows));
  const std::size_t axis = box.longest_axis();
  const auto upper =
      std::partition(rows.begin(), rows.end(), [&](Index i) { return places[i][axis] < box.middle(axis); });
  const auto lower = static_cast<std::size_t>(upper - rows.begin());
  return range.first + static_cast<Index>(lower > 0 ? lower : rows.size() / 2);
}

void Huddles::divide(Range range, std::vector<Range>& out) {
  const auto rows = std::span(order_).subspan(range.first, range.second - range.first);
  if (rows.size() <= kMostInHuddle) {
    const Box box = Box::around(pick(evidence_.sample_search->points(), rows));
    // Its anchors must reach twice as far as it does.
    if (!evidence_.anchor_search->more_within(box.centre(), box.diagonal(), kNearAnchors))
      return out.push_back(range);
  }
  const Index middle = halve(range);
  divide({range.first, middle}, out);
  divide({middle, range.second}, out);
}

std::vector<Huddle> Huddles::in_run(std::size_t run) const {
  NeighbourQuery anchors{.count = kNearAnchors};
  NeighbourQuery earlier{.count = kEarlierSamples,
                         .ranks = ranks_,
                         .groups = evidence_.ordered.crowding_groups,
                         .per_group = kEarlierSamples / 3};
  std::vector<Huddle> huddles;
  for (const auto& [begin, end] : runs_[run]) {
    const auto own = std::span(order_).subspan(begin, end - begin);
    const std::vector<double> centre = Box::around(pick(evidence_.sample_search->points(), own)).centre();
    earlier.before = begin;
    evidence_.sample_search->find(centre, earlier);
    evidence_.anchor_search->find(centre, anchors);
    std::vector<Index> sites;
    for (const Neighbour& anchor : anchors.found) sites.push_back(order_.size() + anchor.index);
    for (const Neighbour& sample : earlier.found) sites.push_back(sample.index);
    sites.insert(sites.end(), own.begin(), own.end());
    huddles.push_back({std::move(sites), anchors.found.size(), anchors.found.size() + earlier.found.size()});
  }
  return huddles;
}

}  // namespace krige
