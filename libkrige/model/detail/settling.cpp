#include "libkrige/model/detail/settling.hpp"

#include <cmath>
#include "libkrige/core/normal.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/kernel/local_variance.hpp"
#include "libkrige/model/detail/censoring.hpp"

namespace krige {
namespace {

constexpr std::size_t kMostSquaredErrors = 40'000;
/// One wild sample then counts as seven standard deviations.
constexpr double kLargestSquare = 50;
/// In standard deviations. Each sweep about halves what is left.
constexpr double kNearTolerance = 0.02;
constexpr double kExactTolerance = 0.002;
constexpr int kMostNearSweeps = 15;
constexpr int kMostExactSweeps = 40;

}  // namespace

SquaredErrors::SquaredErrors(Observations observations, const Model& model, SampleKriging& kriging) {
  observations.local.reset();
  observations.scales.clear();
  const std::vector<Index> tried = some_rows(observations.size(), kMostSquaredErrors);
  kriging.estimate_trend(observations, model);
  const LeftOut left = kriging.predict(observations, model, tried, SampleKriging::Without::kItself);
  auto next = observations.censored.begin();
  for (std::size_t k = 0; k < tried.size(); ++k) {
    const Index i = tried[k];
    while (next != observations.censored.end() && next->row < i) ++next;
    const bool is_censored = next != observations.censored.end() && next->row == i;
    const double deviation =
        std::sqrt(left.variance[k] + (is_censored ? next->error : observations.noise_of(i)));
    if (!(deviation > 0)) continue;
    double square = std::pow((observations.response(i) - left.mean[k]) / deviation, 2);
    if (is_censored) {
      const TruncatedNormal tilted((next->low - left.mean[k]) / deviation,
                                   (next->high - left.mean[k]) / deviation);
      square = tilted.variance + tilted.mean * tilted.mean;
    }
    rows.push_back(i);
    squares.push_back(std::min(square, kLargestSquare));
  }
}

std::shared_ptr<const LocalVariance> SquaredErrors::field(const OrderedSamples& ordered, const Kernel& kernel,
                                                          double window) const {
  return std::make_shared<LocalVariance>(neighbour_metric(kernel, ordered.dims(), window / 3),
                                         pick(ordered.samples.sites.places, rows), squares, window);
}

void follow_local_variance(Observations& observations, const Model& model, SampleKriging& kriging) {
  const OrderedSamples& ordered = *observations.source;
  const SquaredErrors errors(observations, model, kriging);
  observations.local = errors.field(ordered, model.kernel, model.kernel.local_window());
  observations.local_rows = errors.rows;
  observations.scales = Covariance(model.kernel, ordered.dims(), false, observations.local)
                            .scales_at(ordered.samples.sites.places);
}

bool needs_settling(const Observations& observations, const Model& model) {
  return !observations.censored.empty() || model.kernel.local_window() > 0;
}

Observations settle(const OrderedSamples& ordered, const Model& model, bool exact) {
  Observations observations(ordered, model);
  if (!needs_settling(observations, model)) return observations;
  SampleKriging near(ordered, neighbour_metric(model.kernel, ordered.dims(), ordered.spacing));
  if (model.kernel.local_window() > 0) {
    propagate_expectations(observations, model, near, kMostNearSweeps, 5 * kNearTolerance);
    follow_local_variance(observations, model, near);
  }
  propagate_expectations(observations, model, near, kMostNearSweeps, kNearTolerance);
  if (exact) {
    SampleKriging all(ordered);
    propagate_expectations(observations, model, all, kMostExactSweeps, kExactTolerance);
  }
  return observations;
}

}  // namespace krige
