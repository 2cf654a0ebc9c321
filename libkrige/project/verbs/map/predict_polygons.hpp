#pragma once

#include "libkrige/io/area/polygon_layer.hpp"
#include "libkrige/project/verbs/map/predict.hpp"

namespace krige {

/// Adds columns of the average and the total over each polygon. Their names start with `prefix`.
void predict_polygons(Job& job, const PredictOptions& options, const OpenModel& model,
                      const std::string& prefix, PolygonLayer& layer, Result& result);

}  // namespace krige
