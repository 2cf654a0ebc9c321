#include "libkrige/model/choice/transform_choice.hpp"

#include <cmath>
#include <functional>
#include <map>
#include "libkrige/core/statistics.hpp"
#include "libkrige/model/choice/histogram.hpp"
#include "libkrige/model/detail/search_space.hpp"

namespace krige {
namespace {

using Kind = Transform::Kind;

/// Beyond this share of samples at one value, densities mislead, so the likelihood is not used.
constexpr double kMostTied = 0.05;
/// A mean that is off by more than this share is wrong for tonnes and metal, however uncertain the figure is.
constexpr double kMostBias = 0.05;
/// Another transform must lower the bias by this much and by this share of it, on average over the whole, its
/// regions and its grades. What all share, as chance in the samples, then moves no choice.
constexpr double kLeastBiasGain = 0.02;
constexpr double kLeastShareOfBias = 0.3;
/// What that may cost: this share of the lowered bias in CRPS, and this factor in RMSE.
constexpr double kCrpsForBias = 0.15;
constexpr double kMostRmseLoss = 1.02;
/// With more of the values on a limit, the Gaussian tail that no transform gives them misjudges the metal.
constexpr double kMostOnLimitsOfPlain = 0.3;
/// Normal scores can hardly extrapolate beyond the data, so they must lower the CRPS by this share, and by
/// two standard errors.
constexpr double kLeastScoreGain = 0.02;

/// The commonest value among the samples that have no bounds, and its share of all.
std::pair<double, double> largest_tie(const Samples& samples) {
  std::vector<double> values;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (const auto [least, most] = samples.bounds_of(i); least == most) values.push_back(least);
  }
  std::sort(values.begin(), values.end());
  std::ptrdiff_t longest = 0;
  double commonest = NAN;
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::upper_bound(run, values.end(), *run);
    if (end - run > longest) commonest = *run;
    longest = std::max(longest, end - run);
    run = end;
  }
  return {commonest, longest < 3 ? 0 : static_cast<double>(longest) / static_cast<double>(samples.size())};
}

double share_of(const Samples& samples, const std::function<bool(double least, double most)>& holds) {
  double count = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) count += std::apply(holds, samples.bounds_of(i)) ? 1 : 0;
  return count / static_cast<double>(samples.size());
}

/// Many ties at the lowest value mark a limit, unless the next value has nearly as many, as rounding gives.
std::optional<double> hidden_floor(const Samples& samples) {
  const auto [value, share] = largest_tie(samples);
  if (share <= kMostTied || value != std::ranges::min(samples.values)) return std::nullopt;
  double next = HUGE_VAL;
  for (const double other : samples.values) next = other > value ? std::min(next, other) : next;
  const double share_of_next =
      share_of(samples, [&](double least, double most) { return least == next && most == next; });
  return share > 2 * share_of_next ? std::optional(value) : std::nullopt;
}

double share_on_limits(const Samples& samples, const Transform& transform) {
  return share_of(samples, [&](double least, double most) {
    return most <= transform.floor.value_or(-HUGE_VAL) || least >= transform.ceiling.value_or(HUGE_VAL);
  });
}

std::string in_words(const Transform& transform) {
  return transform.kind == Kind::kBoxCox ? fmt::format("boxcox {:g}", transform.lambda)
                                         : std::string(name_of(transform.kind));
}

/// Where zeros are censored the likelihood has a maximum in the shift. One too small would spread the barren
/// ground over many logarithms, whose variance would then make metal from nothing.
const Trial& with_best_shift(Trials& trials, Model model, double score_to_beat = -HUGE_VAL) {
  constexpr int kMostSteps = 8;
  const bool is_open = model.transform.shift > 0 && !trials.options.shift && model.transform.floor == 0;
  const Trial* best = &trials.add(model, is_open ? -HUGE_VAL : score_to_beat);
  for (int step = 0; is_open && step < kMostSteps; ++step) {
    model.transform.shift *= 4;
    const Trial& next = trials.add(model);
    if (next.score() < best->score() + 0.5) break;
    best = &next;
  }
  return *best;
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
    tried.push_back(&with_best_shift(
        trials, model, validator != nullptr || tried.empty() ? -HUGE_VAL : tried.front()->score()));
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
  if (kind == Kind::kNormalScore) {
    const std::optional<double> limit = hidden_floor(samples);
    return normal_scores(
        values,
        spread_over_bounds(samples,
                           sample_weights(samples.sites, options.has_mixed_units(samples.sites.dims()))),
        std::max(options.floor, limit), options.ceiling);
  }
  Transform transform{.kind = kind, .floor = options.floor, .ceiling = options.ceiling};
  if (kind != Kind::kNone) transform.shift = options.shift ? *options.shift : shift_for(values);
  if (kind == Kind::kBoxCox) transform.lambda = options.lambda.value_or(0);
  return transform;
}

