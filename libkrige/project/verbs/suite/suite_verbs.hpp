#pragma once

#include "libkrige/project/verbs/map/run.hpp"
#include "libkrige/project/verbs/model/validate.hpp"
#include "libkrige/project/verbs/report/report.hpp"
#include "libkrige/project/verbs/suite/suite.hpp"

/// What the verbs do when --value or --model is a list.
namespace krige {

/// The items of --value.
std::vector<std::string> listed_values(const Store& store, const SampleQuery& query);

/// Fits and stores a model for each. The first is left as the default.
Result fit_suite(Job& job, const FitRequest& request);
Result map_suite(Job& job, const MapOptions& options);
Result validate_suite(Job& job, const ValidateOptions& options);
Result recommend_suite(Job& job, const RecommendOptions& options);
Result report_suite(Job& job, const ReportOptions& options);

/// The steps of `run` after the import, which `imported` describes.
Result run_suite(Job& job, RunOptions options, const ReportOptions& page, const Result& imported);

}  // namespace krige
