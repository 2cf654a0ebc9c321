#include "libkrige/estimate/prediction.hpp"

#include <cmath>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/estimate/detail/closure.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {

namespace {

enum PredictedColumn : std::size_t {
  kDataMean,
  kDataVariance,
  kGaussianMean,
  kGaussianVariance,
  kNuggetVariance,
  kWildChance,
  kWildExcess,
  kComponent
};

Columns back_transformed(const Posterior& posterior, const Transform& transform, const Sites& targets) {
  const bool is_transformed = transform.kind != Transform::Kind::kNone;
  if (is_transformed && !targets.directions.empty()) {
    throw Error("Gradients cannot be predicted under the {} transform. Fit with --transform none.",
                name_of(transform.kind));
  }
  if (is_transformed && !targets.supports.empty()) {
    throw Error(
        "A block's grade is not the back-transform of its Gaussian mean: use block estimates, not a "
        "Prediction.");
  }
  Gaussians gaussians = posterior.predict(targets);
  Columns columns(kComponent);
  std::vector<double>& mean = columns[kDataMean] = gaussians.mean;
  std::vector<double>& variance = columns[kDataVariance] = gaussians.variance;
  std::ranges::transform(variance, gaussians.nugget, variance.begin(), std::plus());
  transform.to_data_moments(mean, variance);
  for (std::size_t i = 0; i < mean.size() && is_transformed; ++i) {
    if (std::isnan(gaussians.mean[i])) mean[i] = variance[i] = NAN;
  }
  const std::vector<WildValue>& all_wild = posterior.samples().wild;
  add_excess(all_wild, targets, mean, variance);
  close_to_total(posterior, targets.places, mean, variance);
  if (!all_wild.empty()) columns[kWildChance] = columns[kWildExcess] = std::vector<double>(mean.size());
  for (const WildValue& wild : all_wild) {
    for (const Index i : wild.within_reach(targets)) {
      if (wild.chance_at(targets, i) < columns[kWildChance][i]) continue;
      columns[kWildChance][i] = wild.chance_at(targets, i);
      columns[kWildExcess][i] = wild.excess;
    }
  }
  columns[kGaussianMean] = std::move(gaussians.mean);
  columns[kGaussianVariance] = std::move(gaussians.variance);
  columns[kNuggetVariance] = std::move(gaussians.nugget);
  return columns;
}

/// At one point, which with some chance has the excess of a wild value too.
struct Distribution {
  const Transform& transform;
  double mean, variance, wild_chance, excess;

  [[nodiscard]] double chance_above(double cutoff) const {
    const double plain = transform.chance_above(cutoff, mean, variance);
    return wild_chance == 0
               ? plain
               : std::lerp(plain, transform.chance_above(cutoff - excess, mean, variance), wild_chance);
  }
  /// `z` is the normal quantile of `probability`.
  [[nodiscard]] double quantile(double probability, double z) const {
    const double plain = transform.backward(mean + z * std::sqrt(variance));
    if (wild_chance == 0) return plain;
    double low = std::max(plain + std::min(excess, 0.0), transform.floor.value_or(-HUGE_VAL));
    double high = plain + std::max(excess, 0.0);
    for (int halving = 0; halving < 50; ++halving)
      (chance_above((low + high) / 2) > 1 - probability ? low : high) = (low + high) / 2;
    return high;
  }
};

}  // namespace

template <typename Function>
std::vector<double> Prediction::for_each_target(const Function& function) const {
  std::vector<double> results(gaussians_.mean.size(), NAN);
  parallel_chunks(results.size(), 1 << 13, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (std::isnan(gaussians_.mean[i])) continue;
      const Transform& transform =
          transforms_[components_.empty() ? 0 : static_cast<std::size_t>(components_[i])];
      const bool is_near_wild = !wild_chances_.empty() && wild_chances_[i] > 0;
      results[i] =
          function(Distribution{transform, gaussians_.mean[i], gaussians_.variance[i] + gaussians_.nugget[i],
                                is_near_wild ? wild_chances_[i] : 0, is_near_wild ? wild_excesses_[i] : 0});
    }
  });
  return results;
}

Prediction::Prediction(const Mixture& mixture, const Sites& targets) {
  for (const Posterior& posterior : mixture.posteriors()) {
    const Transform& transform = posterior.model().transform;
    transforms_.push_back(targets.directions.empty() ? transform : transform.without_limits());
  }
  Columns columns =
      by_component(mixture.components(), targets, kComponent + 1, [&](std::size_t c, const Sites& own) {
        Columns some = back_transformed(mixture[c], transforms_[c], own);
        some.emplace_back(is_undivided(mixture.components(), targets) ? 0 : own.size(),
                          static_cast<double>(c));
        return some;
      });
  mean = std::move(columns[kDataMean]);
  variance = std::move(columns[kDataVariance]);
  gaussians_ = {std::move(columns[kGaussianMean]), std::move(columns[kGaussianVariance]),
                std::move(columns[kNuggetVariance])};
  components_ = std::move(columns[kComponent]);
  wild_chances_ = std::move(columns[kWildChance]);
  wild_excesses_ = std::move(columns[kWildExcess]);
}

std::vector<double> Prediction::quantile(double probability) const {
  if (!(probability > 0 && probability < 1))
    throw UsageError("A quantile's probability must be between 0 and 1, not {}.", probability);
  const double z = normal_quantile(probability);
  return for_each_target([&](const Distribution& each) { return each.quantile(probability, z); });
}

std::vector<double> Prediction::chance_above(double cutoff) const {
  return for_each_target([&](const Distribution& each) { return each.chance_above(cutoff); });
}

std::vector<double> Prediction::chance_below(double cutoff) const {
  return for_each_target([&](const Distribution& each) { return 1 - each.chance_above(cutoff); });
}

std::vector<double> Prediction::model_sd() const {
  std::vector<double> deviations = gaussians_.variance;
  for (double& deviation : deviations) deviation = std::sqrt(deviation);
  return deviations;
}

}  // namespace krige
