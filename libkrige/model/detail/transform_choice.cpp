#include "libkrige/model/detail/transform_choice.hpp"

#include <cmath>
#include "libkrige/model/detail/histogram.hpp"

namespace krige {
namespace {

using Kind = Transform::Kind;

/// Beyond this share of samples at one value, densities mislead, so the likelihood is not used.
constexpr double kMostTied = 0.05;
/// A mean that is off by more than this share, and by two standard errors, is wrong for tonnes and metal.
constexpr double kMostBias = 0.05;
/// Normal scores cannot extrapolate beyond the data, so they must lower the CRPS by this share, and by two
/// standard errors.
constexpr double kLeastScoreGain = 0.02;

double largest_tied_share(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  std::ptrdiff_t longest = 0;
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::upper_bound(run, values.end(), *run);
    longest = std::max(longest, end - run);
    run = end;
  }
  return longest < 3 ? 0 : static_cast<double>(longest) / static_cast<double>(values.size());
}

/// Tries 0, 1/2 and 1, then halves the step about the best: by the `validator`, or with none by likelihood.
/// Gives all that were tried, best first.
std::vector<const Trial*> search_lambda(Trials& trials, Model model, double finest_step, bool name_ends,
                                        CrossValidator* validator = nullptr) {
  const Transform box_cox = make_transform(Kind::kBoxCox, trials.ordered.samples, trials.options);
  std::vector<const Trial*> tried;
  const auto consider = [&](double lambda) {
    if (lambda < 0 || lambda > 1) return;
    model.transform = box_cox;
    model.transform.lambda = lambda;
    if (name_ends && lambda == 0) model.transform.kind = Kind::kLog;
    if (name_ends && lambda == 1)
      model.transform = {.lambda = 1, .floor = box_cox.floor, .ceiling = box_cox.ceiling};
    tried.push_back(
        &trials.add(model, validator != nullptr || tried.empty() ? -HUGE_VAL : tried.front()->score()));
    std::ranges::stable_sort(tried, {}, [&](const Trial* trial) {
      return validator != nullptr ? validator->crps(*trial) : -trial->score();
    });
  };
  for (const double lambda : {0.0, 0.5, 1.0}) consider(lambda);
  for (int parts = 4; parts * finest_step <= 1; parts *= 2) {
    const double best = tried.front()->model.transform.lambda;
    consider(best + 1.0 / parts);
    consider(best - 1.0 / parts);
  }
  return tried;
}

}  // namespace

Transform make_transform(Kind kind, const Samples& samples, const FitOptions& options) {
  const std::vector<double>& values = samples.values;
  Transform transform{kind};
  if (kind == Kind::kNormalScore)
    transform = normal_scores(
        values, spread_over_bounds(
                    samples, sample_weights(samples.sites, options.has_mixed_units(samples.sites.dims()))));
  if (kind == Kind::kLog || kind == Kind::kBoxCox)
    transform.shift = options.shift ? *options.shift : shift_for(values);
  if (kind == Kind::kBoxCox) transform.lambda = options.lambda.value_or(0);
  transform.floor = options.floor;
  transform.ceiling = options.ceiling;
  return transform;
}

const Trial& choose_lambda(Trials& trials, Model model) {
  return *search_lambda(trials, std::move(model), 1.0 / 32, false).front();
}

const Trial& choose_transform(Trials& trials, CrossValidator& validator, Model model,
                              std::vector<std::string>& notes) {
  const std::vector<double>& values = trials.ordered.samples.values;
  const auto [least, most] = std::ranges::minmax(values);
  const auto is_between = [low = least, high = most](double value) { return value > low && value < high; };
  if (std::ranges::none_of(values, is_between))
    return trials.add(model);  // Every transform of two values is linear.
  const double tied = largest_tied_share(values);
  std::vector<const Trial*> ranked;
  if (least < 0) {
    ranked.push_back(&trials.add(model));
  } else if (tied > kMostTied) {
    notes.push_back(
        fmt::format("{:.0f}% of the values are tied, so cross-validation chose the transform.", 100 * tied));
    ranked = search_lambda(trials, model, 0.25, true, &validator);
  } else {
    ranked = search_lambda(trials, model, 0.25, true);
  }

  model.transform = make_transform(Kind::kNormalScore, trials.ordered.samples, trials.options);
  const Trial& scores = trials.add(model);
  const auto is_unbiased = [&](const Trial* trial) {
    return trial->model.transform.kind == Kind::kNone ||
           std::abs(validator.bias(*trial).overall) <= kMostBias;
  };
  const Trial* chosen = *std::find_if(ranked.begin(), ranked.end(), is_unbiased);
  if (chosen != ranked.front()) {
    const Transform& best = ranked.front()->model.transform;
    notes.push_back(
        fmt::format("The {} transform fitted best, but its mean was off by {:+.0f}% in cross-validation, so "
                    "it was not used.",
                    best.kind == Kind::kBoxCox ? fmt::format("Box-Cox {:g}", best.lambda) : "log",
                    100 * validator.bias(*ranked.front()).overall));
  }
  if (!is_unbiased(&scores) || !validator.is_clearly_better(scores, *chosen, kLeastScoreGain)) return *chosen;
  notes.push_back(
      fmt::format("Normal scores were chosen: their cross-validated error (CRPS) was {:.0f}% lower than the "
                  "next transform's.",
                  100 * (1 - validator.crps(scores) / validator.crps(*chosen))));
  return scores;
}

}  // namespace krige
