#pragma once

#include "libkrige/project/open_model.hpp"
#include "libkrige/survey/anomalies.hpp"

namespace krige {

struct AnomalyRequest {
  ModelChoice model = {};  ///< One, or a list.
  AnomalyOptions options = {};
  bool lists_all = false;  ///< Also the samples that are in no anomaly.
  std::filesystem::path out = {};
};

/// Writes the ranked samples to `out`, and the outlines to a GeoPackage beside it. Needs Access::record.
Result write_anomalies(Job& job, const AnomalyRequest& request);

}  // namespace krige
