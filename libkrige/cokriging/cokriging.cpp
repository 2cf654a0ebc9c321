#include "libkrige/cokriging/cokriging.hpp"

#include <cmath>
#include <map>

#include "libkrige/cokriging/composite_likelihood.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/geometry/footprint.hpp"
#include "libkrige/model/choice/calibration.hpp"
#include "libkrige/model/choice/transform_choice.hpp"
#include "libkrige/model/detail/data_scales.hpp"
#include "libkrige/model/detail/search_space.hpp"
#include "libkrige/validate/folds.hpp"

namespace krige {
namespace {

constexpr std::size_t kCokrigingFolds = 5;

std::string variable_name(const CokrigingOptions& options, std::size_t variable) {
  return variable < options.names.size() ? options.names[variable] : fmt::format("variable {}", variable + 1);
}

void check_variables(const std::vector<Samples>& samples, const CokrigingOptions& options) {
  if (samples.size() < 2 || samples.size() > kMostVariables)
    throw UsageError("Co-kriging takes from 2 to {} variables, not {}.", kMostVariables, samples.size());
  const FitOptions& fit = options.fit;
  const Sites& sites = samples[0].sites;
  if (fit.mean || fit.faults || fit.trend_degree.value_or(0) > 0 || !sites.drifts.empty() ||
      !sites.batches.empty() || !sites.domains.empty() || !sites.directions.empty())
    throw UsageError(
        "Co-kriging gives each variable a constant mean. It cannot go with --mean, --trend, --drift, "
        "--offset-by, --domain, --faults or slopes.");
  if (!options.matrices.empty() &&
      (!fit.kernel || options.matrices[0].size() != samples.size() * samples.size()))
    throw UsageError(
        "--coregionalisation needs --kernel, and for each of its terms a matrix with a row for each of the "
        "{} variables.",
        samples.size());
  if (options.total && !(options.is_joint && *options.total > 0))
    throw UsageError("--total is a positive sum of the variables of a --joint fit.");
  for (std::size_t v = 0; v < samples.size(); ++v) {
    samples[v].check();
    if (samples[v].size() == 0 || samples[v].sites.dims() != sites.dims())
      throw Error("Each variable needs samples with the same coordinates, and {} has none.",
                  variable_name(options, v));
  }
  const Footprint first(sites.places);
  for (std::size_t v = 1; v < samples.size(); ++v) {
    const Footprint own(samples[v].sites.places);
    if (std::ranges::count(first.reaches(samples[v].sites.places), 1) +
            std::ranges::count(own.reaches(sites.places), 1) >
        0)
      continue;
    throw Error(
        "None of the {} samples of {} is near any of the {} of {}. They share no ground, so one says nothing "
        "of the other. Check their coordinates.",
        samples[v].size(), variable_name(options, v), samples[0].size(), variable_name(options, 0));
  }
}

void check_total(const OrderedSamples& ordered, const Coregionalisation& co) {
  constexpr double kSlack = 0.03;
  std::map<int, std::pair<std::size_t, double>> specimens;
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    auto& [count, sum] = specimens[ordered.samples.sites.sources[i]];
    ++count;
    sum += ordered.samples.values[i];
  }
  std::vector<double> sums;
  for (const auto& [source, parts] : specimens) {
    if (parts.first == co.size()) sums.push_back(parts.second);
  }
  if (std::ranges::min(ordered.samples.values) < 0) throw Error("The parts of a --total cannot be negative.");
  if (!sums.empty() && std::abs(mean_of(sums) / co.total.value_or(1) - 1) > kSlack)
    throw Error(
        "The {} samples that have every part sum to {:.4g} on average, not to the --total of {:g}. Add the "
        "rest of the whole as one more part.",
        sums.size(), mean_of(sums), co.total.value_or(1));
}

/// Two structures and a nugget, from the fit of one variable. Without two of its own, they lie either side of
/// its range.
Kernel structures_like(const Fit& found, const Samples& samples) {
  std::vector<Factor> factors;
  for (const Factor* factor : found.model.kernel.factors()) {
    if (factor->is_error()) break;
    factors.push_back(*factor);
  }
  if (factors.empty())
    factors.push_back(complete(exponential({.range = {extent_about_centre(samples.sites.places) / 8}}),
                               samples.sites.dims())
                          .factor);
  const bool splits = factors.size() == 1;
  factors.resize(std::max<std::size_t>(factors.size(), 2), Factor(factors[0]));
  Kernel kernel{.kind = Kernel::Kind::kSum};
  for (Factor& factor : factors) {
    factor.local = 0;
    for (Parameter& scale : factor.scales)
      scale = fitted(scale.number() * (!splits ? 1 : kernel.parts.empty() ? 0.4 : 2));
    kernel.parts.push_back({.factor = factor});
  }
  return kernel + nugget({.sill = 1});
}

/// With the ranges and angles that one variable gave, and those ranges still free that were.
Kernel with_starts_from(const Kernel& given, Kernel found, std::size_t dims) {
  Kernel asked = complete(given, dims);
  for (std::size_t k = 0; k < found.factors().size(); ++k) {
    for (Parameter& scale : found.factors()[k]->scales)
      scale.fixed = std::ranges::any_of(asked.factors()[k]->scales, &Parameter::fixed);
  }
  return found;
}

void calibrate(Fit& found, const Outcomes& outcomes, const Samples& own) {
  const OrderedSamples ordered(own);
  std::vector<double> errors = pick(outcomes.standardised, ordered.rows);
  std::erase_if(errors, [](double error) { return !std::isfinite(error); });
  const std::size_t parameters = found.model.kernel.factors().size() * found.model.co.size();
  found.inflation =
      calibration_for(errors) *
      doubt_factor(parameters, Observations(ordered, {nugget({.sill = 1}), {}, found.model.transform}));
  scale_sills(found.model.kernel, found.inflation, true);
}

Kernel fitted_kernel(const Model& model, const OrderedSamples& ordered) {
  return CompositeLikelihood(Observations(ordered, model), model.co.size()).maximise(model.kernel);
}

Fit fit_with(Model model, const Fit& alone) {
  return {.model = std::move(model),
          .method = alone.method,
          .samples = alone.samples,
          .places = alone.places,
          .log_likelihood = NAN,
          .converged = true};
}

/// Variables that are linear in one another, as the parts of a rock are, stay so only under one transform. So
/// besides each one's own, common powers are tried.
std::vector<Model> with_common_transforms(const Model& fitted, const std::vector<Samples>& samples,
                                          const OrderedSamples& ordered) {
  std::vector<Model> models;
  for (const double lambda : {1.0, 0.4}) {
    Model model = fitted;
    for (std::size_t v = 0; v < samples.size(); ++v) {
      const Transform& own = fitted.co.transforms[v];
      const bool is_plain = lambda == 1 || std::ranges::min(samples[v].values) < 0;
      model.co.transforms[v] =
          make_transform(is_plain ? Transform::Kind::kNone : Transform::Kind::kBoxCox, samples[v],
                         {.lambda = lambda, .floor = own.floor, .ceiling = own.ceiling});
    }
    if (model.co.transforms == fitted.co.transforms) continue;
    model.transform = model.co.transforms[0];
    model.kernel = fitted_kernel(model, ordered);
    models.push_back(std::move(model));
  }
  return models;
}

/// Puts the best co-kriging in place of the fit of the first variable alone, if it has smaller errors. Gives
/// their ratio.
double choose_by_validation(const Model& fitted, const std::vector<Samples>& samples,
                            const OrderedSamples& ordered, const CokrigingOptions& options, Fit& found) {
  const Samples& own = samples[0];
  // Folds keep the other variables of a left-out place, as places that have only those do.
  const bool has_lone_others = 10 * found.places < 9 * ordered.place_count();
  const ValidationOptions folds{
      .folds = has_lone_others ? std::optional(std::min(kCokrigingFolds, count_groups(OrderedSamples(own))))
                               : std::nullopt};
  const Scores apart = score(cross_validate(found.model, own, folds));
  std::vector<Model> models =
      options.fit.transform ? std::vector<Model>() : with_common_transforms(fitted, samples, ordered);
  models.push_back(fitted);
  double least = HUGE_VAL;
  for (const Model& model : models) {
    const Outcomes outcomes = cross_validate(model, own, folds);
    const Scores together = score(outcomes);
    const double ratio = (together.rmse / apart.rmse + together.crps / apart.crps) / 2;
    if (ratio < std::min(least, 1.0)) {
      found = fit_with(model, found);
      calibrate(found, outcomes, own);
    }
    least = std::fmin(least, ratio);
  }
  return least;
}

}  // namespace

