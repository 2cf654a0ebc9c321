#include "libkrige/io/store/records.hpp"

#include "libkrige/core/error.hpp"
#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/json.hpp"
#include "libkrige/io/text.hpp"

namespace krige {
namespace {

const std::string kSqlNow = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')";

Json query_record(const SampleQuery& query) {
  return Json::object({{"layer", query.layer},
                       {"value", query.value},
                       {"formula", query.formula},
                       {"where", query.where},
                       {"below_detection", query.rules.below_detection},
                       {"negatives", query.rules.negatives},
                       {"nodata", query.rules.nodata},
                       {"duplicates", query.rules.duplicates},
                       {"angles", query.rules.are_first ? Json() : Json(query.rules.angles)},
                       {"numbers", query.numbers},
                       {"labels", query.labels},
                       {"readings", query.readings},
                       {"lower", query.lower},
                       {"upper", query.upper}});
}

SampleQuery query_from(const Json& record) {
  SampleQuery query{record["layer"].text(), record["value"].text(), record["where"].text()};
  query.rules.below_detection = record["below_detection"].text();
  query.rules.negatives = record["negatives"].text();
  query.rules.nodata = record["nodata"].texts();
  query.rules.duplicates = record["duplicates"].text();
  // The rule on angles came with the other later ones.
  query.rules.are_first = record["angles"].is_null();
  query.rules.angles = query.rules.are_first ? "plain" : record["angles"].text();
  if (!record["formula"].is_null()) query.formula = record["formula"].text();
  query.numbers = record["numbers"].texts();
  query.labels = record["labels"].texts();
  if (!record["readings"].is_null()) query.readings = record["readings"].texts();
  if (!record["lower"].is_null()) query.lower = record["lower"].text();
  if (!record["upper"].is_null()) query.upper = record["upper"].text();
  return query;
}

}  // namespace

void put_model(Store& store, const StoredModel& model) {
  store.database().run(
      "INSERT OR REPLACE INTO krige_models (name, query, definition, fingerprint, command, made) "
      "VALUES (?, ?, ?, ?, ?, " +
          kSqlNow + ")",
      model.name, query_record(model.query).dump(), model.definition, model.fingerprint, model.command);
}

std::vector<StoredModel> list_models(const Store& store) {
  std::vector<StoredModel> models;
  Statement rows = store.database().query(
      "SELECT name, query, definition, fingerprint, command, made FROM krige_models ORDER BY id");
  while (rows.step()) {
    const Json query = Json::parse(rows[1].bytes());
    models.push_back({rows[0].text(), query_from(query), rows[2].text(), rows[3].text(), rows[4].text(),
                      rows[5].text(), query["lower"].is_null()});
  }
  return models;
}

StoredModel find_model(const Store& store, const std::string& name) {
  const std::vector<StoredModel> models = list_models(store);
  if (models.empty()) {
    throw Error("{0} has no model yet. Fit one with: krige fit {0} --value COLUMN", store.database().name());
  }
  if (name.empty()) return models.back();
  std::vector<std::string> names;
  for (const StoredModel& model : models) names.push_back(model.name);
  if (const auto found = find_name(names, name)) return models[*found];
  throw Error("{} has no model '{}'. Its models are: {}", store.database().name(), name, listed(names));
}

std::string basis_of(const StoredModel& model, const LoadedSamples& samples) {
  return fingerprint_of(model.definition + samples.fingerprint);
}

void put_output(Store& store, const StoredOutput& output) {
  store.database().run("INSERT OR REPLACE INTO krige_outputs VALUES (?, ?, ?, ?, ?, ?, ?, " + kSqlNow + ")",
                       std::int64_t{output.is_layer ? 1 : 0}, output.name, output.verb, output.model,
                       output.basis, output.content, output.command);
}

void forget_output(Store& store, const StoredOutput& output) {
  store.database().run("DELETE FROM krige_outputs WHERE is_layer = ? AND name = ?",
                       std::int64_t{output.is_layer ? 1 : 0}, output.name);
}

std::vector<StoredOutput> list_outputs(const Store& store) {
  std::vector<StoredOutput> outputs;
  Statement rows = store.database().query(
      "SELECT is_layer, name, verb, model, basis, content, command, made FROM krige_outputs ORDER BY rowid");
  while (rows.step()) {
    outputs.push_back({rows[0].integer() != 0, rows[1].text(), rows[2].text(), rows[3].text(), rows[4].text(),
                       rows[5].text(), rows[6].text(), rows[7].text()});
  }
  return outputs;
}

std::optional<StoredOutput> find_layer_output(const Store& store, const std::string& layer) {
  for (const StoredOutput& output : list_outputs(store)) {
    if (output.is_layer && lower(output.name) == lower(layer)) return output;
  }
  return {};
}

void put_import(Store& store, const StoredImport& import) {
  store.database().run("INSERT INTO krige_imports VALUES (NULL, ?, ?, ?, ?, ?, " + kSqlNow + ")",
                       import.layer, import.path, import.fingerprint, static_cast<std::int64_t>(import.rows),
                       import.command);
}

std::vector<StoredImport> list_imports(const Store& store) {
  std::vector<StoredImport> imports;
  Statement rows = store.database().query(
      "SELECT layer, path, fingerprint, row_count, command, made FROM krige_imports ORDER BY id");
  while (rows.step()) {
    imports.push_back({rows[0].text(), rows[1].text(), rows[2].text(),
                       static_cast<std::size_t>(rows[3].integer()), rows[4].text(), rows[5].text()});
  }
  return imports;
}

void put_record(Store& store, const StoredRecord& record) {
  store.database().run("INSERT OR REPLACE INTO krige_records VALUES (NULL, ?, ?, ?, ?, " + kSqlNow + ")",
                       record.kind, record.name, record.definition, record.command);
}

std::vector<StoredRecord> list_records(const Store& store, std::string_view kind) {
  std::vector<StoredRecord> records;
  Statement rows = store.database().query(
      "SELECT kind, name, definition, command, made FROM krige_records WHERE kind = ? ORDER BY id", kind);
  while (rows.step())
    records.push_back({rows[0].text(), rows[1].text(), rows[2].text(), rows[3].text(), rows[4].text()});
  return records;
}

std::optional<StoredRecord> find_record(const Store& store, std::string_view kind, const std::string& name) {
  std::optional<StoredRecord> found;
  for (const StoredRecord& record : list_records(store, kind)) {
    if (name.empty() || lower(record.name) == lower(name)) found = record;
  }
  return found;
}

}  // namespace krige
