#pragma once

#include "libkrige/io/raster/raster_writer.hpp"
#include "libkrige/project/verbs/import/import.hpp"
#include "tools/krige/verb.hpp"

/// Groups of flags that several verbs take.
namespace krige::cli {

/// --sheet, --delimiter, --decimal, --encoding, --header-line, and those on what columns mean
void add_table_flags(Verb& verb, TableOptions& options);

/// --z-unit, --zone
void add_grid_unit_flags(Verb& verb, PointOptions& options);

/// --x, --y, --z, --coords, --crs, and both of the groups above
void add_point_flags(Verb& verb, PointOptions& options);

/// --layer, --to-crs, --append, --rename, and the point flags
void add_import_flags(Verb& verb, ImportOptions& options);

/// --below-detection, --negatives, --nodata
void add_value_rule_flags(Verb& verb, ValueRules& rules);

void add_no_core_flag(Verb& verb, std::vector<std::string>& codes);

/// --layer, --where, --below-detection, --negatives, --nodata, --duplicates, --angles. The verb adds --value
/// itself.
void add_sample_flags(Verb& verb, SampleQuery& query);

/// --model
void add_model_flag(Verb& verb, std::string& name);

/// --of, --co
void add_raster_format_flags(Verb& verb, RasterFormat& format);

}  // namespace krige::cli
