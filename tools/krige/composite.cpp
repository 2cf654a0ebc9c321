#include "libkrige/project/verbs/holes/composite.hpp"

#include "tools/krige/flags.hpp"

namespace krige::cli {

Verb composite_verb() {
  Verb verb("composite", "Average the assays down each hole into samples of one length",
            "krige composite mine.gpkg --length 4 --domain rock --cap Cu_pct=5 --unassayed 0");
  auto& options = verb.make<CompositeOptions>();
  verb.on_project(Access::write, [&options](Job& job) { return make_composites(job, options); });
  verb.option("--length L", options.length, "In the unit of the depths").required();
  verb.option("--domain COL", options.domain, "Split where this column of the geology or assays changes");
  add_no_core_flag(verb, options.no_core);
  verb.repeated("--unassayed [COL=]omit|VALUE", options.unassayed,
                "What core that was never assayed counts as. Default: left out. May be repeated");
  verb.repeated("--cap COL[:DOMAIN]=V", options.caps, "Lower any higher assay to V first. May be repeated");
  verb.option("--name NAME", options.name, "The layer. Default: composites");
  add_value_rule_flags(verb, options.rules);
  return verb;
}

}  // namespace krige::cli
