#include "libkrige/io/store/core_columns.hpp"

#include <fmt/format.h>

#include "libkrige/drillhole/composite.hpp"
#include "libkrige/io/json.hpp"
#include "libkrige/io/store/records.hpp"
#include "libkrige/io/text.hpp"

namespace krige {

std::array<std::string, 2> composite_bound_columns(const Store& store, const Layer& layer,
                                                   const std::string& grade) {
  if (layer.kind != LayerKind::composites) return {};
  const auto record = find_record(store, "composites", layer.name);
  if (!record) return {};
  const Json all = Json::parse(record->definition)["bounds"];
  if (all.is_null() || all[grade].is_null()) return {};
  const std::vector<std::string> names = all[grade].texts();
  const std::vector<std::string> present = layer.column_names();
  if (names.size() != 2 || !find_name(present, names[0]) || !find_name(present, names[1])) return {};
  return {names[0], names[1]};
}

std::string core_length_sql(const Layer& layer, const std::string& grade) {
  const std::vector<std::string> names = layer.column_names();
  if (grade.empty() || !find_name(names, "depth_from") || !find_name(names, "depth_to")) return {};
  if (layer.kind == LayerKind::holes) return "depth_to - depth_from";
  if (layer.kind != LayerKind::composites || !find_name(names, "length")) return {};
  if (is_among(lower(grade), "length depth_from depth_to") || grade.ends_with("_length")) return {};
  return sql_name(find_name(names, grade + "_length") ? grade + "_length" : "length");
}

double usual_core_length(const Store& store, const Layer& layer, const std::string& grade) {
  Statement rows = store.database().query(fmt::format("SELECT {} FROM {} WHERE {} IS NOT NULL",
                                                      core_length_sql(layer, grade), sql_name(layer.name),
                                                      layer.column(grade).cell_sql()));
  std::vector<double> lengths;
  while (rows.step()) lengths.push_back(rows[0].number());
  return usual_length(std::move(lengths));
}

}  // namespace krige
