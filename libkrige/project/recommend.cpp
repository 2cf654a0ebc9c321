#include "libkrige/project/recommend.hpp"

#include <cmath>
#include <numeric>

#include "libkrige/io/lab_value.hpp"
#include "libkrige/io/raster_writer.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/plan_drilling.hpp"
#include "libkrige/project/plan_settings.hpp"
#include "libkrige/project/plan_table.hpp"

namespace krige {
namespace {

constexpr std::size_t kDefaultHoles = 10;

Sites pending_sites(Job& job, const RecommendOptions& options, const OpenModel& model, Result& result) {
  const std::string& pending = options.pending;
  Sites sites;
  const std::vector<Layer> layers = list_layers(job.store());
  const auto layer =
      std::ranges::find(layers, lower(pending), [](const Layer& each) { return lower(each.name); });
  if (layer != layers.end()) {
    if (layer->frame.dims() != model.frame().dims())
      throw Error("--pending {} has other coordinates than the samples", pending);
    Points places = load_samples(job.store(), {.layer = layer->name, .value = ""}).points;
    Reprojection(layer->frame.working, model.frame().working).apply(places);
    sites = model.sites(std::move(places));
  } else if (std::filesystem::exists(pending)) {
    const Targets targets(job.input(pending), options.pending_points(), model.frame());
    result.warn(targets.warnings);
    sites = model.sites(targets);
  } else {
    throw Error("--pending {} is neither a file nor a plan in the project. `krige info` lists the plans",
                pending);
  }
  sites = sites.subset(rows_with_a_model(sites));
  result.say("{} of {} taken as pending.", counted(sites.size(), "hole"), pending);
  return sites;
}

/// Those of `rows` that have a cost and every drift.
std::vector<Index> usable(const Candidates& candidates, std::vector<Index> rows, Result& result) {
  const std::vector<Index> with_drifts = rows_with_a_model(candidates.samples);
  const std::size_t lost = std::erase_if(rows, [&](Index c) {
    return std::isnan(candidates.cost(c)) || !std::ranges::binary_search(with_drifts, c);
  });
  if (rows.empty())
    throw Error("no ground is left: no candidate has a cost and every drift. Check --cost and --drift");
  if (lost > 0)
    result.warn({fmt::format("{} left out, for lack of a cost or a drift.", counted(lost, "candidate"))});
  return rows;
}

/// Ore counts by its area or volume, and variance as a mean.
Blocks weighted_blocks(const PlanGround& ground, const RecommendOptions& options, Result& result) {
  const Criterion& criterion = find_criterion(options.criterion, options.goal);
  if (criterion.curve == nullptr) return {};
  Blocks blocks = ground.blocks();
  const double size =
      std::accumulate(ground.block_size.begin(), ground.block_size.end(), 1.0, std::multiplies());
  blocks.weights.assign(blocks.sites.size(), criterion.needs_cutoff
                                                 ? size * options.price.value_or(1)
                                                 : 1 / static_cast<double>(blocks.sites.size()));
  result.say("Holes are valued on {} of {:.6g} by {:.6g}{}.", counted(blocks.sites.size(), "block"),
             ground.block_size[0], ground.block_size[1],
             options.ground.size.empty() ? ". Change that with --size" : "");
  result.json.set("size", ground.block_size);
  return blocks;
}

void write_scores(const std::filesystem::path& file, const PlanGround& ground, const OpenModel& model,
                  const Blocks& blocks, const PlanOptions& planning) {
  Sites sites = model.sites(ground.candidates());
  sites = sites.subset(rows_with_a_model(sites));
  const std::vector<double> scores = score_candidates(model.posteriors(), {sites}, blocks, planning);
  const Grid& grid = ground.candidate_grid;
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

/// Never that of samples, or of the pending plan.
std::string layer_name(const Store& store, const RecommendOptions& options) {
  if (!options.name.empty()) return options.name;
  std::vector<std::string> taken{options.pending};
  for (const Layer& layer : list_layers(store)) {
    if (layer.kind != LayerKind::plan) taken.push_back(layer.name);
  }
  const std::string stem = options.out.stem().string();
  return unused_name(taken, stem.empty() || is_reserved_layer_name(stem) ? "plan" : stem);
}

}  // namespace

std::vector<double> costs_of(Job& job, const std::string& cost, const Points& places,
                             const std::optional<Targets>& pads, const Frame& frame) {
  if (cost.empty()) return {};
  if (const double number = plain_number(cost); !std::isnan(number)) {
    if (number <= 0) throw UsageError("--cost must be above zero, not {}", cost);
    return std::vector(std::max<std::size_t>(places.size(), 1), number);
  }
  if (pads && (pads->has_column(cost) || !std::filesystem::exists(cost))) return pads->numbers(cost);
  if (!std::filesystem::exists(cost) || places.empty())
    throw UsageError("--cost {} is not a number, a column of --candidates, or a raster for a map", cost);
  return Raster(job.input(cost), frame.working).sample(places, Sampling::nearest);
}

void add_pad_columns(const Targets& pads, const std::vector<Index>& rows, PointTable& table) {
  std::vector<std::string> taken = kLayerOwnColumns;
  taken.insert(taken.end(), {"x", "y", "z", "lon", "lat", "place"});
  taken.insert(taken.end(), table.frame.axes.begin(), table.frame.axes.end());
  for (const Field& field : table.fields) taken.push_back(field.name);
  for (const Field& field : pads.table.fields) {
    if (find_name(taken, field.name)) continue;
    const Field column = pads.column(field.name);
    table.fields.push_back({field.name, pick(column.numbers, rows), pick(column.texts, rows)});
  }
}

PlanOptions plan_options(const RecommendOptions& options, const Context& context, bool is_drilling) {
  PlanOptions planning{.criterion = options.criterion,
                       .goal = options.goal,
                       .count = options.count.value_or(options.budget ? kMostPlannedHoles : kDefaultHoles),
                       .budget = options.budget,
                       .gains_are_money = options.price.has_value(),
                       .spacing = options.spacing,
                       .seed = context.seed,
                       .progress = context.progress};
  planning.goal.minimise = options.goal.minimise || is_among(options.criterion, "pmin lcb");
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
  const auto claim = [&](const std::filesystem::path& file) {
    return file.empty() ? file : job.output(file, "recommend");
  };
  const std::filesystem::path out = claim(options.out);
  const std::filesystem::path raster = claim(options.raster);

  if (is_drilling) {
    plan_drilling(job, options, model, planning, layer_name(job.store(), options), result);
    model.warn_of_jitter(result);
    return job.keep_finding("recommend", result);
  }
  if (!options.pending.empty()) planning.pending = {pending_sites(job, options, model, result)};
  std::optional<Targets> pads;
  Candidates candidates;
  if (!options.candidates.empty()) {
    pads.emplace(job.input(options.candidates), options.points, frame);
    result.warn(pads->warnings);
    if (pads->points.empty())
      throw Error("no ground is left: --candidates {} has no row with coordinates",
                  options.candidates.string());
    candidates.samples = model.sites(*pads);
  }
  std::optional<PlanGround> ground;
  if (!plans_settings(options, model)) {
    if (pads)
      require_near_data(extent_of(pads->points), extent_of(model.samples.sites.places),
                        "--candidates " + options.candidates.string());
    ground.emplace(job, options.ground, model, candidates.samples.places);
    if (!pads) candidates.samples = model.sites(ground->candidates());
  }
  candidates.costs = costs_of(job, options.cost, candidates.samples.places, pads, frame);
  std::vector<Index> rows = pads && ground ? ground->drillable(pads->points) : all_rows(candidates.size());
  if (!rows.empty()) {
    rows = usable(candidates, std::move(rows), result);
    candidates = candidates.subset(rows);
  }

  Plan plan;
  Points places;
  if (ground) {
    if (!pads) ground->describe(result);
    const Blocks blocks = weighted_blocks(*ground, options, result);
    plan = plan_holes(model.posteriors(), candidates, blocks, planning);
    places = pick(candidates.samples.places, plan.chosen());
    if (!raster.empty()) write_scores(raster, *ground, model, blocks, planning);
    result.json.set("candidates", candidates.size()).set("blocks", blocks.sites.size());
  } else {
    std::tie(plan, places) = plan_settings(options, model, candidates, planning, result);
  }
  PointTable table = plan_table(plan, frame, std::move(places), !options.cost.empty());
  describe_plan(plan, table, options, result);
  if (pads) add_pad_columns(*pads, pick(rows, plan.chosen()), table);

  const Layer layer = job.output_layer(layer_name(job.store(), options), LayerKind::plan, table, "recommend");
  if (!out.empty()) write_points(out, table);
  std::vector<std::string> files;
  for (const auto& file : {options.out, options.raster}) {
    if (!file.empty()) files.push_back(file.string());
  }
  result.json.set("plan", layer.name).set("files", files);
  result.say("Wrote {}layer '{}'.", files.empty() ? "" : listed(files) + " and ", layer.name);
  model.warn_of_jitter(result);
  job.keep_finding("recommend", result);
}

Result recommend(Job& job, const RecommendOptions& options) {
  Result result;
  recommend(job, options, OpenModel(job, options.model, result), result);
  return result;
}

}  // namespace krige
