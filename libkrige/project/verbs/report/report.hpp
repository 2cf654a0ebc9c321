#pragma once

#include <filesystem>
#include <optional>

#include "libkrige/project/verbs/model/describe_scores.hpp"
#include "libkrige/project/verbs/report/report_maps.hpp"

namespace krige {

struct ReportOptions {
  ModelChoice model = {};
  GridOptions grid = {};
  std::optional<double> cutoff = {};  ///< By default that of the plan.
  std::filesystem::path out = {};
};

/// Writes one HTML page on a model, with what fit, recommend, backtest, blocks and tonnage last found with
/// it. Needs Access::record.
Result write_report(Job& job, const ReportOptions& options);

/// The same for `run`, which has done the slow parts: `validated` and `scores` are from `validate_model`, or
/// null if that was not possible. The warnings already in `result` are shown too.
void write_report(Job& job, const ReportOptions& options, const OpenModel& model, ReportMaps& maps,
                  const Validated* validated, const Result& scores, Result& result);

/// What those two put on their page, for one that shows several models. They set `summary` in the result.
Json report_page(Job& job, const ReportOptions& options, const OpenModel& model, Result& result);
Json report_page(Job& job, const ReportOptions& options, const OpenModel& model, ReportMaps& maps,
                 const Validated* validated, const Result& scores, Result& result);

}  // namespace krige
