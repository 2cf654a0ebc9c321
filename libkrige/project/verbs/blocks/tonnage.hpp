#pragma once

#include "libkrige/project/verbs/blocks/open_blocks.hpp"

namespace krige {

struct TonnageRequest {
  ModelChoice model;
  std::string blocks;                ///< A stored layout. By default the last.
  std::vector<std::string> density;  ///< In t/m³: a number, a column, or DOMAIN=NUMBER for each domain.
  std::vector<double> cutoffs;
  std::string units;       ///< m or ft, for coordinates with no CRS.
  std::string grade_unit;  ///< pct, ppm, g/t, ppb, opt or fraction. By default from the column's name.
  std::string thickness;   ///< Of 2D blocks: a number, or a model's name.
  std::size_t realisations = 100;
  std::filesystem::path out;
};

/// Writes tonnes, grade and metal by cut-off and domain. Refuses while a unit is unknown, or the rule for
/// much unassayed core is not chosen. Needs Access::record.
Result report_tonnage(Job& job, const TonnageRequest& request);

/// Each block's density in t/m³, from the words of --density. A column is that of the user's own blocks, or
/// else one of the model's layer, which is kriged.
std::vector<double> block_densities(Job& job, const std::vector<std::string>& density, const OpenBlocks& open,
                                    const OpenModel& model, Result& result);

}  // namespace krige
