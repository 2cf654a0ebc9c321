#include "libkrige/model/fit.hpp"

#include <cmath>

#include "libkrige/core/random.hpp"
#include "libkrige/geometry/lines.hpp"
#include "libkrige/model/choice/averaging.hpp"
#include "libkrige/model/choice/drift_curves.hpp"
#include "libkrige/model/choice/selection.hpp"
#include "libkrige/model/choice/transform_choice.hpp"
#include "libkrige/model/detail/exact_solver.hpp"
#include "libkrige/model/detail/fit_summary.hpp"
#include "libkrige/model/detail/leave_out.hpp"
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

/// A percentage or a fraction that may reach its end: it is said to be one, or its values crowd there.
std::optional<double> natural_ceiling(const std::vector<double>& values, bool is_percentage) {
  const auto [least, most] = std::ranges::minmax(values);
  const double whole = most > 1 ? 100 : 1;
  if (least < 0 || most > whole || most < whole / 2) return std::nullopt;
  const auto count = [&](double from) {
    return std::ranges::count_if(values, [&](double value) { return value >= from; });
  };
  const auto near = count(whole - (whole - least) / 25);
  const bool is_crowded = near >= 4 && 7 * near >= std::ssize(values);
  return (is_percentage && whole == 100) || count(whole) >= 3 || is_crowded ? std::optional(whole)
                                                                            : std::nullopt;
}

FitOptions with_default_limits(FitOptions options, const Samples& samples) {
  if (!options.kernel && samples.sites.directions.empty()) {
    const auto ends = std::ranges::minmax(samples.values);
    const auto is_end = [&](double value) { return value == ends.min || value == ends.max; };
    if (!options.floor && ends.min >= 0) options.floor = 0;
    if (!options.ceiling && options.floor < ends.max) {
      const bool has_two_values =
          samples.lower.empty() && samples.upper.empty() && std::ranges::all_of(samples.values, is_end);
      options.ceiling = has_two_values ? ends.max : natural_ceiling(samples.values, options.is_percentage);
    }
  }
  if (options.floor && options.ceiling && *options.ceiling <= *options.floor)
    throw UsageError("--ceiling must be above the floor, which is {}.", *options.floor);
  return options;
}

OrderedSamples ordered_for_fit(const Samples& samples, const FitOptions& options, bool restricts_wild) {
  // In plan a group is a line or a cluster, and to leave out all of it would overstate the errors.
  const bool drops_groups = !options.kernel && samples.sites.dims() < 3 && !samples.groups.empty();
  OrderedSamples ordered =
      drops_groups ? OrderedSamples(with_groups_as_sources(samples)) : OrderedSamples(samples);
  if (options.kernel ? options.kernel->shared_sill() > 0 : !options.has_mixed_units(ordered.dims()))
    ordered.find_sources();
  if (options.kernel && options.kernel->shared_sill() > 0 && ordered.samples.sites.sources.empty())
    throw Error(
        "shared() needs lines, holes or batches, and the samples show none. Name their column with "
        "--shared-by.");
  if (!options.kernel && are_contours(ordered.samples.sites.places, ordered.samples.values))
    ordered.group_by_value();
  if (restricts_wild) ordered.wild = restrict_wild_values(ordered.samples);
  return ordered;
}

/// Each candidate settles every censored sample anew, so past some thousands of those the choice is made on a
/// part of the samples: half in compact runs, which show short ranges, and half scattered. It holds the
/// extremes.
std::vector<Index> rows_to_choose_from(const OrderedSamples& ordered, const FitOptions& options) {
  constexpr std::size_t kMostCensored = 10'000;
  constexpr std::size_t kRun = 128;
  const Transform limits{.floor = options.floor, .ceiling = options.ceiling};
  std::size_t censored = 0;
  for (std::size_t i = 0; i < ordered.size(); ++i)
    censored += limits.interval_of(ordered.samples, i).is_point() ? 0 : 1;
  std::vector<Index> rows = all_rows(ordered.size());
  if (censored <= kMostCensored) return rows;
  const double left = std::sqrt(1 - static_cast<double>(kMostCensored) / static_cast<double>(censored));
  const auto ends = std::ranges::minmax_element(ordered.samples.values);
  std::erase_if(rows, [&](Index i) {
    const auto at = ordered.samples.values.begin() + i;
    return at != ends.min && at != ends.max && Random(i / kRun, {0}).uniform() < left &&
           Random(i, {1}).uniform() < left;
  });
  return rows;
}

