#include "libkrige/model/detail/cross_validator.hpp"

#include <cmath>
#include "libkrige/core/box.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/model/detail/histogram.hpp"
#include "libkrige/model/detail/leave_out.hpp"

namespace krige {
namespace {

constexpr std::size_t kMostValidated = 4000;
constexpr std::size_t kMostValidatedExactly = 600;
constexpr std::size_t kGradeClasses = 3;

double sum_of_powers(const std::vector<double>& numbers, int power) {
  double sum = 0;
  for (const double number : numbers) sum += std::isfinite(number) ? std::pow(number, power) : 0;
  return sum;
}

/// Cuts the rows, in their order, into runs of about equal weight.
std::vector<std::vector<Index>> runs_of_equal_weight(std::span<const Index> rows,
                                                     std::span<const double> weights, std::size_t count) {
  double total = 0;
  for (const Index i : rows) total += weights[i];
  std::vector<std::vector<Index>> runs(count);
  double passed = 0;
  for (const Index i : rows) {
    runs[std::min(count - 1, static_cast<std::size_t>((passed + weights[i] / 2) / (total + 1e-300) *
                                                      static_cast<double>(count)))]
        .push_back(i);
    passed += weights[i];
  }
  return runs;
}

/// Halves the places, and each half again, across their longest sides.
std::vector<std::vector<Index>> quarters_of(const Points& places, std::span<const double> weights) {
  const auto halves = [&](std::vector<Index> rows) {
    const std::size_t axis = Box::around(pick(places, rows)).longest_axis();
    std::ranges::stable_sort(rows, {}, [&](Index i) { return places[i][axis]; });
    return runs_of_equal_weight(rows, weights, 2);
  };
  std::vector<std::vector<Index>> quarters;
  for (const std::vector<Index>& half : halves(all_rows(places.size())))
    std::ranges::move(halves(half), std::back_inserter(quarters));
  return quarters;
}

}  // namespace

CrossValidator::CrossValidator(Trials& trials)
    : trials_(trials), rows_(some_rows(trials.ordered.size(), kMostValidated)) {
  const Sites tested = trials.ordered.samples.sites.subset(rows_);
  weights_ = sample_weights(tested, trials.options.has_mixed_units(tested.dims()));
  regions_ = quarters_of(tested.places, weights_);
  if (trials.ordered.size() <= kMostValidatedExactly) exact_.emplace(trials.ordered);
}

double CrossValidator::crps(const Trial& trial) { return score(outcomes(trial)).crps; }

bool CrossValidator::is_clearly_better(const Trial& trial, const Trial& other, double share) {
  // Groups are the independent units.
  std::map<int, double> by_group;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const double lead = outcomes(other).crps[i] - outcomes(trial).crps[i];
    by_group[trials_.ordered.samples.groups[rows_[i]]] += std::isnan(lead) ? 0 : lead;
  }
  std::vector<double> sums;
  sums.reserve(by_group.size());
  for (const auto& [group, sum] : by_group) sums.push_back(sum);
  const auto groups = static_cast<double>(sums.size());
  const double total = mean_of(sums) * groups;
  return total > 2 * std::sqrt(variance_of(sums) * groups) &&
         total > share * crps(other) * static_cast<double>(rows_.size());
}

CrossValidator::Bias CrossValidator::bias(const Trial& trial) {
  const Outcomes& seen = outcomes(trial);
  std::vector<Index> rows = all_rows(rows_.size());
  std::erase_if(rows, [&](Index i) { return std::isnan(seen.mean[i]); });
  double level = 0;
  for (const Index i : rows) level += weights_[i] * (seen.mean[i] - seen.error[i]);
  if (std::ranges::min(seen.observed) < 0) level = std::sqrt(variance_of(seen.observed));
  const auto bias_of = [&](std::span<const Index> part) {
    double sum = 0;
    for (const Index i : part) sum += std::isnan(seen.mean[i]) ? 0 : weights_[i] * seen.error[i];
    return level > 0 ? sum / level : 0;
  };
  Bias found{bias_of(rows), 0, 0};
  for (const std::vector<Index>& region : regions_) found.by_region += std::abs(bias_of(region));
  std::ranges::stable_sort(rows, {}, [&](Index i) { return seen.mean[i]; });
  for (const std::vector<Index>& grade : runs_of_equal_weight(rows, weights_, kGradeClasses))
    found.by_grade += std::abs(bias_of(grade));
  return found;
}

double CrossValidator::dispersion(const Trial& trial) {
  const std::vector<double>& errors = outcomes(trial).standardised;
  const double kurtosis =
      sum_of_powers(errors, 4) * sum_of_powers(errors, 0) / std::pow(sum_of_powers(errors, 2), 2);
  return kurtosis > 7 ? (kurtosis - 5) / 2 : 1;
}

const Outcomes& CrossValidator::outcomes(const Trial& trial) {
  if (const auto known = outcomes_.find(&trial); known != outcomes_.end()) return known->second;
  const OrderedSamples& ordered = trials_.ordered;
  const Observations& observations = trials_.observations_of(trial);
  SampleKriging& kriging =
      exact_
          ? *exact_
          : trials_.fitter.kriging_in(neighbour_metric(trial.model.kernel, ordered.dims(), ordered.spacing));
  kriging.estimate_trend(observations, trial.model);
  return outcomes_[&trial] = outcomes_of(
             observations, trial.model.transform, rows_,
             kriging.predict(observations, trial.model, rows_, SampleKriging::Without::kItsGroup));
}

}  // namespace krige
