#include "libkrige/io/store/styles.hpp"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <functional>

#include "libkrige/io/text.hpp"

namespace krige::style {
namespace {

constexpr std::string_view kFirstLine = "<!-- Style by krige -->";
constexpr double kBeyondAll = 1e300;

std::string document(const std::string& content, bool has_labels = false) {
  return fmt::format(
      "{}\n<qgis version=\"3.22.0\" styleCategories=\"Symbology|Labeling\" "
      "labelsEnabled=\"{:d}\">\n{}</qgis>\n",
      kFirstLine, has_labels, content);
}

// Sizes are in millimetres.
std::string dot(std::size_t name, std::string_view fill, double size, std::string_view edge = "#202020",
                double edge_width = 0.2) {
  return fmt::format(
      R"(<symbol type="marker" name="{}"><layer class="SimpleMarker"><prop k="name" v="circle"/>)"
      R"(<prop k="color" v="{}"/><prop k="size" v="{}"/><prop k="outline_color" v="{}"/>)"
      R"(<prop k="outline_width" v="{}"/></layer></symbol>)"
      "\n",
      name, fill, size, edge, edge_width);
}

std::string filled(std::size_t name, std::string_view fill, bool has_edge) {
  return fmt::format(
      R"(<symbol type="fill" name="{}"><layer class="SimpleFill"><prop k="color" v="{}"/>)"
      R"(<prop k="outline_color" v="#202020"/><prop k="outline_style" v="{}"/></layer></symbol>)"
      "\n",
      name, fill, has_edge ? "solid" : "no");
}

constexpr std::string_view kPlainLine =
    R"(<symbol type="line" name="0"><layer class="SimpleLine"><prop k="line_color" v="#202020"/>)"
    R"(<prop k="line_width" v="0.3"/></layer></symbol>)"
    "\n";

std::string single(const std::string& symbol) {
  return fmt::format("<renderer-v2 type=\"singleSymbol\"><symbols>\n{}</symbols></renderer-v2>\n", symbol);
}

// The classes are below the first break, between the breaks, above the last, and then for no number.
std::string graduated(const std::string& column, std::span<const double> breaks,
                      const std::function<std::string(std::size_t)>& symbol) {
  std::string ranges;
  std::string symbols;
  for (std::size_t k = 0; k <= breaks.size(); ++k) {
    const double lower = k == 0 ? -kBeyondAll : breaks[k - 1];
    const double upper = k == breaks.size() ? kBeyondAll : breaks[k];
    const std::string label = breaks.empty()       ? "all"
                              : k == 0             ? fmt::format("up to {:.9g}", upper)
                              : k == breaks.size() ? fmt::format("over {:.9g}", lower)
                                                   : fmt::format("{:.9g} to {:.9g}", lower, upper);
    ranges += fmt::format("<range lower=\"{}\" upper=\"{}\" symbol=\"{}\" label=\"{}\"/>\n", lower, upper, k,
                          label);
    symbols += symbol(k);
  }
  // A row with no number, such as one below detection, would otherwise not be drawn at all.
  ranges += fmt::format("<range lower=\"{0}\" upper=\"{0}\" symbol=\"{1}\" label=\"no number\"/>\n",
                        -2 * kBeyondAll, breaks.size() + 1);
  symbols += symbol(breaks.size() + 1);
  const std::string value = fmt::format("coalesce({}, {})", sql_name(column), -2 * kBeyondAll);
  return document(
      fmt::format("<renderer-v2 type=\"graduatedSymbol\" "
                  "attr=\"{}\">\n<ranges>\n{}</ranges>\n<symbols>\n{}</symbols>\n</renderer-v2>\n",
                  markup_text(value), ranges, symbols));
}

std::string classes(const std::string& column, const std::vector<double>& breaks,
                    const std::vector<std::string>& colours, const std::vector<double>& sizes,
                    std::size_t dark_colours = 0) {
  return graduated(column, breaks, [&](std::size_t k) {
    return k < colours.size() ? dot(k, colours[k], sizes[k], k < dark_colours ? "#ffffff" : "#202020")
                              : dot(k, "#ffffff", 1);
  });
}

// At `share` of the way along the colours.
std::string blended(std::span<const std::string> colours, double share) {
  const double at = share * static_cast<double>(colours.size() - 1);
  const std::size_t k = std::min(static_cast<std::size_t>(at), colours.size() - 2);
  std::string colour = "#";
  for (const std::size_t start : {1, 3, 5}) {
    const auto channel = [&](std::size_t i) {
      return 1.0 * std::stoi(colours[i].substr(start, 2), nullptr, 16);
    };
    colour += fmt::format("{:02x}",
                          std::lround(std::lerp(channel(k), channel(k + 1), at - static_cast<double>(k))));
  }
  return colour;
}

}  // namespace

std::string raster(const ColourScale& scale) {
  std::string items;
  for (std::size_t k = 0; k < scale.stops.size(); ++k) {
    items += fmt::format("<item value=\"{0}\" label=\"{0:.9g}\" color=\"{1}\" alpha=\"255\"/>\n",
                         scale.stops[k], scale.colours[k]);
  }
  return document(fmt::format(
      "<pipe><rasterrenderer type=\"singlebandpseudocolor\" band=\"1\" opacity=\"1\" "
      "classificationMin=\"{0}\" "
      "classificationMax=\"{1}\">\n<rastershader><colorrampshader colorRampType=\"INTERPOLATED\" clip=\"0\" "
      "minimumValue=\"{0}\" maximumValue=\"{1}\">\n{2}<rampLegendSettings useContinuousLegend=\"0\"/>\n"
      "</colorrampshader></rastershader></rasterrenderer></pipe>\n",
      scale.stops.front(), scale.stops.back(), items));
}

std::string plain(bool of_lines) {
  return document(single(of_lines ? std::string(kPlainLine) : dot(0, "#202020", 1.4, "#ffffff")));
}

std::string graded(const std::string& column, const ColourScale& scale) {
  const std::vector<double> breaks(scale.stops.begin() + 1, scale.stops.end());
  return classes(column, breaks, scale.colours, std::vector(scale.colours.size(), 2.0),
                 scale.colours.size() / 2);
}

std::string graded_areas(const std::string& column, const ColourScale& scale) {
  return graduated(column, std::span(scale.stops).subspan(1), [&](std::size_t k) {
    return filled(k, k < scale.colours.size() ? scale.colours[k] : "#ffffff", true);
  });
}

std::string contour_lines() {
  return document(
      single(std::string(kPlainLine)) +
          R"(<labeling type="simple"><settings><text-style fieldName="level" fontSize="7" textColor="0,0,0,255" )"
          R"(textOpacity="1"><text-buffer bufferDraw="1" bufferSize="0.6" bufferColor="255,255,255,255"/></text-style>)"
          R"(<placement placement="2" placementFlags="1"/><rendering drawLabels="1"/></settings></labeling>)"
          "\n",
      true);
}

std::string contour_bands(std::span<const double> levels) {
  const std::vector<std::string> colours = colour_scale({}, Palette::value).colours;
  const auto last = static_cast<double>(std::max<std::size_t>(levels.size(), 1));
  return graduated("upper", levels, [&](std::size_t k) {
    return filled(k, k <= levels.size() ? blended(colours, static_cast<double>(k) / last) : "#ffffff", false);
  });
}

std::string plan() {
  return document(
      single(dot(0, "#ffffff", 5, "#d7191c", 0.6)) +
          R"(<labeling type="simple"><settings><text-style fieldName="rank" fontSize="8" fontWeight="75" )"
          R"(textColor="0,0,0,255" textOpacity="1"/><placement placement="1" quadOffset="4"/>)"
          R"(<rendering drawLabels="1" displayAll="1"/></settings></labeling>)"
          "\n",
      true);
}

std::string residuals() {
  return classes("standardised", {-3, -2, 0, 2, 3},
                 {"#2166ac", "#67a9cf", "#d1e5f0", "#fddbc7", "#ef8a62", "#b2182b"}, {4, 3, 1.6, 1.6, 3, 4});
}

std::filesystem::path side_car(const std::filesystem::path& file) {
  return std::filesystem::path(file).replace_extension(".qml");
}

bool is_ours(const std::filesystem::path& side_car) {
  std::string line;
  return std::filesystem::is_regular_file(side_car) && std::getline(std::ifstream(side_car), line) &&
         line == kFirstLine;
}

void put(const Database& database, const std::string& table, const std::string& qml) {
  // The table is QGIS's own, so QGIS may have made it already, or removed it.
  database.run_script(
      "CREATE TABLE IF NOT EXISTS layer_styles (id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, "
      "f_table_catalog TEXT(256), f_table_schema TEXT(256), f_table_name TEXT(256), f_geometry_column "
      "TEXT(256), "
      "styleName TEXT(30), styleQML TEXT, styleSLD TEXT, useAsDefault BOOLEAN, description TEXT, owner "
      "TEXT(30), "
      "ui TEXT(30), update_time DATETIME DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ', 'now')));"
      "INSERT OR IGNORE INTO gpkg_contents (table_name, data_type, identifier) "
      "VALUES ('layer_styles', 'attributes', 'layer_styles')");
  database.run("DELETE FROM layer_styles WHERE f_table_name = ?1 AND substr(styleQML, 1, length(?2)) = ?2",
               table, kFirstLine);
  database.run(
      "INSERT INTO layer_styles (f_table_catalog, f_table_schema, f_table_name, f_geometry_column, "
      "styleName, "
      "styleQML, useAsDefault, update_time) VALUES ('', '', ?1, 'geom', 'krige', ?2, "
      "NOT EXISTS (SELECT 1 FROM layer_styles WHERE f_table_name = ?1 AND useAsDefault), NULL)",
      table, qml);
}

}  // namespace krige::style
