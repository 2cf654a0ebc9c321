#include "libkrige/project/verbs/map/predict.hpp"

#include "tools/krige/model_flags.hpp"

namespace krige::cli {

Verb predict_verb() {
  Verb verb("predict", "Estimate at the points of a table, or over polygons",
            "krige predict site.gpkg wells.csv --out estimates.csv");
  auto& options = verb.make<PredictOptions>();
  verb.on_project(Access::record, [&options](Job& job) { return predict_points(job, options); });
  verb.argument("POINTS", options.file,
                "A table, or a GIS layer of points or polygons. With no CRS, it is in the one that the "
                "samples came in");
  verb.option("--out FILE", options.out, ".csv, .gpkg, .shp, .dxf, .geojson, .kml or .gpx").required();
  add_also_flag(verb, options.also);
  verb.toggle("--gradient", options.gradient, "Add the slope along each coordinate, and its variance");
  verb.option("--max-distance D", options.max_distance,
              "Count the points further from a sample. Default: those off the sampled ground");
  add_model_flags(verb, options.model);
  add_point_flags(verb, options.points);
  return verb;
}

}  // namespace krige::cli
