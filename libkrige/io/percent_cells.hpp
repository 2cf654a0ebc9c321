#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <utility>

namespace krige {

/// Cells, each by its column from 0 and the text of its number.
using PercentCells = std::set<std::pair<std::size_t, std::string>>;

/// Those of an XLSX sheet that are formatted as percentages. Excel shows 0.21% and keeps 0.0021, and GDAL
/// gives only the latter.
PercentCells percent_cells(const std::filesystem::path& workbook, const std::string& sheet);

}  // namespace krige
