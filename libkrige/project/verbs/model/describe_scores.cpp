#include "libkrige/project/verbs/model/describe_scores.hpp"

#include <cmath>

#include "libkrige/core/statistics.hpp"
#include "libkrige/io/text.hpp"
#include "libkrige/project/describe.hpp"

namespace krige {
namespace {

struct Measure {
  std::string_view key, title;
  double Scores::*score;
};

constexpr std::array<Measure, 6> kMeasures{{{"rmse", "RMSE", &Scores::rmse},
                                            {"mae", "MAE", &Scores::mae},
                                            {"crps", "CRPS", &Scores::crps},
                                            {"interval_score", "interval score", &Scores::interval_score},
                                            {"coverage", "95% coverage", &Scores::coverage},
                                            {"bias", "bias", &Scores::bias}}};

double deviation_of(const std::vector<double>& values) { return std::sqrt(sample_variance_of(values)); }

void add_scores(const Scores& scores, const std::vector<Scores>& folds, Json& json) {
  Json spread = Json::object();
  json.set("count", scores.count);
  for (const Measure& measure : kMeasures) {
    json.set(measure.key, scores.*measure.score);
    spread.set(measure.key, spread_of(folds, measure.score));
  }
  json.set("spread", spread);
}

void describe_parts(const std::vector<PartScores>& parts, Result& result) {
  Json all = Json::array();
  if (!parts.empty())
    result.say("  {:<22}{:>9}{:>11}{:>11}{:>14}", "", "samples", "RMSE", "bias", "95% coverage");
  for (const auto& [by, name, scores, error] : parts) {
    Json entry = Json::object({{"by", by}, {"name", name}, {"count", scores.count}});
    for (const Measure& measure : kMeasures) entry.set(measure.key, scores.*measure.score);
    all.push(entry);
    result.say("  {:<22}{:>9}{:>11}{:>11}{:>13.0f}%", name, scores.count, rounded(scores.rmse, 3),
               rounded(scores.bias, 2), 100 * scores.coverage);
  }
  result.json.set("parts", all);
}

std::string intervals_in_words(const Verdict& verdict) {
  if (verdict.narrow_part)
    return fmt::format(
        "but only {:.0f}% in {} of the ground, so there they are too narrow and cannot be trusted",
        100 * verdict.narrow_part->scores.coverage, verdict.narrow_part->name);
  constexpr std::array kWords{"too few to say whether they can be trusted", "so they can be trusted",
                              "so they are too narrow and cannot be trusted",
                              "so they are wider than they need be"};
  return kWords[static_cast<std::size_t>(verdict.intervals)];
}

void give_verdict(const Verdict& verdict, const Scores& scores, const Scheme* scheme, Result& result) {
  std::string text = fmt::format(
      "The 95% intervals held {:.0f}% of {} that the model did not see, {}. Estimates were typically off by "
      "{}, {}.",
      100 * scores.coverage, counted(scores.count, "sample"), intervals_in_words(verdict),
      rounded(scores.mae, 3),
      verdict.explained >= Verdict::kLeastExplained
          ? fmt::format("and explain {:.0f}% of the variation", 100 * verdict.explained)
      : verdict.is_informative ? "and miss the highest values"
                               : "and are little or no better than the plain average");
  if (verdict.is_skewed)
    text += fmt::format(
        " A few high values decide that, so ranks say more: those of estimates and samples correlate at "
        "{:.2f}.",
        verdict.rank_correlation);
  const auto too = [](double bias) {
    return fmt::format("{} too {}", rounded(std::abs(bias), 3), bias > 0 ? "high" : "low");
  };
  if (verdict.is_biased) text += fmt::format(" On average they were {}.", too(scores.bias));
  if (verdict.biased_part)
    text += fmt::format(" In {} they were {} on average.", verdict.biased_part->name,
                        too(verdict.biased_part->scores.bias));
  if (scheme != nullptr && scheme->too_few > 0)
    text = fmt::format(
        "The samples lie in only {}, which allow no honest test of the ground between them. The scores say "
        "nothing of the map or its intervals.",
        counted(scheme->too_few, scheme->has_holes ? "hole" : "line"));
  constexpr std::array kWords{"unknown", "trustworthy", "too narrow", "too wide"};
  result.json.set("explained", verdict.explained)
      .set("rank_correlation", verdict.rank_correlation)
      .set("informative", verdict.is_informative)
      .set("intervals", kWords[static_cast<std::size_t>(verdict.intervals)])
      .set("verdict", text);
  result.say("{}", text);
}

void name_the_best(const std::vector<Validated>& models, const std::vector<Scores>& scores,
                   const std::vector<std::vector<Scores>>& folds, Result& result) {
  std::vector<Index> order = all_rows(models.size());
  std::ranges::stable_sort(order, {}, [&](Index m) { return scores[m].crps; });
  const Index best = order[0];
  const Index next = order[1];
  std::vector<double> gaps;
  for (std::size_t k = 0; k < std::min(folds[best].size(), folds[next].size()); ++k) {
    gaps.push_back(folds[next][k].crps - folds[best][k].crps);
  }
  const bool is_clear = mean_of(gaps) > 2 * deviation_of(gaps) / std::sqrt(static_cast<double>(gaps.size()));
  result.json.set("best", models[best].model);
  result.say("By CRPS, on the samples that all can predict, '{}' is best, {} '{}'.", models[best].model,
             is_clear ? "and clearly ahead of" : "but chance could explain its lead over",
             models[next].model);
}

}  // namespace

void describe_scores(const std::vector<Validated>& models, const Scheme* scheme, Result& result) {
  const bool has_folds = scheme != nullptr && !scheme->is_closed_form;
  std::vector<Scores> scores;
  std::vector<std::vector<Scores>> folds;
  Json all = Json::array();
  std::string heading = fmt::format("  {:<16}", "");
  for (const Validated& run : models) {
    scores.push_back(score(run.outcomes));
    folds.push_back(score_folds(run.outcomes, run.folds));
    Json entry = Json::object({{"model", run.model}});
    add_scores(scores.back(), folds.back(), entry);
    all.push(entry);
    heading += fmt::format(" {:>22}", run.model);
  }
  if (scores.front().count == 0)
    throw Error("no sample could be predicted from the others. Try other --folds");
  add_scores(scores.front(), folds.front(), result.json);
  result.json.set("folds", has_folds ? Json(folds.front().size()) : Json()).set("models", all);
  result.say("{}", heading);
  for (const Measure& measure : kMeasures) {
    std::string line = fmt::format("  {:<16}", measure.title);
    for (std::size_t m = 0; m < models.size(); ++m) {
      const double spread = spread_of(folds[m], measure.score);
      line += fmt::format(" {:>22}", rounded(scores[m].*measure.score) +
                                         (std::isnan(spread) ? "" : " ± " + rounded(spread, 2)));
    }
    result.say("{}", line);
  }
  if (folds.front().size() > 1) {
    result.say("± is the standard deviation over {}. Bias is predicted less observed.",
               has_folds ? "the folds" : fmt::format("{} parts of the tested samples", folds.front().size()));
  }
  if (models.size() > 1) name_the_best(models, scores, folds, result);
  const Validated& first = models.front();
  const Verdict verdict(first.outcomes, first.samples, first.folds, scheme);
  describe_parts(verdict.parts, result);
  give_verdict(verdict, scores.front(), scheme, result);
}

}  // namespace krige
