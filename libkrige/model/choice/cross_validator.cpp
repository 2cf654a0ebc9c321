#include "libkrige/model/choice/cross_validator.hpp"

#include <cmath>
#include "libkrige/core/box.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/model/choice/calibration.hpp"
#include "libkrige/model/choice/histogram.hpp"
#include "libkrige/model/detail/buffers.hpp"
#include "libkrige/model/detail/leave_out.hpp"

namespace krige {
namespace {

constexpr std::size_t kMostValidatedExactly = 600;
constexpr std::size_t kGradeClasses = 3;
constexpr double kMostWeight = 6;  ///< Times the mean.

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

CrossValidator::CrossValidator(Trials& trials, const Footprint* footprint, std::span<const double> cells,
                               std::size_t most_tested)
    : trials_(trials),
      rows_(some_rows(trials.ordered.size(), most_tested)),
      tested_(trials.ordered.samples.subset(rows_)) {
  const OrderedSamples& ordered = trials.ordered;
  const bool mixed_units = trials.options.has_mixed_units(ordered.dims());
  weights_ = sample_weights(tested_.sites, mixed_units);
  // No sample may decide alone.
  for (double& weight : weights_) weight = std::min(weight, kMostWeight / static_cast<double>(rows_.size()));
  regions_ = quarters_of(tested_.sites.places, weights_);
  if (ordered.size() <= kMostValidatedExactly) exact_.emplace(ordered);
  if (!cells.empty()) buffers_ = Buffers(ordered, *footprint, rows_, cells).radii;
}

double CrossValidator::crps(const Trial& trial) {
  const std::vector<double>& each = outcomes(trial).crps;
  double sum = 0;
  for (std::size_t i = 0; i < each.size(); ++i) sum += std::isnan(each[i]) ? 0 : weights_[i] * each[i];
  return sum;
}

bool CrossValidator::is_clearly_better(const Trial& trial, const Trial& other, double share) {
  // Groups are the independent units, or with buffers, compact runs of them.
  constexpr std::size_t kRuns = 64;
  const bool by_runs =
      !trials_.ordered.has_holes && (has_buffers() || !trials_.ordered.crowding_groups.empty());
  std::map<std::size_t, double> by_group;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const double lead = outcomes(other).crps[i] - outcomes(trial).crps[i];
    by_group[by_runs ? i * kRuns / rows_.size() : static_cast<std::size_t>(tested_.groups[i])] +=
        std::isnan(lead) ? 0 : weights_[i] * lead;
  }
  std::vector<double> sums;
  sums.reserve(by_group.size());
  for (const auto& [group, sum] : by_group) sums.push_back(sum);
  const auto groups = static_cast<double>(sums.size());
  const double total = mean_of(sums) * groups;
  return total > 2 * std::sqrt(variance_of(sums) * groups) && total > share * crps(other);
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

const CrossValidator::Judgement& CrossValidator::judge(const Trial& trial) {
  if (const auto known = judgements_.find(&trial); known != judgements_.end()) return known->second;
  const OrderedSamples& ordered = trials_.ordered;
  const Model& model = trial.model;
  const Observations& observations = trials_.observations_of(trial);
  std::function<LeftOut()> closed_form;
  if (exact_)
    closed_form = [&] {
      return exact_->predict(observations, model, rows_, SampleKriging::Without::kItsGroup);
    };
  LeftOut left = predict_measurements(
      observations, model, rows_, buffers_,
      trials_.fitter.kriging_in(neighbour_metric(model.kernel, ordered.dims(), ordered.spacing)),
      closed_form);
  std::vector<double> errors;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    if (left.variance[i] > 0 && !std::isnan(left.mean[i]))
      errors.push_back(
          standardised_error(model.transform, tested_, i, left.mean[i], std::sqrt(left.variance[i])));
  }
  const double factor = calibration_for(errors);
  for (double& variance : left.variance) variance *= factor;
  return judgements_[&trial] = {{model.transform, tested_, std::move(left.mean), std::move(left.variance)},
                                factor};
}

}  // namespace krige