Samples stack_variables(const std::vector<Samples>& samples) {
  Samples all = samples[0];
  std::vector<int> variables(all.size());
  for (std::size_t v = 1; v < samples.size(); ++v) {
    all = with_other_variables(std::move(all),
                               {.kernel = {}, .co = {.others = std::make_shared<Samples>(samples[v])}});
    variables.resize(all.size(), static_cast<int>(v));
  }
  all.sites.variables = std::move(variables);
  return all;
}

CokrigingFit fit_cokriging(const std::vector<Samples>& samples, const CokrigingOptions& options) {
  check_variables(samples, options);
  const Samples all = stack_variables(samples);
  const bool is_fixed = !options.matrices.empty();
  std::vector<Fit> alone;
  Model model{.kernel = {}, .co = {.is_joint = options.is_joint, .total = options.total}};
  for (std::size_t v = 0; v < samples.size(); ++v) {
    FitOptions own = options.fit;
    own.names.value = variable_name(options, v);
    own.is_percentage = own.is_percentage && v == 0;
    if (is_fixed) own.kernel = nugget({.sill = 1});
    if (options.total) own.floor = own.floor.value_or(0), own.ceiling = own.ceiling.value_or(*options.total);
    model.co.transforms.push_back(alone.emplace_back(fit(samples[v], own)).model.transform);
  }
  const auto densest =
      static_cast<std::size_t>(std::ranges::max_element(samples, {}, &Samples::size) - samples.begin());
  model.kernel = is_fixed ? complete(options.fit.kernel.value_or(Kernel()), all.sites.dims())
                 : options.fit.kernel
                     ? with_starts_from(*options.fit.kernel, alone[densest].model.kernel, all.sites.dims())
                     : structures_like(alone[densest], samples[densest]);
  const std::vector<CrossMatrix> zeros(model.kernel.factors().size(),
                                       CrossMatrix(samples.size() * samples.size()));
  model.kernel = with_cross_matrices(model.kernel, is_fixed ? options.matrices : zeros, 0);
  if (is_fixed && !unknowns(model.kernel).empty())
    throw UsageError("With --coregionalisation, --kernel must give every range.");
  model = model_of_variable(model, all, 0);
  const OrderedSamples ordered(samples[0], model);
  if (options.total) check_total(ordered, model.co);
  if (!is_fixed) {
    report(options.fit.progress, "Fitting the variables together", 0);
    model.kernel = fitted_kernel(model, ordered);
  }
  CokrigingFit result;
  if (!options.fit.kernel && !options.is_joint) {
    result.fits = {alone[0]};
    result.error_ratio = choose_by_validation(model, samples, ordered, options, result.fits[0]);
    return result;
  }
  for (std::size_t v = 0; v < (options.is_joint ? samples.size() : 1); ++v)
    result.fits.push_back(fit_with(model_of_variable(model, all, v), alone[v]));
  return result;
}

}  // namespace krige
