#include "libkrige/project/model_record.hpp"

#include "libkrige/io/text.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/model/coregionalisation.hpp"
#include "libkrige/project/boundaries.hpp"

namespace krige {
namespace {

std::optional<double> number_if_any(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.number());
}

std::string text_if_any(const Json& json) { return json.is_null() ? "" : json.text(); }
std::vector<Json> items_if_any(const Json& json) {
  return json.is_null() ? std::vector<Json>() : json.items();
}
bool is_true(const Json& json) { return !json.is_null() && json.boolean(); }

template <typename Choice>
Json word_if_any(const std::optional<Choice>& choice, const std::vector<std::string>& words) {
  return choice ? Json(word_for(*choice, words)) : Json();
}

template <typename Choice>
void read_word(const Json& json, const std::vector<std::string>& words, std::optional<Choice>& choice) {
  if (!json.is_null()) choice = static_cast<Choice>(position_of(json.text(), words));
}

Json columns_record(const ModelColumns& columns) {
  Json drifts = Json::array();
  for (const Drift& drift : columns.drifts) {
    drifts.push(Json::object({{"name", drift.name},
                              {"raster", drift.raster},
                              {"is_column", drift.is_column},
                              {"has_classes", drift.has_classes}}));
  }
  Json variables = Json::array();
  for (const auto& [layer, value, fingerprint] : columns.variables)
    variables.push(Json::object({{"layer", layer}, {"value", value}, {"fingerprint", fingerprint}}));
  const SlopeColumns& slopes = columns.slopes;
  return Json::object({{"error", columns.error},
                       {"drifts", drifts},
                       {"variables", variables},
                       {"offset_by", columns.offset_by},
                       {"reference", columns.reference},
                       {"shared_by", columns.shared_by},
                       {"hole", columns.hole},
                       {"domain", columns.domain},
                       {"no_core", columns.no_core},
                       {"gradient", slopes.gradient},
                       {"slope", slopes.slope},
                       {"direction", slopes.direction},
                       {"dip", slopes.dip},
                       {"dip_direction", slopes.dip_direction},
                       {"slope_error", slopes.error}});
}

ModelColumns columns_from(const Json& json) {
  ModelColumns columns;
  columns.error = json["error"].text();
  for (const Json& drift : json["drifts"].items()) {
    columns.drifts.push_back({drift["name"].text(), drift["raster"].text(), drift["is_column"].boolean(),
                              is_true(drift["has_classes"])});
  }
  for (const Json& each : items_if_any(json["variables"]))
    columns.variables.push_back({each["layer"].text(), each["value"].text(), each["fingerprint"].text()});
  columns.offset_by = json["offset_by"].text();
  columns.hole = json["hole"].text();
  columns.domain = text_if_any(json["domain"]);
  columns.reference = text_if_any(json["reference"]);
  columns.shared_by = text_if_any(json["shared_by"]);
  if (!json["no_core"].is_null()) columns.no_core = json["no_core"].texts();
  columns.slopes = {json["gradient"].texts(), json["slope"].text(),         json["direction"].texts(),
                    json["dip"].text(),       json["dip_direction"].text(), json["slope_error"].number()};
  return columns;
}

Json request_record(const FitOptions& request) {
  return Json::object({{"kernel", request.kernel ? Json(to_string(*request.kernel)) : Json()},
                       {"trend", word_if_any(request.trend_degree, kTrendNames)},
                       {"mean", request.mean},
                       {"transform", word_if_any(request.transform, kTransformNames)},
                       {"lambda", request.lambda},
                       {"shift", request.shift},
                       {"floor", request.floor},
                       {"ceiling", request.ceiling},
                       {"likelihood", word_if_any(request.likelihood, kLikelihoodNames)},
                       {"priors", request.priors},
                       {"method", word_if_any(request.method, kMethodNames)},
                       {"neighbours", request.neighbours},
                       {"mixed_units", request.mixed_units},
                       {"drift_form", word_if_any(request.bends_drifts, kDriftFormNames)},
                       {"wild", word_if_any(request.restricts_wild, kWildNames)},
                       {"is_percentage", request.is_percentage}});
}

FitOptions request_from(const Json& json) {
  FitOptions request;
  if (!json["kernel"].is_null()) request.kernel = parse_kernel(json["kernel"].text());
  read_word(json["trend"], kTrendNames, request.trend_degree);
  read_word(json["transform"], kTransformNames, request.transform);
  read_word(json["likelihood"], kLikelihoodNames, request.likelihood);
  read_word(json["method"], kMethodNames, request.method);
  read_word(json["drift_form"], kDriftFormNames, request.bends_drifts);
  read_word(json["wild"], kWildNames, request.restricts_wild);
  request.is_percentage = is_true(json["is_percentage"]);
  request.mean = number_if_any(json["mean"]);
  request.lambda = number_if_any(json["lambda"]);
  request.shift = number_if_any(json["shift"]);
  request.floor = number_if_any(json["floor"]);
  request.ceiling = number_if_any(json["ceiling"]);
  if (!json["priors"].is_null()) request.priors = json["priors"].boolean();
  request.neighbours = static_cast<std::size_t>(std::clamp(json["neighbours"].number(), 0.0, 1e9));
  request.mixed_units = json["mixed_units"].boolean();
  return request;
}

void expect_sound(bool holds) {
  if (!holds) throw Error("the stored model is damaged. Fit it again");
}

}  // namespace

std::size_t position_of(const std::string& word, const std::vector<std::string>& words) {
  if (const auto found = find_name(words, word)) return *found;
  throw UsageError("'{}' is not one of: {}", word, listed(words));
}

