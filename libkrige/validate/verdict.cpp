#include <algorithm>
#include <cmath>
#include <map>

#include "libkrige/core/statistics.hpp"
#include "libkrige/validate/folds.hpp"

namespace krige {
namespace {

constexpr std::size_t kFewestInPart = 20;
/// Coverage this near to 95% changes no decision, however many samples show it. A part may be twice as far.
constexpr double kCoverageSlack = 0.025;
/// A part is one of a dozen that could each differ by chance.
constexpr double kErrorsInPart = 3;
constexpr std::size_t kNeighboursForRoughness = 10;

/// Ties share the mean of their ranks.
std::vector<double> ranks_of(const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto same = std::equal_range(sorted.begin(), sorted.end(), value);
    ranks.push_back(static_cast<double>((same.first - sorted.begin()) + (same.second - sorted.begin())));
  }
  return ranks;
}

std::vector<Index> predicted_rows(const Outcomes& outcomes) {
  std::vector<Index> rows = all_rows(outcomes.mean.size());
  std::erase_if(rows, [&](Index i) { return std::isnan(outcomes.mean[i]); });
  return rows;
}

struct PartScorer {
  const Outcomes& outcomes;
  const Scheme& scheme;
  std::vector<PartScores> parts{};

  void add(const std::string& by, const std::string& name, std::span<const Index> rows) {
    if (rows.size() < kFewestInPart) return;
    const Scores scores = score(outcomes, rows);
    std::map<int, double> misses;
    for (const Index i : rows)
      misses[scheme.buffers.empty() ? scheme.units[i] : scheme.folds[i]] +=
          outcomes.covered[i] - scores.coverage;
    double sum = 0;
    for (const auto& [unit, miss] : misses) sum += miss * miss;
    const auto count = static_cast<double>(rows.size());
    parts.push_back({by, name, scores, std::sqrt(std::max(sum, 0.95 * 0.05 * count)) / count});
  }

  /// One part for each of the names that is not blank, by rising `key`.
  void add_classes(const std::string& by, const std::vector<std::string>& names, std::vector<Index> rows,
                   const std::vector<double>& key) {
    std::ranges::stable_sort(rows, {}, [&](Index i) { return key[i]; });
    for (std::size_t k = 0; k < names.size(); ++k) {
      const std::size_t first = rows.size() * k / names.size();
      if (!names[k].empty())
        add(by, names[k], std::span(rows).subspan(first, rows.size() * (k + 1) / names.size() - first));
    }
  }

  void add_regions(std::vector<Index> rows, const Points& places) {
    std::ranges::stable_sort(rows, {}, [&](Index i) { return places[i][1]; });
    std::vector<double> eastings(places.size());
    for (const Index i : rows) eastings[i] = places[i][0];
    const auto middle = rows.begin() + std::ssize(rows) / 2;
    add_classes("region", {"the north-west", "the north-east"}, {middle, rows.end()}, eastings);
    add_classes("region", {"the south-west", "the south-east"}, {rows.begin(), middle}, eastings);
  }
};

std::vector<PartScores> score_parts(const Outcomes& outcomes, const Samples& samples, const Scheme& scheme) {
  std::vector<Index> rows = predicted_rows(outcomes);
  const std::vector<std::vector<Neighbour>> nearest =
      nearest_left_in(samples, scheme, kNeighboursForRoughness);
  std::erase_if(rows, [&](Index i) { return nearest[i].empty(); });
  // Ties are broken by place, so that the order of the rows cannot matter.
  const Points& places = samples.sites.places;
  std::ranges::stable_sort(
      rows, [&](Index a, Index b) { return std::ranges::lexicographical_compare(places[a], places[b]); });
  std::vector<double> distances(samples.size()), roughness(samples.size());
  for (const Index i : rows) {
    std::vector<double> around;
    for (const Neighbour& each : nearest[i]) around.push_back(samples.values[each.index]);
    distances[i] = nearest[i][0].squared_distance;
    roughness[i] = variance_of(around);
  }
  PartScorer scorer{outcomes, scheme};
  scorer.add_classes("distance", {"the nearest third", "the middle third", "the farthest third"}, rows,
                     distances);
  if (places.dims == 2 || places.dims == 3) scorer.add_regions(rows, places);
  scorer.add_classes("roughness", {"the calmest fifth", "", "", "", "the roughest fifth"}, rows, roughness);
  scorer.add_classes("grade", {"the poorest fifth", "", "", "", "the richest fifth"}, rows, outcomes.mean);
  return scorer.parts;
}

double correlation_of_ranks(const Outcomes& outcomes) {
  const std::vector<Index> rows = predicted_rows(outcomes);
  const std::vector<double> estimates = ranks_of(pick(outcomes.mean, rows));
  const std::vector<double> values = ranks_of(pick(outcomes.observed, rows));
  const auto count = static_cast<double>(rows.size());
  return (std::inner_product(estimates.begin(), estimates.end(), values.begin(), 0.0) / count -
          count * count) /
         std::sqrt(variance_of(estimates) * variance_of(values));
}

}  // namespace

