#include "libkrige/project/info.hpp"

#include <map>

#include "libkrige/core/error.hpp"
#include "libkrige/io/fingerprint.hpp"
#include "libkrige/io/store/gis_edits.hpp"
#include "libkrige/io/store/layer_edits.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/boundaries.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/staleness.hpp"

namespace krige {
namespace {

// The basis that each model would have if it were used now, by its name in lower case.
using Bases = std::map<std::string, std::string>;

std::string layer_trouble(const Store& store, const Layer& layer) {
  try {
    if (std::string trouble = crs_trouble(store, layer); !trouble.empty()) return trouble;
    return holes_were_edited(store, layer, layer.column_names())
               ? "the drillhole tables have changed, so run composite again"
               : "";
  } catch (const Error& error) {
    return error.what();
  }
}

void describe_layers(const Store& store, Result& result) {
  const std::vector<Layer> layers = list_layers(store);
  const std::vector<StoredImport> imports = list_imports(store);
  std::string default_layer;
  for (const Layer& layer : layers) default_layer = layer.holds_samples() ? layer.name : default_layer;
  Json all = Json::array();
  result.say("Layers:{}", layers.empty() ? " none" : "");
  for (const Layer& layer : layers) {
    const std::size_t rows = count_rows(store, layer);
    result.say("  {}: {}, {}{}", layer.name, name_of(layer.kind), counted(rows, "row"),
               layer.name == default_layer ? " (default)" : "");
    result.say("    coordinates: {}", frame_text(layer.frame));
    result.say("    columns: {}", listed(layer.column_names(), 30));
    const std::string trouble = layer_trouble(store, layer);
    const bool stale = !trouble.empty();
    if (stale) result.say("    stale: {}", trouble);
    Json sources = Json::array();
    for (const StoredImport& import : imports) {
      if (import.layer != layer.name) continue;
      sources.push(Json::object({{"path", import.path},
                                 {"rows", import.rows},
                                 {"command", import.command},
                                 {"made", import.made}}));
      result.say("    {} from {}, {}", counted(import.rows, "row"), import.path, import.made);
    }
    Json entry = Json::object({{"name", layer.name},
                               {"kind", name_of(layer.kind)},
                               {"rows", rows},
                               {"default", layer.name == default_layer},
                               {"stale", stale},
                               {"columns", layer.column_names()},
                               {"sources", sources}});
    describe_frame(layer.frame, entry);
    all.push(entry);
  }
  result.json.set("layers", all);
  if (const std::string trouble = rename_trouble(store); default_layer.empty() && !trouble.empty())
    result.warn({trouble});
}

Bases describe_models(const Store& store, Result& result) {
  const std::vector<StoredModel> models = list_models(store);
  Bases bases;
  Json all = Json::array();
  result.say("Models:{}", models.empty() ? " none" : "");
  for (const StoredModel& model : models) {
    std::string trouble, outdated;
    try {
      const LoadedSamples samples = load_samples(store, model.query);
      const Standing standing = standing_of(store, model, samples);
      bases[lower(model.name)] = standing.basis;
      if (!standing.changed_rasters.empty())
        trouble = listed(standing.changed_rasters) + " has changed, so a refit is due";
      if (samples.fingerprint != model.fingerprint) trouble = "its samples have changed, so a refit is due";
      if (was_fitted_without_bounds(model, samples))
        outdated = "it was fitted before values at a limit, floor or ceiling were bounds, so a refit is due";
      if (were_composited_without_bounds(store, samples))
        outdated = "its composites were made without bounds, so a refit is due after running composite again";
      if (holes_were_edited(store, samples)) {
        trouble = "the drillhole tables have changed, so run composite and fit again";
        bases.erase(lower(model.name));
      }
    } catch (const Error& error) {
      trouble = error.what();
    }
    const Json definition = Json::parse(model.definition);
    const BoundaryChanges boundaries = boundary_changes(store, definition);
    if (trouble.empty() && !boundaries.changed.empty())
      trouble = listed(boundaries.changed) + " has changed, so a refit is due";
    const bool is_default = &model == &models.back();
    result.say("  {}: column '{}' of layer '{}'{}", model.name, model.query.value, model.query.layer,
               is_default ? " (default)" : "");
    for (const Json& part :
         definition["parts"].is_null() ? std::vector<Json>() : definition["parts"].items()) {
      const std::string domain = part["domain"].is_null() ? "" : part["domain"].text();
      result.say("    {}kernel: {}; trend: {}; transform: {}",
                 domain.empty() ? "" : "domain " + domain + ", ", part["kernel"].text(), part["trend"].text(),
                 part["transform"].text());
    }
    result.say("    made {} by: {}", model.made, model.command);
    if (!trouble.empty()) result.say("    stale: {}", trouble);
    for (const std::string& file : boundaries.gone)
      result.say("    {} is gone, but the model keeps its shapes", file);
    if (!outdated.empty()) result.say("    {}", outdated);
    all.push(Json::object({{"name", model.name},
                           {"refit_due", !trouble.empty() || !outdated.empty()},
                           {"layer", model.query.layer},
                           {"value", model.query.value},
                           {"where", model.query.where},
                           {"default", is_default},
                           {"stale", !trouble.empty()},
                           {"definition", definition},
                           {"command", model.command},
                           {"made", model.made}}));
  }
  result.json.set("models", all);
  return bases;
}

void describe_layouts(const Store& store, Result& result) {
  Json all = Json::array();
  for (const StoredRecord& record : list_records(store, "blocks")) {
    const Json definition = Json::parse(record.definition);
    result.say("Blocks '{}': {:.0f} of them, made {} by: {}", record.name,
               definition["layout"]["blocks"].number(), record.made, record.command);
    all.push(Json::object({{"name", record.name},
                           {"definition", definition},
                           {"command", record.command},
                           {"made", record.made}}));
  }
  result.json.set("blocks", all);
}

std::string_view file_state(const Store& store, const StoredOutput& output) {
  if (output.is_layer && !store.database().has_table(output.name)) return "missing";
  if (output.is_layer) return layer_was_edited(store, output.name) ? "changed" : "present";
  const std::string content = fingerprint_of_file(store.real_path(output.name));
  return content.empty() ? "missing" : content == output.content ? "present" : "changed";
}

// With the layer and rasters that the output's command gave, if it gave any.
bool is_stale(const Store& store, const StoredOutput& output, Bases& bases) {
  if (output.model.empty() || bases[lower(output.model)] == output.basis) return false;
  const std::optional<ModelUse> use = find_use(store, output.basis);
  if (!use) return true;
  try {
    StoredModel model = find_model(store, output.model);
    if (!use->layer.empty()) model.query.layer = use->layer;
    const LoadedSamples samples = load_samples(store, model.query);
    return standing_of(store, model, samples, use->rasters).basis != output.basis ||
           holes_were_edited(store, samples);
  } catch (const Error&) {
    return true;
  }
}

void describe_outputs(const Store& store, Bases bases, Result& result) {
  const std::vector<StoredOutput> outputs = list_outputs(store);
  Json all = Json::array();
  result.say("Outputs:{}", outputs.empty() ? " none" : "");
  for (const StoredOutput& output : outputs) {
    const bool stale = is_stale(store, output, bases);
    const std::string_view state = file_state(store, output);
    result.say("  {}{}{}", output.is_layer ? "layer " : "", output.name,
               output.model.empty() ? "" : ", from model '" + output.model + "'");
    result.say("    made {} by: {}", output.made, output.command);
    if (state != "present") result.say("    {} since then", state);
    if (stale) result.say("    stale: the model, its samples or a drift has changed");
    all.push(Json::object({{output.is_layer ? "layer" : "path", output.name},
                           {"verb", output.verb},
                           {"model", output.model.empty() ? Json() : Json(output.model)},
                           {"stale", stale},
                           {"state", state},
                           {"command", output.command},
                           {"made", output.made}}));
  }
  result.json.set("outputs", all);
}

}  // namespace

Result project_info(Job& job) {
  const Store& store = job.store();
  Result result;
  result.json.set("project", store.database().name()).set("format", Store::format());
  describe_layers(store, result);
  describe_outputs(store, describe_models(store, result), result);
  describe_layouts(store, result);
  return result;
}

}  // namespace krige
