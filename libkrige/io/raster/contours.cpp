#include "libkrige/io/raster/contours.hpp"

#include <fmt/ranges.h>
#include <gdal_alg.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/geometry/polygon_cells.hpp"
#include "libkrige/io/area/area_rings.hpp"
#include "libkrige/io/columns/lab_value.hpp"
#include "libkrige/io/gdal.hpp"
#include "libkrige/io/store/styles.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

constexpr double kMostContourLevels = 1000;

/// Calls `use` with each line and its level, or with each band and its upper level.
void trace_contours(GDALRasterBand& band, std::span<const double> levels, bool as_bands,
                    const std::function<void(const OGRGeometry&, double)>& use) {
  const gdal::Scope scope;
  const gdal::Dataset memory(
      GetGDALDriverManager()->GetDriverByName("Memory")->Create("", 0, 0, 0, GDT_Unknown, nullptr));
  OGRLayer* layer = memory->CreateLayer("traced", nullptr, as_bands ? wkbMultiPolygon : wkbLineString);
  OGRFieldDefn column("level", OFTReal);
  scope.check("cannot trace the contours", layer != nullptr && layer->CreateField(&column) == OGRERR_NONE);
  CPLStringList options;
  options.SetNameValue("FIXED_LEVELS", fmt::format("{}", fmt::join(levels, ",")).c_str());
  options.SetNameValue(as_bands ? "ELEV_FIELD_MAX" : "ELEV_FIELD", "0");
  options.SetNameValue("POLYGONIZE", as_bands ? "YES" : "NO");
  int has_blanks = 0;
  const double blank = band.GetNoDataValue(&has_blanks);
  if (has_blanks != 0)
    options.SetNameValue("NODATA", fmt::format("{}", static_cast<double>(static_cast<float>(blank))).c_str());
  scope.check("cannot trace the contours",
              GDALContourGenerateEx(&band, layer, options.List(), nullptr, nullptr) == CE_None);
  for (const auto& feature : *layer) {
    const OGRGeometry* geometry = feature->GetGeometryRef();
    if (geometry != nullptr && geometry->IsEmpty() == 0) use(*geometry, feature->GetFieldAsDouble(0));
  }
}

/// GDAL's rings may touch themselves where cells meet at a corner, which a GIS refuses to overlay.
std::vector<Ring> valid_rings(const OGRGeometry& band) {
  const gdal::Scope scope;
  const std::unique_ptr<OGRGeometry> mended(band.IsValid() != 0 ? nullptr : band.MakeValid());
  return rings_of(mended ? *mended : band);
}

std::string cad_name(double level) {
  std::string name = number_text(level);
  std::ranges::replace(name, '.', '_');
  std::erase(name, '+');
  return name;
}

}  // namespace

ContourLevels::ContourLevels(const std::string& given) {
  const CPLStringList words(
      CSLTokenizeString2(given.c_str(), ",", CSLT_STRIPLEADSPACES | CSLT_STRIPENDSPACES));
  for (int i = 0; i < words.size(); ++i) levels_.push_back(plain_number(words[i]));
  const bool is_step = given.find(',') == std::string::npos;
  if (levels_.empty() || !std::ranges::all_of(levels_, [](double level) { return std::isfinite(level); }) ||
      (is_step && !(levels_[0] > 0))) {
    throw UsageError(
        "--contours takes a step above zero, or levels such as 200,500. One level is 500, with its comma. It "
        "cannot be '{}'",
        given);
  }
  if (is_step) step_ = std::exchange(levels_, {})[0];
  std::ranges::sort(levels_);
  levels_.erase(std::unique(levels_.begin(), levels_.end()), levels_.end());
}

std::vector<double> ContourLevels::between(double least, double most) const {
  std::vector<double> levels = levels_;
  const double count = step_ > 0 ? std::ceil((most - least) / step_) : static_cast<double>(levels.size());
  if (!(count <= kMostContourLevels)) {
    throw Error(
        "--contours gives {:.0f} levels from {:.4g} to {:.4g}, and the limit is {}. Give a larger step",
        count, least, most, kMostContourLevels);
  }
  // To 15 digits, so that three steps of 0.1 are 0.3.
  for (int k = 0; step_ > 0 && k <= count; ++k)
    levels.push_back(plain_number(fmt::format("{:.15g}", (std::floor(least / step_) + k) * step_)));
  std::erase_if(levels, [&](double level) { return !(level > least && level < most); });
  return levels;
}

Contours::Contours(const std::filesystem::path& raster, const Crs& crs, const BandStatistics& values,
                   std::span<const double> levels)
    : lines{"contours", crs, true, {}, {{"level"}}, style::contour_lines()},
      bands{"contour_bands", crs, false, {}, {{"lower"}, {"upper"}, {"area"}}} {
  gdal::register_all_drivers();
  const gdal::Scope scope;
  const gdal::Dataset dataset(GDALDataset::Open(std::filesystem::absolute(raster).c_str(), GDAL_OF_RASTER));
  scope.check("cannot read the map back for its contours", dataset != nullptr);
  GDALRasterBand& band = *dataset->GetRasterBand(1);
  // GDAL gives a level back as it printed it.
  const auto position = [](std::span<const double> all, double level) {
    return std::ranges::min_element(all, {}, [&](double each) { return std::abs(each - level); }) -
           all.begin();
  };
  if (!levels.empty()) {
    trace_contours(band, levels, false, [&](const OGRGeometry& line, double level) {
      level = levels[position(levels, level)];
      lines.shapes.push_back({{corners_of(*line.toLineString())}});
      lines.fields[0].numbers.push_back(lines.elevations.emplace_back(level));
      lines.cad_layers.push_back("CONTOUR_" + cad_name(level));
    });
  }
  std::vector<double> edges{values.minimum};
  edges.insert(edges.end(), levels.begin(), levels.end());
  edges.push_back(values.maximum);
  // Versions of GDAL differ on what lies beyond the outer levels, so nothing does.
  std::vector<double> beyond = edges;
  const double margin = 1 + std::abs(values.minimum) + std::abs(values.maximum);
  beyond.front() -= margin;
  beyond.back() += margin;
  trace_contours(band, beyond, true, [&](const OGRGeometry& shape, double upper) {
    const auto tops = std::span(edges).subspan(1);
    const auto k = static_cast<std::size_t>(position(tops, upper));
    bands.shapes.push_back(valid_rings(shape));
    bands.fields[0].numbers.push_back(bands.elevations.emplace_back(edges[k]));
    bands.fields[1].numbers.push_back(edges[k + 1]);
    bands.fields[2].numbers.push_back(crs.is_geographic() ? kNoNumber : area_of(bands.shapes.back()));
    bands.cad_layers.push_back(k == 0 ? "BAND_LOWEST" : "BAND_FROM_" + cad_name(edges[k]));
  });
  bands.style = style::contour_bands(levels);
}

}  // namespace krige
