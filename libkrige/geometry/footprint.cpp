#include "libkrige/geometry/footprint.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "libkrige/core/box.hpp"
#include "libkrige/core/error.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/geometry/sampled_ground.hpp"

namespace krige {
namespace {

constexpr std::size_t kPlacesAtOnce = 1 << 15;

/// One search decides a whole ball: if the nearest sample is at d ≤ reach, all within reach of that sample
/// are inside; otherwise all within d - reach of the place are outside. A ball is cached for each recent
/// block of space, from a search at its middle.
class Balls {
 public:
  Balls(const NeighbourSearch& search, double reach)
      : search_(search), reach_(reach), middle_(search.points().dims) {}

  bool is_inside(std::span<const double> place) {
    if (last_->holds(place)) return last_->is_inside;
    if (!is_finite_place(place)) return false;
    std::uint64_t block = 0;
    for (std::size_t k = 0; k < place.size(); ++k) {
      middle_[k] = reach_ < HUGE_VAL ? (std::floor(place[k] / reach_) + 0.5) * reach_ : place[k];
      block = Random(block ^ std::bit_cast<std::uint64_t>(middle_[k])).bits();
    }
    last_ = &recent_[block % recent_.size()];
    if (last_->block != block) search_from(middle_, *last_);
    last_->block = block;
    if (!last_->holds(place)) search_from(place, *(last_ = &own_));
    return last_->is_inside;
  }

 private:
  struct Ball {
    std::vector<double> centre;
    double squared_radius = -1;
    bool is_inside = false;
    std::uint64_t block = 0;

    [[nodiscard]] bool holds(std::span<const double> place) const {
      return squared_distance(centre, place) <= squared_radius;
    }
  };

  void search_from(std::span<const double> place, Ball& ball) const {
    const Neighbour nearest = search_.nearest(place);
    ball.is_inside = nearest.index != kNoIndex && nearest.squared_distance <= reach_ * reach_;
    const std::span<const double> centre = ball.is_inside ? search_.points()[nearest.index] : place;
    const double radius = ball.is_inside ? reach_ : 0.999 * (std::sqrt(nearest.squared_distance) - reach_);
    ball.centre.assign(centre.begin(), centre.end());
    ball.squared_radius = radius * radius;
  }

  const NeighbourSearch& search_;
  double reach_;
  std::vector<double> middle_;
  std::array<Ball, 256> recent_;
  Ball own_;
  Ball* last_ = &own_;
};

}  // namespace

Footprint::Footprint(Points samples, std::optional<double> max_distance)
    : search_(std::move(samples)),
      spacing_(median_spacing(search_)),
      reach_(max_distance.value_or(kSpacings * spacing_)) {
  if (max_distance && !(reach_ > 0)) throw UsageError("--max-distance must be above zero, not {}", reach_);
  if (max_distance || spacing_ == 0 || search_.points().dims > 3) return;
  ground_ = std::make_shared<const SampledGround>(search_, spacing_);
  reach_ = std::max(reach_, ground_->reach());
}

double Footprint::margin(std::size_t axis) const { return ground_ ? ground_->margin(axis) : reach_; }

std::vector<char> Footprint::contains(const Points& places) const {
  if (!ground_) return reaches(places);
  std::vector<char> inside(places.size());
  parallel_chunks(inside.size(), kPlacesAtOnce, [&](std::size_t begin, std::size_t end) {
    ground_->mark(search_, places, begin, end, inside);
  });
  return inside;
}

std::vector<char> Footprint::reaches(const Points& places) const {
  std::vector<char> inside(places.size());
  parallel_chunks(inside.size(), kPlacesAtOnce, [&](std::size_t begin, std::size_t end) {
    Balls balls(search_, reach_);
    for (std::size_t i = begin; i < end; ++i) inside[i] = static_cast<char>(balls.is_inside(places[i]));
  });
  return inside;
}

std::vector<double> Footprint::distances(const Points& places) const {
  std::vector<double> found(places.size(), NAN);
  parallel_chunks(found.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (is_finite_place(places[i])) found[i] = std::sqrt(search_.nearest(places[i]).squared_distance);
    }
  });
  return found;
}

}  // namespace krige
