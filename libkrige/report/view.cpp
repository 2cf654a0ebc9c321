#include "libkrige/report/view.hpp"

#include <cmath>

#include "libkrige/core/parallel.hpp"
#include "libkrige/report/packing.hpp"

namespace krige {

std::size_t View::stride_for(const Grid& grid) {
  constexpr double kLongestSide = 8000;  // Of a browser's canvas.
  return static_cast<std::size_t>(
      std::ceil(std::max(std::sqrt(static_cast<double>(grid.size()) / kMostCells),
                         static_cast<double>(std::max(grid.columns, grid.rows)) / kLongestSide)));
}

View::View(const Grid& full, std::optional<Slice> plane)
    : slice(std::move(plane)), full_(full), stride_(stride_for(full)) {
  const auto stride = static_cast<double>(stride_);
  // The kept cells grow about their own centres.
  grid = {full.x(0) - stride * full.cell_width / 2,
          full.y(0) + stride * full.cell_height / 2,
          stride * full.cell_width,
          stride * full.cell_height,
          (full.columns + stride_ - 1) / stride_,
          (full.rows + stride_ - 1) / stride_};
  for (std::vector<double>& values : cells) values.assign(grid.size(), NAN);
}

void View::add(const Points& places, const Columns& values) {
  const auto own = std::span(values).last(kQuantities);
  const std::size_t across = slice ? slice->across() : 0;
  const std::size_t up = slice ? slice->up() : 1;
  for (std::size_t i = 0; i < own[kMean].size(); ++i) {
    const auto column = static_cast<std::size_t>((places[i][across] - full_.west) / full_.cell_width);
    const auto row = static_cast<std::size_t>((full_.north - places[i][up]) / full_.cell_height);
    if (column % stride_ != 0 || row % stride_ != 0) continue;
    const std::size_t cell = row / stride_ * grid.columns + column / stride_;
    cells[kMean].at(cell) = own[kMean][i];
    cells[kModelSd][cell] = own[kModelSd][i];
    cells[kChance][cell] = std::round(256 * own[kChance][i]) / 256;  // It is shown in whole percents.
  }
}

std::vector<double> View::place_of(std::size_t cell) const {
  std::vector<double> place{grid.x(cell % grid.columns), grid.y(cell / grid.columns)};
  if (slice) place.insert(place.begin() + static_cast<std::ptrdiff_t>(slice->normal), slice->at);
  return place;
}

Json to_json(const ViewGroup& group) {
  Json views = Json::array();
  for (const View& view : group.views) {
    std::vector<Json> cells(View::kQuantities);
    parallel_for(cells.size(), [&](std::size_t k) { cells[k] = packed(view.cells[k], Detail::picture); });
    const Grid& grid = view.grid;
    Json entry = Json::object({{"west", grid.west},
                               {"north", grid.north},
                               {"cell_width", grid.cell_width},
                               {"cell_height", grid.cell_height},
                               {"columns", grid.columns},
                               {"rows", grid.rows},
                               {"across", 0},
                               {"up", 1}});
    if (const std::optional<Slice>& slice = view.slice) {
      entry.set("name", slice->name).set("across", slice->across()).set("up", slice->up());
      entry.set("normal", slice->normal).set("at", slice->at).set("slab", slice->slab);
    }
    views.push(entry.set("cells", cells));
  }
  return Json::object({{"title", group.title}, {"first", group.first}}).set("views", views);
}

}  // namespace krige
