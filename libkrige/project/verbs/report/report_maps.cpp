#include "libkrige/project/verbs/report/report_maps.hpp"

#include <cmath>

#include "libkrige/core/box.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/io/raster/colours.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/blocks/open_blocks.hpp"
#include "libkrige/project/verbs/holes/hole_store.hpp"

namespace krige {
namespace {

constexpr std::size_t kPlannedSections = 5;
constexpr double kSliceCells = 30'000;
constexpr std::array kSliceShares{0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9};

double top_tenth_of(std::vector<double> values) {
  std::ranges::sort(values);
  const double limit = quantile_of_sorted(values, 0.9);
  const double step = power_of_ten_below(std::fmin(std::abs(limit), values.back() - values.front()), -1);
  return step > 0 ? plain_number(rounded(std::round(limit / step) * step, 12)) : limit;
}

// Through samples, so that no slice is empty, and closest together where most of them are.
std::vector<Slice> slices_through(const Points& places, std::size_t normal, double slab) {
  std::vector<double> positions(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) positions[i] = places[i][normal];
  std::ranges::sort(positions);
  const double step = power_of_ten_below(slab);
  std::vector<Slice> slices;
  for (const double share : kSliceShares) {
    const double at =
        step *
        std::round(positions[static_cast<std::size_t>(share * static_cast<double>(positions.size()))] / step);
    if (slices.empty() || at != slices.back().at)
      slices.push_back({normal, at + 0.0, step * std::round(slab / step), ""});
  }
  return slices;
}

// West to east or south to north, whichever is nearer to the hole's own way, and thick enough to hold it.
Slice section_along(const Points& hole, std::size_t rank, double slab) {
  const Box box = Box::around(hole);
  const std::size_t normal = box.side(0) >= box.side(1) ? 1 : 0;
  const double step = power_of_ten_below(slab, -1);
  return {normal, step * std::round(box.middle(normal) / step),
          step * std::ceil(std::max(slab, box.side(normal) / 2 + step) / step),
          fmt::format("Planned hole {}: ", rank)};
}

Json trace_record(const std::string& name, const Points& line, bool is_planned) {
  Json vertices = Json::array();
  for (std::size_t i = 0; i < line.size(); ++i) {
    std::vector<double> vertex;
    for (const double coordinate : line[i]) vertex.push_back(std::round(100 * coordinate) / 100);
    vertices.push(vertex);
  }
  return Json::object({{"name", name}, {"line", vertices}, {"planned", is_planned}});
}

}  // namespace

std::vector<std::string> axis_titles(const OpenModel& model) {
  std::vector<std::string> titles = model.frame().axes;
  if (model.has_mixed_units() || titles.size() < 2 || titles.size() > 3) return titles;
  const std::vector<std::string> usual{"Easting", "Northing", "Elevation"};
  std::copy_n(usual.begin(), titles.size(), titles.begin());
  return titles;
}

ReportMaps::ReportMaps(const OpenModel& model, std::optional<double> given_cutoff)
    : cutoff(given_cutoff
                 ? *given_cutoff
                 : top_tenth_of(model.loaded.values.empty() ? model.samples.values : model.loaded.values)),
      has_given_cutoff(given_cutoff.has_value()),
      model_(model) {
  using enum Quantity::Kind;
  quantities = {{mean, "mean"}, {model_sd, "model-sd"}, {above, "chance", cutoff}};
}

View& ReportMaps::start_plan(const Grid& grid) {
  View& view = groups.emplace_back().views.emplace_back(grid);
  if (view.stride() > 1)
    notes.push_back(
        fmt::format("The maps here show one row and column in {} of the rasters.", view.stride()));
  return view;
}

void ReportMaps::complete(Job& job, const GridOptions& options, Result& result) {
  if (!groups.empty()) return;
  const std::size_t dims = model_.frame().dims();
  for (const Drift& drift : model_.record.columns.drifts) {
    if (!drift.raster.empty()) continue;
    result.warn(
        {fmt::format("There is no map, since the drift '{}' is known only at the samples. Give --drift {}.",
                     drift.name, shell_word(drift.name + "=RASTER"))});
    return;
  }
  if (dims == 2 && model_.has_mixed_units()) {
    map_settings();
  } else if (dims == 2) {
    map_plan(job, options, result);
  } else if (dims == 3 && !model_.has_mixed_units()) {
    map_slices(job, options, result);
  } else {
    notes.push_back(fmt::format("There is no map, since the samples have {}.", counted(dims, "coordinate")));
  }
}

void ReportMaps::map_plan(Job& job, GridOptions options, Result& result) {
  // The page is in the working CRS, whatever that of the raster.
  if (!options.like.empty()) {
    const Extent box = Raster(std::exchange(options.like, {}), model_.frame().working).extent();
    options.extent = {box.xmin, box.ymin, box.xmax, box.ymax};
  }
  if (!options.out_crs.empty()) {
    if (!options.extent.empty() && options.extent_crs.empty()) options.extent_crs = options.out_crs;
    options.out_crs.clear();
    options.resolution.reset();
  }
  std::optional<MapGrid> grid(std::in_place, job, options, model_);
  if (const std::size_t stride = View::stride_for(grid->grid()); stride > 1) {
    options.resolution = grid->grid().cell_width * static_cast<double>(stride);
    grid.emplace(job, options, model_);
  }
  View& view = start_plan(grid->grid());
  const Mixture& mixture = model_.mixture();
  Result said;
  const auto visit = [&](const CellBatch& batch) {
    view.add(batch.sites.places, quantities_at(mixture, batch.sites, quantities, nullptr));
  };
  grid->stream("Mapping", said, visit);
  result.warn(said.warnings);
}

// Square cells would mean nothing, and the page stretches these to a square.
void ReportMaps::map_settings() {
  constexpr std::size_t kSide = 200;
  const Extent box = extent_of(model_.samples.sites.places);
  const auto cell = [](double side) { return (side > 0 ? side : 1) / kSide; };
  const Grid grid{box.xmin, box.ymax, cell(box.width()), cell(box.height()), kSide, kSide};
  const Sites sites = model_.sites(grid.centres({0, 0, kSide, kSide}));
  start_plan(grid).add(sites.places, quantities_at(model_.mixture(), sites, quantities, nullptr));
}

void ReportMaps::map_slices(Job& job, GridOptions options, Result& result) {
  Result said;
  if (find_record(job.store(), "blocks")) {
    const BlockRules blocks = find_block_rules(job.store(), "", said);
    if (options.topo.empty()) options.topo = blocks.topo;
    if (!options.max_distance) options.max_distance = blocks.max_distance;
  }
  const Footprint footprint = model_.footprint(options.max_distance);
  const Topography topography = open_topography(job, options.topo, model_, said);
  result.warn(said.warnings);
  const Points& samples = model_.samples.sites.places;
  const Box box = Box::around(samples);
  const std::string unit = model_.distance_unit();
  const double margin = std::min(std::max(footprint.margin(), footprint.spacing()), box.diagonal() / 4);
  const auto view_of = [&](Slice slice) {
    const std::size_t up = slice.up();
    const double above = up == 2 ? std::min(margin, box.side(2) / 4 + margin / 10) : margin;
    const Extent extent{box.low[slice.across()] - margin, box.low[up] - above,
                        box.high[slice.across()] + margin, box.high[up] + above};
    slice.name += fmt::format("{} {}, with samples within {}{}", axis_titles(model_)[slice.normal],
                              rounded(slice.at, 10), rounded(slice.slab), unit);
    View view(make_grid(extent, std::sqrt(extent.width() * extent.height() / kSliceCells)), slice);
    Points places{3, {}};
    for (std::size_t cell = 0; cell < view.grid.size(); ++cell) places.push_back(view.place_of(cell));
    const std::vector<char> is_near = footprint.contains(places);
    std::vector<Index> rows = all_rows(places.size());
    std::erase_if(rows, [&](Index i) { return is_near[i] == 0; });
    places = pick(places, rows);
    const std::vector<double> tops = topography.heights(places);
    rows = all_rows(places.size());
    std::erase_if(rows, [&](Index i) { return !(places[i][2] <= tops[i]); });
    const Sites sites = model_.sites(pick(places, rows));
    view.add(sites.places, quantities_at(model_.mixture(), sites, quantities, nullptr));
    return view;
  };
  const double thinnest = box.diagonal() * 1e-4;
  const double section_slab = std::max(footprint.spacing() / 2, thinnest);
  groups = {{"Level", {}}, {"Section", {}}};
  for (std::size_t k = 0; k < std::min(planned.size(), kPlannedSections); ++k)
    groups[1].views.push_back(view_of(section_along(planned[k], k + 1, section_slab)));
  for (std::size_t done = 0; const std::size_t normal : {2, 1, 0}) {
    const double slab = normal == 2 ? std::max(box.side(2) / 80, thinnest) : section_slab;
    ViewGroup& group = groups[normal == 2 ? 0 : 1];
    report(job.context().progress, "Mapping", static_cast<double>(done++) / 3);
    for (const Slice& slice : slices_through(samples, normal, slab)) group.views.push_back(view_of(slice));
    if (normal == 2 || (normal == 1 && planned.empty())) group.first = group.views.size() / 2;
  }
  notes.push_back(fmt::format("Levels and sections show estimates at points, {}{}.",
                              options.max_distance
                                  ? fmt::format("within {}{} of a sample", rounded(footprint.reach()), unit)
                                  : "in the sampled ground",
                              topography.exists() ? " and below the ground's surface" : ""));
}

void ReportMaps::describe(const Store& store, const std::string& label, const std::string& unit,
                          Json& page) const {
  const std::string limit = rounded(cutoff, 10) + unit;
  const bool is_transformed = std::ranges::any_of(model_.record.parts, [](const ModelPart& part) {
    return part.model.transform.kind != Transform::Kind::kNone;
  });
  Json all = Json::array();
  const auto add = [&](View::Quantity k, const std::string& title, const std::string& short_name,
                       const std::string& caption) {
    std::vector<double> joined;
    for (std::size_t g = 0; groups.size() > 1 && g < groups.size(); ++g) {
      for (const View& view : groups[g].views)
        joined.insert(joined.end(), view.cells[k].begin(), view.cells[k].end());
    }
    ColourScale scale =
        colour_scale(groups.size() == 1 ? groups[0].views[0].cells[k] : joined, quantities[k].palette());
    // A map that is all but flat should look so.
    if (k == View::kMean &&
        scale.stops.back() - scale.stops.front() < 0.01 * std::sqrt(variance_of(model_.samples.values)))
      scale = colour_scale(model_.samples.values, Palette::value);
    all.push(Json::object({{"key", quantities[k].name},
                           {"title", title},
                           {"label", short_name},
                           {"caption", caption},
                           {"scale", Json::object({{"stops", scale.stops}, {"colours", scale.colours}})}}));
  };
  add(View::kMean, "Best estimate of " + label, "Estimate",
      "Samples are dots in the same colours. Blank ground has no estimate.");
  add(View::kModelSd, "Where we know least", "Standard deviation",
      fmt::format(
          "Darker is less sure. This is the ground's standard deviation without the nugget{} (model-sd).{}",
          is_transformed ? ", after the transform, so that high grades do not dominate" : "",
          is_transformed && model_.has_domains()
              ? " Each domain has its own transform, so compare only within one."
              : ""));
  add(View::kChance, "Chance of being above " + limit, "Chance",
      has_given_cutoff ? "The chance that a new sample there would be above the cut-off."
                       : "The chance that a new sample there would be among the highest tenth so far. For "
                         "another limit, give --cutoff.");
  Json views = Json::array();
  for (const ViewGroup& group : groups) views.push(to_json(group));
  page.set("quantities", all).set("groups", views);
  Json traces = Json::array();
  if (model_.is_from_holes() && has_holes(store)) {
    const CheckedHoles checked = check_holes(load_holes(store).tables);
    for (const Hole& hole : checked.holes)
      traces.push(trace_record(hole.name, hole.trace.line(hole.length), false));
  }
  for (const Points& hole : planned) traces.push(trace_record("", hole, true));
  page.set("traces", traces);
}

}  // namespace krige