Json to_json(const Model& model) {
  const Transform& transform = model.transform;
  Json curves = Json::array();
  for (const DriftCurve& curve : model.trend.curves)
    curves.push(Json::object({{"knots", curve.knots},
                              {"effects", curve.effects},
                              {"codes", curve.codes},
                              {"class_effects", curve.class_effects}}));
  Json co;
  if (model.co.size() > 0) {
    Json transforms = Json::array();
    for (const Transform& each : model.co.transforms) transforms.push(to_json(Model{nugget(), {}, each}));
    co = Json::object({{"variable", model.trend.variable},
                       {"matrices", cross_matrices(model.kernel)},
                       {"transforms", transforms},
                       {"joint", model.co.is_joint},
                       {"total", model.co.total}});
  }
  return Json::object({{"kernel", to_string(model.kernel)},
                       {"coregionalisation", co},
                       {"curves", curves},
                       {"restricts_wild", model.restricts_wild},
                       {"trend", word_for(model.trend.degree, kTrendNames)},
                       {"mean", model.trend.mean},
                       {"transform", name_of(transform.kind)},
                       {"lambda", transform.lambda},
                       {"shift", transform.shift},
                       {"quantiles", transform.quantiles},
                       {"floor", transform.floor},
                       {"ceiling", transform.ceiling},
                       {"jitter", model.jitter}});
}

Model model_from(const Json& json) {
  Model model;
  model.kernel = parse_kernel(json["kernel"].text());
  model.trend = {static_cast<int>(position_of(json["trend"].text(), kTrendNames)),
                 number_if_any(json["mean"])};
  Transform& transform = model.transform;
  transform.kind = static_cast<Transform::Kind>(position_of(json["transform"].text(), kTransformNames));
  transform.lambda = json["lambda"].number();
  transform.shift = json["shift"].number();
  transform.quantiles = json["quantiles"].numbers();
  transform.floor = number_if_any(json["floor"]);
  transform.ceiling = number_if_any(json["ceiling"]);
  model.jitter = json["jitter"].number();
  model.restricts_wild = is_true(json["restricts_wild"]);
  if (const Json co = json["coregionalisation"]; !co.is_null()) {
    std::vector<CrossMatrix> matrices;
    for (const Json& matrix : co["matrices"].items()) matrices.push_back(matrix.numbers());
    for (const Json& each : co["transforms"].items())
      model.co.transforms.push_back(model_from(each).transform);
    const double variable = co["variable"].number();
    expect_sound(variable >= 0 && variable < static_cast<double>(model.co.size()) &&
                 model.co.size() <= kMostVariables && !matrices.empty() &&
                 matrices[0].size() == model.co.size() * model.co.size());
    model.trend.variable = static_cast<int>(variable);
    model.kernel = with_cross_matrices(model.kernel, matrices, static_cast<std::size_t>(variable));
    model.co.is_joint = co["joint"].boolean();
    model.co.total = number_if_any(co["total"]);
  }
  for (const Json& each : items_if_any(json["curves"])) {
    const DriftCurve& curve =
        model.trend.curves.emplace_back(DriftCurve{each["knots"].numbers(), each["effects"].numbers(),
                                                   each["codes"].numbers(), each["class_effects"].numbers()});
    expect_sound(curve.knots.size() == curve.effects.size() &&
                 curve.codes.size() == curve.class_effects.size());
  }
  expect_sound(transform.kind != Transform::Kind::kNormalScore || transform.quantiles.size() > 1);
  // A record with this moved the score of its lowest ties, which are now on a floor.
  if (!transform.quantiles.empty() && number_if_any(json["tie_position"]).value_or(0.5) != 0.5)
    transform.floor = transform.quantiles.front();
  return model;
}

std::vector<Component> ModelRecord::components() const {
  std::vector<Component> all;
  for (const ModelPart& part : parts) {
    if (!part.variable.empty() || part.weight != 1)
      throw Error(
          "the model has several variables or rival parts, which this version cannot use. Fit it again");
    all.push_back({part.model, static_cast<int>(all.size())});
  }
  return all;
}

void ModelRecord::find_reference(const std::vector<std::string>& batches) {
  if (columns.reference.empty()) return;
  const auto found = find_name(batches, columns.reference);
  if (!found)
    throw Error("no sample is of the reference batch '{}'. The batches are: {}", columns.reference,
                listed(batches, 12));
  request.reference = static_cast<int>(*found);
  for (ModelPart& part : parts) part.model.trend.reference = request.reference;
}

Json to_json(const ModelRecord& record) {
  Json parts = Json::array();
  for (const ModelPart& part : record.parts)
    parts.push(to_json(part.model)
                   .set("domain", part.domain)
                   .set("variable", part.variable)
                   .set("weight", part.weight));
  Json json = Json::object({{"columns", columns_record(record.columns)},
                            {"request", request_record(record.request)},
                            {"parts", parts}});
  write_boundaries(record, json);
  return json;
}

ModelRecord record_from(const Json& json) {
  ModelRecord record;
  record.columns = columns_from(json["columns"]);
  record.request = request_from(json["request"]);
  for (const Json& part : json["parts"].items()) {
    Model model = model_from(part);
    record.parts.push_back({part["domain"].text(), std::move(model), text_if_any(part["variable"]),
                            number_if_any(part["weight"]).value_or(1)});
  }
  expect_sound(!record.parts.empty());
  read_boundaries(json, record);
  return record;
}

}  // namespace krige
