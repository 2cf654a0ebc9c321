#include "libkrige/project/info.hpp"

#include "tools/krige/verb.hpp"

namespace krige::cli {

Verb info_verb() {
  Verb verb("info", "List a project's layers, models and outputs, and what is stale", "krige info site.gpkg");
  verb.on_project(Access::read, project_info);
  return verb;
}

}  // namespace krige::cli