const Trial& fit_transform(Trials& trials, Model model) {
  if (model.transform.kind != Kind::kBoxCox || trials.options.lambda)
    return with_best_shift(trials, std::move(model));
  return *search_lambda(trials, std::move(model), 1.0 / 32, false).front();
}

const Trial& choose_transform(Trials& trials, CrossValidator& validator, Model model,
                              std::vector<std::string>& notes) {
  const Samples& samples = trials.ordered.samples;
  const auto with_scores = [&]() -> const Trial& {
    return trials.add(
        {model.kernel, model.trend, make_transform(Kind::kNormalScore, samples, trials.options)});
  };
  // Only normal scores give the limit its true share of the ground, whatever the other values' histogram.
  if (const double share = share_on_limits(samples, model.transform); share > kMostTied) {
    const Trial& scores = with_scores();
    if (share < kMostOnLimitsOfPlain) {
      const Trial& plain = trials.add(model);
      if (validator.is_clearly_better(plain, scores, kLeastScoreGain)) return plain;
    }
    notes.push_back(fmt::format(
        "{:.0f}% of the values are on the floor or the ceiling, so normal scores were chosen.", 100 * share));
    return scores;
  }
  const auto [least, most] = std::ranges::minmax(samples.values);
  const auto is_between = [low = least, high = most](double value) { return value > low && value < high; };
  if (std::ranges::none_of(samples.values, is_between))
    return trials.add(model);  // Every transform of two values is linear.
  const double tied = largest_tie(samples).second;
  const bool by_validation = least >= 0 && tied > kMostTied;
  if (by_validation)
    notes.push_back(
        fmt::format("{:.0f}% of the values are tied, so cross-validation chose the transform.", 100 * tied));
  const Trial& chosen =
      least < 0 ? trials.add(model)
                : *search_lambda(trials, model, 0.25, true, by_validation ? &validator : nullptr).front();
  // Their table would end at the highest value, however many samples are known to be higher still.
  if (share_of(samples, [](double /*least*/, double high) { return std::isinf(high); }) > kMostTied / 5)
    return chosen;
  const Trial& scores = with_scores();
  if (!validator.is_clearly_better(scores, chosen, kLeastScoreGain)) return chosen;
  notes.push_back(
      fmt::format("Normal scores were chosen: their cross-validated error (CRPS) was {:.0f}% lower than the "
                  "next transform's.",
                  100 * (1 - validator.crps(scores) / validator.crps(chosen))));
  return scores;
}

const Trial& guard_metal(Trials& trials, CrossValidator& validator, const Trial& chosen,
                         std::vector<std::string>& notes) {
  const auto size_of_bias = [&](const Trial& trial) {
    const CrossValidator::Bias bias = validator.bias(trial);
    return (std::abs(bias.overall) + bias.by_region + bias.by_grade) / 3;
  };
  if (!(size_of_bias(chosen) > kMostBias) || chosen.model.transform.is_identity()) return chosen;
  // The likeliest trial of each other transform. Its kernel has the sills that suit it.
  std::map<std::string, const Trial*> others;
  for (const Trial& trial : trials.all()) {
    const Trial*& known = others.try_emplace(in_words(trial.model.transform), &trial).first->second;
    if (trial.score() > known->score()) known = &trial;
  }
  const auto variance_under = [&](const Transform& transform) {
    std::vector<double> values;
    for (const Index row : trials.fitter.screening_rows())
      values.push_back(transform.forward(trials.ordered.samples.values[row]));
    return variance_of(values);
  };
  others.erase(in_words(chosen.model.transform));
  const Trial* best = &chosen;
  const double to_beat =
      size_of_bias(chosen) - std::max(kLeastBiasGain, size_of_bias(chosen) * kLeastShareOfBias);
  for (const auto& [name, other] : others) {
    Model model{chosen.model.kernel, other->model.trend, other->model.transform};
    scale_sills(model.kernel, variance_under(model.transform) / variance_under(chosen.model.transform));
    const Trial& trial = trials.add(model, -HUGE_VAL, other);
    const bool is_fairer =
        size_of_bias(trial) < to_beat &&
        score(validator.outcomes(trial)).rmse < kMostRmseLoss * score(validator.outcomes(chosen)).rmse &&
        std::abs(validator.bias(trial).overall) <=
            std::max(kMostBias, std::abs(validator.bias(chosen).overall));
    // A bias that is only chance in the samples must not buy a worse distribution.
    const double allowed = 1 + (size_of_bias(chosen) - size_of_bias(trial)) * kCrpsForBias;
    if (is_fairer && validator.crps(trial) < (best == &chosen ? allowed : 1) * validator.crps(*best))
      best = &trial;
  }
  if (best != &chosen) {
    notes.push_back(
        fmt::format("The transform {} fitted best, but left-out samples showed a bias of {:.0f}% in its "
                    "mean, against {:.0f}% under {}.",
                    in_words(chosen.model.transform), 100 * size_of_bias(chosen), 100 * size_of_bias(*best),
                    in_words(best->model.transform)));
  }
  return *best;
}

}  // namespace krige
