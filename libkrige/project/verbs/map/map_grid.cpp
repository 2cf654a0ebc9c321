#include "libkrige/project/verbs/map/map_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "libkrige/core/box.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/project/area_file.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {
namespace {

// A default map has about four cells to a sample spacing, within these bounds.
constexpr double kFewestDefaultCells = 100'000;
constexpr double kMostDefaultCells = 1'000'000;

// Across the antimeridian longitudes run on past 180, so that the box does not go round the Earth.
Extent box_in_crs(const Extent& box, const Crs& from, const Crs& to) {
  const Reprojection move(from, to);
  const Extent moved = move.apply(box);
  if (!(moved.width() >= 0)) throw Error("the map has no place in {}. Check --out-crs", to.label);
  if (!to.is_geographic() || moved.width() < 180) return moved;
  constexpr std::size_t kSide = 33;
  const double width = box.width() / (kSide - 1);
  const double height = box.height() / (kSide - 1);
  Points places =
      Grid{box.xmin - width / 2, box.ymax + height / 2, width, height}.centres({0, 0, kSide, kSide});
  move.apply(places);
  for (std::size_t i = 0; i < places.size(); ++i) places[i][0] += places[i][0] < 0 ? 360 : 0;
  const Extent eastward = extent_of(places);
  return eastward.width() < 180 ? eastward : moved;
}

Extent given_extent(const GridOptions& options, const Crs& crs, const Extent& data) {
  const bool is_bare = options.extent_crs.empty();
  try {
    return working_extent(options.extent,
                          is_bare && crs.is_geographic() ? options.out_crs : options.extent_crs, crs, data);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (!is_bare || options.out_crs.empty()) throw;
    throw Error("{}. With --out-crs it is read in that CRS, unless --extent-crs is given", error.what());
  }
}

}  // namespace

Crs output_crs(const GridOptions& options, const Frame& frame) {
  if (options.out_crs.empty()) return frame.working;
  if (!options.like.empty() || !options.section.empty())
    throw UsageError("--out-crs cannot go with --like, which gives the CRS, or --section, which has none");
  if (frame.working.empty()) throw Error("--out-crs needs samples that have a CRS. Import them with --crs");
  Crs crs = parse_crs(options.out_crs, "--out-crs");
  if (crs.empty()) throw UsageError("--out-crs takes a CRS, such as EPSG:4326");
  return crs;
}

void check_grid_flags(const GridOptions& options, const Frame& frame) {
  const bool is_cut = options.level || !options.section.empty();
  if (is_cut && (frame.dims() != 3 || (options.level && !options.section.empty())))
    throw UsageError("give one of --level and --section, and only for a 3D model");
  if (frame.dims() != 2 && !is_cut) {
    throw Error(
        "a map needs samples with two coordinates, and these have {} ({}). {}mport them with --z none, or "
        "use predict",
        frame.dims(), listed(frame.axes, 6),
        frame.dims() == 3 ? "Give --level Z or --section X1,Y1,X2,Y2, i" : "I");
  }
  if (const std::vector<double>& ends = options.section; !ends.empty()) {
    if (ends.size() != 4 || (ends[0] == ends[2] && ends[1] == ends[3]))
      throw UsageError("--section takes two different points: X1,Y1,X2,Y2");
    if (!options.like.empty() || !options.extent_crs.empty() ||
        (!options.extent.empty() && options.extent.size() != 4))
      throw UsageError(
          "with --section, --extent is START,ZMIN,END,ZMAX along the line, and there is no --like");
  }
  if (!options.like.empty() && (!options.extent.empty() || options.resolution)) {
    throw UsageError("--like gives the whole grid, so it cannot go with --extent or --resolution");
  }
  if (options.extent.empty() && !options.extent_crs.empty())
    throw UsageError("--extent-crs goes with --extent");
  if (options.resolution && !(*options.resolution > 0)) {
    throw UsageError("--resolution must be above zero, not {}", *options.resolution);
  }
}

