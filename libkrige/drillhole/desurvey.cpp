#include "libkrige/drillhole/desurvey.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/core/angles.hpp"

namespace krige {
namespace {

// Unlike acos, this keeps its digits for small angles.
double radians_between(const Vector3& a, const Vector3& b) {
  return 2 * std::atan2(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]),
                        std::hypot(a[0] + b[0], a[1] + b[1], a[2] + b[2]));
}

}  // namespace

double angle_between(const Vector3& a, const Vector3& b) { return radians_between(a, b) / kDegree; }

Trace::Trace(const Vector3& collar, std::vector<Station> stations, double scale)
    : stations_(std::move(stations)), places_{collar}, scale_(scale) {
  if (stations_.empty()) stations_.emplace_back();
  if (stations_.front().depth > 0)
    stations_.insert(stations_.begin(), Station{0, stations_.front().direction});
  for (std::size_t i = 1; i < stations_.size(); ++i) places_.push_back(beyond(i - 1, stations_[i].depth));
}

// On an arc, the chord runs along the direction half way, which is a spherical blend of those at the ends.
Vector3 Trace::beyond(std::size_t station, double depth) const {
  const Station& from = stations_[station];
  const Station& to = stations_[std::min(station + 1, stations_.size() - 1)];
  const double along = depth - from.depth;
  const double turn = radians_between(from.direction, to.direction);
  double first = along;
  double second = 0;
  if (turn > 1e-12 && along > 0) {
    const double half = turn * along / (to.depth - from.depth) / 2;
    const double chord = along * std::sin(half) / half;
    first = chord * std::sin(turn - half) / std::sin(turn);
    second = chord * std::sin(half) / std::sin(turn);
  }
  Vector3 place = places_[station];
  for (std::size_t k = 0; k < 3; ++k)
    place[k] += scale_ * (first * from.direction[k] + second * to.direction[k]);
  return place;
}

Vector3 Trace::at(double depth) const {
  const auto next = std::ranges::upper_bound(stations_, depth, {}, &Station::depth) - stations_.begin();
  return beyond(next > 0 ? static_cast<std::size_t>(next) - 1 : 0, depth);
}

Points Trace::line(double length) const {
  Points vertices{3, {}};
  for (std::size_t i = 0; i < stations_.size() && (i == 0 || stations_[i].depth < length); ++i) {
    const Station& next = stations_[std::min(i + 1, stations_.size() - 1)];
    const int steps = 1 + static_cast<int>(angle_between(stations_[i].direction, next.direction));
    const double span = std::min(next.depth, length) - stations_[i].depth;
    for (int step = 0; step < steps; ++step)
      vertices.push_back(beyond(i, stations_[i].depth + span * step / steps));
  }
  vertices.push_back(at(length));
  return vertices;
}

}  // namespace krige
