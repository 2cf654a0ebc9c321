#include "libkrige/plan/bounds.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "libkrige/model/observations.hpp"

namespace krige {
namespace {

constexpr std::size_t kSpread = 1000;
constexpr std::size_t kAscents = 6;
constexpr std::size_t kStepsEachRound = 256;
constexpr int kRounds = 8;

std::vector<Index> best_rows(const std::vector<double>& scores, std::size_t count) {
  std::vector<Index> rows = all_rows(scores.size());
  std::stable_sort(rows.begin(), rows.end(), [&](Index a, Index b) { return scores[a] > scores[b]; });
  rows.resize(std::min(count, rows.size()));
  return rows;
}

/// Steps of many sizes. In many dimensions each moves only some coordinates, since a step in all of them is
/// nearly always worse (Regis and Shoemaker 2013).
Points steps_from(const Points& starts, double longest, Random& random) {
  Points stepped{starts.dims, {}};
  for (std::size_t i = 0; i < kStepsEachRound; ++i) {
    stepped.push_back(starts[i % starts.size()]);
    const double length = longest * std::pow(0.03, random.uniform());
    const double share = std::pow(static_cast<double>(starts.dims), -random.uniform());
    const std::size_t sure = random.below(starts.dims);
    for (std::size_t k = 0; k < starts.dims; ++k) {
      if (k == sure || random.uniform() < share) stepped[i][k] += length * random.normal();
    }
  }
  return stepped;
}

}  // namespace

double Bound::to_unit(double value) const {
  return is_log ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

double Bound::from_unit(double unit) const {
  const double value = is_log ? low * std::pow(high / low, unit) : low + (high - low) * unit;
  return is_integer ? std::clamp(std::round(value), std::ceil(low), std::floor(high))
                    : std::clamp(value, low, high);
}

double Bound::stretch(double value) const { return is_log ? value * std::log(high / low) : high - low; }

void check_bounds(const std::vector<Bound>& bounds) {
  if (bounds.empty()) throw UsageError("There are no bounds. Give one pair for each coordinate.");
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    const Bound& bound = bounds[k];
    const std::string which = fmt::format(
        "The bounds of {}, {} to {},", bound.name.empty() ? fmt::format("coordinate {}", k + 1) : bound.name,
        bound.low, bound.high);
    if (!std::isfinite(bound.high - bound.low)) throw UsageError("{} must be finite numbers.", which);
    if (bound.low > bound.high)
      throw UsageError("{} are in the wrong order. Give the lower one first.", which);
    if (bound.low == bound.high) throw UsageError("{} leave nothing to choose. Widen them.", which);
    if (bound.is_log && bound.low <= 0) throw UsageError("{} must be above zero on a log scale.", which);
    if (bound.is_integer && std::ceil(bound.low) > bound.high)
      throw UsageError("{} hold no whole number.", which);
  }
}

Points to_unit(const std::vector<Bound>& bounds, Points points) {
  for (std::size_t at = 0; at < points.coordinates.size(); ++at)
    points.coordinates[at] = bounds[at % points.dims].to_unit(points.coordinates[at]);
  return points;
}

Points from_unit(const std::vector<Bound>& bounds, Points points) {
  for (std::size_t at = 0; at < points.coordinates.size(); ++at)
    points.coordinates[at] = bounds[at % points.dims].from_unit(points.coordinates[at]);
  return points;
}

Samples samples_to_unit(const std::vector<Bound>& bounds, Samples samples) {
  Sites& sites = samples.sites;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!sites.is_gradient(i)) continue;
    const auto direction = std::span(sites.directions).subspan(i * bounds.size(), bounds.size());
    double length = 0;
    for (std::size_t k = 0; k < bounds.size(); ++k) {
      direction[k] /= bounds[k].stretch(sites.places[i][k]);
      length = std::hypot(length, direction[k]);
    }
    for (double& part : direction) part /= length;
    samples.values[i] /= length;
    if (!samples.errors.empty()) samples.errors[i] /= length;
  }
  sites.places = to_unit(bounds, sites.places);
  return samples;
}

Points latin_hypercube(std::size_t count, std::size_t dims, Random& random) {
  Points points{dims, std::vector<double>(count * dims)};
  for (std::size_t k = 0; k < dims; ++k) {
    for (std::size_t i = 0; i < count; ++i) {
      points[i][k] = (static_cast<double>(i) + random.uniform()) / static_cast<double>(count);
      std::swap(points[i][k], points[random.below(i + 1)][k]);
    }
  }
  return points;
}

Points search_bounds(const Posterior& posterior, const std::vector<Bound>& bounds, bool in_unit_box,
                     const PlanOptions& options) {
  const Sites sampled = own_sites(posterior);
  const auto as_unit = [&](const Points& points) { return in_unit_box ? points : to_unit(bounds, points); };
  Random random(options.seed, {sampled.size()});
  Points found{bounds.size(), {}};
  std::set<std::vector<double>> seen;
  const auto admit = [&](const Points& units) {
    const Points allowed = in_unit_box ? to_unit(bounds, from_unit(bounds, units)) : from_unit(bounds, units);
    Points fresh{bounds.size(), {}};
    for (std::size_t i = 0; i < allowed.size(); ++i) {
      if (seen.emplace(allowed[i].begin(), allowed[i].end()).second) fresh.push_back(allowed[i]);
    }
    found.push_back(fresh.coordinates);
    return fresh;
  };
  admit(latin_hypercube(std::max(kSpread, 4 * options.count), bounds.size(), random));
  const Criterion& criterion = find_criterion(options.criterion, options.goal);
  if (criterion.score == nullptr) return found;

  std::vector<double> means = posterior.predict({sampled.places}).mean;
  for (double& mean : means) mean *= options.goal.sign();
  admit(steps_from(as_unit(pick(sampled.places, best_rows(means, 3))), 0.3, random));
  // The probability of being best depends on the other candidates, so it has no maxima of its own.
  PlanOptions ascent = options;
  if (criterion.name == "pmax") ascent.criterion = "ei";
  const auto score = [&](const Points& points) {
    return score_candidates(posterior, {{points}}, {}, ascent, true);
  };
  std::vector<double> scores = score(found);
  for (int round = 0; round < kRounds; ++round) {
    const Points fresh = admit(
        steps_from(as_unit(pick(found, best_rows(scores, kAscents))), 0.3 * std::pow(0.7, round), random));
    if (fresh.empty()) continue;
    const std::vector<double> more = score(fresh);
    scores.insert(scores.end(), more.begin(), more.end());
  }
  return found;
}

}  // namespace krige
