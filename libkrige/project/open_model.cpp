#include "libkrige/project/open_model.hpp"

#include <cmath>

#include "libkrige/geometry/faults.hpp"
#include "libkrige/io/area/domain_map.hpp"
#include "libkrige/io/columns/no_core.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/model/detail/fit_summary.hpp"
#include "libkrige/project/boundaries.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/variables.hpp"
#include "libkrige/project/verbs/holes/hole_store.hpp"

namespace krige {
namespace {

StoredModel choose_model(const Store& store, const ModelChoice& choice, ModelUse& use, Result& result) {
  StoredModel chosen = find_model(store, choice.model);
  if (choice.layer.empty()) return chosen;
  const Layer layer = find_layer(store, choice.layer);
  for (const StoredModel& model : list_models(store)) {
    if (choice.model.empty() && model.query.layer == layer.name) chosen = model;
  }
  if (chosen.query.layer == layer.name) return chosen;
  const Frame fitted = find_layer(store, chosen.query.layer).frame;
  if (fitted.dims() != layer.frame.dims() || !same_crs(fitted.working, layer.frame.working)) {
    throw Error(
        "model '{}' was fitted in other coordinates than those of layer '{}'. Fit one with --layer {}",
        chosen.name, layer.name, layer.name);
  }
  result.warn({fmt::format("Model '{}' was fitted on layer '{}', not '{}'.", chosen.name, chosen.query.layer,
                           layer.name)});
  use.layer = layer.name;
  return chosen;
}

// Gives those that are new to the model.
std::vector<std::string> replace_rasters(const Store& store, const std::vector<std::string>& given,
                                         std::vector<Drift>& drifts) {
  std::vector<std::string> rasters;
  std::vector<std::string> names;
  for (const Drift& drift : drifts) names.push_back(drift.name);
  for (const std::string& text : given) {
    const Drift drift = parse_drift(store, text);
    const auto found = find_name(names, drift.name);
    if (!found) throw UsageError("the model has no drift '{}'. Give --drift to fit first", drift.name);
    if (!drift.raster.empty() && drift.raster != drifts[*found].raster)
      drifts[*found].raster = rasters.emplace_back(drift.raster);
  }
  return rasters;
}

}  // namespace

OpenModel::OpenModel(Job& job, const ModelChoice& choice, Result& result) : job_(job), exact_(choice.exact) {
  ModelUse use{.domain = choice.domain};
  const StoredModel stored = choose_model(job.store(), choice, use, result);
  name = stored.name;
  record = record_from(Json::parse(stored.definition));
  use.rasters = replace_rasters(job.store(), choice.drifts, record.columns.drifts);
  loaded = job.use_model(stored, result, use).samples;
  for (const std::string& file : boundary_changes(job.store(), Json::parse(stored.definition)).changed)
    result.warn({fmt::format(
        "{} has changed since model '{}' was fitted. Its earlier shapes are used; a refit is due.", file,
        name)});
  if (record.request.faults)
    result.say("It is cut by {}.", counted(record.request.faults->traces().size(), "fault"));
  for (ModelPart& part : record.parts) part.model.kernel = complete(part.model.kernel, frame().dims());
  rasters_.resize(record.columns.drifts.size());
  samples = to_samples(job, loaded, record.columns, result);
  record.find_reference(batch_names(loaded, record.columns));
  keep_domains(choice.domain, result);
  if (samples.size() == 0) {
    throw Error("layer '{}' now has no sample with a number for '{}'. Import some, or choose another --model",
                loaded.layer.name, loaded.query.value);
  }
  for (const Component& component : record.components())
    lift_passed_limits(record.parts[component.domain].model.transform, record.request,
                       pick(samples.values, component.rows_of(samples.sites)));
  attach_other_variables(job, loaded, samples, record, result);
}

void OpenModel::keep_domains(const std::string& only, Result& result) {
  if (!has_domains() && only.empty()) return;
  const std::vector<std::string>& present =
      has_domains() ? domain_labels(loaded, record.columns).names : std::vector<std::string>();
  std::erase_if(record.parts,
                [&](const ModelPart& part) { return std::ranges::count(present, part.domain) == 0; });
  if (!only.empty()) {
    const auto found = find_name(domain_names(), only);
    if (!found)
      throw Error("model '{}' has no domain '{}'. {}", name, only,
                  has_domains() ? "It has: " + listed(domain_names()) : "Fit it with --domain");
    record.parts = {record.parts[*found]};
  }
  assign_domains(samples, loaded, record.columns, domain_names());
  const std::size_t all = samples.size();
  samples = samples.subset(rows_with_a_model(samples.sites));
  result.say("Domains, by {} '{}': {}.{}", record.columns.domain_map ? "the polygons'" : "column",
             record.columns.domain, listed(domain_names(), 12),
             samples.size() < all
                 ? fmt::format(" {} in none of these left out.", counted(all - samples.size(), "sample"))
                 : "");
}

double OpenModel::metres() const {
  const Crs& crs = frame().working;
  return !crs.empty() ? crs.metres : is_from_holes() ? hole_units(job_.store()).coordinates : 0;
}

std::string OpenModel::distance_unit() const {
  const std::string word = frame().working.empty() ? unit_word(metres()) : "";
  return word.empty() ? length_unit(frame().working) : ' ' + word;
}

std::vector<std::string> OpenModel::domain_names() const {
  std::vector<std::string> names;
  for (const ModelPart& part : record.parts) names.push_back(part.domain);
  return names;
}

Field OpenModel::domain_field(std::span<const int> domains) const {
  Field field{"domain"};
  for (const int domain : domains) field.texts.push_back(domain < 0 ? "" : record.parts[domain].domain);
  return field;
}

/// From the drillholes' logs if they have the column, or else from every row of the layer.
NearestDomain OpenModel::logged_domains() const {
  const Store& store = job_.store();
  const std::string& column = record.columns.domain;
  const auto no_core = [&](const std::vector<std::string>& labels) {
    std::vector<Index> codes = no_core_among(labels, record.columns.no_core);
    std::erase_if(
        codes, [&](Index k) { return std::ranges::count(record.parts, labels[k], &ModelPart::domain) > 0; });
    return codes;
  };
  if (auto logged = is_from_holes() ? load_logging(store, column) : std::nullopt) {
    logged->logging.no_core = no_core(logged->labels);
    if (auto found = NearestDomain::from_logs(check_holes(load_holes(store).tables).holes, logged->logging,
                                              positions_among(logged->labels, domain_names())))
      return *found;
  }
  const LoadedSamples rows =
      load_samples(store, {.layer = loaded.layer.name, .value = "", .labels = {column}});
  const Labels& labels = rows.labels.front();
  std::vector<Index> named = all_rows(rows.ids.size());
  const std::vector<Index> lost = no_core(labels.names);
  std::erase_if(named, [&](Index i) {
    return labels.names[labels.codes[i]].empty() || std::ranges::count(lost, labels.codes[i]) > 0;
  });
  return NearestDomain(
      {.places = pick(rows.points, named),
       .domains = pick(positions_among(labels.names, domain_names()), pick(labels.codes, named))});
}

std::vector<int> OpenModel::domains_at(const Points& places) const {
  if (!has_domains()) return {};
  if (const auto& map = record.columns.domain_map)
    return pick(positions_among(map->names(), domain_names()), map->at(places));
  if (!nearest_domain_) nearest_domain_ = logged_domains();
  return nearest_domain_->at(places);
}

const Mixture& OpenModel::solve(Team& team) const {
  if (!mixture_)
    mixture_.emplace(record.components(), samples,
                     PosteriorOptions{neighbourhood_for(exact_), job_.context().progress, &team});
  return *mixture_;
}

void OpenModel::require_one_domain() const {
  if (record.parts.size() > 1)
    throw Error("this needs one domain at a time. Give --domain with one of: {}", listed(domain_names()));
}

const Posterior& OpenModel::posterior() const {
  require_one_domain();
  return mixture()[0];
}

Footprint OpenModel::footprint(std::optional<double> max_distance) const {
  return Footprint(samples.sites.places, !max_distance && has_mixed_units() ? HUGE_VAL : max_distance);
}

std::vector<double> OpenModel::drift_at(std::size_t drift, const Points& places) const {
  const Drift& source = record.columns.drifts[drift];
  if (source.raster.empty()) {
    throw Error(
        "the model needs its drift '{0}' at every target. Give --drift {1}, or a table of points with a "
        "column '{0}'",
        source.name, shell_word(source.name + "=RASTER"));
  }
  std::optional<Raster>& raster = rasters_[drift];
  if (!raster) {
    raster.emplace(job_.input(job_.store().real_path(source.raster)), frame().working);
    check_raster_against_column(*raster, source, loaded);
  }
  return raster->sample(places, source.sampling());
}

Sites OpenModel::sites(Points places) const {
  Sites found{std::move(places)};
  found.domains = domains_at(found.places);
  for (std::size_t k = 0; k < rasters_.size(); ++k) found.drifts.push_back(drift_at(k, found.places));
  return found;
}

Sites OpenModel::sites(const Targets& targets) const {
  Sites found{targets.points};
  found.domains = domains_at(found.places);
  for (const std::string& column : {std::string("domain"), record.columns.domain}) {
    if (!has_domains() || record.columns.domain_map || !targets.has_column(column)) continue;
    const Field given = targets.column(column);
    const std::vector<std::string> names = domain_names();
    std::vector<int> domains = found.domains;
    bool is_ours = false;
    for (std::size_t i = 0; i < domains.size(); ++i) {
      const std::string label = given.label(i);
      const auto exact = static_cast<std::size_t>(std::ranges::find(names, label) - names.begin());
      const auto domain = exact < names.size() ? exact : find_name(names, label);
      is_ours = is_ours || domain;
      if (!label.empty()) domains[i] = domain ? static_cast<int>(*domain) : -1;
    }
    // A column called domain may be of some other kind.
    if (is_ours || column == record.columns.domain) found.domains = domains;
  }
  for (std::size_t k = 0; k < rasters_.size(); ++k) {
    const std::string& drift = record.columns.drifts[k].name;
    if (!targets.has_column(drift)) {
      found.drifts.push_back(drift_at(k, found.places));
      continue;
    }
    RawColumn column = targets.raw_column(drift, loaded.query.rules);
    column.apply_nodata();
    found.drifts.push_back(std::move(column.values));
  }
  return found;
}

void OpenModel::warn_of_jitter(Result& result) const {
  if (mixture_ && mixture_->added_jitter() > 0) result.warn({jitter_warning(mixture_->added_jitter())});
}

void OpenModel::warn_of_runaway(double largest_mean, Result& result) const {
  const auto [least, most] = std::ranges::minmax(samples.values);
  if (!(largest_mean > most + 10 * (most - least))) return;
  result.warn({fmt::format(
      "Estimates reach {:.3g}, where the samples reach {:g}: the model runs away from them. Keep "
      "nearer to the samples, or fit with --trend constant.",
      largest_mean, most)});
}

std::size_t count_without_drift(const Sites& sites) {
  std::size_t count = 0;
  for (std::size_t i = 0; !sites.drifts.empty() && i < sites.size(); ++i) {
    count +=
        std::ranges::any_of(sites.drifts, [&](const auto& drift) { return std::isnan(drift[i]); }) ? 1 : 0;
  }
  return count;
}

}  // namespace krige
