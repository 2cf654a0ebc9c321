#include "libkrige/project/verbs/blocks/blocks.hpp"

#include "tools/krige/model_flags.hpp"

namespace krige::cli {

Verb blocks_verb() {
  Verb verb("blocks", "Estimate a block model, and store its layout",
            "krige blocks mine.gpkg --size 20,20,10 --out blocks.csv");
  auto& options = verb.make<BlocksOptions>();
  BlockRules& rules = options.rules;
  verb.is_shared = true;
  verb.on_project(Access::record, [&options](Job& job) { return make_blocks(job, options); });
  verb.option("--out FILE", options.out,
              ".csv, .gpkg, .shp, .gslib, .vtk or .vtu for ParaView, or .tif with a band for each level")
      .required();
  verb.option("--name NAME", options.name, "Of the stored layout. Default: blocks");
  verb.group("Blocks");
  verb.option("--size DX,DY,DZ", rules.size, "In the working CRS's unit").required();
  verb.option("--extent XMIN,YMIN,ZMIN,XMAX,YMAX,ZMAX", rules.extent,
              "Outer edges. Default: the samples' box, and half a spacing around it in plan");
  verb.option("--origin X,Y,Z", rules.origin, "A corner of one block. Default: that of --extent, or 0,0,0");
  verb.option("--rotate AZIMUTH", rules.rotate, "Of the blocks' y axis, in degrees clockwise from north");
  verb.option("--onto FILE", rules.onto, "Your own block centres, with their domains if it has that column");
  add_topo_flag(verb, rules.topo);
  verb.option("--max-distance D", rules.max_distance,
              "No blocks further from a sample. Default: the sampled ground");
  verb.option("--discretise NX,NY,NZ", rules.discretise, "Points in a block. Default: 4,4,2");
  add_model_flags(verb, options.model);
  add_point_flags(verb, rules.onto_points);
  return verb;
}

}  // namespace krige::cli
