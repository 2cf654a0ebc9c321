#include "libkrige/survey/anomalies.hpp"

#include "libkrige/estimate/mixture.hpp"
#include "tools/python/core/bindings.hpp"

namespace krige::python {
namespace {

/// With a number for each place: the score, the confidence and the area's rank, and then each element's
/// background and score. NaN in `elements` is a missing assay.
Columns score_anomalies(const Points& places, const Columns& elements, std::size_t neighbours,
                        double threshold) {
  std::vector<Samples> all;
  for (const std::vector<double>& values : elements) {
    std::vector<Index> rows = all_rows(places.size());
    std::erase_if(rows, [&](Index i) { return std::isnan(values.at(i)); });
    all.push_back(
        {.sites = {pick(places, rows)}, .values = pick(values, rows), .ids = {rows.begin(), rows.end()}});
  }
  const Anomalies found = find_anomalies(all, {neighbours, threshold});
  std::vector<double> ranks(found.table.size(), NAN);
  for (std::size_t k = 0; k < found.areas.size(); ++k) {
    for (const Index row : found.areas[k].rows) ranks[row] = static_cast<double>(k + 1);
  }
  Columns columns{found.scores, found.confidences, ranks};
  for (std::size_t e = 0; e < all.size(); ++e)
    columns.insert(columns.end(), {found.backgrounds[e], found.element_scores[e]});
  for (std::vector<double>& column : columns) {
    std::vector<double> by_place(places.size(), NAN);
    for (std::size_t row = 0; row < column.size(); ++row)
      by_place[static_cast<std::size_t>(found.table.ids[row])] = column[row];
    column = std::move(by_place);
  }
  return columns;
}

}  // namespace

void bind_anomalies(py::module_& module) { module.def("anomalies", score_anomalies, Work()); }

}  // namespace krige::python
