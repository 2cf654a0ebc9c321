#include "libkrige/geometry/lines.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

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
      const Bearing heading = lines_[seed] == kUnseen ? heading_at(seed) : 0;
      if (heading == 0.0) continue;
      std::vector<Index> members{seed};
      lines_[seed] = count;
      for (const double way : {1, -1}) follow(seed, way * heading, members);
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

  /// Zero unless the nearest places lie along one straight line, as they do not at a crossing.
  Bearing heading_at(Index i) {
    NeighbourQuery query{.count = 5};
    search_.find(search_.points()[i], query);
    Bearing doubled = 0;
    double total = 0;
    for (const Neighbour& each : query.found) {
      doubled += std::pow(at(each.index) - at(i), 2);
      total += each.squared_distance;
    }
    return std::abs(doubled) > 0.8 * total ? std::polar(1.0, std::arg(doubled) / 2) : 0;
  }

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
