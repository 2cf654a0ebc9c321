#include "libkrige/core/ordering.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <compare>

#include "libkrige/core/box.hpp"
#include "libkrige/core/columns.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"

namespace krige {
namespace {

using Keyed = std::pair<std::uint64_t, Index>;

/// Sorts in runs of the keys' leading bits, which threads share out.
template <typename Less>
void sort_keyed(std::vector<Keyed>& items, Less less) {
  constexpr int kRunBits = 12;
  std::uint64_t used = 0;
  for (const auto& item : items) used |= item.first;
  const int shift = std::max(0, static_cast<int>(std::bit_width(used)) - kRunBits);
  std::vector<std::ptrdiff_t> starts((1 << kRunBits) + 2);
  for (const auto& item : items) ++starts[(item.first >> shift) + 2];
  for (std::size_t run = 1; run < starts.size(); ++run) starts[run] += starts[run - 1];
  std::vector<Keyed> sorted(items.size());
  for (const auto& item : items) sorted[static_cast<std::size_t>(starts[(item.first >> shift) + 1]++)] = item;
  parallel_chunks(1 << kRunBits, 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t run = begin; run < end; ++run) {
      std::sort(sorted.begin() + starts[run], sorted.begin() + starts[run + 1], less);
    }
  });
  items = std::move(sorted);
}

/// Each point's position along a Z-order curve, not yet sorted.
struct Curve {
  std::vector<Keyed> keys;
  int bits;  ///< For each coordinate.
  std::size_t dims;
};

Curve z_order(const Points& points) {
  const Box box = Box::around(points);
  const std::size_t dims = std::min<std::size_t>(points.dims, 63);
  Curve curve{std::vector<Keyed>(points.size()), std::min(24, static_cast<int>(63 / dims)), dims};
  const double extent = box.side(box.longest_axis());
  // Round coordinates would otherwise fall on cell edges, where rounding decides the cell.
  const double scale = extent > 0 ? std::ldexp(0.9871234567 / extent, curve.bits) : 0;
  const double inset = curve.bits > 6 ? 0.37 : 0;
  std::array<std::uint64_t, 256> spread{};
  for (std::size_t byte = 0; byte < spread.size(); ++byte) {
    for (std::size_t bit = 0; bit < 8 && bit * dims < 64; ++bit)
      spread[byte] |= (byte >> bit & 1) << bit * dims;
  }
  parallel_chunks(points.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::uint64_t key = 0;
      for (std::size_t k = 0; k < dims; ++k) {
        auto cell = static_cast<std::uint64_t>((points[i][k] - box.low[k]) * scale + inset);
        for (std::size_t shift = k; cell != 0; cell >>= 8, shift += 8 * dims)
          key |= spread[cell & 255] << shift;
      }
      curve.keys[i] = {key, static_cast<Index>(i)};
    }
  });
  return curve;
}

std::partial_ordering compare_content(const Samples& samples, Index a, Index b) {
  auto order = std::partial_ordering::equivalent;
  const auto then = [&](const SiteColumn& column, const auto& list) {
    for (std::size_t k = 0; k < column.width && column.is_content && !list.empty() && std::is_eq(order);
         ++k) {
      const auto first = static_cast<double>(list[a * column.width + k]);
      const auto second = static_cast<double>(list[b * column.width + k]);
      order = std::isunordered(first, second) ? std::isnan(first) <=> std::isnan(second) : first <=> second;
    }
  };
  visit_sample_columns(then, samples);
  return order;
}

/// Gives each cell of the curve's binary tree one representative, and notes the level at which each point
/// became one. `holder` already represents the run of keys from `begin` to `end`.
void choose_representatives(const Curve& curve, std::size_t begin, std::size_t end, std::size_t holder,
                            std::vector<std::uint8_t>& levels) {
  const auto& keys = curve.keys;
  if (keys[begin].first == keys[end - 1].first) return;
  const int bit = static_cast<int>(std::bit_width(keys[begin].first ^ keys[end - 1].first)) - 1;
  const auto split = static_cast<std::size_t>(
      std::partition_point(keys.begin() + static_cast<std::ptrdiff_t>(begin),
                           keys.begin() + static_cast<std::ptrdiff_t>(end),
                           [&](const Keyed& key) { return (key.first >> bit & 1) == 0; }) -
      keys.begin());
  // Taking the same relative position in the other half spaces the two a cell apart.
  const bool held_low = holder < split;
  const auto first = keys.begin() + static_cast<std::ptrdiff_t>(held_low ? split : begin);
  const auto last = keys.begin() + static_cast<std::ptrdiff_t>(held_low ? end : split) - 1;
  const Keyed mirrored{keys[holder].first ^ std::uint64_t{1} << bit, 0};
  const auto chosen = static_cast<std::size_t>(std::lower_bound(first, last, mirrored) - keys.begin());
  levels[chosen] = static_cast<std::uint8_t>(63 - bit);
  choose_representatives(curve, begin, split, held_low ? holder : chosen, levels);
  choose_representatives(curve, split, end, held_low ? chosen : holder, levels);
}

/// Ties in distance go to the earlier sample, so replicates must not stay in order of their values.
void shuffle_replicates(ContentOrder& order) {
  for (std::size_t i = 1, first = 0; i < order.rows.size(); ++i) {
    if (order.places[i] != order.places[first]) first = i;
    if (i > first) std::swap(order.rows[i], order.rows[first + Random(i).below(i - first + 1)]);
  }
}

std::size_t level_of(std::size_t rank) { return std::bit_width(rank >> 8); }

}  // namespace

