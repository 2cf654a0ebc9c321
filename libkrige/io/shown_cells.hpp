#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <utility>

namespace krige {

/// The text of cells, each by its row from 1 and its column from 0.
using ShownCells = std::map<std::pair<std::size_t, std::size_t>, std::string>;

/// Those of an XLSX sheet that mean more than the number that GDAL gives: Excel may show 0.0021 as 0.21%, and
/// 5 as <5.
ShownCells shown_cells(const std::filesystem::path& workbook, const std::string& sheet);

}  // namespace krige
