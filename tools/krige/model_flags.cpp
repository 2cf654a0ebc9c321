#include "tools/krige/model_flags.hpp"

namespace krige::cli {

void add_exact_flag(Verb& verb, bool& exact) {
  verb.toggle("--exact", exact, "Solve with all samples at once. Slower beyond a few thousand");
}

void add_also_flag(Verb& verb, std::vector<std::string>& also) {
  verb.option("--also LIST", also,
              "Extras: sd, median, a percentile such as p10, above:CUTOFF, below:CUTOFF, model-sd, distance");
}

void add_contour_flags(Verb& verb, ContourOptions& options) {
  verb.option("--contours STEP|A,B,...", options.levels,
              "Contour the mean, as lines and the bands between. One level ends in a comma: 500,");
  verb.choice("--contour-format gpkg|shp|dxf", options.format, "Default: gpkg");
}

void add_topo_flag(Verb& verb, std::string& topo) {
  verb.option("--topo RASTER|collars|none", topo,
              "The surface above a 3D model. Default: through the drillholes' collars");
}

void add_model_flags(Verb& verb, ModelChoice& choice) {
  verb.group("Model");
  add_model_flag(verb, choice.model);
  verb.option("--layer NAME", choice.layer, "The samples to use. Default: the model's own layer");
  verb.option("--domain NAME", choice.domain, "Only this domain of the model. Default: all");
  add_exact_flag(verb, choice.exact);
  verb.repeated("--drift COL=RASTER", choice.drifts, "The raster for a drift. Default: the one given to fit");
  verb.group("Options");
}

void add_mapped_area_flags(Verb& verb, GridOptions& options) {
  verb.group("Grid");
  verb.option("--extent XMIN,YMIN,XMAX,YMAX", options.extent,
              "Outer cell edges. Default: around the samples");
  verb.option("--extent-crs CRS", options.extent_crs, "What --extent is in. Default: the working CRS");
  verb.option("--resolution R", options.resolution, "The cell size, in the working CRS's unit");
  verb.option("--mask hull|none|FILE", options.mask,
              "Give values only within the samples' hull, or within an area: FILE, or FILE:LAYER");
  verb.option("--max-distance D", options.max_distance,
              "No values further from a sample. Default: the sampled ground, unless an area is named");
  add_topo_flag(verb, options.topo);
}

void add_grid_flags(Verb& verb, GridOptions& options) {
  add_mapped_area_flags(verb, options);
  verb.option("--like RASTER", options.like, "Copy this raster's grid and CRS");
  verb.option("--out-crs CRS", options.out_crs,
              "Lay the grid out in this CRS, which --resolution and --extent are then in");
  verb.option("--level Z", options.level, "Cut a 3D model at this elevation");
  verb.option("--section X1,Y1,X2,Y2", options.section,
              "Cut it vertically: x is the distance from the first point, and y the elevation");
  add_raster_format_flags(verb, options.format);
  verb.group("Options");
}

}  // namespace krige::cli
