#include "libkrige/project/verbs/report/report_words.hpp"

#include <cmath>

#include "libkrige/core/box.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/plan/criterion.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/verbs/blocks/blocks.hpp"
#include "libkrige/project/verbs/model/describe_fit.hpp"
#include "libkrige/project/verbs/model/describe_scores.hpp"

namespace krige {
namespace {

std::string share_text(double share) {
  return share > 0 && share < 0.01   ? "Under 1%"
         : share < 1 && share > 0.99 ? "Over 99%"
                                     : fmt::format("{:.0f}%", 100 * share);
}

// At the maps' cut-off if the table has it, or else at its middle one.
std::string tonnage_sentence(const Json& tonnage, const ReportMaps& maps) {
  std::vector<Json> rows = tonnage["rows"].items();
  std::erase_if(rows, [](const Json& row) { return row["domain"].text() != "all"; });
  const auto given =
      std::ranges::find(rows, maps.cutoff, [](const Json& row) { return row["cutoff"].number(); });
  const Json& row = given != rows.end() ? *given : rows.at((rows.size() - 1) / 2);
  const std::string unit = tonnage["grade_unit"].text() == "pct" ? "%" : ' ' + tonnage["grade_unit"].text();
  const auto mass = [&](const char* key) {
    const double tonnes = row[key].number();
    return tonnes >= 1e6 ? rounded(tonnes / 1e6, 3) + " million tonnes" : rounded(tonnes, 3) + " tonnes";
  };
  std::string text = fmt::format(
      "Above a cut-off of {}{}, the estimated blocks hold {}.", rounded(row["cutoff"].number(), 10), unit,
      row["tonnes"].number() > 0
          ? fmt::format("{} at {}{}", mass("tonnes"), rounded(row["grade"].number(), 3), unit)
          : "nothing");
  if (row["tonnes_p10"].is_null()) return text;
  if (!row["reported_grade_p10"].is_null()) {
    text += fmt::format(" There is an 80% chance that their true grade is from {} to {}{}.",
                        rounded(row["reported_grade_p10"].number(), 3),
                        rounded(row["reported_grade_p90"].number(), 3), unit);
  }
  return text + fmt::format(" Perfect selection, by true grades, would find from {} to {} above the cut-off.",
                            mass("tonnes_p10"), mass("tonnes_p90"));
}

}  // namespace

ReportWords::ReportWords(const OpenModel& model)
    : label(model.loaded.query.value), distance(model.distance_unit()), model_(model) {
  if (const std::string given = value_unit(model.loaded); !given.empty()) {
    unit = ' ' + given;
    label += " (" + given + ')';
  }
  const Box box = Box::around(model.samples.sites.places);
  for (std::size_t k = 0; k < box.low.size(); ++k) {
    const double side = model.has_mixed_units() ? box.side(k) : box.diagonal();
    steps.push_back(side > 0 ? power_of_ten_below(side, -3) : 1);
  }
  const std::vector<double>& values = model.samples.values;
  const double level = std::abs(mean_of(values)) / std::sqrt(variance_of(values));
  digits = 3 + (level > 1 ? static_cast<int>(std::min(6.0, std::log10(level))) : 0);
}

std::string ReportWords::amount(double value) const { return rounded(value, digits) + unit; }

std::string ReportWords::place(std::span<const double> coordinates) const {
  const std::vector<std::string> titles = axis_titles(model_);
  std::vector<std::string> parts;
  for (std::size_t k = 0; k < coordinates.size(); ++k) {
    const int decimals = std::clamp(static_cast<int>(-std::round(std::log10(steps[k]))), 0, 12);
    parts.push_back(fmt::format("{} {:.{}f}", model_.has_mixed_units() ? titles[k] : lower(titles[k]),
                                coordinates[k], decimals));
  }
  return listed(parts, 6);
}

void ReportWords::describe_plan_view(const ReportMaps& maps, std::vector<std::string>& sentences) const {
  const View& view = maps.groups.front().views.front();
  const std::vector<double>& means = view.cells[View::kMean];
  std::size_t mapped = 0;
  std::size_t likely = 0;
  std::size_t highest = 0;
  double lowest = HUGE_VAL;
  for (std::size_t cell = 0; cell < means.size(); ++cell) {
    if (std::isnan(means[cell])) continue;
    if (mapped++ == 0 || means[cell] > means[highest]) highest = cell;
    lowest = std::min(lowest, means[cell]);
    likely += view.cells[View::kChance][cell] > 0.5 ? 1 : 0;
  }
  if (mapped == 0) return;
  sentences.push_back(fmt::format("Estimates run from {} to {}, and are highest near {}.", amount(lowest),
                                  amount(means[highest]), place(view.place_of(highest))));
  if (means[highest] > std::ranges::max(model_.samples.values))
    sentences.back() += " No sample is that high, so treat it as a lead and not as a find.";
  if (!maps.has_given_cutoff) return;
  sentences.push_back(fmt::format(
      "{} of the mapped ground is more likely than not to be above the cut-off of {}{}.",
      likely == 0 ? "None" : share_text(static_cast<double>(likely) / static_cast<double>(mapped)),
      rounded(maps.cutoff, 10), unit));
}

std::vector<std::string> ReportWords::answer(const ReportMaps& maps, const History& history) const {
  std::vector<std::string> sentences;
  if (const std::vector<double>& values = model_.loaded.values; !values.empty()) {
    const auto [low, high] = std::ranges::minmax(values);
    std::vector<int> holes = model_.samples.groups;
    std::ranges::sort(holes);
    holes.erase(std::unique(holes.begin(), holes.end()), holes.end());
    sentences.push_back(fmt::format(
        "In {}{}, {} runs from {} to {}.",
        counted(values.size(), model_.loaded.layer.kind == LayerKind::composites ? "composite" : "sample"),
        holes.empty() ? "" : " from " + counted(holes.size(), "hole"), model_.loaded.query.value,
        rounded(low, digits + 2), rounded(high, digits + 2) + unit));
  }
  const Result* fitted = history.find("fit");
  if (fitted != nullptr && !fitted->json["pure_noise"].is_null() && fitted->json["pure_noise"].boolean()) {
    sentences.push_back(kPureNoiseSentence);
  } else if (maps.groups.size() == 1) {
    describe_plan_view(maps, sentences);
  }
  if (const Result* tonnage = history.find("tonnage"))
    sentences.push_back(tonnage_sentence(tonnage->json, maps));

  return sentences;
}

std::vector<std::string> ReportWords::advice(const History& history) const {
  const Result* found = history.find("recommend");
  if (found == nullptr)
    return {
        "No holes have been planned with this model. To plan some, run krige recommend, and then report "
        "again."};
  const Json& plan = found->json;
  const std::vector<Json> holes = plan["holes"].items();
  const std::string reason = holes.at(0)["reason"].text();
  const auto of_first = [&](const char* key) { return rounded(holes[0][key].number()); };
  const std::string aim = holes[0]["dip"].is_null()
                              ? ""
                              : fmt::format(", with azimuth {}, dip {} and length {}", of_first("azimuth"),
                                            of_first("dip"), of_first("length"));
  std::vector<std::string> sentences{
      fmt::format("Drill first at {}{}. Why: {}{}.", place(holes[0]["place"].numbers()), aim,
                  lower(reason.substr(0, 1)), reason.substr(std::min<std::size_t>(1, reason.size())))};
  const Criterion& criterion = find_criterion(plan["criterion"].text(), {.cutoff = history.cutoff()});
  sentences.push_back(fmt::format("The plan has {}, numbered best first. It answers the question: {}",
                                  counted(holes.size(), "hole"), criterion.question));
  if (!plan["attainable"].is_null() && plan["attainable"].number() > 0) {
    sentences.back() += fmt::format(" It gains {}% of what knowing all the ground would gain.",
                                    rounded(100 * plan["gain"].number() / plan["attainable"].number(), 2));
  }
  if (!plan["cost"].is_null())
    sentences.push_back(fmt::format("It costs {}.", rounded(plan["cost"].number(), 9)));
  if (!plan["paying_holes"].is_null()) {
    const auto paying = static_cast<std::size_t>(plan["paying_holes"].number());
    sentences.back() += paying == 0 ? " At these prices no drilling pays."
                        : paying == holes.size()
                            ? " Drilling still pays at its last hole."
                            : fmt::format(" Drilling stops paying after hole {}.", paying);
    if (paying == 0)
      sentences.insert(sentences.begin(), "At these prices no drilling pays. If it must be done:");
  }
  return sentences;
}

std::vector<std::string> ReportWords::rules() const {
  const LoadedSamples& loaded = model_.loaded;
  std::vector<std::string> all{
      fmt::format("Coordinates: {}.", frame_text(model_.frame())),
      fmt::format("{} used, of {} in layer '{}'{}.", counted(loaded.ids.size(), "sample"),
                  counted(loaded.rows, "row"), loaded.layer.name,
                  loaded.query.where.empty() ? "" : " where " + loaded.query.where)};
  all.insert(all.end(), loaded.notes.begin(), loaded.notes.end());
  if (loaded.notes.empty())
    all.emplace_back("No value was missing, below detection or repeated, so none was changed or left out.");
  if (const auto floor = model_.model().transform.floor)
    all.push_back(fmt::format("No estimate is given below {}.", amount(*floor)));
  if (const auto ceiling = model_.model().transform.ceiling)
    all.push_back(fmt::format("No estimate is given above {}.", amount(*ceiling)));
  return all;
}

Json verdict_of(const Json& validation, const History& history) {
  const Result* blocks = history.find("blocks");
  const Json gap = blocks != nullptr ? blocks->json["check"]["difference"] : Json();
  const double bias = gap.is_null() ? 0 : gap.number();
  const bool is_biased = !gap.is_null() && is_doubted(blocks->json["check"]);
  const std::string intervals = validation["intervals"].text();
  const bool explains = validation["informative"].boolean();
  const auto [state, heading] = [&]() -> std::pair<const char*, std::string> {
    if (intervals == "unknown")
      return {"caution", "The samples are too few, or in too few lines or holes, to validate the model"};
    if (intervals == "too narrow")
      return {"failed", "The model did not pass validation: it is too sure of itself"};
    if (!explains)
      return {"caution", "The model's intervals passed validation, but it predicts single samples poorly"};
    if (is_biased) {
      return {"caution",
              fmt::format("The model passed validation, but its blocks average {:.0f}% {} the samples",
                          100 * std::abs(bias), bias > 0 ? "above" : "below")};
    }
    if (intervals == "too wide") return {"caution", "The model passed validation, but is too cautious"};
    return {"passed", "The model passed validation"};
  }();
  return Json::object({{"state", state}, {"heading", heading}, {"text", validation["verdict"]}});
}

}  // namespace krige
