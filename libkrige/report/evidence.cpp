#include "libkrige/report/evidence.hpp"

#include <cmath>

#include "libkrige/core/box.hpp"
#include "libkrige/core/normal.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/report/packing.hpp"

namespace krige {
namespace {

constexpr std::size_t kMostScatterPoints = 2500;
constexpr std::size_t kOutliersShown = 10;
constexpr std::size_t kOutcomeSwaths = 12;

template <typename Number>
Json packed_whole(const std::vector<Number>& numbers) {
  return packed(std::vector<double>(numbers.begin(), numbers.end()), Detail::full);
}

std::vector<Index> with_prediction(std::vector<Index> rows, const Outcomes& outcomes) {
  std::erase_if(rows, [&](Index i) { return std::isnan(outcomes.mean[i]); });
  return rows;
}

Json calibration_of(const std::vector<double>& standardised) {
  Json points = Json::array();
  for (const double stated : {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}) {
    const double limit = normal_quantile(0.5 + stated / 2);
    const auto held = std::ranges::count_if(standardised, [&](double z) { return std::abs(z) <= limit; });
    points.push(std::vector{stated, static_cast<double>(held) / static_cast<double>(standardised.size())});
  }
  return points;
}

}  // namespace

Json sample_data(const Samples& samples, const std::vector<std::string>& holes) {
  Json places = Json::array();
  for (std::size_t k = 0; k < std::min<std::size_t>(samples.sites.dims(), 3); ++k) {
    std::vector<double> coordinates(samples.size());
    for (std::size_t i = 0; i < samples.size(); ++i) coordinates[i] = samples.sites.places[i][k];
    places.push(packed(coordinates, Detail::full));
  }
  Json json = Json::object({{"places", places}});
  json.set("values", packed(samples.values, Detail::full)).set("rows", packed_whole(samples.ids));
  if (!holes.empty()) json.set("holes", packed_whole(samples.groups)).set("hole_names", holes);
  return json;
}

void add_outcome_charts(const Samples& samples, const Outcomes& outcomes,
                        const std::vector<std::string>& holes, std::uint64_t seed, Json& json) {
  std::vector<Index> rows = with_prediction(shuffled_rows(samples.size(), seed), outcomes);
  const std::span<const Index> shown(rows.data(), std::min(rows.size(), kMostScatterPoints));
  json.set("scatter", Json::object({{"observed", packed(pick(outcomes.observed, shown), Detail::full)},
                                    {"predicted", packed(pick(outcomes.mean, shown), Detail::full)}}));
  json.set("calibration", calibration_of(pick(outcomes.standardised, rows)));

  // A bound's standardised error is a random draw.
  std::erase_if(rows, [&](Index i) { return samples.bounds_of(i).first < samples.bounds_of(i).second; });
  const auto worst_end = rows.begin() + static_cast<std::ptrdiff_t>(std::min(rows.size(), kOutliersShown));
  std::ranges::partial_sort(rows, worst_end, {},
                            [&](Index i) { return std::pair(-std::abs(outcomes.standardised[i]), i); });
  Json outliers = Json::array();
  for (const Index i : std::span(rows.begin(), worst_end)) {
    const std::vector<double> place(samples.sites.places[i].begin(), samples.sites.places[i].end());
    const std::string hole = holes.empty() ? "" : holes.at(static_cast<std::size_t>(samples.groups[i]));
    outliers.push(Json::object({{"row", samples.id(i)},
                                {"hole", hole},
                                {"place", place},
                                {"observed", outcomes.observed[i]},
                                {"mean", outcomes.mean[i]},
                                {"lower", outcomes.lower[i]},
                                {"upper", outcomes.upper[i]},
                                {"standardised", outcomes.standardised[i]}}));
  }
  json.set("outliers", outliers);
}

Json outcome_swaths(const Samples& samples, const Outcomes& outcomes) {
  const Points& places = samples.sites.places;
  const Box box = Box::around(places);
  const std::vector<Index> rows = with_prediction(all_rows(samples.size()), outcomes);
  Json swaths = Json::array();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double width = box.side(axis) / kOutcomeSwaths;
    if (width == 0) continue;
    std::vector<std::vector<Index>> members(kOutcomeSwaths);
    for (const Index i : rows) {
      members[std::min(kOutcomeSwaths - 1,
                       static_cast<std::size_t>((places[i][axis] - box.low[axis]) / width))]
          .push_back(i);
    }
    for (std::size_t k = 0; k < kOutcomeSwaths; ++k) {
      if (members[k].empty()) continue;
      const double from = box.low[axis] + width * static_cast<double>(k);
      swaths.push(Json::object({{"axis", std::string(1, "xyz"[axis])},
                                {"from", from},
                                {"to", from + width},
                                {"mean", mean_of(pick(outcomes.mean, members[k]))},
                                {"observed", mean_of(pick(outcomes.observed, members[k]))}}));
    }
  }
  return swaths;
}

}  // namespace krige
