#include "libkrige/project/verbs/model/stats.hpp"

#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/geometry/declustering.hpp"
#include "libkrige/io/store/core_columns.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {
namespace {

constexpr std::size_t kMostGroups = 10'000;

struct Level {
  std::string_view key;
  double share;
};
constexpr std::array<Level, 7> kLevels{
    {{"min", 0}, {"p5", 0.05}, {"p25", 0.25}, {"median", 0.5}, {"p75", 0.75}, {"p95", 0.95}, {"max", 1}}};

// By length: the least value with at least each share of the core at or below it.
void weigh_by_length(std::span<const double> values, std::span<const double> lengths, Json& summary) {
  const double total = std::accumulate(lengths.begin(), lengths.end(), 0.0);
  const double mean = std::inner_product(values.begin(), values.end(), lengths.begin(), 0.0) / total;
  double squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    squares += lengths[i] * (values[i] - mean) * (values[i] - mean);
  const auto count = static_cast<double>(values.size());
  const double deviation = std::sqrt(squares / total * count / (count - 1));
  summary.set("mean", mean).set("sd", deviation).set("cv", mean > 0 ? deviation / mean : kNoNumber);
  std::vector<Index> order = all_rows(values.size());
  std::ranges::sort(order, {}, [&](Index i) { return values[i]; });
  std::size_t at = 0;
  double passed = 0;
  for (const auto& [key, share] : std::span(kLevels).first(kLevels.size() - 1)) {
    while (at + 1 < order.size() && passed + lengths[order[at]] < share * total)
      passed += lengths[order[at++]];
    summary.set(key, values[order[at]]);
  }
}

// Most columns of a layer have the same places, and so the same weights.
class Summariser {
 public:
  explicit Summariser(const Frame& frame) : has_distances_(frame.dims() <= 3 && !frame.mixed_units) {}

  Json summary(const Points& places, const std::vector<double>& values, std::span<const double> lengths) {
    if (places.coordinates != places_.coordinates) weigh(places);
    const double mean = mean_of(values);
    const double deviation = std::sqrt(sample_variance_of(values));
    const double declustered = weights_.empty()
                                   ? kNoNumber
                                   : std::inner_product(values.begin(), values.end(), weights_.begin(), 0.0);
    Json json = Json::object({{"count", values.size()},
                              {"mean", mean},
                              {"declustered_mean", declustered},
                              {"sd", deviation},
                              {"cv", mean > 0 ? deviation / mean : kNoNumber},
                              {"spacing", spacing_}});
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    for (const auto& [key, share] : kLevels)
      json.set(key, values.empty() ? kNoNumber : quantile_of_sorted(sorted, share));
    if (!lengths.empty()) weigh_by_length(values, lengths, json);
    return json;
  }

 private:
  void weigh(const Points& places) {
    places_ = places;
    weights_.clear();
    spacing_ = kNoNumber;
    if (places.empty() || !has_distances_) return;
    const Footprint footprint(places);
    if (footprint.spacing() > 0) spacing_ = footprint.spacing();
    weights_ = declustering_weights(footprint);
  }

  bool has_distances_;
  Points places_;
  std::vector<double> weights_;
  double spacing_ = kNoNumber;
};

constexpr std::array<std::string_view, 11> kShown{
    "count", "missing", "below_detection",  "min", "median", "p95",
    "max",   "mean",    "declustered_mean", "sd",  "spacing"};

void say_row(const std::string& name, const Json& summary, Result& result) {
  std::string line = fmt::format("{:<16}", name);
  for (std::size_t k = 0; k < kShown.size(); ++k) {
    const Json cell = summary[kShown[k]];
    const double number = cell.is_null() ? kNoNumber : cell.number();
    line += fmt::format(" {:>{}}",
                        std::isnan(number) ? "-"
                        : k < 3            ? number_text(number)
                                           : rounded(number),
                        k == 8 ? 11 : 8);
  }
  result.say("{}", line);
}

Json group_summaries(const LoadedSamples& loaded, Summariser& summariser, Result& result) {
  const Labels& labels = loaded.labels.front();
  if (labels.names.size() > kMostGroups) {
    throw Error("column '{}' has {}, and the limit for --by is {}. Choose a column of classes",
                loaded.query.labels.front(), counted(labels.names.size(), "distinct value"), kMostGroups);
  }
  std::vector<std::vector<Index>> members(labels.names.size());
  for (Index i = 0; i < labels.codes.size(); ++i) members[labels.codes[i]].push_back(i);
  Json groups = Json::array();
  for (std::size_t k = 0; k < members.size(); ++k) {
    Json summary = summariser.summary(pick(loaded.points, members[k]), pick(loaded.values, members[k]),
                                      pick(loaded.lengths, members[k]));
    say_row("  " + (labels.names[k].empty() ? "(blank)" : labels.names[k]), summary, result);
    groups.push(summary.set("group", labels.names[k]));
  }
  return groups;
}

}  // namespace

Result sample_stats(Job& job, const StatsOptions& options) {
  const Layer layer = find_layer(job.store(), options.query.layer);
  const bool is_one = !options.query.value.empty();
  std::vector<std::string> names;
  if (is_one) names.push_back(options.query.value);
  for (const LayerColumn& column : layer.columns) {
    if (!is_one && column.numeric && !find_name(layer.frame.axes, column.name) &&
        lower(column.name) != lower(options.by)) {
      names.push_back(column.name);
    }
  }
  for (const std::string& grade : std::vector(names)) {
    for (const std::string& bound : composite_bound_columns(job.store(), layer, grade))
      std::erase(names, bound);
  }
  Result result;
  result.json.set("layer", layer.name)
      .set("by", options.by.empty() ? Json() : Json(layer.column(options.by).name));
  result.say("Layer '{}': {}.", layer.name, frame_text(layer.frame));
  result.say(
      "{:<16}    count  missing    below      min   median      p95      max     mean declustered       sd  "
      "spacing",
      "");
  Summariser summariser(layer.frame);
  Json columns = Json::array();
  std::vector<std::string> notes;
  bool has_lengths = false;
  for (std::size_t k = 0; k < names.size(); ++k) {
    report(job.context().progress, "Summarising", static_cast<double>(k) / static_cast<double>(names.size()));
    SampleQuery query = options.query;
    query.value = names[k];
    if (!options.by.empty()) query.labels = {options.by};
    const LoadedSamples loaded = load_samples(job.store(), query);
    Result rules;
    describe_samples(loaded, rules);
    Json summary = summariser.summary(loaded.points, loaded.values, loaded.lengths);
    summary.set("value", loaded.query.value)
        .set("missing", loaded.counts.missing + loaded.counts.nodata + loaded.counts.unreadable)
        .set("below_detection", loaded.counts.below_detection)
        .set("rules", rules.json["rules"]);
    say_row(loaded.query.value, summary, result);
    if (!options.by.empty()) summary.set("groups", group_summaries(loaded, summariser, result));
    columns.push(summary);
    notes.insert(notes.end(), loaded.notes.begin(), loaded.notes.end());
    has_lengths = has_lengths || !loaded.lengths.empty();
    if (is_one) result.warn(loaded.warnings);
  }
  result.json.set("columns", columns);
  result.say(
      "The declustered mean gives less weight to samples that lie close together. 'below' is below "
      "detection.");
  if (has_lengths) result.say("Means, deviations and quantiles of core are weighed by length.");
  result.say_each(notes);
  return result;
}

}  // namespace krige
