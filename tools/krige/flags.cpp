#include "tools/krige/flags.hpp"

namespace krige::cli {

void add_table_flags(Verb& verb, TableOptions& options) {
  verb.group("Reading the table (only if krige asks)");
  verb.option("--sheet NAME", options.sheet, "The sheet of a workbook, or the layer of a GIS file");
  verb.choice("--delimiter comma|semicolon|tab|pipe|space", options.delimiter, "What separates the cells");
  verb.choice("--decimal point|comma", options.decimal, "The decimal mark");
  verb.option("--encoding NAME", options.encoding, "Such as utf-8, utf-16le or windows-1252");
  verb.option("--header-line N", options.header_line, "The line with the column names; 0 if there is none");
  verb.option("--columns FIRST:LAST", options.columns, "Read only these, such as 4:6 or D:F");
  verb.repeated("--ignore COL", options.ignored,
                "Keep this column, but do not let it change how the others are read. May be repeated");
  verb.repeated("--qualifier COL=VALUES", options.qualifiers,
                "A column of signs such as <, or of units, and the column that it is for. May be repeated");
  verb.repeated("--mark MARK=below|above|missing|number", options.marks,
                "What a qualifier's mark means. May be repeated");
  verb.option("--long ANALYTES,RESULTS", options.long_columns,
              "The two columns of a table with a row for each analyte");
  verb.group("Options");
}

void add_grid_unit_flags(Verb& verb, PointOptions& options) {
  verb.choice("--z-unit m|ft", options.z_unit, "Of elevations. Default: what their heading or the CRS says");
  verb.option("--zone COL", options.zone, "Each row's own UTM zone or EPSG code. Usual names are recognised");
}

void add_point_flags(Verb& verb, PointOptions& options) {
  verb.group("Coordinates");
  verb.option("--crs CRS", options.crs, "What the table is in, such as EPSG:28992; none for a local grid");
  verb.option("--x COL", options.x, "Easting or longitude. Usual names are recognised");
  verb.option("--y COL", options.y, "Northing or latitude");
  verb.option("--z COL", options.z, "Elevation, for 3D; none keeps to 2D");
  add_grid_unit_flags(verb, options);
  verb.option("--coords A,B,...", options.coords, "All the coordinate columns, in any number");
  add_table_flags(verb, options.table);
}

void add_import_flags(Verb& verb, ImportOptions& options) {
  verb.option("--layer NAME", options.layer, "The layer's name. Default: the file's");
  verb.toggle("--append", options.append, "Add the rows to an existing layer");
  verb.repeated("--rename OLD=NEW", options.renames, "Store a column under another name. May be repeated");
  verb.group("Coordinates");
  verb.option(
      "--to-crs CRS", options.to_crs,
      "The CRS for distances and outputs. Default: the input's if it is true to scale, else a local one");
  add_point_flags(verb, options.points);
}

void add_value_rule_flags(Verb& verb, ValueRules& rules) {
  verb.choice("--below-detection bound|half|limit|omit", rules.below_detection,
              "What <0.01, BDL and >10 count as. Default: bound in composite, and in fit without --kernel; "
              "else half");
  verb.choice("--negatives detection|keep", rules.negatives,
              "Whether -0.01 means below detection. Default: yes for a grade with few distinct negatives");
  verb.option("--nodata V,...", rules.nodata,
              "More codes for a missing value; none keeps -9, -99, -999 and -9999");
}

void add_no_core_flag(Verb& verb, std::vector<std::string>& codes) {
  verb.option("--no-core CODE,...", codes,
              "More codes of --domain for lost core or a void, which is no domain; none keeps NC, VOID and "
              "their like");
}

void add_sample_flags(Verb& verb, SampleQuery& query) {
  verb.group("Samples");
  verb.option("--layer NAME", query.layer, "Default: the samples last imported or composited");
  verb.option("--where SQL", query.where, "Use only these rows, as in \"soil = 1 AND landuse = 'Ah'\"");
  add_value_rule_flags(verb, query.rules);
  verb.choice("--duplicates once|keep", query.rules.duplicates,
              "A sample that is listed twice. Default: once");
  verb.choice(
      "--angles signed|positive|axial|plain", query.rules.angles,
      "Directions run from -180, from 0, from -90, or as written. Default: by the column's name and values");
  verb.group("Options");
}

void add_model_flag(Verb& verb, std::string& name) {
  verb.option("--model NAME", name, "Default: the model last fitted. Most verbs also take a list, A,B,C");
}

void add_raster_format_flags(Verb& verb, RasterFormat& format) {
  verb.option("--of FORMAT", format.driver, "A GDAL raster format, such as COG or AAIGrid. Default: GTiff");
  verb.repeated("--co K=V", format.creation_options, "A GDAL creation option. May be repeated");
}

}  // namespace krige::cli
