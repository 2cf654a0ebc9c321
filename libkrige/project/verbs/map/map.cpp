#include "libkrige/project/verbs/map/map.hpp"

#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/map/quantities.hpp"
#include "libkrige/project/verbs/suite/suite_verbs.hpp"

namespace krige {

void claim_map_files(Job& job, const MapOptions& options) {
  const std::string extension = options.grid.format.extension();
  for (const Quantity& quantity : quantities_for(options.also))
    job.output(options.out / (quantity.name + extension), "map");
  claim_contour_files(job, options.contours, options.out);
}

Result make_map(Job& job, const MapOptions& options) {
  if (is_suite(job.store(), options.model)) return map_suite(job, options);
  claim_map_files(job, options);
  Result result;
  make_map(job, options, OpenModel(job, options.model, result), result);
  return result;
}

void make_map(Job& job, const MapOptions& options, const OpenModel& model, Result& result,
              ReportMaps* shown) {
  const std::vector<Quantity> quantities = quantities_for(options.also);
  const std::string extension = options.grid.format.extension();
  const auto file_of = [&](const Quantity& quantity) { return options.out / (quantity.name + extension); };
  const std::string& value = model.loaded.query.value;
  MapGrid grid(job, options.grid, model);
  model.solve_together();
  const Mixture& mixture = model.mixture();
  for (const Quantity& quantity : quantities) {
    grid.add_raster(
        job.output(file_of(quantity), "map"), {quantity.description(value)},
        quantity.unit(value_unit(model.loaded), model.frame().working.unit, model.model().transform),
        quantity.palette());
  }
  job.replace_earlier(options.out, "map");

  const bool wants_distance = std::ranges::count(quantities, Quantity::Kind::distance, &Quantity::kind) > 0;
  const Footprint* footprint = wants_distance ? &grid.footprint() : nullptr;
  const bool is_shown = shown != nullptr && model.frame().dims() == 2 && !model.has_mixed_units() &&
                        options.grid.like.empty() && options.grid.out_crs.empty();
  View* view = is_shown ? &shown->start_plan(grid.grid()) : nullptr;
  std::vector<Quantity> wanted = quantities;
  if (is_shown) wanted.insert(wanted.end(), shown->quantities.begin(), shown->quantities.end());
  const auto visit = [&](const CellBatch& batch) {
    const Columns values = quantities_at(mixture, batch.sites, wanted, footprint);
    if (is_shown) view->add(batch.sites.places, values);
    for (std::size_t k = 0; k < quantities.size(); ++k) {
      batch.write(k, values[k]);
    }
  };
  const auto statistics = grid.stream("Mapping", result, visit);

  Json files = Json::array();
  for (std::size_t k = 0; k < quantities.size(); ++k) {
    const BandStatistics& found = statistics[k].front();
    const std::string file = file_of(quantities[k]).string();
    files.push(Json::object({{"name", quantities[k].name},
                             {"path", file},
                             {"minimum", found.minimum},
                             {"maximum", found.maximum},
                             {"mean", found.mean}}));
    result.say("Wrote {}: {}, from {} to {}.", file, quantities[k].description(value), rounded(found.minimum),
               rounded(found.maximum));
  }
  write_contours(job, options.contours, file_of(quantities[0]), grid.crs(), statistics[0][0], result);
  result.json.set("exact", model.is_exact()).set("files", files);
  model.warn_of_jitter(result);
  model.warn_of_runaway(statistics[0][0].maximum, result);
}

}  // namespace krige
