#pragma once

#include "libkrige/io/area/polygon_layer.hpp"
#include "libkrige/project/verbs/map/predict.hpp"

namespace krige {

/// Writes a layer's polygons in order, with the average and the total over each.
void predict_polygons(Job& job, const PredictOptions& options, const OpenModel& model, PolygonLayer layer,
                      Result& result);

}  // namespace krige
