#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "libkrige/project/verbs/map/map_contours.hpp"
#include "libkrige/project/verbs/report/report_maps.hpp"

namespace krige {

struct MapOptions {
  ModelChoice model;
  GridOptions grid;
  std::vector<std::string> also;  ///< sd, median, pNN, above:C, below:C, model-sd, distance
  std::filesystem::path out;      ///< A folder.
  ContourOptions contours = {};
};

/// Writes rasters of the mean, the variance and any extras. Needs Access::record.
Result make_map(Job& job, const MapOptions& options);

/// The same with a model that is already open. The maps of a report can share its predictions.
void make_map(Job& job, const MapOptions& options, const OpenModel& model, Result& result,
              ReportMaps* shown = nullptr);

/// Refuses bad extras and formats, and files that cannot be written, before any work is done.
void claim_map_files(Job& job, const MapOptions& options);

}  // namespace krige
