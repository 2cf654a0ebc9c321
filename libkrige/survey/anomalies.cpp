#include "libkrige/survey/anomalies.hpp"

#include <algorithm>
#include <map>

#include "libkrige/core/error.hpp"
#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/geometry/spacing.hpp"

namespace krige {
namespace {

constexpr std::size_t kFewestForBackground = 10;
/// Samples that score more are kept out of the background, so that a broad anomaly does not hide itself.
constexpr double kBackgroundLimit = 2.5;
constexpr int kBackgroundPasses = 3;
constexpr double kFringeShare = 2.0 / 3;
/// Two samples touch if one is among so many nearest to the other, and within so many spacings.
constexpr std::size_t kTouching = 8;
constexpr double kTouchingSpacings = 3;

/// The standard deviation of residuals about zero, from the median of their sizes. Where most are tied, as at
/// a detection limit, it is from the first higher quantile that is not zero.
double robust_spread(std::vector<double> residuals) {
  for (double& residual : residuals) residual = std::abs(residual);
  std::ranges::sort(residuals);
  const auto tied = static_cast<double>(std::ranges::count(residuals, 0.0));
  const double share = std::min(0.5 + tied / static_cast<double>(2 * residuals.size()), 0.999);
  return quantile_of_sorted(residuals, share) / normal_quantile((1 + share) / 2);
}

/// For each place, `summary` of the numbers at its nearest `barren` places, without its own.
std::vector<double> summarise_nearby(const Points& places, const std::vector<Index>& barren,
                                     const std::vector<double>& numbers, std::size_t neighbours,
                                     double (*summary)(std::vector<double>)) {
  const NeighbourSearch search(pick(places, barren));
  std::vector<double> summaries(places.size());
  parallel_chunks(places.size(), 256, [&](std::size_t begin, std::size_t end) {
    NeighbourQuery query{.count = std::min(neighbours + 1, barren.size())};
    for (std::size_t i = begin; i < end; ++i) {
      search.find(places[i], query);
      std::vector<double> near;
      for (const Neighbour& found : query.found) {
        if (barren[found.index] != i) near.push_back(numbers[barren[found.index]]);
      }
      summaries[i] = summary(std::move(near));
    }
  });
  return summaries;
}

double median_level(std::vector<double> levels) {
  std::ranges::sort(levels);
  return quantile_of_sorted(levels, 0.5);
}

struct LocalContrast {
  std::vector<double> backgrounds, scores;
};

LocalContrast local_contrast(const Points& places, const std::vector<double>& levels,
                             std::size_t neighbours) {
  const std::vector<Index> all = all_rows(levels.size());
  std::vector<Index> barren = all;
  LocalContrast found;
  for (int pass = 0; pass < kBackgroundPasses && barren.size() >= kFewestForBackground; ++pass) {
    found.backgrounds = summarise_nearby(places, barren, levels, neighbours, median_level);
    found.scores = levels;
    for (const Index i : all) found.scores[i] -= found.backgrounds[i];
    // A local spread is itself uncertain, so it takes more neighbours, and is pooled with the survey's.
    const double overall = robust_spread(found.scores);
    const std::vector<double> local =
        summarise_nearby(places, barren, found.scores, 2 * neighbours, robust_spread);
    if (overall == 0) break;
    for (const Index i : all) found.scores[i] /= std::hypot(local[i], overall);
    const double unit = robust_spread(found.scores);
    for (double& score : found.scores) score /= unit;
    barren = all;
    std::erase_if(barren, [&](Index i) { return found.scores[i] > kBackgroundLimit; });
  }
  return found;
}

/// What makes all values positive, so that they have logarithms: half the least that is, if some are zero.
/// NaN if any is negative.
double shift_for_logs(const std::vector<double>& values) {
  double least = HUGE_VAL;
  bool has_zero = false;
  for (const double value : values) {
    if (value < 0) return NAN;
    has_zero = has_zero || value == 0;
    if (value > 0) least = std::min(least, value);
  }
  return std::isinf(least) ? NAN : has_zero ? least / 2 : 0;
}

void score_element(const Samples& samples, std::size_t element, std::size_t neighbours, Anomalies& found) {
  const AssayTable& table = found.table;
  const std::vector<Index>& own = table.samples[element];
  const std::vector<double> values = table.column(element, samples.values);
  const double shift = shift_for_logs(values);
  std::map<int, std::vector<Index>> domains;
  for (Index row = 0; row < table.size(); ++row) {
    if (own[row] != kNoIndex)
      domains[samples.sites.domains.empty() ? 0 : samples.sites.domains[own[row]]].push_back(row);
  }
  std::vector<double>& backgrounds = found.backgrounds.emplace_back(table.size(), NAN);
  std::vector<double>& scores = found.element_scores.emplace_back(table.size(), NAN);
  for (const auto& [domain, rows] : domains) {
    std::vector<double> levels = pick(values, rows);
    for (double& level : levels) level = std::isnan(shift) ? level : std::log(level + shift);
    const LocalContrast contrast = local_contrast(pick(table.places, rows), levels, neighbours);
    for (std::size_t k = 0; k < contrast.scores.size(); ++k) {
      const double level = contrast.backgrounds[k];
      const double background = std::isnan(shift) ? level : std::exp(level) - shift;
      const auto [least, most] = samples.bounds_of(own[rows[k]]);
      const bool may_be_barren = least < most && least <= background;
      backgrounds[rows[k]] = background;
      scores[rows[k]] = may_be_barren ? std::min(contrast.scores[k], 0.0) : contrast.scores[k];
    }
  }
}

/// z = sum of z_e / sqrt(sum of r_ef), over the elements that a row has.
std::vector<double> joint_scores(const std::vector<std::vector<double>>& scores) {
  const std::size_t count = scores.size();
  std::vector<std::vector<double>> clipped = scores;  // Anomalies must not pass for correlation.
  for (std::vector<double>& column : clipped) {
    for (double& score : column) score = std::clamp(score, -kBackgroundLimit, kBackgroundLimit);
  }
  std::vector<double> correlations(count * count);
  parallel_for(count * count, [&](std::size_t k) {
    const double r = k / count == k % count ? 1 : paired_correlation(clipped[k / count], clipped[k % count]);
    correlations[k] = std::isnan(r) ? 0 : r;
  });
  std::vector<double> joint(scores.front().size());
  parallel_chunks(joint.size(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      double variance = 0;
      for (std::size_t a = 0; a < count; ++a) {
        if (std::isnan(scores[a][row])) continue;
        joint[row] += scores[a][row];
        for (std::size_t b = 0; b < count; ++b)
          variance += std::isnan(scores[b][row]) ? 0 : correlations[a * count + b];
      }
      const bool has_any = std::ranges::any_of(scores, [&](const auto& z) { return !std::isnan(z[row]); });
      joint[row] = has_any ? joint[row] / std::sqrt(std::max(variance, 1.0)) : NAN;
    }
  });
  return joint;
}

std::vector<double> discovery_confidences(const std::vector<double>& scores,
                                          const std::vector<Index>& ranked) {
  std::vector<double> confidences(scores.size(), NAN);
  double rate = 1;
  for (std::size_t rank = ranked.size(); rank > 0; --rank) {
    const double expected = normal_cdf(-scores[ranked[rank - 1]]) * static_cast<double>(ranked.size());
    rate = std::min(rate, expected / static_cast<double>(rank));
    confidences[ranked[rank - 1]] = 1 - rate;
  }
  return confidences;
}

void group_into_areas(const std::vector<Index>& ranked, double threshold, Anomalies& found) {
  const std::vector<double>& scores = found.scores;
  const NeighbourSearch search(found.table.places);
  found.spacing = median_spacing(search);
  const double reach = kTouchingSpacings * found.spacing;
  std::map<Index, std::vector<Index>> touching;
  NeighbourQuery query{.count = std::min(kTouching + 1, scores.size())};
  for (const Index row : ranked) {
    if (scores[row] < kFringeShare * threshold) break;
    search.find(found.table.places[row], query);
    for (const Neighbour& near : query.found) {
      if (!(scores[near.index] >= kFringeShare * threshold) || near.squared_distance > reach * reach)
        continue;
      touching[row].push_back(near.index);
      touching[near.index].push_back(row);
    }
  }
  std::vector<bool> is_taken(scores.size());
  for (const Index seed : ranked) {
    if (scores[seed] < threshold || is_taken[seed]) continue;
    std::vector<Index> rows{seed};
    is_taken[seed] = true;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      for (const Index other : touching[rows[k]]) {
        if (!is_taken[other]) rows.push_back(other);
        is_taken[other] = true;
      }
    }
    std::ranges::sort(rows, {}, [&](Index row) { return std::pair(-scores[row], row); });
    const double score = mean_of(pick(scores, rows)) * std::sqrt(static_cast<double>(rows.size()));
    found.areas.push_back({std::move(rows), score});
  }
  std::ranges::stable_sort(found.areas, std::greater(), &AnomalousArea::score);
}

}  // namespace

Anomalies find_anomalies(std::span<const Samples> elements, const AnomalyOptions& options) {
  if (options.neighbours < kFewestForBackground)
    throw UsageError("--neighbours must be at least {}.", kFewestForBackground);
  if (!(options.threshold > 0)) throw UsageError("--threshold must be above zero.");
  for (const Samples& samples : elements) samples.check();
  Anomalies found{AssayTable(elements)};
  const std::size_t neighbours = std::min(options.neighbours, found.table.size());
  for (std::size_t e = 0; e < elements.size(); ++e) score_element(elements[e], e, neighbours, found);
  found.scores = joint_scores(found.element_scores);
  std::vector<Index> ranked = all_rows(found.scores.size());
  std::erase_if(ranked, [&](Index row) { return std::isnan(found.scores[row]); });
  if (ranked.empty())
    throw Error("A background needs at least {} samples in a domain.", kFewestForBackground);
  std::ranges::stable_sort(ranked, std::greater(), [&](Index row) { return found.scores[row]; });
  found.confidences = discovery_confidences(found.scores, ranked);
  group_into_areas(ranked, options.threshold, found);
  return found;
}

}  // namespace krige