MapGrid::MapGrid(Job& job, const GridOptions& options, const OpenModel& model)
    : job_(job),
      options_(options),
      model_(model),
      footprint_(options.footprint),
      crs_(output_crs(options, model.frame())) {
  check_grid_flags(options, model.frame());
  const Points& places = model.samples.sites.places;
  const Extent data = extent_of(places);
  if (lower(options.mask) == "hull") {
    mask_ = Area::hull(places);
  } else if (!options.mask.empty() && lower(options.mask) != "none") {
    mask_ = read_area(job, options.mask, model.frame(), said_);
    require_near_data(mask_->extent(), data, "--mask " + options.mask);
  }
  const bool names_area = !options.extent.empty() || !options.like.empty() ||
                          (mask_ ? mask_->is_bounded() : !options.mask.empty());
  uses_footprint_ = options.max_distance || (!names_area && !model.has_mixed_units());
  topography_ = open_topography(job, options.topo, model, said_);
  if (!options.section.empty()) crs_ = {};
  choose_grid(data);
  if (!to_working_.datum_shift().empty()) said_.say("{}", to_working_.datum_shift());
  static_cast<void>(model.sites(Points()));  // Refuses a drift with no raster before the work starts.
}

Extent MapGrid::section_extent() const {
  const std::vector<double>& ends = options_.section;
  const Points& places = model_.samples.sites.places;
  require_near_data(extent_of({2, ends}), extent_of(places), "--section");
  if (const std::vector<double>& box = options_.extent; !box.empty()) return {box[0], box[1], box[2], box[3]};
  const Box box = Box::around(places);
  const double margin = std::min(footprint().margin(2), box.diagonal());
  return {0, box.low[2] - margin, std::hypot(ends[2] - ends[0], ends[3] - ends[1]), box.high[2] + margin};
}

void MapGrid::lift(Points& places) const {
  to_working_.apply(places);
  const std::vector<double>& ends = options_.section;
  if (!options_.level && ends.empty()) return;
  const double length = ends.empty() ? 0 : std::hypot(ends[2] - ends[0], ends[3] - ends[1]);
  Points lifted{3, {}};
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto cell = places[i];
    lifted.push_back(options_.level ? std::array{cell[0], cell[1], *options_.level}
                                    : std::array{std::lerp(ends[0], ends[2], cell[0] / length),
                                                 std::lerp(ends[1], ends[3], cell[0] / length), cell[1]});
  }
  places = std::move(lifted);
}

Extent MapGrid::default_extent(const Extent& data) const {
  if (mask_ && mask_->is_bounded()) return mask_->extent();
  if (model_.has_mixed_units()) return data;
  const double widest = std::max({data.width(), data.height(), Footprint::kSpacings * footprint().spacing()});
  return data.padded(std::min(footprint().margin(), widest));
}

void MapGrid::choose_grid(const Extent& data) {
  if (!options_.like.empty()) {
    const Raster like(job_.input(options_.like), crs_);
    require_near_data(like.extent(), data, "--like " + options_.like.string());
    grid_ = like.grid();
    to_working_ = Reprojection(like.crs(), crs_);
    crs_ = like.crs();
    return;
  }
  const Crs& working = model_.frame().working;
  to_working_ = Reprojection(crs_, working);
  if (options_.cells) {
    grid_ = *options_.cells;
    return;
  }
  const auto on_grid = [&](const Extent& box) { return box_in_crs(box, working, crs_); };
  const Extent extent = !options_.section.empty() ? section_extent()
                        : options_.extent.empty() ? on_grid(default_extent(data))
                                                  : given_extent(options_, crs_, on_grid(data));
  if (crs_.is_geographic() && options_.resolution > std::max(extent.width(), extent.height())) {
    throw UsageError("--resolution {} is in degrees with this --out-crs, and wider than the map. Try {}",
                     *options_.resolution, default_resolution(extent));
  }
  if (model_.has_mixed_units() && !options_.resolution && extent.width() > 0 && extent.height() > 0) {
    constexpr std::size_t kSide = 400;  // No one cell size suits two units.
    grid_ = {extent.xmin, extent.ymax, extent.width() / kSide, extent.height() / kSide, kSide, kSide};
    return;
  }
  const double resolution = options_.resolution ? *options_.resolution : [&] {
    const Extent ground = to_working_.apply(extent);
    const double cells = ground.width() * ground.height() / std::pow(footprint().spacing() / 4, 2);
    return default_resolution(extent, std::clamp(cells, kFewestDefaultCells, kMostDefaultCells));
  }();
  const bool keeps_edges = !options_.extent.empty() && options_.extent_crs.empty();
  grid_ = make_grid(keeps_edges ? extent : snapped(extent, resolution), resolution);
}

const Footprint& MapGrid::footprint() const {
  if (!footprint_) footprint_ = std::make_shared<const Footprint>(model_.footprint(options_.max_distance));
  return *footprint_;
}

