#include "libkrige/project/verbs/model/variogram.hpp"

#include <cmath>

#include "libkrige/cokriging/cokriging.hpp"
#include "libkrige/domain/domain_fits.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/open_model.hpp"

namespace krige {
namespace {

// Whatever the user left out matches anything.
bool answers(const SampleQuery& stored, const SampleQuery& wanted) {
  const auto agrees = [](const auto& given, const auto& other) { return given.empty() || given == other; };
  return agrees(lower(wanted.layer), lower(stored.layer)) &&
         agrees(lower(wanted.value), lower(stored.value)) && agrees(wanted.where, stored.where) &&
         agrees(wanted.rules.below_detection, stored.rules.below_detection) &&
         agrees(wanted.rules.negatives, stored.rules.negatives) &&
         agrees(wanted.rules.nodata, stored.rules.nodata) &&
         agrees(wanted.rules.duplicates, stored.rules.duplicates);
}

std::optional<StoredModel> model_for(const Store& store, const VariogramRequest& request) {
  SampleQuery wanted = request.query;
  if (!request.model.empty()) {
    StoredModel named = find_model(store, request.model);
    if (answers(named.query, wanted)) return named;
    throw Error("model '{}' was fitted to other samples. Leave out --model, or --value and the sample flags",
                named.name);
  }
  if (!wanted.value.empty()) wanted.layer = find_layer(store, wanted.layer).name;
  std::optional<StoredModel> last;
  for (const StoredModel& model : list_models(store)) {
    if (answers(model.query, wanted)) last = model;
  }
  return last;
}

Variograms variograms_of(Job& job, const VariogramRequest& request, Result& result) {
  VariogramOptions options = request.options;
  options.seed = job.context().seed;
  const std::optional<StoredModel> stored = model_for(job.store(), request);
  if (stored && !request.raw) {
    const OpenModel model(job, {.model = stored->name, .domain = request.domain}, result);
    const Transform::Kind transform = model.model().transform.kind;
    const ModelColumns& columns = model.record.columns;
    const bool has_trend =
        model.model().trend.degree > 0 || !columns.drifts.empty() || !columns.offset_by.empty();
    result.json.set("transform", name_of(transform)).set("detrended", has_trend);
    if (transform != Transform::Kind::kNone || has_trend) {
      result.say("The values are as the model sees them (transform: {}{}). For the data's own, give --raw.",
                 name_of(transform), has_trend ? "; trend taken out" : "");
    }
    Variograms all = model_variograms(model, options);
    for (const auto& [domain, part, variable, weight] : model.record.parts) {
      if (model.has_domains() && std::ranges::count(all, domain, &Variograms::value_type::first) > 0)
        result.say("Domain {}: pairs within it only; transform: {}.", domain, name_of(part.transform.kind));
    }
    return all;
  }
  if (!request.domain.empty())
    throw UsageError("--domain picks a part of a model. With no model, or --raw, use --where");
  SampleQuery query = stored && request.query.value.empty() ? stored->query : request.query;
  if (query.value.empty())
    throw UsageError("--value is required, since no model has been fitted to these samples");
  const Layer layer = find_layer(job.store(), query.layer);
  const ModelColumns columns{.hole = request.hole.empty() ? hole_column(layer) : request.hole};
  query.readings.clear();
  columns.add_to(query, layer.frame.dims());
  const LoadedSamples loaded = load_samples(job.store(), query);
  result.json.set("model", Json()).set("transform", "none").set("detrended", false);
  result.say("Column '{}' in layer '{}', with {} and no model.", loaded.query.value, layer.name,
             counted(loaded.ids.size(), "sample"));
  describe_samples(loaded, result);
  if (loaded.ids.empty())
    throw Error("no sample has a number for '{}'. Choose another --value", loaded.query.value);
  options.mixed_units = layer.frame.mixed_units;
  const Variogram plain = experimental_variogram(to_samples(job, loaded, columns, result), nullptr, options);
  return {{"", plain}};
}

}  // namespace

Variograms model_variograms(const OpenModel& model, VariogramOptions options) {
  options.mixed_units = model.has_mixed_units();
  Variograms all;
  for (std::size_t d = 0; d < model.record.parts.size(); ++d) {
    const auto& [domain, part, variable, weight] = model.record.parts[d];
    const Samples own = model.samples.subset(model.record.components()[d].rows_of(model.samples.sites));
    if (d == 0 || own.size() >= kFewestDomainSamples)
      all.emplace_back(domain, experimental_variogram(own, &part, options));
    for (std::size_t v = 0; v < part.co.size(); ++v) {
      if (part.trend.variable == static_cast<int>(v)) continue;
      DirectionalVariogram cross = cross_variogram(own, part, v, options);
      cross.name += ' ' + model.record.columns.variables[v].value;
      if (!cross.lags.empty()) all.back().second.directions.push_back(cross);
    }
  }
  return all;
}

Json to_json(const DirectionalVariogram& direction, const std::string& domain) {
  Json lags = Json::array();
  for (const Lag& lag : direction.lags) {
    lags.push(Json::object({{"lag", lag.number},
                            {"distance", lag.distance},
                            {"pairs", lag.pairs},
                            {"gamma", lag.gamma},
                            {"model", lag.model}}));
  }
  return Json::object({{"name", direction.name},
                       {"domain", domain.empty() ? Json() : Json(domain)},
                       {"azimuth", direction.azimuth},
                       {"plunge", direction.plunge},
                       {"lags", lags}});
}

Result write_variogram(Job& job, const VariogramRequest& request) {
  check_csv_format(request.out);
  const std::filesystem::path draft = job.output(request.out, "variogram");
  Result result;
  const Variograms variograms = variograms_of(job, request, result);
  const Variogram& variogram = variograms.front().second;
  PointTable table{{}, {1, {}}, {}, std::nullopt};
  for (const char* name : {"direction", "azimuth", "plunge", "lag", "distance", "pairs", "gamma", "model"})
    table.fields.push_back({name});
  Json directions = Json::array();
  std::vector<std::string> names;
  Field domains{"domain"};
  const auto add = [&](const std::string& domain, const DirectionalVariogram& direction) {
    for (const Lag& lag : direction.lags) {
      table.points.coordinates.push_back(lag.distance);
      table.fields[0].texts.push_back(direction.name);
      domains.texts.push_back(domain);
      for (std::size_t k = 1;
           const double number : {direction.azimuth, direction.plunge, static_cast<double>(lag.number),
                                  lag.distance, static_cast<double>(lag.pairs), lag.gamma, lag.model}) {
        table.fields[k++].numbers.push_back(number);
      }
    }
    directions.push(to_json(direction, domain));
    if (!find_name(names, direction.name)) names.push_back(direction.name);
  };
  for (const auto& [domain, each] : variograms) {
    for (const DirectionalVariogram& direction : each.directions) add(domain, direction);
  }
  const std::string& largest = variograms.front().first;
  if (!largest.empty()) table.fields.push_back(domains);
  if (table.points.empty()) throw Error("no two samples are within the longest lag. Give a larger --max-lag");
  write_points(draft, table);
  result.json.set("path", request.out.string())
      .set("sampled", variogram.is_sampled)
      .set("directions", directions);
  result.say("In all directions{}:\n  {:>12} {:>10} {:>12} {:>12}",
             largest.empty() ? "" : ", in domain " + largest, "distance", "pairs", "gamma", "model");
  for (const Lag& lag : variogram.directions.front().lags) {
    result.say("  {:>12} {:>10} {:>12} {:>12}", rounded(lag.distance), lag.pairs, rounded(lag.gamma),
               std::isnan(lag.model) ? "-" : rounded(lag.model));
  }
  if (variogram.is_sampled)
    result.say("There are too many pairs to use all, so these are a random choice (--seed).");
  result.say("Wrote {}, with the directions: {}.", request.out.string(), listed(names));
  return result;
}

}  // namespace krige
