#include "libkrige/domain/nearest_domain.hpp"
#include "libkrige/estimate/mixture.hpp"
#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/project/verbs/holes/composite_grades.hpp"
#include "libkrige/project/verbs/holes/hole_store.hpp"
#include "libkrige/resource/topography.hpp"
#include "tools/python/core/bindings.hpp"

namespace krige::python {
namespace {

/// Each row's hole; and its from, to, azimuth and plunge, as in `HoleRow`.
using HoleColumns = std::pair<std::vector<std::string>, Points>;

struct Drillholes {
  HoleTables tables;
  CheckedHoles checked;
  Logging logging;
};

/// The tables are in the order of `kHoleTables`. `domains` has a code for each row of the geology.
Drillholes check_tables(const std::vector<HoleColumns>& given, const Points& collars,
                        const std::vector<int>& domains, const std::vector<std::uint32_t>& no_core) {
  HoleTables tables{.rows = {},
                    .collars = {},
                    .norths = std::vector<double>(collars.size()),
                    .sources = {"collars", "surveys", "assays", "geology"}};
  for (std::uint32_t t = 0; t < tables.rows.size(); ++t) {
    const auto& [holes, numbers] = given.at(t);
    for (std::uint32_t i = 0; i < holes.size(); ++i)
      tables.rows[t].push_back(
          {holes[i], numbers[i][0], numbers[i][1], numbers[i][2], snapped_dip(numbers[i][3]), t, i});
  }
  for (std::size_t i = 0; i < collars.size(); ++i)
    tables.collars.push_back({collars[i][0], collars[i][1], collars[i][2]});
  CheckedHoles checked = check_holes(tables);
  return {std::move(tables),
          std::move(checked),
          {.domains = {domains.begin(), domains.end()}, .no_core = no_core}};
}

/// Kind, table, row, hole and text.
py::list problems_of(const Drillholes& holes) {
  py::list all;
  for (const Problem& problem : holes.checked.problems) {
    const HoleRow& row = holes.tables[problem.table][problem.row];
    all.append(py::make_tuple(name_of(problem.kind), holes.tables.sources[row.source], problem.row, row.hole,
                              problem.text));
  }
  return all;
}

/// A name, each assay's value and bounds, each domain's cap, whether unassayed core has a rule, and what it
/// counts as.
using GradeColumn = std::tuple<std::string, std::vector<double>, std::vector<double>, std::vector<double>,
                               std::vector<double>, bool, std::optional<double>>;

/// The columns are the collar's row, the domain, from and to; then the grades; then their lengths, lower
/// bounds and upper bounds.
std::tuple<Result, Points, Columns> composite_holes(const Drillholes& holes,
                                                    const std::vector<GradeColumn>& given, double length) {
  Grades grades;
  for (const auto& [name, values, lower, upper, caps, has_rule, unassayed] : given) {
    const std::vector<Index> rows = all_rows(values.size());
    Samples assays{
        .sites = {}, .values = values, .ids = {rows.begin(), rows.end()}, .lower = lower, .upper = upper};
    assays.settle_bounds();
    Grade grade{.values = std::move(assays.values),
                .is_tested = {},
                .unassayed = unassayed,
                .caps = caps,
                .is_assay = !is_density_name(name),
                .lower = std::move(assays.lower),
                .upper = std::move(assays.upper)};
    grades.names.push_back(name);
    grades.columns.push_back(std::move(grade));
    grades.is_chosen.push_back(has_rule);
  }
  Composites made = composite(holes.checked.holes, grades.columns, holes.logging, length);
  Result result;
  describe_problems(holes.tables, holes.checked, result);
  if (made.holes.empty()) {
    throw Error("no assay interval can be used.{}",
                result.warnings.empty() ? "" : ' ' + result.warnings.front());
  }
  result.json.set("grades", describe_grades(grades, made, result));
  for (std::uint32_t& hole : made.holes) hole = holes.checked.holes[hole].row;
  Columns columns{as_numbers(made.holes), as_numbers(made.domains), made.from, made.to};
  for (const auto* each : {&made.grades, &made.lengths, &made.lower, &made.upper})
    columns.insert(columns.end(), each->begin(), each->end());
  for (std::vector<double>& column : columns) column.resize(made.holes.size(), NAN);
  return {result, std::move(made.places), std::move(columns)};
}

}  // namespace

void bind_holes(py::module_& module) {
  py::class_<Collars>(module, "Collars").def(py::init(&Collars::above));
  py::class_<Drillholes>(module, "Drillholes")
      .def(py::init(&check_tables))
      .def("problems", problems_of)
      .def("composite", composite_holes, Work())
      .def("collars", [](const Drillholes& self) { return Collars::of(self.checked.holes); })
      .def("nearest_domain", [](const Drillholes& self, const std::vector<int>& domains) {
        return NearestDomain::from_logs(self.checked.holes, self.logging, domains);
      });
}

}  // namespace krige::python
