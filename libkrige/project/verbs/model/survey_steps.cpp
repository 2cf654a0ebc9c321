#include "libkrige/project/verbs/model/survey_steps.hpp"

#include <cmath>

#include "libkrige/core/statistics.hpp"
#include "libkrige/io/columns/column_names.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/model/fit.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {
namespace {

constexpr std::size_t kMostSurveys = 20;
/// A step is at least so many of its standard errors, and this share of the values' interquartile range.
constexpr double kLeastStepInErrors = 3.5;
constexpr double kLeastStepInSpread = 0.1;

/// Those that are named as surveys and have a few labels. The file of each row comes last.
std::vector<std::string> survey_columns(const Store& store, const Layer& layer) {
  std::vector<std::string> names;
  for (const LayerColumn& column : layer.columns) {
    if (!has_word(column.name,
                  "survey source lab laboratory campaign year method dataset project company programme "
                  "program phase batch"))
      continue;
    Statement labels = store.database().query(fmt::format(
        "SELECT DISTINCT {} FROM {} LIMIT {}", column.cell_sql(), sql_name(layer.name), kMostSurveys + 1));
    std::size_t count = 0;
    while (labels.step()) ++count;
    if (count > 1 && count <= kMostSurveys) names.push_back(column.name);
  }
  std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return name != "source"; });
  return names;
}

}  // namespace

void warn_of_survey_steps(const Store& store, const LoadedSamples& loaded, const Samples& samples,
                          const Model& model, Result& result) {
  const SampleQuery query{
      .layer = loaded.layer.name, .value = "", .labels = survey_columns(store, loaded.layer)};
  if (query.labels.empty() || model.trend.mean) return;
  const LoadedSamples rows = load_samples(store, query);
  std::vector<double> sorted = samples.values;
  std::ranges::sort(sorted);
  const double least =
      kLeastStepInSpread * (quantile_of_sorted(sorted, 0.75) - quantile_of_sorted(sorted, 0.25));
  Samples batched = samples;
  // An error that each survey's samples share would hide the step.
  batched.sites.sources.assign(samples.size(), -1);
  for (std::size_t k = 0; k < query.labels.size(); ++k) {
    batched.sites.batches.clear();
    for (const std::int64_t id : samples.ids)
      batched.sites.batches.push_back(
          static_cast<int>(rows.labels[k].codes[std::ranges::lower_bound(rows.ids, id) - rows.ids.begin()]));
    const std::vector<BatchLevel> levels = batch_levels(batched, model, {.batches = rows.labels[k].names});
    const auto [low, high] = std::ranges::minmax(levels, {}, &BatchLevel::value);
    const double step = high.value - low.value;
    if (step <= least || step <= kLeastStepInErrors * (high.standard_error + low.standard_error)) continue;
    result.warn({fmt::format(
        "There is a step between surveys: where column '{0}' is {1}, samples read about {2} higher than "
        "where it is {3}. Unless the ground itself changes there, fit with --offset-by {4}.",
        query.labels[k], high.name, rounded(step, 2), low.name, shell_word(query.labels[k]))});
    return;
  }
}

}  // namespace krige
