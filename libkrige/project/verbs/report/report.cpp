#include "libkrige/project/verbs/report/report.hpp"

#include "libkrige/core/statistics.hpp"
#include "libkrige/io/raster/colours.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/plan/criterion.hpp"
#include "libkrige/project/verbs/model/describe_fit.hpp"
#include "libkrige/project/verbs/model/validate.hpp"
#include "libkrige/project/verbs/model/variogram.hpp"
#include "libkrige/project/verbs/report/report_words.hpp"
#include "libkrige/project/verbs/suite/suite_verbs.hpp"
#include "libkrige/report/evidence.hpp"
#include "libkrige/report/page.hpp"
#include "libkrige/validate/folds.hpp"

namespace krige {
namespace {

// Those of `Samples::groups`. Samples that have no hole's name are grouped by their place.
std::vector<std::string> group_names(const OpenModel& model) {
  const std::optional<std::size_t> column = find_name(model.loaded.query.labels, model.record.columns.hole);
  if (!column || model.samples.groups.empty()) return {};
  std::vector<std::string> names = model.loaded.labels[*column].names;
  names.resize(std::max(names.size(), static_cast<std::size_t>(std::ranges::max(model.samples.groups) + 1)),
               "(no name)");
  return names;
}

void add_samples(const OpenModel& model, Json& page) {
  std::vector<Index> rows = all_rows(model.samples.size());
  std::erase_if(rows, [&](Index i) { return model.samples.sites.is_gradient(i); });
  const Samples measured = model.samples.subset(rows);
  page.set("samples", sample_data(measured, group_names(model)));
  std::vector<double> sorted = measured.values;
  if (sorted.empty()) sorted.push_back(0);
  std::ranges::sort(sorted);
  page.set("summary", Json::object({{"minimum", sorted.front()},
                                    {"median", quantile_of_sorted(sorted, 0.5)},
                                    {"mean", mean_of(sorted)},
                                    {"maximum", sorted.back()},
                                    {"is_skewed", is_skewed(sorted)}}));
}

void add_models(const OpenModel& model, std::uint64_t seed, Json& page) {
  Json parts = Json::array();
  for (const auto& [domain, part, variable, weight] : model.record.parts) {
    const bool is_plain = part.transform.kind == Transform::Kind::kNone;
    parts.push(
        Json::object({{"domain", domain},
                      {"description", model_in_words(part)},
                      {"kernel", to_string(part.kernel)},
                      {"units", is_plain ? "Semivariance"
                                         : fmt::format("Semivariance ({})", name_of(part.transform.kind))}}));
  }
  Json directions = Json::array();
  for (const auto& [domain, variogram] : model_variograms(model, {.seed = seed})) {
    for (const DirectionalVariogram& direction : variogram.directions)
      directions.push(to_json(direction, domain));
  }
  page.set("models", parts).set("variograms", directions);
}

void add_validation(const OpenModel& model, const Validated* validated, const Result& scores,
                    const History& history, std::uint64_t seed, Json& page) {
  page.set("swaths", Json::array());
  if (validated == nullptr) {
    page.set("verdict", Json::object({{"state", "caution"},
                                      {"heading", "The model could not be validated"},
                                      {"text", scores.text}}));
    return;
  }
  Json json = scores.json;
  json.set("scheme", scores.text.substr(0, scores.text.find('.') + 1));
  add_outcome_charts(validated->samples, validated->outcomes, group_names(model), seed, json);
  page.set("verdict", verdict_of(scores.json, history)).set("validation", json);
  if (model.frame().dims() == 3) page.set("swaths", outcome_swaths(validated->samples, validated->outcomes));
}

void add_history(const History& history, Json& page, Result& result) {
  Json steps = Json::array();
  for (const Finding& finding : history.findings) {
    result.warn(finding.result.warnings);
    steps.push(Json::object({{"verb", finding.verb}, {"text", finding.result.text}}));
    if (is_among(finding.verb, "backtest blocks tonnage")) page.set(finding.verb, finding.result.json);
  }
  if (const Result* plan = history.find("recommend")) {
    const Criterion& criterion = find_criterion(plan->json["criterion"].text(), {.cutoff = history.cutoff()});
    page.set("plan", Json(plan->json)
                         .set("method", fmt::format("Each score is {}, given the holes before it.",
                                                    criterion.meaning)));
  }
  page.set("steps_taken", steps).set("commands", history.commands);
}

void save_report(Job& job, const ReportOptions& options, const Json& page, Result& result) {
  write_page(job.output(options.out, "report"), page, result.json["summary"].texts());
  result.say("Wrote {}. It opens in a browser, and needs no other file or network.", options.out.string());
}

}  // namespace

Json report_page(Job& job, const ReportOptions& options, const OpenModel& model, ReportMaps& maps,
                 const Validated* validated, const Result& scores, Result& result) {
  const Store& store = job.store();
  const Context& context = job.context();
  const History history(job, model, result);
  maps.planned = history.planned_traces();
  maps.complete(job, options.grid, result);
  model.warn_of_jitter(result);
  report(context.progress, "Reporting", 0);

  const ReportWords words(model);
  const Crs& crs = model.frame().working;
  const std::string subtitle =
      fmt::format("Model '{}' of {}, fitted on {}.{}", model.name,
                  std::filesystem::path(store.database().name()).filename().string(),
                  find_model(store, model.name).made.substr(0, 10),
                  crs.empty() ? "" : fmt::format(" Coordinates are in {} ({}).", crs.label, crs.unit));
  std::vector<std::string> rules = words.rules();
  rules.insert(rules.end(), maps.notes.begin(), maps.notes.end());
  std::vector<std::string> gist = words.answer(maps, history);
  const std::vector<std::string> advice = words.advice(history);
  const Json cutoff = maps.has_given_cutoff ? Json(maps.cutoff) : Json();
  Json page = Json::object({{"value", model.loaded.query.value},
                            {"label", words.label},
                            {"layer", model.loaded.layer.name},
                            {"subtitle", subtitle},
                            {"digits", words.digits},
                            {"cutoff", cutoff},
                            {"answer", gist},
                            {"advice", advice},
                            {"rules", rules}});
  page.set("axes", axis_titles(model)).set("steps", words.steps).set("length_unit", words.distance);
  page.set("mixed_units", model.has_mixed_units());
  add_history(history, page, result);
  add_validation(model, validated, scores, history, context.seed, page);
  const Json verdict = page["verdict"];
  add_models(model, context.seed, page);
  add_samples(model, page);
  maps.describe(store, words.label, words.unit, page);
  page.set("warnings", result.warnings);

  gist.insert(gist.end(), advice.begin(), advice.end());
  gist.push_back(fmt::format("{}. {}", verdict["heading"].text(), verdict["text"].text()));
  std::vector<std::string> included;
  for (const Finding& finding : history.findings) {
    if (!find_name(included, finding.verb)) included.push_back(finding.verb);
  }
  result.json.set("path", options.out.string()).set("cutoff", cutoff).set("validation", verdict["state"]);
  result.json.set("summary", gist).set("includes", included);
  result.say_each(gist);
  return page;
}

Json report_page(Job& job, const ReportOptions& options, const OpenModel& model, Result& result) {
  const GridOptions& grid = options.grid;
  if (model.frame().dims() != 2 && (!grid.extent.empty() || grid.resolution || !grid.mask.empty())) {
    throw UsageError("--extent, --resolution and --mask are for the map of a 2D model");
  }
  ReportMaps maps(model, options.cutoff ? options.cutoff : History(job, model, result).cutoff());
  Result scores;
  std::optional<Validated> validated;
  if (count_groups(OrderedSamples(model.samples)) < 2) {
    scores.text = "All samples are in one hole or at one place, so none can be left out.";
  } else {
    validated = validate_model(job, {.model = options.model, .stores_residuals = false}, model, scores);
  }
  result.warn(scores.warnings);
  return report_page(job, options, model, maps, validated ? &*validated : nullptr, scores, result);
}

void write_report(Job& job, const ReportOptions& options, const OpenModel& model, ReportMaps& maps,
                  const Validated* validated, const Result& scores, Result& result) {
  save_report(job, options, report_page(job, options, model, maps, validated, scores, result), result);
}

Result write_report(Job& job, const ReportOptions& options) {
  if (!is_among(lower(options.out.extension().string()), ".html .htm"))
    throw UsageError("--out must end in .html");
  job.output(options.out, "report");
  if (is_suite(job.store(), options.model)) return report_suite(job, options);
  Result result;
  const OpenModel model(job, options.model, result);
  save_report(job, options, report_page(job, options, model, result), result);
  return result;
}

}  // namespace krige
