#include "libkrige/estimate/prediction.hpp"

#include <cmath>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"

namespace krige {

template <typename Function>
std::vector<double> Prediction::for_each_target(const Function& function) const {
  std::vector<double> results(gaussians_.mean.size());
  parallel_chunks(results.size(), 1 << 13, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      results[i] = function(gaussians_.mean[i], gaussians_.variance[i] + gaussians_.nugget[i]);
    }
  });
  return results;
}

Prediction::Prediction(const Posterior& posterior, const Sites& targets)
    : transform_(posterior.model().transform) {
  const bool is_transformed = transform_.kind != Transform::Kind::kNone;
  if (is_transformed && !targets.directions.empty()) {
    throw Error("Gradients cannot be predicted under the {} transform. Fit with --transform none.",
                name_of(transform_.kind));
  }
  if (is_transformed && !targets.stencil.empty()) {
    throw Error(
        "A block's grade is not the back-transform of its Gaussian mean: use block estimates, not a "
        "Prediction.");
  }
  if (!targets.directions.empty()) transform_ = transform_.unclipped();
  gaussians_ = posterior.predict(targets);
  mean = gaussians_.mean;
  variance = for_each_target([](double /*centre*/, double total) { return total; });
  transform_.to_data_moments(mean, variance);
  for (std::size_t i = 0; i < mean.size() && is_transformed; ++i) {
    if (std::isnan(gaussians_.mean[i])) mean[i] = variance[i] = NAN;
  }
}

std::vector<double> Prediction::quantile(double probability) const {
  if (!(probability > 0 && probability < 1))
    throw UsageError("A quantile's probability must be between 0 and 1, not {}.", probability);
  const double z = normal_quantile(probability);
  return for_each_target(
      [&](double centre, double total) { return transform_.backward(centre + z * std::sqrt(total)); });
}

std::vector<double> Prediction::chance_above(double cutoff) const {
  return for_each_target([&](double centre, double total) {
    return std::isnan(centre) ? centre : transform_.chance_above(cutoff, centre, total);
  });
}

std::vector<double> Prediction::model_sd() const {
  std::vector<double> deviations = gaussians_.variance;
  for (double& deviation : deviations) deviation = std::sqrt(deviation);
  return deviations;
}

}  // namespace krige
