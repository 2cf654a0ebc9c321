#include "libkrige/project/verbs/map/run.hpp"

#include "tools/krige/model_flags.hpp"
#include "tools/krige/plan_flags.hpp"

namespace krige::cli {

Verb run_verb() {
  Verb verb("run", "The whole job: from a table of samples to maps and the next places to drill",
            "krige run data/meuse.csv --value zinc --crs EPSG:28992 --out meuse");
  auto& options = verb.make<RunOptions>();
  verb.action = [&options](const Context& context) { return run_all(options, context); };
  verb.argument("FILE", options.import.file, "The table of samples, in any format that import reads");
  verb.option("--out DIR", options.map.out, "The folder for the project and all results").required();
  verb.option("--layer NAME", options.import.layer, "The layer's name. Default: the file's");
  add_fit_flags(verb, options.fit);
  add_import_flags(verb, options.import);
  add_grid_flags(verb, options.map.grid);
  add_also_flag(verb, options.map.also);
  add_contour_flags(verb, options.map.contours);
  add_exact_flag(verb, options.map.model.exact);
  add_recommend_flags(verb, options.recommend);
  return verb;
}

}  // namespace krige::cli
