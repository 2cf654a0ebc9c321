#include "libkrige/project/verbs/model/validate.hpp"

#include "tools/krige/model_flags.hpp"

namespace krige::cli {

Verb validate_verb() {
  Verb verb("validate", "Score a model on samples that it did not see",
            "krige validate site.gpkg --folds 10 --compare all");
  auto& options = verb.make<ValidateOptions>();
  verb.on_project(Access::record, [&options](Job& job) { return validate_model(job, options); });
  verb.option("--folds K|loo|hole", options.folds,
              "What is left out together. Default: each hole or place, and enough about it to be as far from "
              "data as a map's cells");
  verb.toggle("--spatial", options.spatial, "Make the folds of blocks of ground: a test of filling gaps");
  verb.option("--holdout FRACTION", options.holdout, "Test once, on this share of the holes or places");
  verb.option("--against FILE", options.against, "Test on another table with the same value column");
  verb.toggle("--refit", options.refit,
              "Fit anew for each fold, choice of model included. Default: 10 folds");
  verb.option("--compare A,B,...|all", options.compare, "Score these stored models too, on the same folds");
  verb.option("--out FILE", options.out, "Write the residuals to a file, as well as to a layer");
  add_model_flags(verb, options.model);
  add_point_flags(verb, options.points);
  return verb;
}

}  // namespace krige::cli
