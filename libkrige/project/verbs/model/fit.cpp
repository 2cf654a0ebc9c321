#include "libkrige/project/verbs/model/fit.hpp"

#include "libkrige/io/raster/raster_reader.hpp"
#include "libkrige/io/store/core_columns.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/io/units.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/model/choice/drift_curves.hpp"
#include "libkrige/model/fit.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/project/boundaries.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/model_record.hpp"
#include "libkrige/project/staleness.hpp"
#include "libkrige/project/verbs/holes/composite.hpp"
#include "libkrige/project/verbs/model/describe_fit.hpp"
#include "libkrige/project/verbs/model/fit_cokriging.hpp"
#include "libkrige/project/verbs/model/fit_domains.hpp"
#include "libkrige/project/verbs/model/survey_steps.hpp"
#include "libkrige/project/verbs/suite/suite_verbs.hpp"

namespace krige {
namespace {

// A model of the same column in another layer keeps its name.
std::string default_model_name(const Store& store, const SampleQuery& query) {
  for (const StoredModel& model : list_models(store)) {
    if (lower(model.name) == lower(query.value) && model.query.layer != query.layer) {
      return query.layer + '_' + query.value;
    }
  }
  return query.value;
}

class FlagList {
 public:
  void add(std::string_view flag, const std::string& text) {
    if (!text.empty()) words.insert(words.end(), {std::string(flag), text});
  }
  void add(std::string_view flag, std::optional<double> number) {
    add(flag, number ? number_text(*number) : "");
  }
  void add(std::string_view flag, const std::vector<std::string>& items) {
    std::string list;
    for (const std::string& item : items) list += (list.empty() ? "" : ",") + item;
    add(flag, list);
  }

