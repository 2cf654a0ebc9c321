#pragma once

#include "libkrige/project/map_grid.hpp"
#include "tools/krige/flags.hpp"

/// Groups of flags for the verbs that use a model.
namespace krige::cli {

/// --model, --layer, --exact, --drift
void add_model_flags(Verb& verb, ModelChoice& choice);

/// --extent, --extent-crs, --resolution, --like, --mask, --max-distance, --of, --co
void add_grid_flags(Verb& verb, GridOptions& options);

}  // namespace krige::cli
