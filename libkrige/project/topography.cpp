#include "libkrige/project/topography.hpp"

#include <map>

#include "libkrige/core/box.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/hole_store.hpp"

namespace krige {
namespace {

Points in_plan(const Points& places) {
  Points plan;
  for (std::size_t i = 0; i < places.size(); ++i) plan.push_back(places[i].first(2));
  return plan;
}

// Samples that came as points have their collars at the top of each hole.
Points collars_of(const Store& store, const OpenModel& model) {
  if (model.is_from_holes()) return load_samples(store, {layer_name(HoleTable::collar), ""}).points;
  const Points& places = model.samples.sites.places;
  if (model.samples.groups.empty())
    throw Error("the model knows no holes, and so no collars. Give --topo a raster, or none");
  std::map<int, Index> tops;
  for (Index i = 0; i < places.size(); ++i) {
    Index& top = tops.try_emplace(model.samples.groups[i], i).first->second;
    if (places[i][2] > places[top][2]) top = i;
  }
  Points collars{3, {}};
  for (const auto& [hole, top] : tops) collars.push_back(places[top]);
  return collars;
}

// Kriging with an all but linear variogram passes through each collar, and neither overshoots nor runs away.
Posterior surface_through(const Points& collars) {
  Samples heights{{in_plan(collars)}, {}};
  for (std::size_t i = 0; i < collars.size(); ++i) heights.values.push_back(collars[i][2]);
  const double length = 1 + 2 * Box::around(heights.sites.places).diagonal();
  return {Model{complete(exponential({.sill = 1, .length = {length}}) + nugget({.sill = 1e-7}), 2)}, heights};
}

}  // namespace

bool is_topography_file(const std::string& choice) {
  return !choice.empty() && !is_among(lower(choice), "collars none");
}

Topography::Topography(Job& job, const std::string& choice, const OpenModel& model, Result& result) {
  if (lower(choice) == "none" || (choice.empty() && !model.is_from_holes())) return;
  if (model.frame().dims() != 3) throw UsageError("--topo needs a 3D model");
  const Points& samples = model.samples.sites.places;
  if (is_topography_file(choice)) {
    raster_.emplace(job.input(choice), model.frame().working);
    require_near_data(raster_->extent(), extent_of(samples), "--topo " + choice);
  } else {
    through_collars_ = surface_through(collars_of(job.store(), model));
  }
  const std::string name = raster_ ? choice : "a surface through the collars";
  result.say("The ground ends at {} (--topo).", name);
  std::vector<Index> rows;
  for (std::size_t i = 0; i < samples.size(); i += 1 + samples.size() / 2000) rows.push_back(i);
  const std::vector<double> tops = heights(pick(samples, rows));
  std::size_t above = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) above += samples[rows[i]][2] > tops[i] ? 1 : 0;
  if (20 * above <= rows.size()) return;
  result.warn({fmt::format(
      "About {}% of the samples lie above {}. {}", 100 * above / rows.size(), name,
      raster_ ? "Check its unit and datum." : "If holes start underground, give --topo a raster, or none.")});
}

std::vector<double> Topography::heights(const Points& places) const {
  if (raster_) return raster_->sample(in_plan(places), Sampling::bilinear);
  return through_collars_ ? through_collars_->predict({in_plan(places)}).mean
                          : std::vector(places.size(), HUGE_VAL);
}

}  // namespace krige
