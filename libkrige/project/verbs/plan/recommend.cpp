#include "libkrige/project/verbs/plan/recommend.hpp"

#include <cmath>
#include <numeric>

#include "libkrige/io/raster/raster_writer.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/verbs/plan/plan_inputs.hpp"
#include "libkrige/project/verbs/plan/plan_settings.hpp"
#include "libkrige/project/verbs/plan/plan_table.hpp"
#include "libkrige/project/verbs/plan/planned_holes.hpp"
#include "libkrige/project/verbs/suite/suite_verbs.hpp"

namespace krige {
namespace {

constexpr std::size_t kDefaultHoles = 10;

void write_scores(const std::filesystem::path& file, const PlanSite& site, const OpenModel& model,
                  const Blocks& blocks, const PlanOptions& planning) {
  Sites sites = model.sites(site.candidates());
  sites = sites.subset(rows_with_a_model(sites));
  const std::vector<double> scores = score_candidates(model.mixture(), {sites}, blocks, planning);
  const Grid grid = site.candidate_lattice.plan();
  std::vector<double> cells(grid.size(), kNoNumber);
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const auto column = static_cast<std::size_t>((sites.places[i][0] - grid.west) / grid.cell_width);
    cells[static_cast<std::size_t>((grid.north - sites.places[i][1]) / grid.cell_height) * grid.columns +
          column] = scores[i];
  }
  const Criterion& criterion = find_criterion(planning.criterion, planning.goal);
  RasterWriter writer(file, {grid,
                             model.frame().working,
                             {fmt::format("{}: {}", criterion.name, criterion.meaning)},
                             "",
                             {{"MODEL", model.name}, {"VALUE", model.loaded.query.value}}});
  writer.write({0, 0, grid.columns, grid.rows}, cells);
  writer.finish();
}

void write_plan(Job& job, const RecommendOptions& options, const OpenModel& model, const std::string& name,
                const Points& toes, PointTable table, Result& result) {
  const Layer layer = job.output_layer(name, LayerKind::plan, table, "recommend");
  std::vector<std::string> files;
  if (!toes.empty()) files = write_holes(job, options, model, name, toes, table, result);
  if (!options.raster.empty()) files.push_back(options.raster.string());
  if (!options.out.empty()) {
    write_points(job.output(options.out, "recommend"), table);
    files.insert(files.begin(), options.out.string());
  }
  result.json.set("plan", layer.name).set("files", files);
  result.say("Wrote {}{}.", files.empty() ? "" : listed(files) + (toes.empty() ? " and " : ", and "),
             toes.empty() ? fmt::format("layer '{}'", layer.name)
                          : fmt::format("layers '{}' and '{}_traces'", layer.name, name));
}

/// Never that of samples or of the pending plan, nor one whose traces would be named as the drillholes' are.
std::string layer_name(const Store& store, const RecommendOptions& options) {
  if (!options.name.empty()) return options.name;
  std::vector<std::string> taken{options.pending};
  for (const Layer& layer : list_layers(store)) {
    if (layer.kind != LayerKind::plan) taken.push_back(layer.name);
  }
  if (store.database().has_table("hole_traces")) taken.emplace_back("hole");
  const std::string stem = options.out.stem().string();
  return unused_name(taken, stem.empty() || is_reserved_layer_name(stem) ? "plan" : stem);
}

}  // namespace

bool plans_drilling(const RecommendOptions& options, const OpenModel& model) {
  const bool is_solid = model.frame().dims() == 3 && !model.has_mixed_units() && options.bounds.empty();
  if (options.rig.is_given() && !is_solid)
    throw UsageError(
        "--azimuth, --dip, --dip-down, --length, --metre-cost, --pad-cost, --blocks and --topo are for a 3D "
        "model");
  return is_solid && (options.rig.is_given() || !model.samples.groups.empty());
}

PlanOptions plan_options(const RecommendOptions& options, const Context& context, bool is_drilling) {
  PlanOptions planning{.criterion = options.criterion,
                       .goal = options.goal,
                       .count = options.count.value_or(options.budget ? kMostPlannedHoles : kDefaultHoles),
                       .budget = options.budget,
                       .gains_are_money = options.price.has_value(),
                       .spacing = options.spacing,
                       .seed = context.seed,
                       .progress = context.progress,
                       .others = options.others};
  planning.goal.minimise = options.goal.minimise || seeks_lowest(options.criterion);
  const Criterion& criterion = find_criterion(options.criterion, options.goal);
  const bool has_costs = !options.cost.empty() || options.rig.metre_cost || options.rig.pad_cost;
  if (options.price && !(criterion.name == "voi" && *options.price > 0 && has_costs))
    throw UsageError("--price must be above zero, and goes with --cost, --cutoff and the criterion voi");
  if (options.budget && !has_costs && !is_drilling && *options.budget > kMostPlannedHoles)
    throw UsageError("--budget needs --cost: without it each hole costs 1");
  return planning;
}

void recommend(Job& job, const RecommendOptions& options, const OpenModel& model, Result& result) {
  const Frame& frame = model.frame();
  const bool is_drilling = plans_drilling(options, model);
  PlanOptions planning = plan_options(options, job.context(), is_drilling);
  if (!options.out.empty()) check_points_format(options.out, frame);
  if (!options.raster.empty() &&
      (frame.dims() != 2 || !is_among(lower(options.raster.extension().string()), ".tif .tiff")))
    throw UsageError("--raster writes a .tif, for samples with two coordinates");
  for (const auto& file : {options.out, options.raster}) {
    if (!file.empty()) job.output(file, "recommend");
  }
  const std::string name = layer_name(job.store(), options);
  job.claim_layer(name, LayerKind::plan, "recommend");
  if (is_drilling) claim_hole_outputs(job, options, name);

  const PlanInputs inputs = (is_drilling ? hole_inputs : point_inputs)(job, options, model, planning, result);
  Plan plan;
  Points collars;
  if (inputs.site) {
    plan = plan_holes(model.mixture(), inputs.candidates, inputs.blocks, planning);
    collars = pick(inputs.collars, plan.chosen());
    result.json.set("candidates", inputs.candidates.size()).set("blocks", inputs.blocks.sites.size());
    if (!options.raster.empty())
      write_scores(job.output(options.raster, "recommend"), *inputs.site, model, inputs.blocks, planning);
  } else {
    std::tie(plan, collars) = plan_settings(options, model, inputs.candidates, planning, result);
  }

  for (PlannedHole& hole : plan.holes) hole.reason += options.others.empty() ? "" : " of " + model.name;
  const std::vector<Index> chosen = plan.chosen();
  PointTable table = plan_table(plan, frame, std::move(collars), !inputs.candidates.costs.empty());
  if (is_drilling) add_designs(job.store(), name, pick(inputs.designs, chosen), table);
  describe_plan(plan, table, options, result);
  if (inputs.pads) add_pad_columns(*inputs.pads, pick(inputs.pad_rows, chosen), table);
  write_plan(job, options, model, name, pick(inputs.toes, chosen), std::move(table), result);
  model.warn_of_jitter(result);
  job.keep_finding("recommend", result);
}
Result recommend(Job& job, const RecommendOptions& options) {
  if (is_suite(job.store(), options.model)) return recommend_suite(job, options);
  Result result;
  recommend(job, options, OpenModel(job, options.model, result), result);
  return result;
}

}  // namespace krige
