#include "libkrige/project/verbs/model/test_table.hpp"

#include <cmath>
#include <numeric>

#include "libkrige/io/columns/value_formula.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/verbs/map/predict.hpp"

namespace krige {
namespace {

void bound_by_columns(const Targets& table, const SampleQuery& query, RawColumn& values, Result& result) {
  const auto read = [&](const std::string& name) -> std::vector<double> {
    if (name.empty()) return {};
    if (!table.has_column(name)) {
      result.say("The table has no column '{}', so its samples have no such bound.", name);
      return {};
    }
    RawColumn bounds = table.raw_column(name, query.rules);
    bounds.read_as_bounds();
    result.warn(bounds.warnings);
    return std::move(bounds.values);
  };
  std::vector<double> lower = read(query.lower);
  std::vector<double> upper = read(query.upper);
  if (lower.empty() && upper.empty()) return;
  std::vector<std::int64_t> rows(values.values.size());
  std::iota(rows.begin(), rows.end(), 1);
  values.set_bounds(std::move(lower), std::move(upper), std::move(rows));
}

}  // namespace

Samples unseen_samples(const Targets& table, const OpenModel& model, Result& result) {
  const ModelColumns& columns = model.record.columns;
  const SampleQuery& query = model.loaded.query;
  const auto read = [&](const std::string& name) { return table.raw_column(name, query.rules); };
  const bool is_derived = !query.formula.empty() && !table.has_column(query.value);
  RawColumn values = is_derived ? derived_column(query, read) : read(query.value);
  if (!is_derived) {
    bound_by_columns(table, query, values, result);
    values.apply_rules();
  }
  result.say_each(values.notes);
  result.warn(values.warnings);
  Samples all{model.sites(table), std::move(values.values)};
  all.lower = std::move(values.lower);
  all.upper = std::move(values.upper);
  for (const std::string& name : {columns.error, columns.offset_by}) {
    if (name.empty() || table.has_column(name)) continue;
    result.warn(
        {fmt::format("The table has no column '{}', so its samples are taken {}.", name,
                     name == columns.error ? "to have no error" : "to be at the batches' average level")});
  }
  if (!columns.error.empty() && table.has_column(columns.error)) {
    RawColumn errors = table.raw_column(columns.error, query.rules);
    errors.apply_nodata();
    for (const double error : errors.values) all.errors.push_back(std::isnan(error) ? 0 : error);
  }
  if (!columns.offset_by.empty() && table.has_column(columns.offset_by)) {
    const std::vector<std::string> names = batch_names(model.loaded, columns);
    const Field batch = table.column(columns.offset_by);
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto found = std::ranges::find(names, batch.label(i));
      all.sites.batches.push_back(found == names.end() ? -1 : static_cast<int>(found - names.begin()));
    }
  }
  std::vector<Index> rows = all_rows(all.size());
  std::erase_if(rows, [&](Index i) {
    return std::isnan(all.values[i]) ||
           std::ranges::any_of(all.sites.drifts, [&](const auto& drift) { return std::isnan(drift[i]); });
  });
  if (rows.empty())
    throw Error("no row of the table has a number for '{}' and any drifts. Give another --against",
                query.value);
  if (rows.size() < all.size())
    result.say("{} of the table not tested, for lack of a value or a drift.",
               counted(all.size() - rows.size(), "row"));
  Samples unseen = all.subset(rows);
  unseen.check();
  return unseen;
}

void describe_test_places(const Points& places, const OpenModel& model, Result& result) {
  const Footprint footprint = model.footprint();
  describe_outside(footprint, places, model, result);
  const auto shared = static_cast<std::size_t>(std::ranges::count(footprint.distances(places), 0));
  if (20 * shared <= places.size()) return;
  result.warn({fmt::format("{} of {} tested lie on the model's own samples, which flatters it.", shared,
                           counted(places.size(), "point"))});
}

}  // namespace krige
