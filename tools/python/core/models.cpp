#include "libkrige/domain/nearest_domain.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/estimate/prediction.hpp"
#include "libkrige/geometry/faults.hpp"
#include "libkrige/io/columns/no_core.hpp"
#include "libkrige/io/columns/repeats.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/model/detail/fit_summary.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/project/model_record.hpp"
#include "libkrige/project/verbs/model/describe_fit.hpp"
#include "libkrige/project/verbs/model/fit_cokriging.hpp"
#include "libkrige/project/verbs/model/fit_domains.hpp"
#include "libkrige/project/verbs/model/validate.hpp"
#include "libkrige/simulate/simulation.hpp"
#include "tools/python/core/bindings.hpp"

// A model crosses as the JSON that a project stores, so Python can pickle it.
namespace krige::python {
namespace {

using Numbers1 = std::vector<double>;

using Word = std::optional<std::string>;
using Number = std::optional<double>;

/// With only these `domains`, in the record's order, which the samples' own then count in.
ModelRecord read_record(const std::string& text, const std::vector<std::string>& domains,
                        const Samples& samples, const std::vector<std::string>& batches) {
  ModelRecord record = record_from(Json::parse(text));
  record.find_reference(batches);
  if (!domains.empty())
    std::erase_if(record.parts,
                  [&](const ModelPart& part) { return std::ranges::count(domains, part.domain) == 0; });
  for (const Component& component : record.components())
    lift_passed_limits(record.parts[component.domain].model.transform, record.request,
                       pick(samples.values, component.rows_of(samples.sites)));
  return record;
}

/// The samples that the command's rule on repeats keeps. Slopes at one place may well be equal.
std::pair<Samples, Result> distinct_samples(Samples samples, const std::string& duplicates) {
  samples.check();
  if (!samples.sites.directions.empty()) return {std::move(samples), Result()};
  LoadedSamples loaded;
  loaded.query.value = "values";
  loaded.query.rules.duplicates = duplicates;
  loaded.points = samples.sites.places;
  loaded.values = samples.values;
  loaded.lower = samples.lower;
  loaded.is_censored.resize(samples.size());
  for (std::size_t i = 0; i < samples.lower.size(); ++i)
    loaded.is_censored[i] = !std::isnan(samples.lower[i]);
  loaded.ids = samples.ids;
  std::vector<bool> keep(samples.size(), true);
  resolve_repeats(loaded, std::vector<std::uint64_t>(samples.size()), keep);
  Result result;
  result.say_each(loaded.notes);
  result.warn(loaded.warnings);
  if (loaded.duplicates == 0) return {std::move(samples), result};
  std::vector<Index> rows = all_rows(samples.size());
  std::erase_if(rows, [&](Index row) { return !keep[row]; });
  return {samples.subset(rows), result};
}

/// With repeats left out and holes found, as the command does. Slopes at a sample's place make no hole of it.
std::pair<Samples, Result> prepare_samples(Samples given, const std::string& duplicates) {
  std::pair<Samples, Result> prepared = distinct_samples(std::move(given), duplicates);
  Samples& samples = prepared.first;
  if (!samples.sites.domains.empty()) samples = samples.subset(rows_with_a_model(samples.sites));
  std::vector<Index> values = all_rows(samples.size());
  std::erase_if(values, [&](Index row) { return samples.sites.is_gradient(row); });
  if (!samples.groups.empty() || !group_into_holes(pick(samples.sites.places, values)).empty())
    samples.groups = group_into_holes(samples.sites.places, samples.groups);
  return prepared;
}

/// `lengths` are in the unit of `usual`.
Samples make_samples(Sites sites, Numbers1 values, std::optional<Numbers1> errors, std::vector<int> groups,
                     std::optional<Numbers1> lower, std::optional<Numbers1> upper,
                     std::optional<Numbers1> lengths, double usual, std::vector<int> sources) {
  sites.sources = std::move(sources);
  const std::vector<Index> rows = all_rows(values.size());
  if (lengths) sites.lengths = relative_lengths(std::move(*lengths), usual);
  Samples samples{std::move(sites),
                  std::move(values),
                  std::move(errors).value_or(Numbers1()),
                  std::move(groups),
                  {rows.begin(), rows.end()},
                  std::move(lower).value_or(Numbers1()),
                  std::move(upper).value_or(Numbers1())};
  samples.settle_bounds();
  return samples;
}

Sites make_sites(Points places, std::optional<Points> directions, std::vector<Numbers1> drifts,
                 std::vector<int> batches, std::optional<Points> offsets,
                 const std::optional<Numbers1>& domains) {
  Sites sites{std::move(places), std::move(directions).value_or(Points()).coordinates,
              offsets ? std::vector<Support>{{*offsets}} : std::vector<Support>(), std::move(drifts),
              std::move(batches)};
  if (domains) sites.domains.assign(domains->begin(), domains->end());
  return sites;
}

template <typename Choice>
std::optional<Choice> choice_of(const char* keyword, const Word& word,
                                const std::vector<std::string>& words) {
  if (!word) return {};
  if (const auto found = find_name(words, *word)) return static_cast<Choice>(*found);
  throw UsageError("{} must be one of {}, not '{}'", keyword, listed(words), *word);
}

FitOptions make_fit_options(const Word& kernel, const Word& trend, Number mean, const Word& transform,
                            Number lambda, Number shift, Number floor, Number ceiling, const Word& likelihood,
                            std::optional<bool> priors, const Word& method,
                            std::optional<std::size_t> neighbours, bool mixed_units, const Word& drift_form,
                            const Word& wild) {
  return {.kernel = kernel ? std::optional(parse_kernel(*kernel)) : std::nullopt,
          .trend_degree = choice_of<int>("trend", trend, kTrendNames),
          .mean = mean,
          .transform = choice_of<Transform::Kind>("transform", transform, kTransformNames),
          .lambda = lambda,
          .shift = shift,
          .floor = floor,
          .ceiling = ceiling,
          .likelihood = choice_of<Likelihood>("likelihood", likelihood, kLikelihoodNames),
          .priors = priors,
          .method = choice_of<Method>("method", method, kMethodNames),
          .neighbours = neighbours.value_or(FitOptions().neighbours),
          .mixed_units = mixed_units,
          .bends_drifts = choice_of<bool>("drift_form", drift_form, kDriftFormNames),
          .restricts_wild = choice_of<bool>("wild", wild, kWildNames),
          .progress = heed_signals};
}

Frame frame_of_arrays(std::size_t dims) {
  Frame frame;
  for (std::size_t k = 0; k < dims; ++k) frame.axes.push_back(fmt::format("points[:, {}]", k));
  return frame;
}

/// The samples' domains are positions among `domain_names`, of which a blank one is no domain.
std::pair<std::string, Result> fit_samples(Samples samples, const FitOptions& options,
                                           const std::vector<std::string>& batch_names,
                                           const std::vector<std::string>& domain_names,
                                           const std::string& reference, const std::vector<Points>& faults) {
  if (!samples.lower.empty() && !samples.has_detected_value())
    throw Error("values has no detected value: every sample is only known to be below or above a limit");
  LoadedSamples loaded;
  const Frame& frame = loaded.layer.frame = frame_of_arrays(samples.sites.dims());
  ModelRecord record;
  record.request = options;
  record.request.names = {.coordinates = frame.axes, .batches = batch_names};
  if (!faults.empty() && options.mixed_units)
    throw UsageError("faults lie on a map, so they cannot go with mixed_units");
  if (!faults.empty()) record.request.faults = std::make_shared<const Faults>(faults, samples.sites.places);
  record.columns.reference = reference;
  record.find_reference(batch_names);
  Result result;
  if (domain_names.empty()) {
    const Fit found = fit(samples, record.request);
    record.parts.push_back({"", found.model});
    describe_fit(found, record.request, frame, result);
  } else {
    const std::vector<int> codes = std::exchange(samples.sites.domains, {});
    loaded.query.labels = {record.columns.domain = "domains"};
    record.columns.no_core = {"none"};  // Their labels are blank already.
    loaded.labels = {{domain_names, {codes.begin(), codes.end()}}};
    loaded.ids = samples.ids;
    const auto no_flags = [](const ModelPart&) { return std::vector<std::string>(); };
    fit_and_describe_domains(loaded, std::move(samples), record, no_flags, result);
  }
  return {to_json(record).dump(), result};
}

std::vector<std::pair<std::string, Result>> fit_variables(const std::vector<Samples>& samples,
                                                          const FitOptions& fit,
                                                          std::vector<std::string> names,
                                                          std::vector<CrossMatrix> matrices, bool is_joint,
                                                          Number total) {
  const CokrigingOptions options{fit, std::move(names), std::move(matrices), is_joint, total};
  const CokrigingFit found = fit_cokriging(samples, options);
  std::vector<std::pair<std::string, Result>> all;
  for (const Fit& each : found.fits) {
    Result result;
    describe_cokriging(found, all.size(), options, frame_of_arrays(samples[0].sites.dims()), result);
    all.emplace_back(to_json(ModelRecord{{}, fit, {{"", each.model}}}).dump(), result);
  }
  return all;
}

/// `variables` are the samples of each, the model's own among them.
ModelRecord with_variables(ModelRecord record, const std::vector<Samples>& variables) {
  Model& model = record.parts.front().model;
  model = model_of_variable(model, stack_variables(variables),
                            static_cast<std::size_t>(model.trend.variable.value_or(0)));
  return record;
}

/// `left_out` is "loo", "hole" or empty.
auto validate_record(const ModelRecord& record, Samples samples, const std::string& left_out,
                     std::optional<std::size_t> folds, bool spatial, Number holdout, bool refit, bool exact,
                     std::uint64_t seed) {
  const ValidationOptions options{.by_group = !left_out.empty(),
                                  .folds = folds,
                                  .spatial = spatial,
                                  .holdout = holdout,
                                  .refit = refit ? std::optional(record.request) : std::nullopt,
                                  .exact = exact,
                                  .mixed_units = record.request.mixed_units,
                                  .seed = seed,
                                  .progress = heed_signals};
  const bool has_holes = !samples.groups.empty();
  if (left_out == "hole" && !has_holes)
    throw Error("the model knows no holes. Fit it with holes=, or use folds='loo'");
  if (left_out == "loo") samples.groups.clear();
  Result result;
  Outcomes seen = validate_samples(record.components(), samples, has_holes, options, result);
  return std::pair(result, std::vector{seen.mean, seen.variance, seen.lower, seen.upper, seen.standardised});
}

Mixture make_mixture(const ModelRecord& record, const Samples& samples, bool exact) {
  return {record.components(), samples, {neighbourhood_for(exact), heed_signals}};
}

Columns estimate_supports(const Mixture& mixture, const Sites& blocks) {
  return by_component(mixture.components(), blocks, 2, [&](std::size_t c, const Sites& own) {
    BlockEstimates estimates(mixture[c], own);
    return Columns{std::move(estimates.mean), std::move(estimates.variance)};
  });
}

/// Domains are independent. A site of none has a variance of NaN.
RowMajor covariance_at(const Mixture& mixture, const Sites& sites) {
  if (is_undivided(mixture.components(), sites)) return mixture[0].covariance(sites, sites).row_major();
  const std::size_t count = sites.size();
  RowMajor all{count, count};
  for (std::size_t i = 0; i < count; ++i) all.values[i * count + i] = NAN;
  for (std::size_t c = 0; c < mixture.size(); ++c) {
    const std::vector<Index> rows = mixture.rows_of(c, sites);
    const Sites own = sites.subset(rows);
    const Matrix some = mixture[c].covariance(own, own);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < rows.size(); ++j) all.values[rows[i] * count + rows[j]] = some(i, j);
    }
  }
  return all;
}

