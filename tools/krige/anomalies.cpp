#include "libkrige/project/verbs/suite/anomalies.hpp"

#include "tools/krige/model_flags.hpp"

namespace krige::cli {

Verb anomalies_verb() {
  Verb verb("anomalies", "Rank the samples and areas that stand above their local background",
            "krige anomalies site.gpkg --model zinc,lead --out anomalies.csv");
  auto& request = verb.make<AnomalyRequest>();
  verb.on_project(Access::record, [&request](Job& job) { return write_anomalies(job, request); });
  verb.option("--out FILE", request.out, "The ranked samples. The areas go beside it, in FILE_outlines.gpkg")
      .required();
  verb.option("--threshold Z", request.options.threshold, "Standard deviations above background. Default: 3");
  verb.option("--neighbours N", request.options.neighbours,
              "The samples that give a background. Default: 50");
  verb.toggle("--all", request.lists_all, "List every sample, with its background and score");
  verb.option("--model A,B,...", request.model.model,
              "One element, or several that rise together. Default: the model last fitted");
  verb.option("--layer NAME", request.model.layer, "The samples to use. Default: the model's own layer");
  verb.option("--domain NAME", request.model.domain, "Only this domain of the model. Default: all");
  return verb;
}

}  // namespace krige::cli
