#include "libkrige/project/verbs/blocks/tonnage.hpp"

#include "tools/krige/model_flags.hpp"

namespace krige::cli {

Verb tonnage_verb() {
  Verb verb("tonnage", "Report tonnes, grade and metal by cut-off and domain, with their uncertainty",
            "krige tonnage mine.gpkg --density 2.7 --cutoffs 0,0.3,0.5 --out tonnage.csv");
  auto& request = verb.make<TonnageRequest>();
  verb.on_project(Access::record, [&request](Job& job) { return report_tonnage(job, request); });
  verb.option("--out FILE.csv", request.out, "Metal is in tonnes").required();
  verb.option("--cutoffs A,B,...", request.cutoffs, "In the grade's unit").required();
  verb.option("--density D|COL|DOMAIN=D,...", request.density,
              "In t/m³: a number, a column of the samples or of your own blocks, or one for each domain")
      .required();
  verb.option("--blocks NAME", request.blocks, "Default: the layout last stored");
  verb.choice("--units m|ft", request.units, "Of coordinates that have no CRS, unless import-holes was told");
  verb.choice("--grade-unit pct|ppm|g/t|ppb|opt|fraction", request.grade_unit,
              "opt is troy ounces in a short ton. Default: from the column's name");
  verb.option("--thickness T|MODEL", request.thickness,
              "Of the blocks of a 2D model: a number, or a model of it");
  verb.option("--realisations N", request.realisations, "For P10, P50 and P90; 0 for none. Default: 100");
  add_model_flags(verb, request.model);
  return verb;
}

}  // namespace krige::cli