double spread_of(const std::vector<Scores>& folds, double Scores::*measure) {
  std::vector<double> values;
  for (const Scores& fold : folds) values.push_back(fold.*measure);
  return std::sqrt(sample_variance_of(values));
}

Verdict::Verdict(const Outcomes& outcomes, const Samples& samples, const Folds& folds, const Scheme* scheme)
    : rank_correlation(correlation_of_ranks(outcomes)) {
  const Scores scores = score(outcomes);
  const auto count = static_cast<double>(scores.count);
  const std::vector<double> tested = pick(outcomes.observed, predicted_rows(outcomes));
  const double mean = mean_of(tested);
  const double deviation = std::sqrt(variance_of(tested));
  double skewness = 0;
  for (const double value : tested) skewness += std::pow((value - mean) / deviation, 3) / count;
  explained = 1 - std::pow(scores.rmse / deviation, 2);
  is_skewed = skewness > 2;
  is_informative = is_skewed ? rank_correlation >= std::sqrt(kLeastExplained) : explained >= kLeastExplained;

  // Samples of one hole or block miss together, which only the spread over folds shows.
  const std::vector<Scores> each = score_folds(outcomes, folds);
  const auto error_of = [&](double Scores::*measure, double independent) {
    return std::fmax(independent / std::sqrt(count),
                     spread_of(each, measure) / std::sqrt(static_cast<double>(each.size())));
  };
  const double size = std::max(std::abs(mean), deviation);
  is_biased = std::abs(scores.bias) > std::max(0.05 * size, 2 * error_of(&Scores::bias, scores.rmse));
  if (scheme != nullptr) parts = score_parts(outcomes, samples, *scheme);
  if (scores.count < kFewestInPart || (scheme != nullptr && scheme->too_few > 0)) return;
  const bool holds = std::abs(scores.coverage - 0.95) <=
                     std::max(kCoverageSlack, 2 * error_of(&Scores::coverage, std::sqrt(0.95 * 0.05)));
  intervals = holds                    ? Intervals::kTrustworthy
              : scores.coverage < 0.95 ? Intervals::kTooNarrow
                                       : Intervals::kTooWide;
  const bool may_hide = intervals != Intervals::kTooNarrow;
  for (const PartScores& part : parts) {
    const Scores& own = part.scores;
    if (may_hide && own.coverage < 0.95 - std::max(2 * kCoverageSlack, kErrorsInPart * part.coverage_error) &&
        (!narrow_part || own.coverage < narrow_part->scores.coverage)) {
      narrow_part = part;
      intervals = Intervals::kTooNarrow;
    }
    const double worst = biased_part ? std::abs(biased_part->scores.bias) : 0.1 * size;
    if (part.by == "region" && scheme->buffers.empty() && !scheme->has_holes &&
        std::abs(own.bias) >
            std::max(worst, kErrorsInPart * own.rmse / std::sqrt(static_cast<double>(own.count))))
      biased_part = part;
  }
}

}  // namespace krige
