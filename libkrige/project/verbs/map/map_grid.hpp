#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "libkrige/io/area/area.hpp"
#include "libkrige/io/raster/raster_writer.hpp"
#include "libkrige/project/topography.hpp"

namespace krige {

/// The flags of every verb that writes rasters. Naming an area by `extent`, `like` or `mask` lifts the
/// footprint, unless `max_distance` is given too.
struct GridOptions {
  std::vector<double> extent = {};
  std::string extent_crs = {};
  std::optional<double> resolution = {};
  std::filesystem::path like = {};
  std::string mask = {};  ///< hull, none or a file.
  std::optional<double> max_distance = {};
  RasterFormat format = {};
  // A 3D model is cut at one elevation, or along a line in plan.
  std::optional<double> level = {};
  std::vector<double> section = {};
  std::string topo = {};
  std::string out_crs = {};  ///< Of the grid, and so of `resolution` and a bare `extent`.
  // What the maps of a suite share: the grid that these flags give for them all, and the samples' footprint.
  std::optional<Grid> cells = {};
  std::shared_ptr<const Footprint> footprint = {};
};

/// Refuses flags that do not go together, and a frame that cannot be mapped. A `MapGrid` does this too.
void check_grid_flags(const GridOptions& options, const Frame& frame);

/// The CRS of --out-crs, or else the working one.
Crs output_crs(const GridOptions& options, const Frame& frame);

/// Some tiles that lie together, and those of their cells that get a value.
class CellBatch {
 public:
  Sites sites;  ///< In the working CRS, with their drifts. There may be none.

  /// Writes the tiles of a raster from `MapGrid::add_raster`, from a value for each site. The other cells get
  /// no data.
  void write(std::size_t raster, std::span<const double> values, std::size_t band = 0) const;

 private:
  friend class MapGrid;
  std::vector<Tile> tiles_;
  std::vector<char> is_wanted_;  ///< For each cell, tile by tile.
  const Deliver* deliver_ = nullptr;
};

/// The cells that a verb's rasters have, which of them get a value, and the loop over them.
class MapGrid {
 public:
  /// Threads may call it at once.
  using Visit = std::function<void(const CellBatch&)>;

  /// Refuses flags that give no usable grid, and a model that is neither 2D nor cut.
  MapGrid(Job& job, const GridOptions& options, const OpenModel& model);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Crs& crs() const { return crs_; }
  [[nodiscard]] const Footprint& footprint() const;

  /// Starts a raster on this grid in the chosen format, with the model in its metadata, and gives its number.
  /// `file` is from `Job::output`.
  std::size_t add_raster(const std::filesystem::path& file, const std::vector<std::string>& bands,
                         const std::string& unit, Palette palette = Palette::value);

  /// Calls `visit` on one batch after another, showing progress, so that memory does not grow with the grid.
  /// They are shared among the job's team, whose followers stop here. Then describes the grid in `result`,
  /// under `grid`, completes the rasters, and gives the statistics of each one's bands. Refuses an empty map.
  /// With several `bands` a visit needs more memory, so batches are smaller, and fewer are visited at once.
  std::vector<std::vector<BandStatistics>> stream(std::string_view stage, Result& result, const Visit& visit,
                                                  std::size_t bands = 1);

 private:
  [[nodiscard]] Extent section_extent() const;
  /// Turns the centres of cells into places in the model.
  void lift(Points& places) const;
  /// In the working CRS: the mask's, or the footprint's.
  [[nodiscard]] Extent default_extent(const Extent& data) const;
  void choose_grid(const Extent& data);
  [[nodiscard]] CellBatch batch_of(const Tile& square) const;
  void visit_squares(std::span<const Tile> squares, const Visit& visit, const Deliver& deliver) const;
  void describe(std::size_t cells, std::size_t without_drift, Result& result) const;

  Job& job_;
  GridOptions options_;
  const OpenModel& model_;
  bool uses_footprint_ = false;
  mutable std::shared_ptr<const Footprint> footprint_;
  std::optional<Area> mask_;
  Topography topography_;
  Result said_;
  Grid grid_;
  Crs crs_;
  Reprojection to_working_;
  std::vector<std::optional<RasterWriter>> writers_;  ///< Only the leader has any open.
};

}  // namespace krige
