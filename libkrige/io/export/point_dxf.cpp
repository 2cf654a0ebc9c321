// Release 12, which every CAD and mining package reads. Unlike GDAL's template it names no unit, so nothing
// is scaled when it is inserted into another drawing.
#include <cpl_string.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "libkrige/io/export/dxf.hpp"
#include "libkrige/io/export/point_writers.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

// One line of Windows-1252, in which nothing is taken for a control code.
std::string dxf_text(const std::string& text) {
  const std::unique_ptr<wchar_t, void (*)(void*)> wide(
      CPLRecodeToWChar(text.c_str(), CPL_ENC_UTF8, CPL_ENC_UCS2), VSIFree);
  std::string plain;
  for (const wchar_t* letter = wide.get(); letter != nullptr && *letter != 0 && plain.size() < 240;
       ++letter) {
    const bool is_in_code_page = *letter <= '~' || (*letter >= 0xA0 && *letter <= 0xFF);
    const bool starts_code =
        (*letter == '\\' && letter[1] != 0 && letter[2] == '+') || (*letter == '%' && letter[1] == '%');
    if (!is_in_code_page || starts_code) {
      plain += fmt::format("\\U+{:04X}", static_cast<unsigned>(*letter));
    } else {
      plain += *letter == '^' ? "^ " : std::string(1, static_cast<char>(std::max(*letter, L' ')));
    }
  }
  return plain;
}

// x has the code `first`, y ten more, and z twenty.
std::string dxf_place(std::span<const double> place, std::size_t first = 10) {
  std::string text;
  for (std::size_t k = 0; k < std::clamp<std::size_t>(place.size(), 2, 3); ++k)
    text += fmt::format("{}\n{}\n", first + 10 * k, number_text(k < place.size() ? place[k] : 0));
  return text;
}

// `height` is that of labels.
void start_drawing(std::ofstream& stream, const Crs& crs, double height) {
  stream << fmt::format(
      "0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n9\n$DWGCODEPAGE\n3\nANSI_1252\n9\n$PDMODE\n70\n34\n9\n$"
      "PDSIZE\n40\n{:.3g}\n",
      height / 2);
  std::string wkt = crs.wkt;
  std::erase(wkt, '\n');
  for (std::size_t start = 0, end = 0; start < wkt.size(); start = end) {
    end = std::min(start + 200, wkt.size());
    while ((wkt[end] & 0xC0) == 0x80) ++end;
    stream << fmt::format("999\n{}{}|\n", dxf::kCrsComment, wkt.substr(start, end - start));
  }
  stream << "0\nENDSEC\n0\nSECTION\n2\nENTITIES\n";
}

}  // namespace

void write_point_dxf(const std::filesystem::path& file, const PointRows& rows) {
  std::ofstream stream(file, std::ios::binary);
  const Extent box = extent_of(rows.places);
  const double side = std::max(box.width(), box.height());
  const double height = side > 0 ? side / std::max(50.0, 8 * std::sqrt(rows.places.size())) : 1;
  start_drawing(stream, rows.crs, height);
  const std::vector<std::string> labels = rows.labels();
  for (std::size_t row = 0; row < rows.places.size(); ++row) {
    if (std::isnan(rows.places[row][0])) continue;
    const std::string place = dxf_place(rows.places[row]);
    stream << fmt::format("0\nPOINT\n8\n{}\n{}0\nTEXT\n8\n{}\n{}40\n{:.3g}\n1\n{}\n", dxf::kPointLayer, place,
                          dxf::kLabelLayer, place, height, dxf_text(labels[row]));
    for (std::size_t i = 0; !rows.lines.empty() && i + 1 < rows.lines[row].size(); ++i) {
      stream << fmt::format("0\nLINE\n8\n{}\n{}{}", dxf::kTraceLayer, dxf_place(rows.lines[row][i]),
                            dxf_place(rows.lines[row][i + 1], 11));
    }
  }
  stream << "0\nENDSEC\n0\nEOF\n";
  check_written(stream, file);
}

void write_shape_dxf(const std::filesystem::path& file, std::span<const ShapeTable> layers) {
  // AutoCAD's colours nearest to viridis.
  constexpr std::array kColours{194, 184, 164, 154, 134, 114, 82, 62, 50};
  std::ofstream stream(file, std::ios::binary);
  start_drawing(stream, layers.front().crs, 1);
  for (const ShapeTable& table : layers) {
    std::vector<double> levels = table.elevations;
    std::ranges::sort(levels);
    levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
    for (std::size_t row = 0; row < table.shapes.size(); ++row) {
      const double z = table.elevations[row];
      const auto rank = static_cast<std::size_t>(std::ranges::lower_bound(levels, z) - levels.begin());
      const int colour = kColours[rank * (kColours.size() - 1) / std::max<std::size_t>(levels.size() - 1, 1)];
      const std::string layer = "8\n" + dxf_text(table.cad_layers[row]) + '\n';
      for (const Ring& ring : table.shapes[row]) {
        stream << fmt::format("0\nPOLYLINE\n{}62\n{}\n66\n1\n{}70\n{}\n", layer, colour,
                              dxf_place(std::array{0.0, 0.0, z}), table.of_lines ? 0 : 1);
        for (std::size_t i = 0; i < ring.corners.size(); ++i)
          stream << "0\nVERTEX\n"
                 << layer << dxf_place(std::array{ring.corners[i][0], ring.corners[i][1], z});
        stream << "0\nSEQEND\n" << layer;
      }
    }
  }
  stream << "0\nENDSEC\n0\nEOF\n";
  check_written(stream, file);
}

}  // namespace krige
