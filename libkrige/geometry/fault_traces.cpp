#include <algorithm>
#include <cmath>
#include <complex>
#include <optional>
#include <utility>

#include "libkrige/core/box.hpp"
#include "libkrige/core/error.hpp"
#include "libkrige/geometry/faults.hpp"

namespace krige {
namespace {

using Corner = std::complex<double>;
using Polyline = std::vector<Corner>;

/// An end is on another line if it is within this share of the samples' spacing.
constexpr double kSnapShare = 0.05;
/// The two sides are independent up to this many spacings from a tip, or an eighth of the line.
constexpr double kHealingSpacings = 2;
constexpr std::size_t kMostLinesFollowed = 4;
/// A line without end is drawn to this many times the size of the survey.
constexpr double kEndless = 1000;

double leftward(Corner along, Corner to) { return (std::conj(along) * to).imag(); }
double forward(Corner along, Corner to) { return (std::conj(along) * to).real(); }

double length_along(const Polyline& line) {
  double sum = 0;
  for (std::size_t i = 1; i < line.size(); ++i) sum += std::abs(line[i] - line[i - 1]);
  return sum;
}

struct Foot {
  Corner place;
  std::size_t side = 0;
  double squared_distance = HUGE_VAL;
};

Foot foot_on(const Polyline& line, Corner from) {
  Foot best;
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    const Corner along = line[i + 1] - line[i];
    const Corner place =
        line[i] + along * std::clamp(forward(along, from - line[i]) / std::norm(along), 0.0, 1.0);
    if (std::norm(place - from) < best.squared_distance) best = {place, i, std::norm(place - from)};
  }
  return best;
}

/// Of a closed line. Negative if it runs clockwise.
double area_within(const Polyline& ring) {
  double area = 0;
  for (std::size_t i = 1; i < ring.size(); ++i)
    area += leftward(ring[i - 1] - ring[0], ring[i] - ring[0]) / 2;
  return area;
}

/// Anticlockwise and closed, by Andrew's monotone chain.
Polyline convex_outline(const Points& places) {
  Polyline sorted;
  for (std::size_t i = 0; i < places.size(); ++i) sorted.emplace_back(places[i][0], places[i][1]);
  std::ranges::sort(sorted, {}, [](Corner each) { return std::pair(each.real(), each.imag()); });
  Polyline hull;
  for (int half = 0; half < 2; ++half) {
    const std::size_t first = hull.size();
    for (const Corner next : sorted) {
      while (hull.size() >= first + 2 &&
             leftward(hull.back() - hull[hull.size() - 2], next - hull.back()) <= 0)
        hull.pop_back();
      hull.push_back(next);
    }
    if (half == 0) hull.pop_back();
    std::ranges::reverse(sorted);
  }
  return hull;
}

class FaultTracer {
 public:
  FaultTracer(std::span<const Points> lines, const Points& samples) : hull_(convex_outline(samples)) {
    size_ = length_along(hull_) / 2;
    const auto count = static_cast<double>(samples.size());
    spacing_ = std::max(std::sqrt(std::abs(area_within(hull_)) / count), size_ / count);
    for (std::size_t k = 0; k < lines.size(); ++k) {
      if (lines[k].dims != 2 || !is_finite_place(lines[k].coordinates))
        throw Error("Each corner of fault {} needs a finite x and y, and no more.", k + 1);
      Polyline line;
      for (std::size_t i = 0; i < lines[k].size(); ++i) line.emplace_back(lines[k][i][0], lines[k][i][1]);
      line.erase(std::unique(line.begin(), line.end()), line.end());
      if (line.size() < 2) throw Error("Fault {} has no length. Give it two corners or more.", k + 1);
      lines_.push_back(std::move(line));
    }
    for (std::size_t k = 0; k < lines_.size(); ++k) {
      for (int end = 0; end < 2; ++end) {
        while (!lines_[k].empty() && !close(lines_[k]) && join_next(k)) {
        }
        std::ranges::reverse(lines_[k]);
      }
    }
  }

  [[nodiscard]] std::vector<FaultTrace> traces() const {
    std::vector<FaultTrace> all;
    for (std::size_t k = 0; k < lines_.size(); ++k) {
      if (lines_[k].empty()) continue;
      Polyline line = lines_[k];
      if (is_closed(line) && area_within(line) < 0) std::ranges::reverse(line);
      FaultTrace trace{{}, is_closed(line) ? FaultTrace::Kind::kRing : carry_on(k, line), 0, k + 1};
      trace.healing = std::min(length_along(lines_[k]) / 8, kHealingSpacings * spacing_);
      for (const Corner corner : line) trace.corners.push_back(std::array{corner.real(), corner.imag()});
      all.push_back(std::move(trace));
    }
    return all;
  }

 private:
  static bool is_closed(const Polyline& line) { return line.front() == line.back(); }
  [[nodiscard]] double snap() const { return kSnapShare * spacing_; }

  bool close(Polyline& line) const {
    const double gap = std::abs(line.front() - line.back());
    if (gap > 0 && gap < snap() && gap < length_along(line) / 50) line.push_back(line.front());
    return is_closed(line);
  }

