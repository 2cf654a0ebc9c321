#include "libkrige/project/verbs/map/run.hpp"

#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/model/describe_fit.hpp"
#include "libkrige/project/verbs/model/validate.hpp"
#include "libkrige/project/verbs/report/report.hpp"
#include "libkrige/project/verbs/suite/suite_verbs.hpp"

namespace krige {
namespace {

void add_step(std::string_view key, const Result& step, Result& result) {
  result.include(key, step);
  result.text += step.text + '\n';
}

void sum_up(const OpenModel& model, const std::filesystem::path& project, Result& result) {
  const Json& json = result.json;
  const std::vector<Json> files = json["map"]["files"].items();
  std::string summary =
      fmt::format("Mapped {} from {}. Estimates run from {} to {}.\n", model.loaded.query.value,
                  counted(model.loaded.ids.size(), "sample"), rounded(files[0]["minimum"].number(), 3),
                  rounded(files[0]["maximum"].number(), 3));
  if (json["fit"]["pure_noise"].boolean()) summary += kPureNoiseSentence + '\n';
  summary += json["validate"]["verdict"].text() + '\n';
  const std::vector<Json> holes = json["recommend"]["holes"].items();
  std::vector<std::string> first;
  for (const double coordinate : holes.front()["place"].numbers()) first.push_back(rounded(coordinate, 8));
  summary += fmt::format(
      "Planned {}, the first at {}.{}\n", counted(holes.size(), "hole"), listed(first),
      json["recommend"]["cutoff"].is_null() ? " To aim them at the edge of the ore, give --cutoff." : "");
  std::vector<std::pair<std::string, std::string>> made{
      {json["report"]["path"].text(), "start here: the maps, the plan and the evidence; opens in a browser"},
      {files[0]["path"].text(), "the best estimate in each cell"},
      {files[1]["path"].text(), "how unsure that is"}};
  if (!json["map"]["contours"].is_null())
    made.emplace_back(json["map"]["contours"]["path"].text(), "contours of the estimate");
  made.emplace_back(json["recommend"]["files"].texts().front(), "where to drill next, best first");
  made.emplace_back(project.string(), "the samples, the model and the plan; opens in a GIS");
  std::size_t widest = 0;
  for (const auto& [file, meaning] : made) widest = std::max(widest, file.size());
  for (const auto& [file, meaning] : made) summary += fmt::format("  {:<{}}  {}\n", file, widest, meaning);
  result.text += "Summary\n" + summary;
  result.json.set("summary", summary);
}

Result run_steps(Job& job, RunOptions options, const std::filesystem::path& project) {
  if (options.fit.query.value.find(',') == std::string::npos) claim_map_files(job, options.map);
  RecommendOptions& plan = options.recommend;
  plan.out = options.map.out / "next_holes.csv";
  job.output(plan.out, "recommend");
  const ReportOptions page{.grid = options.map.grid, .out = options.map.out / "report.html"};
  job.output(page.out, "report");
  const std::string& mask = options.map.grid.mask;
  if (plan.ground.within.empty() && !mask.empty() && !is_among(lower(mask), "hull none"))
    plan.ground.within = mask;
  const GridOptions& grid = options.map.grid;
  if (!plan.ground.extent.empty() && plan.ground.extent_crs.empty()) plan.ground.extent_crs = grid.out_crs;
  Result result;
  result.json.set("project", project.string());
  options.import.value = options.fit.query.value;
  options.import.reuse = true;
  const Result imported = import_samples(job, options.import);
  add_step("import", imported, result);
  options.fit.query.layer = result.json["import"]["layer"].text();
  const Frame frame = find_layer(job.store(), options.fit.query.layer).frame;
  check_grid_flags(grid, frame);
  if (listed_values(job.store(), options.fit.query).size() > 1)
    return run_suite(job, options, page, imported);
  // The grid is not yet known, but most formats that will not do can be refused before the fit.
  try_raster_format(
      job.output(options.map.out / ("mean" + grid.format.extension()), "map"),
      {{5, 50, 0.25, 0.25, 8, 8}, grid.like.empty() ? output_crs(grid, frame) : Crs(), {"mean"}},
      grid.format);
  add_step("fit", fit_model(job, options.fit), result);

  Result opened;  // Its sentences would repeat those of the fit.
  const OpenModel model(job, {.exact = options.map.model.exact}, opened);
  const Result fresh{opened.json, {}, {}};
  result.json.set("layer", model.loaded.layer.name)
      .set("value", model.loaded.query.value)
      .set("model", model.name);
  Result validated = fresh;
  const Validated outcomes = validate_model(job, {}, model, validated);
  result.include("validate", validated);
  Result mapped = fresh;
  ReportMaps maps(model, plan.goal.cutoff);
  make_map(job, options.map, model, mapped, &maps);
  add_step("map", mapped, result);
  if (plans_drilling(plan, model)) plan.rig.topo = options.map.grid.topo;
  Result planned = fresh;
  recommend(job, plan, model, planned);
  add_step("recommend", planned, result);
  Result reported{opened.json, {}, result.warnings};
  write_report(job, page, model, maps, &outcomes, validated, reported);
  result.include("report", reported);
  sum_up(model, project, result);
  return result;
}

}  // namespace

Result run_all(const RunOptions& options, const Context& context) {
  const std::filesystem::path project = options.map.out / "project.gpkg";
  std::error_code unreachable;
  if (!context.overwrite && std::filesystem::exists(project, unreachable)) {
    throw Error("{} exists. Give another --out, or --overwrite, which keeps its samples", project.string());
  }
  return Job::run(project, Access::create, context,
                  [&](Job& job) { return run_steps(job, options, project); });
}

}  // namespace krige
