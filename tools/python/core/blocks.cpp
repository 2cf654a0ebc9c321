#include "libkrige/drillhole/surface_collars.hpp"
#include "libkrige/estimate/polygon_averages.hpp"
#include "libkrige/io/export/shape_table.hpp"
#include "libkrige/resource/block_grades.hpp"
#include "libkrige/resource/tonnage.hpp"
#include "tools/python/core/bindings.hpp"

namespace krige::python {
namespace {

/// `locate` turns places into sites. The caller keeps it alive for as long as it is used.
std::function<Sites(Points)> sites_by(py::handle locate) {
  return [locate](Points places) {
    const py::gil_scoped_acquire held;
    return locate(std::move(places)).cast<Sites>();
  };
}

BlockModel lay_out_blocks(const Samples& samples, const BlockOptions& options, const Topography& surface,
                          py::handle locate) {
  return {samples, options, surface, sites_by(locate), std::nullopt, heed_signals};
}

/// Each ring comes with whether it is a hole. Gives the area, the share covered, the mean, the variance and
/// the quantiles; and what is wrong with each polygon, if anything.
std::pair<Columns, std::vector<std::string>> average_polygons(
    const Mixture& mixture, const std::vector<std::vector<std::pair<Points, bool>>>& given,
    std::vector<double> probabilities, py::handle locate) {
  std::vector<Polygon> polygons;
  std::vector<std::string> faults;
  for (const auto& rings : given) {
    Polygon& polygon = polygons.emplace_back();
    for (const auto& [corners, is_hole] : rings) polygon.push_back({corners, is_hole});
    if (!faults.emplace_back(why_invalid(polygon)).empty()) polygon.clear();
  }
  const PolygonAverages found(
      mixture, polygons,
      {std::move(probabilities), {}, locate.is_none() ? nullptr : sites_by(locate), heed_signals});
  Columns columns{found.area, found.covered, found.mean, found.variance};
  columns.insert(columns.end(), found.quantiles.begin(), found.quantiles.end());
  return {columns, faults};
}

/// The centres; and the volumes, the domains and `kBlockGradeLists`.
std::pair<Points, Columns> grade_blocks(const Mixture& mixture, const Samples& samples,
                                        const BlockModel& blocks) {
  BlockGrades grades = estimate_blocks(mixture, samples, blocks, heed_signals);
  Columns columns{blocks.volumes(), as_numbers(blocks.sites.domains)};
  for (const auto list : kBlockGradeLists) columns.push_back(std::move(grades.*list));
  return {blocks.sites.places, std::move(columns)};
}

/// A row for each cut-off: it, the tonnes, grade and content, and then the row's sets of three percentiles.
Points tonnage_table(const std::vector<TonnageRow>& rows) {
  Points table{19, {}};
  for (const TonnageRow& row : rows) {
    table.push_back(std::array{row.cutoff, row.estimate.tonnes, row.estimate.grade(), row.estimate.content});
    for (const auto& percentiles :
         {row.tonnes, row.grade, row.content, row.reported_grade, row.reported_content})
      table.push_back(percentiles);
  }
  return table;
}

/// For all blocks, and then for each domain.
std::vector<Points> tonnage_tables(const Mixture& mixture, const BlockModel& blocks,
                                   const std::vector<double>& tonnes, std::vector<double> cutoffs,
                                   std::size_t realisations, std::uint64_t seed,
                                   const std::optional<std::pair<Mixture, Sites>>& thick) {
  std::optional<Thickness> thickness;
  if (thick) thickness.emplace(thick->first, thick->second, blocks.sites);
  const Tonnage found = grade_and_tonnage(mixture, blocks.sites, tonnes,
                                          {.cutoffs = std::move(cutoffs),
                                           .realisations = realisations,
                                           .seed = seed,
                                           .progress = heed_signals,
                                           .thickness = thickness ? &*thickness : nullptr});
  std::vector tables{tonnage_table(found.total)};
  for (const std::vector<TonnageRow>& rows : found.domains) tables.push_back(tonnage_table(rows));
  return tables;
}

}  // namespace

void bind_blocks(py::module_& module) {
  using List = std::vector<double>;
  py::class_<BlockOptions>(module, "BlockOptions")
      .def(py::init<List, List, List, double, std::vector<std::size_t>, std::optional<double>>());
  py::class_<Topography>(module, "Topography")
      .def("exists", &Topography::exists)
      .def("share_above", &Topography::share_above, Work());
  py::class_<BlockModel>(module, "BlockModel").def("left_out", [](const BlockModel& self) {
    const auto& counts = self.left_out;
    return py::make_tuple(counts.outside, counts.above_surface, counts.below_holes, counts.without_model);
  });
  module.def("surface_collars", [](const Collars& all) { return surface_collars(all.places, all.rises, 0); });
  module.def("surface_through", Topography::through, Work());
  module.def("lay_out_blocks", lay_out_blocks, Work());
  module.def("average_polygons", average_polygons, Work());
  module.def("grade_blocks", grade_blocks, Work());
  module.def("tonnage", tonnage_tables, Work());
}

}  // namespace krige::python
