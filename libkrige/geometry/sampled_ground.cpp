#include "libkrige/geometry/sampled_ground.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/core/box.hpp"

namespace krige {
namespace {

// In spacings. Random samples leave about one gap wider than a map's in 100,000.
constexpr double kMapGap = 2.25;
constexpr double kMapMargin = 0.72;
constexpr double kRockGap = 1.75;
constexpr double kRockMargin = 0.4;
constexpr double kMostVerticalMargin = 1.0 / 6;
constexpr double kMostStretch = 3;
/// Just over 1, so that rounding does not decide for a place exactly on the margin.
constexpr double kEdge = 1 + 1e-6;

using Triple = std::array<double, 3>;

Triple triple_of(std::span<const double> place) {
  return {place[0], place.size() > 1 ? place[1] : 0, place.size() > 2 ? place[2] : 0};
}

Triple offset_of(const Triple& to, const Triple& from) {
  return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

/// The cost about one place: `gap` times a sample's squared distance, and `across` and `up` times the squared
/// offset of the average.
struct GroundCost {
  double gap, across, up;

  [[nodiscard]] double of_sample(const Triple& a) const {
    return gap * (a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
  }
  [[nodiscard]] double of_offsets(const Triple& a, const Triple& b) const {
    return across * (a[0] * b[0] + a[1] * b[1]) + up * a[2] * b[2];
  }
};

/// Weights on a few samples. They bound the cost of any place from above.
class Blend {
 public:
  [[nodiscard]] bool is_empty() const { return count_ == 0; }
  [[nodiscard]] const Triple& mean() const { return mean_; }

  [[nodiscard]] bool proves_inside(const Triple& place, const GroundCost& cost) const {
    const Triple offset = offset_of(mean_, place);
    return cost.gap * scatter_ + cost.of_sample(offset) + cost.of_offsets(offset, offset) <= kEdge;
  }

  void start_at(const Triple& sample) {
    count_ = 1;
    samples_[0] = mean_ = sample;
    weights_[0] = 1;
    scatter_ = 0;
  }

  /// False if it has that sample already.
  bool add(const Triple& sample) {
    if (count_ == kMost || std::count(samples_.begin(), samples_.begin() + count_, sample) > 0) return false;
    samples_[count_] = sample;
    weights_[count_++] = 0;
    return true;
  }

  /// Takes the best weights for a place, and drops the samples that get none (Wolfe 1976).
  void settle(const Triple& place, const GroundCost& cost) {
    while (!step_towards(best_of_any_sign(place, cost))) {
    }
    Triple shift{};
    scatter_ = 0;
    for (std::size_t i = 1; i < count_; ++i) {
      const Triple edge = offset_of(samples_[i], samples_[0]);
      for (std::size_t k = 0; k < 3; ++k) shift[k] += weights_[i] * edge[k];
      scatter_ += weights_[i] * squared_distance(samples_[i], samples_[0]);
    }
    for (std::size_t k = 0; k < 3; ++k) mean_[k] = samples_[0][k] + shift[k];
    scatter_ -= squared_distance(shift, Triple{});
  }

 private:
  static constexpr std::size_t kMost = 5;  // A tetrahedron, and a newcomer.
  using Weights = std::array<double, kMost>;

  /// With one sample too many the system is singular. A trace on its diagonal then sends the weights far
  /// along the line that lowers the cost, where one of them reaches zero.
  [[nodiscard]] Weights best_of_any_sign(const Triple& place, const GroundCost& cost) const {
    const Triple first = offset_of(samples_[0], place);
    std::array<Triple, kMost> edges;
    std::array<Weights, kMost> system;
    Weights best{1};
    for (std::size_t i = 1; i < count_; ++i) {
      edges[i] = offset_of(samples_[i], samples_[0]);
      for (std::size_t j = 1; j <= i; ++j) system[j][i] = cost.of_offsets(edges[i], edges[j]);
      system[i][i] *= 1 + 1e-12;
      best[i] = (cost.of_sample(first) - cost.of_sample(offset_of(samples_[i], place))) / 2 -
                cost.of_offsets(edges[i], first);
    }
    for (std::size_t i = 1; i < count_; ++i) {
      system[i][i] = 1 / std::max(system[i][i], 1e-30);
      for (std::size_t j = i + 1; j < count_; ++j) {
        const double factor = system[i][j] * system[i][i];
        for (std::size_t k = j; k < count_; ++k) system[j][k] -= factor * system[i][k];
        best[j] -= factor * best[i];
      }
    }
    for (std::size_t i = count_ - 1; i > 0; --i) {
      for (std::size_t j = i + 1; j < count_; ++j) best[i] -= system[i][j] * best[j];
      best[i] *= system[i][i];
      best[0] -= best[i];
    }
    return best;
  }

  /// Goes as far as no weight is negative. Says whether that was all the way.
  bool step_towards(const Weights& best) {
    double share = 1;
    std::size_t spent = kMost;
    for (std::size_t i = 0; i < count_; ++i) {
      if (best[i] >= 0 || weights_[i] > share * (weights_[i] - best[i])) continue;
      share = weights_[i] / (weights_[i] - best[i]);
      spent = i;
    }
    for (std::size_t i = 0; i < count_; ++i) weights_[i] += share * (best[i] - weights_[i]);
    if (spent == kMost) return true;
    samples_[spent] = samples_[--count_];
    weights_[spent] = weights_[count_];
    return false;
  }

  Triple mean_{};
  double scatter_ = HUGE_VAL;  ///< The samples' mean squared distance from it.
  std::size_t count_ = 0;
  std::array<Triple, kMost> samples_{};
  Weights weights_{};
};

/// A ball with no sample in it. By duality, it bounds the cost of any place from below.
struct EmptyBall {
  Triple centre{};
  double squared_radius = 0;

  [[nodiscard]] bool proves_outside(const Triple& place, const GroundCost& cost) const {
    const Triple offset = offset_of(centre, place);
    const double both = cost.across * cost.up;
    return (cost.gap * squared_radius - cost.of_sample(offset) - kEdge) * both >
           cost.gap * cost.gap * GroundCost{0, cost.up, cost.across}.of_offsets(offset, offset);
  }
};

/// The proofs that were last found near some place. Most places are decided by those of their neighbours.
struct GroundProofs {
  Blend blend;
  EmptyBall ball;

  /// Each search finds the sample that lowers the cost fastest, and an empty ball.
  bool is_inside(const NeighbourSearch& search, const Triple& place, const GroundCost& cost) {
    constexpr int kMostSearches = 50;
    if (blend.proves_inside(place, cost)) return true;
    if (ball.proves_outside(place, cost)) return false;
    const auto nearest_to = [&](const Triple& centre) {
      const Neighbour found = search.nearest(std::span(centre).first(search.points().dims));
      ball = {centre, found.squared_distance};
      return found.index == kNoIndex ? centre : triple_of(search.points()[found.index]);
    };
    if (!blend.is_empty() && cost.of_sample(offset_of(blend.mean(), place)) < 1) {
      blend.settle(place, cost);
      if (blend.proves_inside(place, cost)) return true;
    }
    blend.start_at(nearest_to(place));
    for (int searches = 0; searches < kMostSearches && !ball.proves_outside(place, cost); ++searches) {
      if (blend.proves_inside(place, cost)) return true;
      Triple centre = offset_of(place, blend.mean());
      for (std::size_t k = 0; k < 3; ++k)
        centre[k] = place[k] + centre[k] * (k < 2 ? cost.across : cost.up) / cost.gap;
      if (!blend.add(nearest_to(centre))) break;
      blend.settle(place, cost);
    }
    return false;
  }
};

}  // namespace

SampledGround::SampledGround(const NeighbourSearch& samples, double spacing)
    : gap_(samples.points().dims == 3 ? kRockGap : kMapGap),
      margin_(samples.points().dims == 3 ? kRockMargin : kMapMargin),
      step_(median_step(samples)),
      spacings_(samples, spacing, step_),
      vertical_margin_(std::clamp(0.75 * step_, spacing / 100, kMostVerticalMargin * spacing)) {
  if (samples.points().dims != 3) return;
  stretch_ = spacing / std::clamp(median_rise(samples, spacing), spacing / kMostStretch, spacing);
  Points stretched = samples.points();
  for (std::size_t i = 0; i < stretched.size(); ++i) stretched[i][2] *= stretch_;
  stretched_.emplace(std::move(stretched));
}

void SampledGround::mark(const NeighbourSearch& samples, const Points& places, std::size_t begin,
                         std::size_t end, std::span<char> inside) const {
  const NeighbourSearch& search = stretched_ ? *stretched_ : samples;
  const double gap = 1 / (gap_ * gap_);
  const double across = 1 / (margin_ * margin_) - gap;
  const double up = 1 / std::pow(stretch_ * vertical_margin_, 2);
  GroundProofs proofs;
  for (std::size_t i = begin; i < end; ++i) {
    Triple place = triple_of(places[i]);
    place[2] *= stretch_;
    const double scale = 1 / std::pow(spacings_.at(place[0], place[1]), 2);
    inside[i] = static_cast<char>(is_finite_place(place) &&
                                  proofs.is_inside(search, place, {gap * scale, across * scale, up}));
  }
}

}  // namespace krige
