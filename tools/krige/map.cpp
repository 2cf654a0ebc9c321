#include "libkrige/project/verbs/map/map.hpp"

#include "tools/krige/model_flags.hpp"

namespace krige::cli {

Verb map_verb() {
  Verb verb("map", "Write rasters of the mean and the variance",
            "krige map site.gpkg --out maps --resolution 10 --also sd,above:500");
  auto& options = verb.make<MapOptions>();
  verb.is_shared = true;
  verb.on_project(Access::record, [&options](Job& job) { return make_map(job, options); });
  verb.option("--out DIR", options.out, "The folder for mean.tif, variance.tif and any extras").required();
  add_also_flag(verb, options.also);
  add_contour_flags(verb, options.contours);
  add_grid_flags(verb, options.grid);
  add_model_flags(verb, options.model);
  return verb;
}

}  // namespace krige::cli
