#include "libkrige/project/verbs/map/map_contours.hpp"

#include "libkrige/core/error.hpp"
#include "libkrige/io/raster/contours.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {
namespace {

/// Those of the lines and of the bands, which only Shapefiles keep apart.
std::array<std::filesystem::path, 2> contour_files(const ContourOptions& options,
                                                   const std::filesystem::path& folder) {
  const std::string format = options.format.empty() ? "gpkg" : options.format;
  if (!is_among(format, "gpkg shp dxf")) throw UsageError("--contour-format takes gpkg, shp or dxf");
  const std::filesystem::path lines = folder / ("contours." + format);
  return {lines, format == "shp" ? folder / "contour_bands.shp" : lines};
}

}  // namespace

void claim_contour_files(Job& job, const ContourOptions& options, const std::filesystem::path& folder) {
  if (options.levels.empty() && !options.format.empty())
    throw UsageError("--contour-format goes with --contours");
  if (options.levels.empty()) return;
  static_cast<void>(ContourLevels(options.levels));
  for (const std::filesystem::path& file : contour_files(options, folder)) job.output(file, "map");
}

void write_contours(Job& job, const ContourOptions& options, const std::filesystem::path& raster,
                    const Crs& crs, const BandStatistics& values, Result& result) {
  if (options.levels.empty()) return;
  report(job.context().progress, "Contouring", 0);
  const ContourLevels asked(options.levels);
  const std::vector<double> levels = asked.between(values.minimum, values.maximum);
  Contours made(job.output(raster, "map"), crs, values, levels);
  const auto [lines, bands] = contour_files(options, raster.parent_path());
  result.json.set("contours", Json::object({{"path", lines.string()},
                                            {"bands_path", bands.string()},
                                            {"levels", levels},
                                            {"lines", made.lines.shapes.size()},
                                            {"bands", made.bands.shapes.size()}}));
  result.say("Wrote {}{}: {} of the mean at {}, and {}.", lines.string(),
             lines == bands ? "" : " and " + bands.string(),
             counted(made.lines.shapes.size(), "contour line"), counted(levels.size(), "level"),
             counted(made.bands.shapes.size(), "band"));
  const std::string range =
      fmt::format("the map runs from {} to {}", rounded(values.minimum), rounded(values.maximum));
  if (asked.listed() > levels.size()) {
    result.warn(
        {fmt::format("No contour at {}, as {}.", counted(asked.listed() - levels.size(), "level"), range)});
  } else if (levels.empty()) {
    result.warn({fmt::format("No contour at a step of {}, as {}.", options.levels, range)});
  }
  std::vector<ShapeTable> layers;
  layers.push_back(std::move(made.bands));
  if (lines != bands) write_shapes(job.output(bands, "map"), std::exchange(layers, {}));
  layers.insert(layers.begin(), std::move(made.lines));
  write_shapes(job.output(lines, "map"), std::move(layers));
}

}  // namespace krige
