#include "libkrige/geometry/lines.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <set>

#include "libkrige/geometry/spacing.hpp"

namespace krige {
namespace {

constexpr std::size_t kFewestOnLine = 8;
constexpr double kLeastStepsApart = 2.5;

using Bearing = std::complex<double>;

class LineTracer {
 public:
  LineTracer(const NeighbourSearch& search, double step)
      : search_(search), step_(step), lines_(search.points().size(), kUnseen) {}

  std::vector<int> trace() && {
    int count = 0;
    for (Index seed = 0; seed < lines_.size(); ++seed) {
      const std::optional<double> heading =
          lines_[seed] == kUnseen ? heading_at(search_, seed) : std::nullopt;
      if (!heading) continue;
      std::vector<Index> members{seed};
      lines_[seed] = count;
      for (const double way : {1, -1}) follow(seed, way * std::polar(1.0, *heading), members);
      if (members.size() >= kFewestOnLine) {
        ++count;
        continue;
      }
      for (const Index member : members) lines_[member] = -1;
    }
    std::ranges::replace(lines_, kUnseen, -1);
    return std::move(lines_);
  }

 private:
  static constexpr int kUnseen = -2;

  [[nodiscard]] Bearing at(Index i) const { return {search_.points()[i][0], search_.points()[i][1]}; }

  /// Takes the next place ahead, where a step aside counts four times over. So it passes gaps and crossings.
  void follow(Index last, Bearing heading, std::vector<Index>& members) {
    while (true) {
      const Bearing ahead = at(last) + 1.5 * step_ * heading;
      search_.find(std::array{ahead.real(), ahead.imag()}, query_);
      Neighbour best{5 * step_, kNoIndex};
      for (const Neighbour& each : query_.found) {
        const Bearing move = (at(each.index) - at(last)) * std::conj(heading);
        if (lines_[each.index] < 0 && move.real() >= 0 &&
            std::abs(move.imag()) < 0.6 * step_ + 0.1 * move.real())
          best = std::min(best, {move.real() + 4 * std::abs(move.imag()), each.index});
      }
      if (best.index == kNoIndex) return;
      heading += 0.4 * (at(best.index) - at(last)) / step_;
      heading /= std::abs(heading);
      lines_[best.index] = lines_[last];
      members.push_back(last = best.index);
    }
  }

  const NeighbourSearch& search_;
  double step_;
  std::vector<int> lines_;
  NeighbourQuery query_{.count = 10};
};

}  // namespace

std::optional<double> heading_at(const NeighbourSearch& places, Index row) {
  const auto from = places.points()[row];
  NeighbourQuery query{.count = 5};
  places.find(from, query);
  std::sort(query.found.begin(), query.found.end());
  // Squaring doubles each angle, so that opposite ways agree.
  Bearing doubled = 0;
  double total = 0;
  for (const Neighbour& each : query.found) {
    const auto to = places.points()[each.index];
    const Bearing way(to[0] - from[0], to[1] - from[1]);
    doubled += way * way;
    total += each.squared_distance;
  }
  return std::abs(doubled) > 0.8 * total ? std::optional(std::arg(doubled) / 2) : std::nullopt;
}

bool is_level_at(const NeighbourSearch& places, std::span<const double> values, Index row) {
  NeighbourQuery query{.count = 3};
  places.find(places.points()[row], query);
  return std::ranges::all_of(query.found,
                             [&](const Neighbour& each) { return values[each.index] == values[row]; });
}

bool are_contours(const Points& places, std::span<const double> values) {
  constexpr std::size_t kMostLevels = 1000;
  constexpr std::size_t kTested = 300;
  std::set<double> levels;
  for (const double value : values) {
    levels.insert(value);
    if (levels.size() > std::min(kMostLevels, values.size() / kFewestOnLine)) return false;
  }
  if (places.dims != 2 || levels.size() < 3) return false;
  const NeighbourSearch search(places);
  std::size_t level = 0;
  std::size_t in_line = 0;
  for (std::size_t k = 0; k < kTested; ++k) {
    const auto row = static_cast<Index>(k * values.size() / kTested);
    level += is_level_at(search, values, row) ? 1 : 0;
    in_line += heading_at(search, row) ? 1 : 0;
  }
  // Scattered samples lie in line far more seldom than that.
  if (4 * level < 3 * kTested || 8 * in_line < kTested) return false;
  // Along flight lines, rounded values repeat too, but each line passes through many of them.
  const std::vector<int> lines = find_lines(places);
  std::set<std::pair<int, double>> stretches;
  for (std::size_t i = 0; i < lines.size(); ++i) stretches.emplace(lines[i], values[i]);
  return lines.empty() || std::ssize(stretches) < 2 * (std::ranges::max(lines) + 1) + std::ssize(levels);
}

std::vector<int> find_lines(const Points& places) {
  if (places.dims != 2 || places.size() < 2 * kFewestOnLine) return {};
  const NeighbourSearch search(places);
  const double step = median_step(search);
  if (!(step > 0 && median_spacing(search) > kLeastStepsApart * step)) return {};
  std::vector<int> lines = LineTracer(search, step).trace();
  if (4 * std::ranges::count(lines, -1) > std::ssize(lines)) return {};
  return lines;
}

}  // namespace krige
