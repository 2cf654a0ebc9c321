#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libkrige/project/open_model.hpp"

namespace krige {

struct PredictOptions {
  ModelChoice model;
  std::filesystem::path file;
  PointOptions points;
  std::vector<std::string> also;       ///< As for a map.
  bool gradient = false;               ///< Add the slope along each coordinate, and its variance.
  std::optional<double> max_distance;  ///< Only for the count of points outside the footprint.
  std::filesystem::path out;
};

/// Writes a table's rows in order, with the prediction at each point or over each polygon. Needs
/// Access::record.
Result predict_points(Job& job, const PredictOptions& options);

/// Counts the places outside the footprint, under `outside`, and warns of them.
void describe_outside(const Footprint& footprint, const Points& places, const OpenModel& model,
                      Result& result);

}  // namespace krige
