#include "libkrige/project/verbs/import/import.hpp"

#include "tools/krige/flags.hpp"

namespace krige::cli {

Verb import_verb() {
  Verb verb("import", "Read a table of samples into a project, which is started if it does not exist",
            "krige import site.gpkg data/meuse.csv --crs EPSG:28992");
  auto& options = verb.make<ImportOptions>();
  verb.on_project(Access::create, [&options](Job& job) { return import_samples(job, options); });
  verb.argument("FILE", options.file,
                "Delimited text, a workbook, GIS points, GeoEAS, Geosoft XYZ, AGS4 or MRT");
  verb.option(
      "--join KEY[=COL]", options.join,
      "Add its columns to a layer's samples, matched by this column of ids. COL is the file's name for it");
  add_import_flags(verb, options);
  return verb;
}

}  // namespace krige::cli
