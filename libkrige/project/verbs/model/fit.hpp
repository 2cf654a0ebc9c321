#pragma once

#include <string>
#include <vector>

#include "libkrige/model/fit.hpp"
#include "libkrige/project/model_record.hpp"

namespace krige {

struct FitRequest {
  SampleQuery query;
  ModelColumns columns;                ///< A 3D layer's `hole` is found by its name if it is not given.
  std::vector<std::string> drifts;     ///< Each COL or COL=RASTER, added to those of `columns`.
  FitOptions options;                  ///< Its `names`, `progress` and `mixed_units` are filled in.
  std::optional<bool> mixed_units;     ///< By default, as the layer was imported.
  std::string faults = {};             ///< FILE or FILE:LAYER. Likewise `columns.domain` may be COL=FILE.
  std::string name;                    ///< By default the value column's.
  std::vector<std::string> with = {};  ///< Other variables to co-krige it with, each COL or LAYER.COL.
  /// `query.value` lists several columns, which are fitted together and each stored as a model.
  bool joint = false;
  std::optional<double> total = {};              ///< What those sum to.
  std::filesystem::path coregionalisation = {};  ///< JSON that fixes a matrix for each term of the kernel.
};

/// Fits a model, stores it as the default, and describes it. Needs Access::write.
Result fit_model(Job& job, const FitRequest& request);

/// A fit between its reading of the project and its writing, so that several can be found side by side.
struct PreparedFit {
  std::string name;
  LoadedSamples loaded;
  Samples samples;
  ModelRecord record;
  Result result;
  std::optional<Fit> found = {};  ///< `finish_fit` finds it if the caller has not.
};
PreparedFit prepare_fit(Job& job, const FitRequest& request);
Result finish_fit(Job& job, PreparedFit& prepared);

}  // namespace krige
