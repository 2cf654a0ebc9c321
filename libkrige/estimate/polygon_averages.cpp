#include "libkrige/estimate/polygon_averages.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/estimate/detail/area_average.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {
namespace {

constexpr double kCellsForEachSample = 7;
constexpr double kFewestPolygonCells = 36;
constexpr double kMostPolygonCells = 1e6;
constexpr double kMostFineCells = 4e6;
constexpr std::size_t kPolygonsAtOnce = 256;

/// The samples' places, from west to east.
std::vector<std::array<double, 2>> places_by_easting(const Mixture& mixture) {
  std::vector<std::array<double, 2>> all;
  for (const Posterior& posterior : mixture.posteriors()) {
    const Points& places = posterior.samples().samples.sites.places;
    if (places.dims != 2)
      throw Error("Polygons need a model with two coordinates, and this has {}. Use blocks.", places.dims);
    for (std::size_t i = 0; i < places.size(); ++i) all.push_back({places[i][0], places[i][1]});
  }
  std::ranges::sort(all);
  return all;
}

/// Of cells that resolve the samples, and the width of a narrow polygon.
double cell_side(const Polygon& polygon, double area, std::span<const std::array<double, 2>> samples) {
  const Extent box = extent_of_rings(polygon);
  const auto easting = [](const std::array<double, 2>& place) { return place[0]; };
  const auto inside = static_cast<double>(
      std::count_if(std::ranges::lower_bound(samples, box.xmin, {}, easting),
                    std::ranges::upper_bound(samples, box.xmax, {}, easting),
                    [&](const auto& place) { return place[1] >= box.ymin && place[1] <= box.ymax; }));
  // The samples may lie within the polygon more densely than in its box.
  const double share = std::sqrt(area / (box.width() * box.height()));
  const double cells =
      std::min(kFewestPolygonCells + kCellsForEachSample * inside * share, kMostPolygonCells);
  return std::max(std::sqrt(area / cells), perimeter_of(polygon) / (8 * cells));
}

/// The cells that have a model, with their shares of `covered`.
struct ModelledCells : WeightedPoints {
  ModelledCells(const Polygon& polygon, double side, const PolygonOptions& options) {
    PolygonCells cells(polygon, side);
    const std::size_t count = cells.areas.size();
    sites =
        options.sites_at ? options.sites_at(std::move(cells.centroids)) : Sites{std::move(cells.centroids)};
    if (sites.size() != count) throw Error("There are {} sites for {} places.", sites.size(), count);
    const std::vector<Index> rows = rows_with_a_model(sites);
    is_mixed = rows.size() < count ||
               std::ranges::adjacent_find(sites.domains, std::not_equal_to()) != sites.domains.end();
    if (rows.size() < count) sites = sites.subset(rows);
    weights = pick(cells.areas, rows);
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (double& weight : weights) weight /= sum;
    covered = sum / std::accumulate(cells.areas.begin(), cells.areas.end(), 0.0);
  }

  double covered;
  bool is_mixed;  ///< Whether the edge of a domain or of a drift's raster crosses them.
};

/// What a wild value adds to the average, for evenly spread chances of its reach, rising.
std::vector<double> excesses_of(const WildValue& wild, const WeightedPoints& cells) {
  constexpr std::size_t kSteps = 200;
  const std::vector<Index> rows = wild.within_reach(cells.sites);
  std::vector<double> sums(rows.empty() ? 0 : kSteps);
  for (const Index i : rows) {
    const double steps = wild.chance_at(cells.sites, i) * kSteps;
    for (std::size_t k = 0; k < kSteps; ++k)
      sums[k] += cells.weights[i] * wild.excess * std::clamp(steps - static_cast<double>(k), 0.0, 1.0);
  }
  std::ranges::sort(sums);
  return sums;
}

/// A sum of independent parts: one for each domain, and one for each wild value.
class PolygonDistribution {
 public:
  void add(const Posterior& posterior, const WeightedPoints& cells, double side, const WeightedPoints& fine) {
    const AreaAverage& part = parts_.emplace_back(posterior, cells, side, fine);
    mean += part.mean;
    refinement += part.refinement;
    variance += part.variance;
    const Transform& transform = posterior.model().transform;
    least_ = std::min(least_, transform.floor.value_or(-HUGE_VAL));
    most_ = std::max(most_, transform.ceiling.value_or(HUGE_VAL));
    for (const WildValue& wild : posterior.samples().wild) {
      std::vector<double> sums = excesses_of(wild, fine);
      if (sums.empty()) continue;
      const auto count = static_cast<double>(sums.size());
      const double added = std::accumulate(sums.begin(), sums.end(), 0.0) / count;
      mean += added;
      for (double& sum : sums) variance += std::pow(sum -= added, 2) / count;
      excesses_.push_back(std::move(sums));
    }
  }

  /// The parts' deviations add in quadrature, which is exact for one part, and for normal ones.
  [[nodiscard]] double quantile(double score) const {
    double squares = 0;
    const auto add_square = [&](double deviation) { squares += deviation * std::abs(deviation); };
    for (const AreaAverage& part : parts_) add_square(part.deviation(score));
    for (const std::vector<double>& sums : excesses_)
      add_square(sums[std::lround(normal_cdf(score) * static_cast<double>(sums.size() - 1))]);
    return std::clamp(mean + std::copysign(std::sqrt(std::abs(squares)), squares), least_, most_);
  }