  std::vector<std::string> words;
};

std::string domain_condition(const std::string& where, const std::string& column, const std::string& domain) {
  std::string quoted;
  for (const char letter : domain) quoted.append(letter == '\'' ? 2 : 1, letter);
  return fmt::format("{}{} = '{}'", where.empty() ? "" : '(' + where + ") AND ", sql_name(column), quoted);
}

std::vector<std::string> repeating_flags(const Store& store, const LoadedSamples& loaded,
                                         const ModelRecord& record, const ModelPart& part, bool has_wild) {
  const SampleQuery& query = loaded.query;
  const ModelColumns& columns = record.columns;
  const Model& model = part.model;
  const Transform& transform = model.transform;
  FlagList flags;
  flags.add("--value", query.formula.empty() || query.formula == query.value
                           ? query.value
                           : query.value + '=' + query.formula);
  std::vector<Layer> layers = list_layers(store);
  std::erase_if(layers, [](const Layer& layer) { return !layer.holds_samples(); });
  if (layers.empty() || layers.back().name != query.layer) flags.add("--layer", query.layer);
  flags.add("--kernel", to_string(model.kernel));
  flags.add("--trend", word_for(model.trend.degree, kTrendNames));
  flags.add("--mean", model.trend.mean);
  flags.add("--transform", word_for(transform.kind, kTransformNames));
  if (transform.kind == Transform::Kind::kBoxCox) flags.add("--lambda", transform.lambda);
  if (transform.shift != 0 || record.request.shift) flags.add("--shift", transform.shift);
  flags.add("--floor", transform.floor);
  flags.add("--ceiling", transform.ceiling);
  flags.add("--where", part.domain.empty() || columns.domain_map
                           ? query.where
                           : domain_condition(query.where, columns.domain, part.domain));
  if (columns.domain_map) flags.add("--domain", columns.domain + '=' + flag_text(store, columns.domain_file));
  flags.add("--faults", flag_text(store, columns.fault_file));
  flags.add("--lower", query.lower);
  flags.add("--upper", query.upper);
  const RuleCounts& counts = loaded.counts;
  if (counts.below_detection + counts.above_limit + counts.bounded > 0 ||
      !composite_bound_columns(store, loaded.layer, query.value)[0].empty())
    flags.add("--below-detection", query.rules.below_detection);
  flags.add("--negatives", query.rules.negatives);
  flags.add("--nodata", query.rules.nodata);
  flags.add("--duplicates", query.rules.duplicates);
  flags.add("--angles", query.rules.angles);
  flags.add("--error", columns.error);
  for (const Drift& drift : columns.drifts) {
    flags.add("--drift",
              drift.name + (drift.raster.empty() ? "" : '=' + store.real_path(drift.raster).string()));
  }
  if (!model.trend.curves.empty()) flags.add("--drift-form", word_for(true, kDriftFormNames));
  if (has_wild) flags.add("--wild", word_for(true, kWildNames));
  flags.add("--offset-by", columns.offset_by);
  flags.add("--reference", columns.reference);
  if (model.kernel.shared_sill() > 0) flags.add("--shared-by", columns.shared_by);
  flags.add("--hole", columns.hole);
  flags.add("--gradient", columns.slopes.gradient);
  flags.add("--slope", columns.slopes.slope);
  flags.add("--direction", columns.slopes.direction);
  flags.add("--dip", columns.slopes.dip);
  flags.add("--dip-direction", columns.slopes.dip_direction);
  if (columns.slopes.error > 0) flags.add("--slope-error", columns.slopes.error);
  if (record.request.mixed_units != loaded.layer.frame.mixed_units) {
    flags.add("--mixed-units", std::string(record.request.mixed_units ? "yes" : "no"));
  }
  return flags.words;
}

ModelColumns columns_for(Job& job, const Layer& layer, const FitRequest& request, Result& result) {
  const Store& store = job.store();
  ModelColumns columns = request.columns;
  read_mapped_domains(job, layer, columns, result);
  for (const std::string& text : request.drifts) {
    Drift drift = parse_drift(store, text);
    drift.is_column = drift.raster.empty() || find_name(layer.column_names(), drift.name);
    columns.drifts.push_back(drift);
  }
  if (columns.hole.empty()) columns.hole = hole_column(layer);
  const std::optional<Kernel>& kernel = request.options.kernel;
  if (columns.shared_by.empty() && (!kernel || kernel->shared_sill() > 0))
    columns.shared_by = source_column(layer);
  if (!columns.domain.empty() && !columns.domain_map) columns.domain = layer.column(columns.domain).name;
  if (columns.no_core.empty()) columns.no_core = no_core_codes_of(store, layer);
  return columns;
}

// A raster that cannot serve a map is better found before the fit than after it.
void check_drift_rasters(Job& job, const LoadedSamples& loaded, std::vector<Drift>& drifts,
                         bool may_have_classes, Result& result) {
  for (Drift& drift : drifts) {
    if (drift.raster.empty() || loaded.points.empty()) continue;
    const Raster raster(job.input(job.store().real_path(drift.raster)), loaded.layer.frame.working);
    require_near_data(raster.extent(), extent_of(loaded.points), drift.raster);
    drift.has_classes = may_have_classes && may_be_codes(raster.sample(loaded.points, Sampling::nearest));
    if (drift.has_classes)
      result.say("{} holds a few whole numbers, which may be classes, so it is not interpolated.",
                 drift.raster);
    check_raster_against_column(raster, drift, loaded);
    if (!raster.datum_shift().empty()) result.say("{}: {}", drift.raster, raster.datum_shift());
  }
}

void refuse_directions_all_round(const LoadedSamples& loaded) {
  if (loaded.query.rules.angles != "round") return;
  const auto [least, most] = std::ranges::minmax_element(loaded.values);
  throw Error(
      "column '{}' holds directions all round the compass: fid {} has {} and fid {} has {}, which lie close "
      "together, but whose mean points the other way. Map their sines and cosines instead. To take them as "
      "they are, "
      "give --angles plain; to run them from -180 to 180, --angles signed",
      loaded.query.value, loaded.ids[least - loaded.values.begin()], *least,
      loaded.ids[most - loaded.values.begin()], *most);
}

void refuse_undetected(const LoadedSamples& loaded) {
  if (loaded.counts.below_detection + loaded.counts.above_limit + loaded.counts.bounded == 0) return;
  const Samples samples{
      .sites = {loaded.points}, .values = loaded.values, .lower = loaded.lower, .upper = loaded.upper};
  std::vector<Index> rows = all_rows(samples.size());
  // Half a limit is no more a measurement than the limit is.
  std::erase_if(rows, [&](Index i) {
    return loaded.is_censored[i] && (loaded.lower.empty() || std::isnan(loaded.lower[i]));
  });
  if (samples.subset(rows).has_detected_value()) return;
  throw Error(
      "column '{}' has no detected value: every sample is only known to be below or above a limit. Choose "
      "another --value",
      loaded.query.value);
}

}  // namespace

Result fit_model(Job& job, const FitRequest& request) {
  if (const std::optional<FitRequest> first = first_of_joint(job.store(), request))
    return fit_model(job, *first);
  if (request.query.value.empty()) throw UsageError("--value is required: the column to model");
  if (listed_values(job.store(), request.query).size() > 1) return fit_suite(job, request);
  PreparedFit prepared = prepare_fit(job, request);
  if (request.with.empty()) return finish_fit(job, prepared);
  fit_and_describe_cokriging(job, request, prepared.name, prepared.loaded, prepared.samples, prepared.record,
                             prepared.result);
  return prepared.result;
}

PreparedFit prepare_fit(Job& job, const FitRequest& request) {
  const Store& store = job.store();
  const Layer layer = find_layer(store, request.query.layer);
  ModelRecord record;
  Result result;
  record.columns = columns_for(job, layer, request, result);
  record.request = request.options;
  record.request.mixed_units = request.mixed_units.value_or(layer.frame.mixed_units);
  SampleQuery query = request.query;
  if (query.rules.below_detection.empty())
    query.rules.below_detection = request.options.kernel ? "half" : "bound";
  record.columns.add_to(query, layer.frame.dims());
  LoadedSamples loaded = load_samples(store, query);
  refuse_directions_all_round(loaded);
  refuse_undetected(loaded);

  const std::string name = request.name.empty() ? default_model_name(store, loaded.query) : request.name;
  result.json.set("model", name);
  result.say("Model '{}' of column '{}' in layer '{}', from {}.", name, loaded.query.value, layer.name,
             counted(loaded.ids.size(), "sample"));
  describe_samples(loaded, result);
  warn_of_edited_holes(store, loaded, result);
  check_drift_rasters(job, loaded, record.columns.drifts,
                      request.options.bends_drifts.value_or(!request.options.kernel), result);
  Samples samples = to_samples(job, loaded, record.columns, result);
  describe_mapped_domains(loaded, record.columns, result);
  read_faults(job, request.faults, layer.frame, samples.sites.places, record, result);
  if (!samples.groups.empty()) {
    result.say("Samples are grouped into holes by {}.",
               record.columns.hole.empty() ? "their x and y" : "column '" + record.columns.hole + "'");
  }
  if (!samples.sites.lengths.empty()) {
    const auto [least, most] = std::ranges::minmax(samples.sites.lengths);
    result.say("Samples are weighed by their lengths, which run from {} to {} times the usual one.",
               rounded(least, 2), rounded(most, 2));
  }
  FitOptions& options = record.request;
  options.names = {"'" + loaded.query.value + "'", layer.frame.axes};
  for (const Drift& drift : record.columns.drifts) options.names.drifts.push_back(drift.name);
  for (const std::string& batch : batch_names(loaded, record.columns)) {
    options.names.batches.push_back(record.columns.offset_by + ' ' + (batch.empty() ? "(blank)" : batch));
  }
  record.find_reference(batch_names(loaded, record.columns));
  options.is_percentage = loaded.query.value != loaded.query.formula &&
                          grade_unit_in(loaded.query.value + ' ' + value_unit(loaded)) == "pct";
  options.progress = job.context().progress;
  options.team = job.context().team;
  return {name, std::move(loaded), std::move(samples), std::move(record), std::move(result)};
}

Result finish_fit(Job& job, PreparedFit& prepared) {
  const Store& store = job.store();
  const std::string& name = prepared.name;
  const LoadedSamples& loaded = prepared.loaded;
  const Layer& layer = loaded.layer;
  const Samples& samples = prepared.samples;
  ModelRecord& record = prepared.record;
  const FitOptions& options = record.request;
  Result& result = prepared.result;
  const auto flags_for = [&](const ModelPart& part) {
    const bool has_wild = part.model.restricts_wild &&
                          (!part.domain.empty() || !OrderedSamples(samples, part.model).wild.empty());
    return repeating_flags(store, loaded, record, part, has_wild);
  };
  if (!record.columns.domain.empty()) {
    fit_and_describe_domains(loaded, samples, record, flags_for, result);
    job.save_model(name, loaded, to_json(record).dump());
    job.keep_finding("fit", result);
    return result;
  }
  const Fit found = prepared.found ? *prepared.found : fit(samples, options);
  record.parts.push_back({"", found.model});
  job.save_model(name, loaded, to_json(record).dump());

  describe_fit(found, options, layer.frame, result);
  if (!options.kernel && record.columns.offset_by.empty())
    warn_of_survey_steps(store, loaded, samples, found.model, result);
  const std::vector<std::string> flags = flags_for(record.parts.front());
  std::string line;
  for (const std::string& word : flags) line += ' ' + shell_word(word);
  result.json.set("flags", flags);
  result.say("These flags of fit repeat the model exactly:\n {}", line);
  job.keep_finding("fit", result);
  return result;
}

}  // namespace krige
