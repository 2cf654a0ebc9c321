#include "libkrige/model/fit.hpp"

#include <cmath>

#include "libkrige/model/detail/exact_solver.hpp"
#include "libkrige/model/detail/fit_summary.hpp"
#include "libkrige/model/detail/leave_out.hpp"
#include "libkrige/model/detail/selection.hpp"
#include "libkrige/model/detail/transform_choice.hpp"
#include "libkrige/model/detail/vecchia_solver.hpp"

namespace krige {
namespace {

/// Rows of the cheap likelihood: enough to find the global optimum, or to tell models apart.
constexpr std::size_t kRowsToStart = 2500;
constexpr std::size_t kRowsToChoose = 6000;
constexpr std::size_t kFewestToChoose = 5;

void check_options(const FitOptions& options) {
  if (options.neighbours < 1 || options.neighbours > kMostNeighbours) {
    throw UsageError("--neighbours must be from 1 to {}.", kMostNeighbours);
  }
  if (options.trend_degree.value_or(0) < 0 || options.trend_degree > 2) {
    throw UsageError("--trend must be constant, linear or quadratic.");
  }
  if (options.lambda &&
      (options.transform != Transform::Kind::kBoxCox || !(*options.lambda >= 0 && *options.lambda <= 1))) {
    throw UsageError("--lambda goes with --transform boxcox, and must be from 0 to 1.");
  }
  if (options.shift && options.transform != Transform::Kind::kBoxCox &&
      options.transform != Transform::Kind::kLog) {
    throw UsageError("--shift goes with --transform log or boxcox.");
  }
  for (const auto& number : {options.mean, options.shift, options.floor, options.ceiling}) {
    if (!std::isfinite(number.value_or(0)))
      throw UsageError("--mean, --shift, --floor and --ceiling must be finite numbers.");
  }
}

void check_variation(const OrderedSamples& ordered, const std::string& name) {
  const std::vector<double>& values = ordered.samples.values;
  if (ordered.size() == 1)
    throw Error("Only one sample has {}. Kriging needs several: add samples, or widen --where.", name);
  if (ordered.place_count() == 1) {
    throw Error("All {} samples of {} are at one place. Check the coordinate columns (--x and --y).",
                ordered.size(), name);
  }
  if (std::all_of(values.begin(), values.end(), [&](double value) { return value == values[0]; })) {
    throw Error(
        "All {} samples of {} have the constant value {}, so there is nothing to model. Choose another "
        "--value.",
        ordered.size(), name, values[0]);
  }
}

void check_count(const OrderedSamples& ordered, std::size_t needed, const std::string& name) {
  if (ordered.size() < needed) {
    throw Error(
        "There are only {} samples of {}, too few for this model, which needs {}. Add samples, or fix the "
        "numbers in --kernel, as in \"matern(sill=1, range=500) + nugget(sill=0.1)\".",
        ordered.size(), name, needed);
  }
}

FitOptions with_default_limits(FitOptions options, const Samples& samples) {
  if (!options.kernel && samples.sites.directions.empty()) {
    const auto ends = std::ranges::minmax(samples.values);
    const auto is_end = [&](double value) { return value == ends.min || value == ends.max; };
    if (!options.floor && ends.min >= 0) options.floor = 0;
    if (!options.ceiling && options.floor < ends.max && std::ranges::all_of(samples.values, is_end))
      options.ceiling = ends.max;
  }
  if (options.floor && options.ceiling && *options.ceiling <= *options.floor)
    throw UsageError("--ceiling must be above the floor, which is {}.", *options.floor);
  return options;
}

Model start_from_kernel(const Kernel& kernel, Trials& trials, std::vector<std::string>& notes) {
  const OrderedSamples& ordered = trials.ordered;
  const FitOptions& options = trials.options;
  Model model{adapt_kernel(kernel, ordered, options.has_mixed_units(ordered.dims()), notes),
              screening_trend(options),
              make_transform(options.transform.value_or(Transform::Kind::kNone), ordered.samples, options)};
  const std::size_t free = unknowns(model.kernel).size();
  const std::size_t terms = TrendBasis(model.trend, ordered.samples.sites).size();
  check_count(ordered, terms + (options.uses_priors() ? std::min<std::size_t>(free, 2) : free) + 1,
              options.names.value);
  if (options.transform == Transform::Kind::kBoxCox && !options.lambda)
    return choose_lambda(trials, model).model;
  return free > 0 ? trials.add(model).model : model;
}

}  // namespace

Fit fit(const Samples& samples, const FitOptions& given) {
  check_options(given);
  if (samples.size() == 0)
    throw Error("No sample has a number for {}. Choose another --value, or widen --where.",
                given.names.value);
  Fit result;
  result.method = given.method.value_or(default_method(samples.size()));
  result.likelihood =
      given.likelihood.value_or(given.kernel ? Likelihood::kMaximum : Likelihood::kRestricted);
  if (result.method == Method::kExact) require_exact_is_feasible(samples.size());
  const OrderedSamples ordered(samples);
  check_variation(ordered, given.names.value);

  const FitOptions options = with_default_limits(given, samples);
  KernelFitter fitter(ordered, options, options.kernel ? kRowsToStart : kRowsToChoose);
  Trials trials(ordered, options, fitter);
  Model model;
  if (options.kernel) {
    model = start_from_kernel(*options.kernel, trials, result.notes);
  } else {
    check_count(ordered, kFewestToChoose, options.names.value);
    const std::vector<Candidate> ranked = choose_model(trials, result.notes);
    model = ranked[0].model;
    result.runners_up.assign(ranked.begin() + 1, ranked.end());
  }
  model.trend.mean = options.mean;
  model.jitter = 0;
  const KernelFit found = fitter.finish(model, result.method, result.likelihood);
  summarise(found, fitter.observe(found.model), options, result);
  report(options.progress, "Fitting", 1);
  return result;
}

void lift_passed_limits(Transform& transform, const FitOptions& request, std::span<const double> values) {
  for (const double value : values) {
    if (!request.floor && transform.floor && value < *transform.floor) transform.floor.reset();
    if (!request.ceiling && transform.ceiling && value > *transform.ceiling) transform.ceiling.reset();
  }
}

}  // namespace krige