Model start_from_kernel(const Kernel& kernel, Trials& trials, std::vector<std::string>& notes) {
  const OrderedSamples& ordered = trials.ordered;
  const FitOptions& options = trials.options;
  Model model{adapt_kernel(kernel, ordered, options.has_mixed_units(ordered.dims()), notes),
              screening_trend(options),
              make_transform(options.transform.value_or(Transform::Kind::kNone), ordered.samples, options)};
  const std::size_t free = unknowns(model.kernel).size();
  const std::size_t terms = trials.bends_drifts() ? 1 : TrendBasis(model.trend, ordered.samples.sites).size();
  check_count(ordered, terms + (options.uses_priors() ? std::min<std::size_t>(free, 2) : free) + 1,
              options.names.value);
  const bool is_open = options.transform == Transform::Kind::kBoxCox && !options.lambda;
  return free > 0 || is_open || trials.bends_drifts() ? fit_transform(trials, model).model : model;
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
  // A lone sample beyond a fault would look wild among its neighbours.
  const bool restricts_wild = given.restricts_wild.value_or(!given.kernel && !given.faults &&
                                                            !given.has_mixed_units(samples.sites.dims()));
  const OrderedSamples ordered = ordered_for_fit(samples, given, restricts_wild);
  check_variation(ordered, given.names.value);

  const FitOptions options = with_default_limits(given, samples);
  KernelFitter fitter(ordered, options, options.kernel ? kRowsToStart : kRowsToChoose);
  const std::vector<Index> rows = rows_to_choose_from(ordered, options);
  std::optional<OrderedSamples> fewer;
  std::optional<KernelFitter> fitter_of_fewer;
  if (rows.size() < ordered.size())
    fitter_of_fewer.emplace(fewer.emplace(ordered.samples.subset(rows)), options,
                            options.kernel ? kRowsToStart : kRowsToChoose);
  Trials trials(fewer ? *fewer : ordered, options, fewer ? *fitter_of_fewer : fitter);
  Model model;
  const Observations* start = nullptr;
  if (options.kernel) {
    model = start_from_kernel(*options.kernel, trials, result.notes);
  } else {
    check_count(ordered, kFewestToChoose, options.names.value);
    Selection selection = choose_model(trials, result.notes);
    model = selection.winner->model;
    start = fewer ? nullptr : selection.winner->settled.get();
    result.runners_up = std::move(selection.runners_up);
    result.inflation = selection.inflation;
  }
  if (fewer && model.transform.kind == Transform::Kind::kNormalScore)
    model.transform = make_transform(model.transform.kind, ordered.samples, options);
  model.trend.mean = options.mean;
  model.jitter = 0;
  model.restricts_wild = restricts_wild;
  if (trials.bends_drifts()) model.trend.curves = fit_drift_curves(ordered, model, fitter);
  const KernelFit found = fitter.finish(model, result.method, result.likelihood, start);
  summarise(found, fitter.observe(found.model), options, result);
  if (!options.kernel) {
    average_and_inflate(result);
    // So that the same kernel, if it is given, gives the same curves.
    if (trials.bends_drifts()) result.model.trend.curves = fit_drift_curves(ordered, result.model, fitter);
  }
  report(options.progress, "Fitting", 1);
  return result;
}

std::vector<BatchLevel> batch_levels(const Samples& samples, const Model& model, const Names& names) {
  const OrderedSamples ordered(samples, model);
  const FitOptions options{.names = names};
  KernelFitter fitter(ordered, options, kRowsToChoose);
  const Observations observations(ordered, model);
  return levels_of(fitter.screening_sums(observations, model), observations, model.transform, names);
}

void lift_passed_limits(Transform& transform, const FitOptions& request, std::span<const double> values) {
  for (const double value : values) {
    if (!request.floor && transform.floor && value < *transform.floor) transform.floor.reset();
    if (!request.ceiling && transform.ceiling && value > *transform.ceiling) transform.ceiling.reset();
  }
}

}  // namespace krige
