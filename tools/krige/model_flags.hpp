#pragma once

#include "libkrige/project/verbs/map/map_contours.hpp"
#include "libkrige/project/verbs/map/map_grid.hpp"
#include "libkrige/project/verbs/model/fit.hpp"
#include "tools/krige/flags.hpp"

/// Groups of flags for the verbs that use a model.
namespace krige::cli {

/// --value, --name, the model's flags, its other columns, and the sample flags
void add_fit_flags(Verb& verb, FitRequest& request);

void add_exact_flag(Verb& verb, bool& exact);
void add_topo_flag(Verb& verb, std::string& topo);
void add_also_flag(Verb& verb, std::vector<std::string>& also);
void add_contour_flags(Verb& verb, ContourOptions& options);

/// --model, --layer, --domain, --exact, --drift
void add_model_flags(Verb& verb, ModelChoice& choice);

/// --extent, --extent-crs, --resolution, --mask, --max-distance, --topo
void add_mapped_area_flags(Verb& verb, GridOptions& options);

/// --extent, --extent-crs, --resolution, --like, --mask, --max-distance, --level, --section, --topo, --of,
/// --co
void add_grid_flags(Verb& verb, GridOptions& options);

}  // namespace krige::cli