  /// Takes in the piece that goes straightest on from a line's last corner.
  bool join_next(std::size_t k) {
    Polyline& line = lines_[k];
    const Corner heading = line.back() - line[line.size() - 2];
    std::optional<std::pair<std::size_t, bool>> best;
    double least_turn = 3;  // A copy, which turns right back, is not joined.
    for (std::size_t other = k + 1; other < lines_.size(); ++other) {
      const Polyline& next = lines_[other];
      for (const bool reversed : {false, true}) {
        if (next.empty() || is_closed(next)) continue;
        const Corner start = reversed ? next.back() : next.front();
        if (std::norm(start - line.back()) > snap() * snap()) continue;
        // Of two short pieces in a row, the nearer is next.
        const double turn = std::abs(std::arg((next[reversed ? next.size() - 2 : 1] - start) / heading)) +
                            (start == line.back() ? 0 : 1);
        if (turn >= least_turn) continue;
        least_turn = turn;
        best = {other, reversed};
      }
    }
    if (!best) return false;
    Polyline next = std::exchange(lines_[best->first], {});
    if (best->second) std::ranges::reverse(next);
    line.insert(line.end(), next.begin() + (next.front() == line.back() ? 1 : 0), next.end());
    return true;
  }

  /// Whether some of the way between two places is inside the hull (Cyrus and Beck).
  [[nodiscard]] bool meets_hull(Corner from, Corner to) const {
    double enters = 0;
    double leaves = 1;
    for (std::size_t i = 1; i < hull_.size(); ++i) {
      const double first = leftward(hull_[i] - hull_[i - 1], from - hull_[i - 1]);
      const double second = leftward(hull_[i] - hull_[i - 1], to - hull_[i - 1]);
      if (first < 0 && second < 0) return false;
      if (first < 0) enters = std::max(enters, first / (first - second));
      if (second < 0) leaves = std::min(leaves, first / (first - second));
    }
    return enters <= leaves;
  }
  [[nodiscard]] bool is_outside(Corner end) const {
    return !meets_hull(end, end) || foot_on(hull_, end).squared_distance < snap() * snap();
  }

  /// The longer way along a line that is not yet `used` and that a place lies on. Empty if there is none.
  [[nodiscard]] Polyline way_on(Corner from, std::vector<std::size_t>& used) const {
    for (std::size_t k = 0; k < lines_.size(); ++k) {
      const Foot foot = foot_on(lines_[k], from);
      if (foot.squared_distance > snap() * snap() || std::ranges::count(used, k) > 0) continue;
      used.push_back(k);
      const auto after = static_cast<std::ptrdiff_t>(foot.side) + 1;
      Polyline ahead{foot.place};
      Polyline behind{foot.place};
      ahead.insert(ahead.end(), lines_[k].begin() + after, lines_[k].end());
      behind.insert(behind.end(), lines_[k].rend() - after, lines_[k].rend());
      return length_along(ahead) >= length_along(behind) ? ahead : behind;
    }
    return {};
  }

  /// Adds up to `length` of the lines that the last corner lies on.
  void follow(Polyline& line, std::size_t own, double length) const {
    for (std::vector used{own}; used.size() <= kMostLinesFollowed && !is_outside(line.back());) {
      const Polyline way = way_on(line.back(), used);
      if (way.empty()) return;
      for (const Corner next : way) {
        const double step = std::abs(next - line.back());
        if (step >= length) return line.push_back(line.back() + (next - line.back()) * (length / step));
        if (step > 0) line.push_back(next);
        length -= step;
      }
    }
  }

  /// Straight on, unless that leads back toward the samples.
  void run_out(Polyline& line, double length) const {
    const Corner heading = line.back() - line[line.size() - 2];
    const Corner away = line.back() - foot_on(hull_, line.back()).place;
    const bool turns = !meets_hull(line.back(), line.back()) && forward(away, heading) < 0;
    const Corner direction = turns ? away : heading;
    line.push_back(line.back() + direction * (length / std::abs(direction)));
  }

  FaultTrace::Kind carry_on(std::size_t k, Polyline& line) const {
    const double length = length_along(line);
    const auto is_tip = [&](Corner end) {
      std::vector used{k};
      return !is_outside(end) && way_on(end, used).empty();
    };
    const auto crosses = [&](Corner from, Corner to) { return meets_hull(from, to); };
    if (std::adjacent_find(line.begin(), line.end(), crosses) == line.end()) return FaultTrace::Kind::kTips;
    const bool has_tip = is_tip(line.front()) || is_tip(line.back());
    for (int end = 0; end < 2; ++end) {
      follow(line, k, has_tip ? length : 4 * length);
      std::ranges::reverse(line);
    }
    const bool is_through = is_outside(line.front()) && is_outside(line.back());
    for (int end = 0; end < 2; ++end) {
      if (is_outside(line.back())) run_out(line, is_through ? kEndless * size_ : length);
      std::ranges::reverse(line);
    }
    return is_through ? FaultTrace::Kind::kThrough : FaultTrace::Kind::kTips;
  }

  Polyline hull_;
  double size_ = 0, spacing_ = 0;
  std::vector<Polyline> lines_;  ///< Empty where one was joined to another.
};

}  // namespace

std::vector<FaultTrace> trace_faults(std::span<const Points> lines, const Points& samples) {
  if (samples.dims != 2 && samples.dims != 3)
    throw Error("Faults are lines on a map, so the samples need two or three coordinates, not {}.",
                samples.dims);
  if (samples.empty() || !is_finite_place(samples.coordinates))
    throw Error("Faults need samples with places.");
  return FaultTracer(lines, samples).traces();
}

}  // namespace krige