RowMajor simulate_at(const Mixture& mixture, const Sites& targets, std::size_t first, std::size_t count,
                     std::uint64_t seed, bool prior) {
  return Simulation(mixture, {.count = count, .seed = seed, .first = first, .prior = prior}).values(targets);
}

}  // namespace

void bind_models(py::module_& module) {
  py::class_<Sites>(module, "Sites").def(py::init(&make_sites));
  py::class_<Samples>(module, "Samples").def(py::init(&make_samples)).def_readonly("rows", &Samples::ids);
  py::class_<FitOptions>(module, "FitOptions").def(py::init(&make_fit_options));
  py::class_<ModelRecord>(module, "Record").def(py::init(&read_record));
  py::class_<NearestDomain>(module, "NearestDomain")
      .def(py::init([](const Samples& samples) { return NearestDomain(samples.sites); }))
      .def(
          "at", [](const NearestDomain& self, const Points& at) { return as_numbers(self.at(at)); }, Work());
  module.def("prepare", prepare_samples, Work());
  module.def("usual_length", usual_length);
  module.def("no_core", [](const std::vector<std::string>& labels, const std::vector<std::string>& given) {
    return no_core_among(labels, given);
  });
  module.def("fit", fit_samples, Work());
  module.def("fit_variables", fit_variables, Work());
  module.def("with_variables", with_variables);
  module.def("validate", validate_record, Work());
  module.def("condition", make_mixture, Work());
  module.def("jitter_warning", jitter_warning);
  module.def("default_block_points", default_block_points);
  module.def("block_stencil", [](const Numbers1& size, const std::vector<std::size_t>& counts) {
    return block_support(size, counts).offsets;
  });
  py::class_<Prediction>(module, "Prediction")
      .def_readonly("mean", &Prediction::mean)
      .def_readonly("variance", &Prediction::variance)
      .def("quantile", &Prediction::quantile, Work())
      .def("chance_above", &Prediction::chance_above, Work())
      .def("chance_below", &Prediction::chance_below, Work())
      .def("model_sd", &Prediction::model_sd, Work());
  py::class_<Mixture>(module, "Mixture")
      .def(
          "predict", [](const Mixture& self, const Sites& at) { return Prediction(self, at); }, Work())
      .def("covariance", covariance_at, Work())
      .def("blocks", estimate_supports, Work())
      .def("simulate", simulate_at, Work())
      .def("added_jitter", &Mixture::added_jitter);
}

}  // namespace krige::python