std::size_t MapGrid::add_raster(const std::filesystem::path& file, const std::vector<std::string>& bands,
                                const std::string& unit, Palette palette) {
  const Model& model = model_.model();
  RasterLayout layout{grid_, crs_, bands, unit};
  layout.palette = palette;
  layout.metadata = {{"MODEL", model_.name},
                     {"LAYER", model_.loaded.layer.name},
                     {"VALUE", model_.loaded.query.value},
                     {"KERNEL", to_string(model.kernel)},
                     {"TREND", word_for(model.trend.degree, kTrendNames)},
                     {"TRANSFORM", std::string(name_of(model.transform.kind))},
                     {"UNITS", unit}};
  if (options_.level) layout.metadata.emplace_back("LEVEL", number_text(*options_.level));
  if (!options_.section.empty())
    layout.metadata.emplace_back("SECTION", fmt::format("{}", fmt::join(options_.section, ",")));
  if (model_.has_domains()) {
    std::erase_if(layout.metadata,
                  [](const auto& item) { return is_among(item.first, "KERNEL TREND TRANSFORM"); });
    layout.metadata.emplace_back("DOMAINS", listed(model_.domain_names()));
  }
  writers_.emplace_back();
  if (job_.context().team->is_leader()) writers_.back().emplace(file, layout, options_.format);
  return writers_.size() - 1;
}

void MapGrid::describe(std::size_t cells, std::size_t without_drift, Result& result) const {
  if (cells == 0 && model_.frame().dims() == 3) {
    const Box box = Box::around(model_.samples.sites.places);
    throw Error(
        "the cut has no ground within reach of a sample. They lie from {:.7g} to {:.7g}. Check --level or "
        "--section, --max-distance and --topo",
        fmt::join(box.low, ","), fmt::join(box.high, ","));
  }
  if (cells == 0) {
    throw Error(
        "no cell's centre lies within {}. Give a smaller --resolution, or change --mask or --max-distance",
        mask_ ? "the mask" : "reach of a sample");
  }
  if (cells == without_drift)
    throw Error("the drift raster has no data on this grid. Check its CRS and extent");
  cells -= without_drift;
  const Extent box = grid_.extent();
  const std::string unit = model_.distance_unit();
  result.json.set("grid",
                  Json::object({{"columns", grid_.columns},
                                {"rows", grid_.rows},
                                {"extent", std::vector{box.xmin, box.ymin, box.xmax, box.ymax}},
                                {"resolution", std::vector{grid_.cell_width, grid_.cell_height}},
                                {"crs", crs_.empty() ? Json() : Json(crs_.label)},
                                {"cells", cells},
                                {"without_drift", without_drift},
                                {"max_distance", uses_footprint_ ? Json(footprint().reach()) : Json()}}));
  result.say("Grid: {} x {} cells of {:.6g}{}, over {:.10g},{:.10g},{:.10g},{:.10g}{}.", grid_.columns,
             grid_.rows, grid_.cell_width, length_unit(crs_), box.xmin, box.ymin, box.xmax, box.ymax,
             crs_.empty() ? "" : " in " + crs_.label);
  if (options_.level) result.say("It cuts the model at z = {}.", *options_.level);
  if (!options_.section.empty())
    result.say("It is a section: x is the distance along the line, and y is the elevation.");
  result.text += said_.text;
  result.warn(said_.warnings);
  const std::string blank = counted(grid_.size() - cells - without_drift, "cell");
  if (model_.record.columns.domain_map) {
    result.say("{} left blank: in no polygon of a sampled domain{}{}.", blank, mask_ ? ", or masked" : "",
               uses_footprint_ ? ", or too far from the samples (--max-distance)" : "");
  } else if (uses_footprint_ && !options_.max_distance) {
    result.say(
        "{} left blank, being {}{}outside the sampled ground, whose spacing is {}{}. Change that with "
        "--max-distance D or --mask none.",
        blank, mask_ ? "masked, or " : "", topography_.exists() ? "in the air, or " : "",
        rounded(footprint().spacing()), unit);
  } else if (uses_footprint_ || mask_) {
    result.say("{} left blank by {}.", blank,
               !mask_            ? "--max-distance"
               : uses_footprint_ ? "--mask and --max-distance"
                                 : "--mask");
  }
  if (without_drift > 0) {
    result.warn(
        {fmt::format("{} left blank, where a drift raster has no data.", counted(without_drift, "cell"))});
  }
}

}  // namespace krige
