#include "libkrige/project/verbs/suite/anomalies.hpp"

#include "libkrige/core/normal.hpp"
#include "libkrige/io/export/outlines.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/model/validate.hpp"
#include "libkrige/project/verbs/suite/suite.hpp"

namespace krige {
namespace {

constexpr std::size_t kAnomaliesShown = 10;
/// An outline reaches about as far as the next samples, which are barren.
constexpr double kOutlineSpacings = 0.75;

/// For each row, what the user calls its sample: the `row` of the layer, then any columns that name it.
std::vector<Field> sample_names(const Store& store, const Suite& suite, const Anomalies& found,
                                const std::vector<Index>& rows) {
  const std::vector<std::int64_t> ids = pick(found.table.ids, rows);
  std::vector<Field> fields{{"row", {ids.begin(), ids.end()}, {}, true}};
  const OpenModel& first = suite.members.front().model;
  for (const Suite::Member& member : suite.members) {
    if (member.model.loaded.layer.name != first.loaded.layer.name) return fields;
  }
  std::ranges::move(own_names(store, first, {}, std::vector(fields[0].numbers)), std::back_inserter(fields));
  return fields;
}

PointTable anomalous_samples(const Store& store, const Suite& suite, const Anomalies& found, bool lists_all) {
  std::vector<double> areas(found.scores.size(), kNoNumber);
  for (std::size_t k = 0; k < found.areas.size(); ++k) {
    for (const Index row : found.areas[k].rows) areas[row] = static_cast<double>(k + 1);
  }
  std::vector<Index> rows = all_rows(areas.size());
  std::erase_if(rows, [&](Index row) { return std::isnan(lists_all ? found.scores[row] : areas[row]); });
  std::ranges::stable_sort(rows, std::greater(), [&](Index row) { return found.scores[row]; });
  Field ranks{.name = "rank", .is_integer = true};
  for (std::size_t k = 1; k <= rows.size(); ++k) ranks.numbers.push_back(static_cast<double>(k));
  PointTable table{suite.members.front().model.frame(), pick(found.table.places, rows), {ranks}, 1};
  std::ranges::move(sample_names(store, suite, found, rows), std::back_inserter(table.fields));
  table.fields.push_back({"anomaly", pick(areas, rows), {}, true});
  table.fields.push_back({"score", pick(found.scores, rows)});
  table.fields.push_back({"confidence", pick(found.confidences, rows)});
  const bool is_one = suite.members.size() == 1;
  for (std::size_t e = 0; const Suite::Member& member : suite.members) {
    const std::string prefix = is_one ? "" : member.model.name + '_';
    table.fields.push_back(
        {prefix + "value", pick(found.table.column(e, member.model.samples.values), rows)});
    table.fields.push_back({prefix + "background", pick(found.backgrounds[e], rows)});
    if (!is_one) table.fields.push_back({prefix + "score", pick(found.element_scores[e], rows)});
    ++e;
  }
  return table;
}

/// Those that stand two standard deviations above background at the peak, the highest first.
std::string raised_elements(const std::vector<std::string>& names, const Anomalies& found, Index peak) {
  std::vector<Index> raised = all_rows(names.size());
  std::erase_if(raised, [&](Index e) { return !(found.element_scores[e][peak] >= 2); });
  std::ranges::stable_sort(raised, std::greater(), [&](Index e) { return found.element_scores[e][peak]; });
  return listed(pick(names, raised));
}

Json describe_area(const Store& store, const Suite& suite, const Anomalies& found, std::size_t rank) {
  const AnomalousArea& area = found.areas[rank - 1];
  const Index peak = area.rows.front();
  const std::vector<Field> names = sample_names(store, suite, found, area.rows);
  std::vector<std::string> ids;
  for (std::size_t k = 0; k < area.rows.size(); ++k) ids.push_back(names[names.size() > 1 ? 1 : 0].label(k));
  const auto place = found.table.places[peak];
  return Json::object({{"rank", rank},
                       {"score", area.score},
                       {"peak", found.scores[peak]},
                       {"confidence", found.confidences[peak]},
                       {"samples", area.rows.size()},
                       {"ids", ids},
                       {"elements", raised_elements(suite.names(), found, peak)},
                       {"place", std::vector<double>(place.begin(), place.end())}});
}

void outline_anomalies(const std::filesystem::path& file, const Suite& suite, const Anomalies& found,
                       std::vector<Json>& areas) {
  std::vector<Field> fields;
  for (const char* name : {"rank", "score", "peak", "confidence", "samples"}) {
    Field& field = fields.emplace_back(Field{.name = name, .is_integer = is_among(name, "rank samples")});
    for (const Json& area : areas) field.numbers.push_back(area[name].number());
  }
  Field ids{"ids"};
  Field elements{"elements"};
  std::vector<Points> groups;
  std::vector<Index> peaks;
  for (std::size_t k = 0; k < areas.size(); ++k) {
    ids.texts.push_back(listed(areas[k]["ids"].texts()));
    elements.texts.push_back(areas[k]["elements"].text());
    groups.push_back(pick(found.table.places, found.areas[k].rows));
    peaks.push_back(found.areas[k].rows.front());
  }
  fields.insert(fields.end(), {ids, elements});
  for (std::size_t e = 0; const Suite::Member& member : suite.members) {
    const std::string prefix = suite.members.size() == 1 ? "" : member.model.name + '_';
    fields.push_back({prefix + "background", pick(found.backgrounds[e++], peaks)});
  }
  const std::vector<double> sizes = write_outlines(file, suite.members.front().model.frame().working, groups,
                                                   kOutlineSpacings * found.spacing, fields);
  for (std::size_t k = 0; k < areas.size(); ++k) areas[k].set("area", sizes[k]);
}

void describe_anomalies(const Anomalies& found, const std::vector<Json>& areas, double threshold,
                        Result& result) {
  const auto unscored = std::ranges::count_if(found.scores, [](double score) { return std::isnan(score); });
  const std::size_t scored = found.scores.size() - static_cast<std::size_t>(unscored);
  const auto above = std::ranges::count_if(found.scores, [&](double score) { return score >= threshold; });
  const double by_chance = normal_cdf(-threshold) * static_cast<double>(scored);
  result.json.set("samples", scored)
      .set("anomalous", above)
      .set("by_chance", by_chance)
      .set("anomalies", areas);
  result.say(
      "{} of {} stand {} standard deviations above their local background, in {}. Chance alone would give "
      "{}.",
      above, counted(scored, "sample"), threshold, counted(areas.size(), "area"), rounded(by_chance, 2));
  if (unscored > 0) {
    result.warn({fmt::format("{} not scored, in a domain with too few samples for a background.",
                             counted(unscored, "sample"))});
  }
  for (std::size_t k = 0; k < std::min(areas.size(), kAnomaliesShown); ++k) {
    const Json& area = areas[k];
    const std::vector<double> place = area["place"].numbers();
    result.say("{:>4}  {:.9g}, {:.9g}  score {:<5} {:.0f}% sure  {}  ids {}", k + 1, place[0], place[1],
               rounded(area["score"].number(), 3), std::min(99.0, 100 * area["confidence"].number()),
               area["elements"].text(), listed(area["ids"].texts(), 4));
  }
}

}  // namespace

Result write_anomalies(Job& job, const AnomalyRequest& request) {
  Suite suite(job, request.model);
  const OpenModel& first = suite.members.front().model;
  if (first.has_mixed_units() || first.frame().dims() < 2 || first.frame().dims() > 3)
    throw Error("anomalies need samples on a map or in 3D, and these are in {}",
                listed(first.frame().axes, 6));
  check_points_format(request.out, first.frame());
  const std::filesystem::path outlines = file_beside(request.out, "outlines").replace_extension(".gpkg");
  const std::filesystem::path table_draft = job.output(request.out, "anomalies");
  const std::filesystem::path outlines_draft = job.output(outlines, "anomalies");
  const Anomalies found = find_anomalies(suite.samples(), request.options);
  write_points(table_draft, anomalous_samples(job.store(), suite, found, request.lists_all));
  std::vector<Json> areas;
  for (std::size_t rank = 1; rank <= found.areas.size(); ++rank)
    areas.push_back(describe_area(job.store(), suite, found, rank));
  outline_anomalies(outlines_draft, suite, found, areas);
  Result& result = suite.results.shared;
  describe_anomalies(found, areas, request.options.threshold, result);
  result.json.set("path", request.out.string()).set("outlines", outlines.string());
  result.say("Wrote {} and {}.", request.out.string(), outlines.string());
  if (!areas.empty())
    result.say("To follow them up, give recommend --within {}", shell_word(outlines.string()));
  return suite.finish();
}

}  // namespace krige
