#pragma once

#include <array>
#include <string>

#include "libkrige/io/store/layers.hpp"

/// What a layer of composites, or of assay intervals, holds beside a grade.
namespace krige {

/// The columns of lower and upper bounds that `composite` wrote for a grade. Both are empty if it wrote none.
std::array<std::string, 2> composite_bound_columns(const Store& store, const Layer& layer,
                                                   const std::string& grade);

/// Selects the length of core that a row's grade stands for. Empty if the layer is not of core.
std::string core_length_sql(const Layer& layer, const std::string& grade);

/// Over all rows that have the grade, so that a nugget means the same for any that `--where` picks.
double usual_core_length(const Store& store, const Layer& layer, const std::string& grade);

}  // namespace krige
