#include "libkrige/estimate/prediction.hpp"

#include <cmath>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"

namespace krige {

namespace {

enum PredictedColumn : std::size_t {
  kDataMean,
  kDataVariance,
  kGaussianMean,
  kGaussianVariance,
  kNuggetVariance,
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
  columns[kGaussianMean] = std::move(gaussians.mean);
  columns[kGaussianVariance] = std::move(gaussians.variance);
  columns[kNuggetVariance] = std::move(gaussians.nugget);
  return columns;
}

}  // namespace

template <typename Function>
std::vector<double> Prediction::for_each_target(const Function& function) const {
  std::vector<double> results(gaussians_.mean.size(), NAN);
  parallel_chunks(results.size(), 1 << 13, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (std::isnan(gaussians_.mean[i])) continue;
      const Transform& transform =
          transforms_[components_.empty() ? 0 : static_cast<std::size_t>(components_[i])];
      results[i] = function(transform, gaussians_.mean[i], gaussians_.variance[i] + gaussians_.nugget[i]);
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
}

std::vector<double> Prediction::quantile(double probability) const {
  if (!(probability > 0 && probability < 1))
    throw UsageError("A quantile's probability must be between 0 and 1, not {}.", probability);
  const double z = normal_quantile(probability);
  return for_each_target([&](const Transform& transform, double centre, double total) {
    return transform.backward(centre + z * std::sqrt(total));
  });
}

std::vector<double> Prediction::chance_above(double cutoff) const {
  return for_each_target([&](const Transform& transform, double centre, double total) {
    return transform.chance_above(cutoff, centre, total);
  });
}

std::vector<double> Prediction::model_sd() const {
  std::vector<double> deviations = gaussians_.variance;
  for (double& deviation : deviations) deviation = std::sqrt(deviation);
  return deviations;
}

}  // namespace krige