  [[nodiscard]] double chance_above(double cutoff) const {
    double low = -8;
    double high = 8;
    for (int halving = 0; halving < 20; ++halving)
      (quantile((low + high) / 2) > cutoff ? high : low) = (low + high) / 2;
    return normal_cdf(-(low + high) / 2);
  }

  double mean = 0, variance = 0, refinement = 0;

 private:
  std::vector<AreaAverage> parts_;
  Columns excesses_;  ///< Less their means.
  double least_ = HUGE_VAL, most_ = -HUGE_VAL;
};

void average_polygon(const Mixture& mixture, const Polygon& polygon, double side,
                     const PolygonOptions& options, std::size_t p, PolygonAverages& out, int halvings = 2) {
  const ModelledCells cells(polygon, side, options);
  // A step between domains, or a drift's detail, may be far larger than the average's standard deviation.
  const auto finer = [&](double times) {
    return ModelledCells(polygon, std::max(side / times, std::sqrt(out.area[p] / kMostFineCells)), options);
  };
  ModelledCells fine = finer(cells.is_mixed ? 10 : cells.sites.drifts.empty() ? 1.6 : 4);
  if (fine.is_mixed && !cells.is_mixed) fine = finer(10);
  if (fine.weights.empty()) return;
  out.covered[p] = fine.covered;
  PolygonDistribution sum;
  for (std::size_t c = 0; c < mixture.size(); ++c) {
    const WeightedPoints own_fine = fine.subset(mixture.rows_of(c, fine.sites));
    if (own_fine.weights.empty()) continue;
    WeightedPoints own = cells.subset(mixture.rows_of(c, cells.sites));
    const double share = std::accumulate(own_fine.weights.begin(), own_fine.weights.end(), 0.0);
    // A domain in one corner has too few of the coarse cells.
    if (fine.is_mixed && own_fine.weights.size() <= AreaAverage::kMostDenseCells) {
      sum.add(mixture[c], own_fine, side / 10, own_fine);
      continue;
    }
    if (own.weights.empty()) own = own_fine;
    const double scale = share / std::accumulate(own.weights.begin(), own.weights.end(), 0.0);
    for (double& weight : own.weights) weight *= scale;
    sum.add(mixture[c], own, side, own_fine);
  }
  // Smooth ground with little noise is known so well that its curvature within a cell matters.
  const bool is_too_coarse = !fine.is_mixed && std::abs(sum.refinement) > 0.05 * std::sqrt(sum.variance);
  if (is_too_coarse && halvings > 0 && cells.weights.size() <= AreaAverage::kMostDenseCells)
    return average_polygon(mixture, polygon, side / 2, options, p, out, halvings - 1);
  out.mean[p] = sum.mean;
  out.variance[p] = sum.variance;
  for (std::size_t k = 0; k < options.probabilities.size(); ++k)
    out.quantiles[k][p] = sum.quantile(normal_quantile(options.probabilities[k]));
  for (std::size_t k = 0; k < options.cutoffs.size(); ++k)
    out.chances_above[k][p] = sum.chance_above(options.cutoffs[k]);
}

}  // namespace

PolygonAverages::PolygonAverages(const Mixture& mixture, std::span<const Polygon> polygons,
                                 const PolygonOptions& options)
    : area(polygons.size(), NAN),
      covered(polygons.size()),
      mean(area),
      variance(area),
      quantiles(options.probabilities.size(), area),
      chances_above(options.cutoffs.size(), area) {
  for (const double probability : options.probabilities) {
    if (!(probability > 0 && probability < 1))
      throw UsageError("A quantile's probability must be between 0 and 1, not {}.", probability);
  }
  const std::vector<std::array<double, 2>> samples = places_by_easting(mixture);
  std::vector<double> sides(polygons.size());
  std::vector<Index> small, large;
  for (Index p = 0; p < polygons.size(); ++p) {
    if (std::ranges::any_of(polygons[p], [](const Ring& ring) { return ring.corners.dims != 2; }))
      throw Error("A polygon's corners need two coordinates each.");
    if (!polygons[p].empty()) area[p] = area_of(polygons[p]);
    if (!(area[p] > 1e-12 * std::pow(perimeter_of(polygons[p]), 2))) continue;
    sides[p] = cell_side(polygons[p], area[p], samples);
    (area[p] / (sides[p] * sides[p]) > 10 * AreaAverage::kMostDenseCells ? large : small).push_back(p);
  }
  const auto average = [&](Index p) { average_polygon(mixture, polygons[p], sides[p], options, p, *this); };
  const auto tell = [&](std::size_t done) {
    report(options.progress, "Averaging", static_cast<double>(done) / static_cast<double>(polygons.size()));
  };
  // Threads share the small polygons out, and work together on each large one.
  for (std::size_t first = 0; first < small.size(); first += kPolygonsAtOnce) {
    tell(first);
    parallel_for(std::min(kPolygonsAtOnce, small.size() - first),
                 [&](std::size_t k) { average(small[first + k]); });
  }
  for (std::size_t k = 0; k < large.size(); ++k) {
    tell(small.size() + k);
    average(large[k]);
  }
}

}  // namespace krige