ContentOrder order_by_content(const Samples& samples) {
  const Points& points = samples.sites.places;
  Curve curve = z_order(points);
  sort_keyed(curve.keys, [&](const Keyed& a, const Keyed& b) {
    return a.first != b.first ? a.first < b.first : std::is_lt(compare_content(samples, a.second, b.second));
  });
  ContentOrder order;
  order.rows.reserve(samples.size());
  order.places.reserve(samples.size());
  int place = -1;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto [key, row] = curve.keys[i];
    // Past three coordinates the curve's cells are too coarse to stand for places.
    const bool repeats = i > 0 && key == curve.keys[i - 1].first &&
                         (points.dims <= 3 || squared_distance(points[row], points[order.rows.back()]) == 0);
    place += repeats ? 0 : 1;
    order.rows.push_back(row);
    order.places.push_back(place);
  }
  shuffle_replicates(order);
  return order;
}

std::vector<Index> rank_coarse_to_fine(const Points& points) {
  if (points.empty()) return {};
  Curve curve = z_order(points);
  sort_keyed(curve.keys, std::less<>());
  constexpr std::uint8_t kLast = 64;
  std::vector<std::uint8_t> levels(points.size(), kLast);
  levels[points.size() / 2] = 0;
  choose_representatives(curve, 0, points.size(), points.size() / 2, levels);
  for (std::size_t i = 0; i < points.size(); ++i) {
    curve.keys[i].first = std::uint64_t{levels[i]} << 32 | Random(curve.keys[i].second).bits() >> 32;
  }
  sort_keyed(curve.keys, std::less<>());
  std::vector<Index> ranks(points.size());
  for (std::size_t rank = 0; rank < ranks.size(); ++rank)
    ranks[curve.keys[rank].second] = static_cast<Index>(rank);
  return ranks;
}

OrderedSearch::OrderedSearch(Points points, const std::vector<int>& groups)
    : points_(std::move(points)),
      ranks_(rank_coarse_to_fine(points_)),
      levels_(level_of(ranks_.size() - 1) + 1) {
  parallel_for(levels_.size(), [&](std::size_t largest_first) {
    const std::size_t number = levels_.size() - 1 - largest_first;
    Level& level = levels_[number];
    for (Index i = 0; i < ranks_.size(); ++i) {
      if (level_of(ranks_[i]) <= number) level.members.push_back(i);
    }
    level.ranks = pick(ranks_, level.members);
    level.groups = pick(groups, level.members);
    level.search.emplace(pick(points_, level.members));
  });
}

std::vector<Index> OrderedSearch::earlier_neighbours(std::span<const Index> rows, std::size_t count) const {
  std::vector<Index> neighbours(rows.size() * count, kNoIndex);
  std::vector<NeighbourQuery> queries;
  for (const Level& level : levels_) {
    queries.push_back(
        {.count = count, .ranks = level.ranks, .groups = level.groups, .per_group = (count + 2) / 3});
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Index rank = ranks_[rows[i]];
    const Level& level = levels_[level_of(rank)];
    NeighbourQuery& query = queries[level_of(rank)];
    query.before = rank;
    level.search->find(points_[rows[i]], query);
    for (std::size_t k = 0; k < query.found.size(); ++k) {
      neighbours[i * count + k] = level.members[query.found[k].index];
    }
  }
  return neighbours;
}

void OrderedSearch::neighbours_beyond(Index row, const std::function<bool(Index)>& is_admitted,
                                      std::span<Index> out) const {
  constexpr std::size_t kScales = 4;
  auto next = out.begin();
  NeighbourQuery query;
  for (std::size_t number = levels_.size() - 1, scales = kScales;;) {
    const Level& level = levels_[number];
    scales = std::min(scales, number + 1);
    query.count = number == 0 ? level.members.size() : out.size();
    level.search->find(points_[row], query);
    std::erase_if(query.found,
                  [&](const Neighbour& each) { return !is_admitted(level.members[each.index]); });
    if (number > 0 && query.found.size() < out.size() / 4) {
      --number;
      continue;
    }
    std::sort(query.found.begin(), query.found.end());
    const auto end = next + (out.end() - next) / static_cast<std::ptrdiff_t>(scales);
    for (const Neighbour& found : query.found) {
      const Index other = level.members[found.index];
      if (next < end && std::find(out.begin(), next, other) == next) *next++ = other;
    }
    if (--scales == 0) return;
    number -= (number + scales - 1) / scales;
  }
}

std::vector<Index> OrderedSearch::neighbours_around(std::span<const Index> rows, std::size_t count,
                                                    std::span<const int> groups) const {
  constexpr std::size_t kCoarser = 4;  // Levels, each with half the points.
  std::vector<Index> neighbours(rows.size() * count, kNoIndex);
  for (const bool is_coarse : {false, true}) {
    const Level& level =
        levels_[levels_.size() - 1 - (is_coarse ? std::min(kCoarser, levels_.size() - 1) : 0)];
    const std::size_t wanted = is_coarse ? count : count * 2 / 3;
    const bool has_holes = !level.groups.empty();
    NeighbourQuery query{
        .count = wanted + 1, .groups = level.groups, .per_group = count / (groups.empty() ? 3 : 8)};
    // Small groups are quicker to drop from the answer.
    if (!has_holes && !groups.empty()) query.count += 10;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (has_holes && !groups.empty()) query.without_group = groups[rows[i]];
      level.search->find(points_[rows[i]], query);
      std::sort(query.found.begin(), query.found.end());
      Index* const first = &neighbours[i * count];
      Index* next = std::find(first, first + count, kNoIndex);
      for (const Neighbour& found : query.found) {
        const Index other = level.members[found.index];
        const bool is_own = groups.empty() ? other == rows[i] : groups[other] == groups[rows[i]];
        if (next < first + wanted && !is_own && std::find(first, next, other) == next) *next++ = other;
      }
    }
  }
  return neighbours;
}

}  // namespace krige
