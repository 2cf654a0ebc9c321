#pragma once

#include <string>
#include <vector>

#include "libkrige/model/fit_options.hpp"
#include "libkrige/project/measurements.hpp"

namespace krige {

struct FitRequest {
  SampleQuery query;
  ModelColumns columns;             ///< A 3D layer's `hole` is found by its name if it is not given.
  std::vector<std::string> drifts;  ///< Each COL or COL=RASTER, added to those of `columns`.
  FitOptions options;               ///< Its `names`, `progress` and `mixed_units` are filled in.
  std::optional<bool> mixed_units;  ///< By default, as the layer was imported.
  std::string faults = {};          ///< FILE or FILE:LAYER. Likewise `columns.domain` may be COL=FILE.
  std::string name;                 ///< By default the value column's.
};

/// Fits a model, stores it as the default, and describes it. Needs Access::write.
Result fit_model(Job& job, const FitRequest& request);

}  // namespace krige
