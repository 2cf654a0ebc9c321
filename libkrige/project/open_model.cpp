#include "libkrige/project/open_model.hpp"

#include <cmath>

#include "libkrige/io/text.hpp"

namespace krige {
namespace {

StoredModel choose_model(const Store& store, const ModelChoice& choice, Result& result) {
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
  chosen.query.layer = layer.name;
  return chosen;
}

void replace_rasters(const Store& store, const std::vector<std::string>& given, std::vector<Drift>& drifts) {
  std::vector<std::string> names;
  for (const Drift& drift : drifts) names.push_back(drift.name);
  for (const std::string& text : given) {
    const Drift drift = parse_drift(store, text);
    const auto found = find_name(names, drift.name);
    if (!found) throw UsageError("the model has no drift '{}'. Give --drift to fit first", drift.name);
    if (!drift.raster.empty()) drifts[*found].raster = drift.raster;
  }
}

}  // namespace

OpenModel::OpenModel(Job& job, const ModelChoice& choice, Result& result) : job_(job), exact_(choice.exact) {
  ModelInUse used = job.use_model(choose_model(job.store(), choice, result), result);
  name = used.model.name;
  record = record_from(Json::parse(used.model.definition));
  loaded = std::move(used.samples);
  for (ModelPart& part : record.parts) part.model.kernel = complete(part.model.kernel, frame().dims());
  replace_rasters(job.store(), choice.drifts, record.columns.drifts);
  rasters_.resize(record.columns.drifts.size());
  samples = to_samples(job, loaded, record.columns, result);
  if (samples.size() == 0) {
    throw Error("layer '{}' now has no sample with a number for '{}'. Import some, or choose another --model",
                loaded.layer.name, loaded.query.value);
  }
}

const Posterior& OpenModel::posterior() const {
  if (!posterior_) posterior_.emplace(model(), samples, PosteriorOptions{exact_, job_.context().progress});
  return *posterior_;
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
  if (!raster) raster.emplace(job_.input(job_.store().real_path(source.raster)), frame().working);
  return raster->sample(places, Sampling::bilinear);
}

Sites OpenModel::sites(Points places) const {
  Sites found{std::move(places)};
  for (std::size_t k = 0; k < rasters_.size(); ++k) found.drifts.push_back(drift_at(k, found.places));
  return found;
}

Sites OpenModel::sites(const Targets& targets) const {
  Sites found{targets.points};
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
  if (!posterior_ || posterior_->jitter() <= model().jitter) return;
  result.warn(
      {fmt::format("The kriging equations were singular, so a jitter of {:g} of the sill was added. "
                   "Consider adding nugget() to the kernel.",
                   posterior_->jitter())});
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
