#include "libkrige/project/verbs/suite/suite_verbs.hpp"

#include <map>

#include "libkrige/io/columns/value_formula.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/report/report_history.hpp"
#include "libkrige/report/page.hpp"
#include "libkrige/survey/assay_table.hpp"

namespace krige {
namespace {

using SuiteMember = Suite::Member;

void map_member(Job& job, MapOptions options, SuiteMember& member, Result& result, ReportMaps* shown) {
  options.grid = member.grid;
  options.out /= member.stem;
  make_map(job, options, member.model, result, shown);
}

/// The same sites must serve both.
bool reads_the_same_sites(const OpenModel& a, const OpenModel& b) {
  const auto& [one, other] = std::tie(a.record.parts.front().model.co, b.record.parts.front().model.co);
  return one.size() == other.size() && (one.size() == 0 || (one.is_joint && other.is_joint)) &&
         a.domain_names() == b.domain_names() &&
         std::ranges::equal(a.record.columns.drifts, b.record.columns.drifts, {}, &Drift::name, &Drift::name);
}

Result plan_for_suite(Job& job, RecommendOptions options, Suite& suite) {
  const bool is_joint = !options.goal.cutoff && options.bounds.empty() &&
                        find_criterion(options.criterion, options.goal).curve != nullptr;
  if (is_joint) suite.for_each([](SuiteMember& member) { static_cast<void>(member.model.mixture()); });
  const OpenModel& first = suite.members.front().model;
  Result result{suite.members.front().result.json, {}, {}};
  std::vector<std::string> valued{first.name};
  for (const SuiteMember& member : suite.members) {
    if (!is_joint || &member.model == &first) continue;
    if (!reads_the_same_sites(first, member.model) || first.has_mixed_units()) {
      result.warn(
          {fmt::format("The plan does not value {}, whose domains, drifts, units or co-kriged variables are "
                       "not those of {}.",
                       member.model.name, first.name)});
      continue;
    }
    options.others.push_back(&member.model.mixture());
    valued.push_back(member.model.name);
  }
  if (!is_joint) {
    result.warn({fmt::format(
        "The plan is for {} alone, since a cut-off or an extreme is that of one element.", first.name)});
  } else if (valued.size() > 1) {
    result.say(
        "The plan values {} equally, each by the share of its uncertainty that is removed. Scores, means "
        "and variances are in the units of {}.",
        listed(valued, 8), first.name);
  }
  if (valued.size() > kMostValuedElements)
    result.say("They are in at most {} groups of like uncertainty, and one of each stands for the rest.",
               kMostValuedElements);
  recommend(job, options, first, result);
  suite.for_each([&](SuiteMember& member) {
    if (find_name(valued, member.model.name)) job.keep_finding("recommend", result);
  });
  suite.results.shared.json.set("planned_for", valued);
  return result;
}

void write_suite_page(Job& job, const std::filesystem::path& out, Suite& suite, const Json& pages,
                      const std::vector<std::string>& failures) {
  const RowMajor matrix = rank_correlations(suite.samples());
  Json correlations = Json::array();
  for (std::size_t k = 0; k < matrix.rows; ++k)
    correlations.push(std::vector<double>(matrix.row(k).begin(), matrix.row(k).end()));
  std::vector<std::string> gist = failures;
  for (const SuiteMember& member : suite.members) {
    const Json summary = member.result.json["summary"];
    gist.push_back(fmt::format("{}: {}", member.model.name, summary.texts().front()));
  }
  write_page(job.output(out, "report"),
             Json::object({{"names", suite.names()},
                           {"correlations", correlations},
                           {"failures", failures},
                           {"pages", pages}}),
             gist);
  suite.results.shared.json.set("path", out.string()).set("correlations", correlations);
}

std::vector<std::string> failure_lines(const Json& failed) {
  std::vector<std::string> lines;
  for (const Json& each : failed.items())
    lines.push_back(fmt::format("{} failed, and is left out: {}", each["name"].text(), each["error"].text()));
  return lines;
}

void write_suite_residuals(const std::filesystem::path& file, const Frame& frame,
                           const std::vector<Validated>& runs) {
  std::vector<Samples> tested;
  for (const Validated& run : runs) tested.push_back(run.samples);
  const AssayTable rows(tested);
  PointTable table{frame, rows.places, {{"row", {rows.ids.begin(), rows.ids.end()}, {}, true}}};
  for (std::size_t k = 0; k < runs.size(); ++k) {
    const Outcomes& seen = runs[k].outcomes;
    std::vector<double> residuals = seen.observed;
    for (std::size_t i = 0; i < residuals.size(); ++i) residuals[i] -= seen.mean[i];
    const auto add = [&](const char* name, const std::vector<double>& numbers) {
      table.fields.push_back({runs[k].model + '_' + name, rows.column(k, numbers)});
    };
    add("observed", seen.observed);
    add("mean", seen.mean);
    add("variance", seen.variance);
    add("lower", seen.lower);
    add("upper", seen.upper);
    add("residual", residuals);
    add("standardised", seen.standardised);
  }
  write_points(file, table);
}

/// What `run` has of an element between its steps.
struct ElementSteps {
  std::optional<Validated> outcomes;
  std::optional<ReportMaps> maps;
  Result validated, mapped;
};

void sum_up_suite(Suite& suite, std::map<std::string, ElementSteps>& steps, const RunOptions& options,
                  const Result& planned) {
  std::string summary = fmt::format("Mapped {} on one grid.\n", counted(suite.members.size(), "element"));
  for (const SuiteMember& member : suite.members) {
    const ElementSteps& own = steps[member.model.name];
    const Json mean = own.mapped.json["files"].items().front();
    summary +=
        fmt::format("{}: {}, and estimates from {} to {}. {}\n", member.model.name,
                    counted(member.model.loaded.ids.size(), "sample"), rounded(mean["minimum"].number(), 3),
                    rounded(mean["maximum"].number(), 3), own.validated.json["verdict"].text());
  }
  summary += fmt::format(
      "Planned {}.\nIn {}, start with report.html. Each element has a folder of rasters, next_holes.csv says "
      "where "
      "to drill, and project.gpkg opens in a GIS.\n",
      counted(planned.json["holes"].items().size(), "hole"), options.map.out.string());
  suite.results.shared.text += "\nSummary\n" + summary;
  suite.results.shared.json.set("summary", summary);
}

}  // namespace

std::vector<std::string> listed_values(const Store& store, const SampleQuery& query) {
  return split_names(query.value, find_layer(store, query.layer).column_names());
}

Result fit_suite(Job& job, const FitRequest& request) {
  if (!request.name.empty())
    throw UsageError("--name is for one model. Those of a list take their columns' names");
  if (!request.with.empty())
    throw UsageError("--with is for one value. To co-krige a list with each other, give --joint");
  SuiteResults results(job);
  std::vector<PreparedFit> fits;
  for (const std::string& value : listed_values(job.store(), request.query)) {
    FitRequest one = request;
    one.query.value = value;
    results.attempt(value, [&] {
      PreparedFit prepared = prepare_fit(job, one);
      if (std::ranges::count(fits, prepared.name, &PreparedFit::name) > 0)
        throw UsageError("two values are called '{}'", prepared.name);
      fits.push_back(std::move(prepared));
    });
  }
  const auto failures = each_on_a_thread(fits.size(), job.context().progress, "Fitting", [&](std::size_t k) {
    FitOptions options = fits[k].record.request;
    options.progress = {};
    if (fits[k].record.columns.domain.empty()) fits[k].found = fit(fits[k].samples, options);
  });
  std::vector<std::optional<Result>> stored(fits.size());
  for (std::size_t k = fits.size(); k-- > 0;) {
    results.attempt(fits[k].name, [&] {
      if (failures[k]) std::rethrow_exception(failures[k]);
      stored[k] = finish_fit(job, fits[k]);
    });
  }
  results.require_some(std::ranges::any_of(stored, &std::optional<Result>::has_value));
  for (std::size_t k = 0; k < fits.size(); ++k) {
    if (stored[k]) results.add(fits[k].name, *stored[k]);
  }
  return results.finish();
}

Result map_suite(Job& job, const MapOptions& options) {
  Suite suite(job, options.model);
  suite.share_grid(options.grid);
  suite.for_each([&](SuiteMember& member) { map_member(job, options, member, member.result, nullptr); });
  return suite.finish();
}

Result validate_suite(Job& job, const ValidateOptions& options) {
  Suite suite(job, options.model);
  const Frame frame = suite.members.front().model.frame();
  if (!options.out.empty()) {
    check_points_format(options.out, frame);
    job.output(options.out, "validate");
  }
  ValidateOptions one = options;
  one.out.clear();
  std::vector<Validated> runs;
  suite.for_each(
      [&](SuiteMember& member) { runs.push_back(validate_model(job, one, member.model, member.result)); });
  if (!options.out.empty()) {
    write_suite_residuals(job.output(options.out, "validate"), frame, runs);
    suite.results.shared.json.set("path", options.out.string());
    suite.results.shared.say("Wrote the residuals to {}.", options.out.string());
  }
  return suite.finish();
}

Result recommend_suite(Job& job, const RecommendOptions& options) {
  Suite suite(job, options.model);
  const Result planned = plan_for_suite(job, options, suite);
  suite.results.shared.include("recommend", planned);
  suite.results.shared.text += planned.text;
  return suite.finish();
}

Result report_suite(Job& job, const ReportOptions& options) {
  Suite suite(job, options.model);
  Json pages = Json::array();
  ReportOptions one = options;
  suite.for_each([&](SuiteMember& member) {
    pages.push(report_page(job, one, member.model, member.result));
    one.cutoff.reset();
  });
  if (options.cutoff)
    suite.results.shared.say("The cut-off is that of {}.", suite.members.front().model.name);
  write_suite_page(job, options.out, suite, pages, failure_lines(suite.results.finish().json["failed"]));
  suite.results.shared.say("Wrote {}, with a chooser of the element.", options.out.string());
  return suite.finish();
}

Result run_suite(Job& job, RunOptions options, const ReportOptions& page, const Result& imported) {
  const Result fitted = fit_model(job, options.fit);
  const Json fitted_models = fitted.json["models"];
  Suite suite(
      job, {.exact = options.map.model.exact},
      fitted_models.is_null() ? listed_values(job.store(), options.fit.query) : fitted_models.texts());
  Result& shared = suite.results.shared;
  shared.json.set("project", job.store().database().name()).set("layer", options.fit.query.layer);
  shared.include("import", imported);
  shared.include("fit", fitted);
  shared.text = imported.text + '\n' + fitted.text;
  suite.share_grid(options.map.grid);
  std::map<std::string, ElementSteps> steps;
  std::optional<double> cutoff = options.recommend.goal.cutoff;
  suite.for_each([&](SuiteMember& member) {
    member.result = {member.result.json, {}, {}};  // Its sentences would repeat those of the fit.
    ElementSteps& own = steps[member.model.name];
    own.validated = own.mapped = member.result;
    own.outcomes = validate_model(job, {}, member.model, own.validated);
    map_member(job, options.map, member, own.mapped, &own.maps.emplace(member.model, cutoff));
    cutoff.reset();
  });
  if (plans_drilling(options.recommend, suite.members.front().model))
    options.recommend.rig.topo = options.map.grid.topo;
  const Result planned = plan_for_suite(job, options.recommend, suite);
  shared.include("recommend", planned);
  shared.text += planned.text;
  Json pages = Json::array();
  suite.for_each([&](SuiteMember& member) {
    ElementSteps& own = steps[member.model.name];
    Result& result = member.result;
    result.include("validate", own.validated);
    result.include("map", own.mapped);
    Result reported = result;
    pages.push(report_page(job, page, member.model, *own.maps, &*own.outcomes, own.validated, reported));
    result.json.set("summary", reported.json["summary"]);
  });
  Json failed = fitted.json["failed"].is_null() ? Json::array() : fitted.json["failed"];
  for (const Json& later : suite.results.finish().json["failed"].items()) failed.push(later);
  write_suite_page(job, page.out, suite, pages, failure_lines(failed));
  sum_up_suite(suite, steps, options, planned);
  Result result = suite.finish();
  result.text = shared.text;
  result.json.set("failed", failed);
  return result;
}

}  // namespace krige
