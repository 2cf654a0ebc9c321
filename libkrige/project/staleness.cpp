#include "libkrige/project/staleness.hpp"

#include "libkrige/io/columns/value_formula.hpp"
#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/store/gis_edits.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/verbs/holes/hole_store.hpp"

namespace krige {
namespace {

std::uint64_t with_cell(std::uint64_t hash, SqlValue cell) {
  if (!cell.is_number()) return hash_bytes(cell.bytes().data(), cell.bytes().size(), hash);
  const double number = cell.number();
  return hash_bytes(&number, sizeof(number), hash);
}

// The first of `hashes` takes the cells that place and divide the intervals, and the others a grade each.
void hash_hole_table(const Store& store, HoleTable table, const std::string& domain,
                     std::span<const std::string> grades, std::vector<std::uint64_t>& hashes) {
  const Layer layer = find_layer(store, layer_name(table));
  std::string select = table == HoleTable::collar
                           ? "SELECT " + sql_name(geometry_column(store.database(), layer.name))
                           : "SELECT NULL";
  std::vector<std::size_t> slots;
  const auto add = [&](const std::string& name, std::size_t slot) {
    if (!find_name(layer.column_names(), name)) return;
    select += ", " + layer.column(name).cell_sql();
    slots.push_back(slot);
  };
  for (const std::string& key : key_columns(table)) add(key, 0);
  for (const std::string& added : std::span(kAddedHoleColumns).subspan(1)) add(added, 0);
  if (table >= HoleTable::assay) add(domain, 0);
  for (std::size_t g = 0; g < grades.size() && table == HoleTable::assay; ++g) add(grades[g], g + 1);
  Statement rows = store.database().query(select + " FROM " + sql_name(layer.name) + " ORDER BY _rowid_");
  while (rows.step()) {
    if (const auto place = geopackage::read_point(rows[0].bytes()))
      hashes[0] = hash_bytes(place->data(), sizeof(*place), hashes[0]);
    for (int i = 1; const std::size_t slot : slots) hashes[slot] = with_cell(hashes[slot], rows[i++]);
  }
}

}  // namespace

void keep_drift_fingerprints(Store& store, const StoredModel& model) {
  const Json drifts = Json::parse(model.definition)["columns"]["drifts"];
  Json rasters = Json::array();
  for (Json drift : drifts.is_null() ? std::vector<Json>() : drifts.items()) {
    const std::string path = drift["raster"].text();
    if (!path.empty()) rasters.push(drift.set("content", fingerprint_of_file(store.real_path(path))));
  }
  put_record(store, {"rasters", model.name, rasters.dump(), model.command});
}

void keep_use(Store& store, const std::string& basis, const ModelUse& use) {
  if (use.layer.empty() && use.rasters.empty()) return;
  put_record(store, {"use", basis, Json::object({{"layer", use.layer}, {"rasters", use.rasters}}).dump()});
}

std::optional<ModelUse> find_use(const Store& store, const std::string& basis) {
  const auto record = find_record(store, "use", basis);
  if (!record) return {};
  const Json use = Json::parse(record->definition);
  return ModelUse{use["layer"].text(), use["rasters"].texts()};
}

Standing standing_of(const Store& store, const StoredModel& model, const LoadedSamples& samples,
                     std::span<const std::string> given_rasters) {
  Standing standing{basis_of(model, samples), {}};
  const auto record = find_record(store, "rasters", model.name);
  for (const Json& drift : record ? Json::parse(record->definition).items() : std::vector<Json>()) {
    const std::string fitted = drift["content"].text();
    std::string now = fingerprint_of_file(store.real_path(drift["raster"].text()));
    if (now.empty()) now = fitted;  // Moved, not changed.
    standing.basis = fingerprint_of(standing.basis + now);
    if (now != fitted && !drift["is_column"].boolean())
      standing.changed_rasters.push_back(drift["raster"].text());
  }
  for (const std::string& raster : given_rasters)
    standing.basis = fingerprint_of(standing.basis + fingerprint_of_file(store.real_path(raster)));
  return standing;
}

bool was_fitted_without_bounds(const StoredModel& model, const LoadedSamples& samples) {
  if (!model.predates_bounds || samples.values.empty()) return false;
  if (samples.counts.below_detection + samples.counts.above_limit > 0 &&
      model.query.rules.below_detection.empty())
    return true;
  const auto range = std::ranges::minmax(samples.values);
  const Json parts = Json::parse(model.definition)["parts"];
  return !parts.is_null() && std::ranges::any_of(parts.items(), [&](const Json& part) {
    return (!part["floor"].is_null() && range.min <= part["floor"].number()) ||
           (!part["ceiling"].is_null() && range.max >= part["ceiling"].number());
  });
}

Json composite_sources(const Store& store, const std::string& domain, std::span<const std::string> grades) {
  std::vector<std::uint64_t> hashes(1 + grades.size());
  for (const HoleTable table : kHoleTables) {
    const bool matters = table != HoleTable::geology || !domain.empty();
    if (matters && store.database().has_table(layer_name(table)))
      hash_hole_table(store, table, domain, grades, hashes);
  }
  Json of_grades = Json::object();
  for (std::size_t g = 0; g < grades.size(); ++g) of_grades.set(grades[g], std::to_string(hashes[g + 1]));
  return Json::object({{"holes", std::to_string(hashes[0])}, {"grades", of_grades}});
}

bool holes_were_edited(const Store& store, const Layer& layer, std::vector<std::string> columns) {
  if (layer.kind != LayerKind::composites) return false;
  const auto record = find_record(store, "composites", layer.name);
  const Json rules = record ? Json::parse(record->definition) : Json();
  const Json then = rules["sources"];
  if (then.is_null()) return false;
  std::erase_if(columns, [&](const std::string& name) { return then["grades"][name].is_null(); });
  const Json now = composite_sources(store, rules["domain"].text(), columns);
  return now["holes"].text() != then["holes"].text() ||
         std::ranges::any_of(columns, [&](const std::string& name) {
           return now["grades"][name].text() != then["grades"][name].text();
         });
}

bool holes_were_edited(const Store& store, const LoadedSamples& samples) {
  std::vector<std::string> columns = samples.query.numbers;
  for (const std::string& name : value_columns(samples.query)) {
    if (!name.empty()) columns.push_back(samples.layer.column(name).name);
  }
  return holes_were_edited(store, samples.layer, columns);
}

bool were_composited_without_bounds(const Store& store, const LoadedSamples& samples) {
  if (samples.layer.kind != LayerKind::composites) return false;
  const auto record = find_record(store, "composites", samples.layer.name);
  const std::string assays = layer_name(HoleTable::assay);
  if (!record || !store.database().has_table(assays)) return false;
  const Json rules = Json::parse(record->definition);
  if (!rules["bounds"].is_null() || !rules["below_detection"].text().empty()) return false;
  const Layer layer = find_layer(store, assays);
  if (!find_name(layer.column_names(), samples.query.value)) return false;
  const LayerColumn& grade = layer.column(samples.query.value);
  RawColumn raw(grade.name, {.negatives = rules["negatives"].text(), .nodata = rules["nodata"].texts()},
                grade.unit);
  for_each_cell(store, HoleTable::assay, grade,
                [&](SqlValue cell) { cell.is_number() ? raw.add(cell.number()) : raw.add(cell.bytes()); });
  raw.apply_rules();
  return raw.counts.below_detection + raw.counts.above_limit > 0;
}

void warn_of_edited_holes(const Store& store, const LoadedSamples& samples, Result& result) {
  if (were_composited_without_bounds(store, samples)) {
    result.warn(
        {fmt::format("Layer '{}' was made before composites kept their non-detects as bounds. Run composite "
                     "again, and then fit.",
                     samples.layer.name)});
  }
  if (!holes_were_edited(store, samples)) return;
  result.warn(
      {fmt::format("The drillhole tables have changed since layer '{}' was made from them. Run composite "
                   "again, and then fit.",
                   samples.layer.name)});
}

}  // namespace krige
