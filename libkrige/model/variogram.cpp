#include "libkrige/model/variogram.hpp"

#include <cmath>
#include <map>
#include <numbers>

#include "libkrige/core/angles.hpp"
#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/kernel/covariance.hpp"
#include "libkrige/model/detail/censoring.hpp"
#include "libkrige/model/detail/likelihood.hpp"
#include "libkrige/model/detail/settling.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {
namespace {

constexpr std::size_t kMostPairs = 10'000'000;
constexpr std::size_t kMostLags = 1000;

struct Bin {
  double pairs = 0, distance = 0, gamma = 0;
};

struct Direction {
  DirectionalVariogram found;
  Points units;  ///< The model's curve is averaged over these.
  bool takes_all = false;
};

/// Lag k holds distances above (k - 1) widths and up to k, after `shift` widths are taken off.
struct Binning {
  std::size_t lags;
  double width;
  double shift = 0;
};

std::vector<double> unit_vector(double azimuth, double plunge, std::size_t dims) {
  const std::array full = heading(azimuth, plunge);
  std::vector unit(full.begin(), full.end());
  unit.resize(dims);
  return unit;
}

Direction along(std::string name, double azimuth, double plunge, std::size_t dims) {
  return {{std::move(name), azimuth, plunge}, {dims, unit_vector(azimuth, plunge, dims)}};
}

Direction every_way(std::size_t dims) {
  Direction all{{"all", NAN, NAN}, {dims, {}}, true};
  constexpr int kSteps = 60;
  for (int k = 0; k < kSteps && (dims == 2 || dims == 3); ++k) {
    const double plunge = dims == 3 ? std::asin((k + 0.5) / kSteps) / kDegree : 0;
    all.units.push_back(
        unit_vector(dims == 3 ? 360 * std::numbers::phi * k : 180.0 * k / kSteps, plunge, dims));
  }
  if (all.units.empty()) all.units.coordinates.assign(dims, 1 / std::sqrt(static_cast<double>(dims)));
  return all;
}

std::vector<Direction> directions_for(std::size_t dims, const Model* model, const VariogramOptions& options) {
  std::vector<Direction> all{every_way(dims)};
  if (dims < 2 || dims > 3 || options.mixed_units) return all;
  for (const double azimuth :
       options.azimuths.empty() ? std::vector{0.0, 45.0, 90.0, 135.0} : options.azimuths) {
    all.push_back(along(fmt::format("azimuth {:g}", azimuth), azimuth, 0, dims));
  }
  if (dims == 3) all.push_back(along("vertical", 0, 90, dims));
  const Factor* leading = nullptr;
  for (const Factor* factor : model != nullptr ? model->kernel.factors() : std::vector<const Factor*>()) {
    if (factor->scales.size() > 1 && (leading == nullptr || factor->sill.number() > leading->sill.number()))
      leading = factor;
  }
  if (leading == nullptr) return all;
  const Points units{dims, axes(*leading, dims)};
  for (std::size_t k = 0; k < dims; ++k) {
    const double azimuth =
        std::fmod(std::atan2(units[k][0], units[k][1]) / kDegree + 360, dims == 2 ? 180 : 360);
    const double plunge = dims == 3 ? -std::asin(std::clamp(units[k][2], -1.0, 1.0)) / kDegree : 0;
    all.push_back(along(std::array{"major", "minor", "third"}[k], azimuth, plunge, dims));
  }
  return all;
}

std::vector<double> residuals_of(const Observations& observations) {
  const std::size_t width = observations.width();
  const std::vector<double> weights = fit_trend(plain_gram(observations, 0), width - 1).residual_weights();
  std::vector<double> residuals(observations.size());
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    residuals[i] = std::inner_product(weights.begin(), weights.end(), observations.row(i), 0.0);
  }
  return residuals;
}

/// Pairs each of `samples` with those after it, up to `ends[i]`. Gives `lags + 1` bins for each direction.
std::vector<Bin> sum_pairs(const Samples& samples, const std::vector<std::size_t>& ends,
                           const std::vector<Direction>& directions, const Binning& binning,
                           double tolerance) {
  const Points& places = samples.sites.places;
  const std::size_t count = samples.size();
  const std::size_t chunk = count / 64 + 1;
  const double squared_cosine = std::pow(std::cos(tolerance * kDegree), 2);
  const double farthest = std::pow(binning.width * (static_cast<double>(binning.lags) + binning.shift), 2);
  std::vector parts(count / chunk + 1, std::vector<Bin>(directions.size() * (binning.lags + 1)));
  parallel_chunks(count, chunk, [&](std::size_t begin, std::size_t end) {
    std::vector<Bin>& bins = parts[begin / chunk];
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t j = i + 1; j < ends[i]; ++j) {
        const double squared = squared_distance(places[i], places[j]);
        if (squared > farthest) continue;
        const double distance = std::sqrt(squared);
        const auto lag =
            static_cast<std::size_t>(std::ceil(std::max(distance / binning.width - binning.shift, 1.0)));
        const double gamma = std::pow(samples.values[i] - samples.values[j], 2) / 2;
        for (std::size_t d = 0; d < directions.size(); ++d) {
          double part = 0;
          for (std::size_t k = 0; k < places.dims; ++k)
            part += (places[i][k] - places[j][k]) * directions[d].units[0][k];
          const double counts = directions[d].takes_all || part * part > squared_cosine * squared ? 1 : 0;
          Bin& bin = bins[d * (binning.lags + 1) + (squared == 0 ? 0 : std::min(lag, binning.lags))];
          bin = {bin.pairs + counts, bin.distance + counts * distance, bin.gamma + counts * gamma};
        }
      }
    }
  });
  std::vector<Bin> total(parts[0].size());
  for (const std::vector<Bin>& bins : parts) {
    for (std::size_t b = 0; b < total.size(); ++b) {
      total[b] = {total[b].pairs + bins[b].pairs, total[b].distance + bins[b].distance,
                  total[b].gamma + bins[b].gamma};
    }
  }
  return total;
}

/// The model's semivariance, about the middle of the samples.
struct Curve {
  std::optional<Covariance> covariance;
  std::vector<double> centre;
  double error = 0;

  [[nodiscard]] double at(const Points& units, double distance) const {
    if (!covariance) return NAN;
    const Sites from{{units.dims, centre}};
    Sites to{units};
    for (std::size_t i = 0; i < to.places.coordinates.size(); ++i) {
      to.places.coordinates[i] = centre[i % units.dims] + distance * units.coordinates[i];
    }
    const Matrix between = covariance->between(from, to);
    double gamma = (covariance->variances(from, true)[0] + mean_of(covariance->variances(to, true))) / 2;
    for (std::size_t i = 0; i < to.size(); ++i) gamma -= between(0, i) / static_cast<double>(to.size());
    return gamma + error;
  }
};

void add_directions(std::vector<Direction> directions, const std::vector<Bin>& bins, const Curve& curve,
                    Variogram& variogram) {
  const std::size_t each = bins.size() / directions.size();
  for (std::size_t d = 0; d < directions.size(); ++d) {
    for (std::size_t lag = 0; lag < each; ++lag) {
      const auto [pairs, distance, gamma] = bins[d * each + lag];
      if (pairs == 0) continue;
      directions[d].found.lags.push_back({lag, static_cast<std::size_t>(pairs), distance / pairs,
                                          gamma / pairs, curve.at(directions[d].units, distance / pairs)});
    }
    variogram.directions.push_back(std::move(directions[d].found));
  }
}

/// Lags are whole multiples of the usual step down a hole, and reach about half the usual hole's length.
void add_downhole(const Samples& shuffled, std::size_t window, std::size_t lags, const Curve& curve,
                  Variogram& variogram) {
  std::map<int, std::vector<Index>> holes;
  for (Index i = 0; i < shuffled.size(); ++i) holes[shuffled.groups[i]].push_back(i);
  Direction down{{"downhole", NAN, NAN}, {shuffled.sites.dims(), {}}, true};
  std::vector<Index> rows;
  std::vector<std::size_t> ends;
  std::vector<double> lengths;
  std::vector<double> steps;
  for (const auto& [hole, members] : holes) {
    const std::size_t last = rows.size() + members.size();
    for (const Index member : members) {
      rows.push_back(member);
      ends.push_back(std::min(last, rows.size() + window));
    }
    const Points places = pick(shuffled.sites.places, members);
    const std::size_t axis = Box::around(places).longest_axis();
    std::vector<Index> order = all_rows(members.size());
    std::sort(order.begin(), order.end(),
              [&](Index a, Index b) { return places[a][axis] < places[b][axis]; });
    const double length = std::sqrt(squared_distance(places[order.front()], places[order.back()]));
    if (length == 0) continue;
    lengths.push_back(length);
    for (std::size_t i = 1; i < order.size(); ++i)
      steps.push_back(std::sqrt(squared_distance(places[order[i - 1]], places[order[i]])));
    for (std::size_t k = 0; k < places.dims && lengths.size() <= 200; ++k) {
      down.units.coordinates.push_back((places[order.back()][k] - places[order.front()][k]) / length);
    }
  }
  std::erase(steps, 0);
  if (steps.empty()) return;
  std::sort(lengths.begin(), lengths.end());
  std::sort(steps.begin(), steps.end());
  const double step = quantile_of_sorted(steps, 0.5);
  const double multiple = std::floor(quantile_of_sorted(lengths, 0.5) / 2 / static_cast<double>(lags) / step);
  const Binning binning{lags, step * std::max(1.0, multiple), 0.5 / std::max(1.0, multiple)};
  add_directions({down}, sum_pairs(shuffled.subset(rows), ends, {down}, binning, 0), curve, variogram);
}

}  // namespace

Variogram experimental_variogram(const Samples& samples, const Model* model,
                                 const VariogramOptions& options) {
  if (options.lags < 1 || options.lags > kMostLags)
    throw UsageError("--lags must be from 1 to {}.", kMostLags);
  if (!(options.max_lag.value_or(1) > 0)) throw UsageError("--max-lag must be above zero.");
  if (!(options.tolerance > 0 && options.tolerance <= 90))
    throw UsageError("--tolerance must be above 0, and at most 90.");
  if (options.azimuths.size() > 36) throw UsageError("--azimuths takes at most 36 directions.");
  if (model != nullptr && model->co.size() > 0) {
    Model alone{model->kernel, {}, model->transform};
    for (Factor* factor : alone.kernel.factors()) factor->cross = {};
    return experimental_variogram(samples, &alone, options);
  }
  std::vector<Index> rows = all_rows(samples.size());
  std::erase_if(rows, [&](Index i) { return samples.sites.is_gradient(i); });
  OrderedSamples ordered =
      model != nullptr ? OrderedSamples(samples.subset(rows), *model) : OrderedSamples(samples.subset(rows));
  if (ordered.place_count() < 2) throw Error("A variogram needs samples at two places or more.");
  const Box box = Box::around(ordered.samples.sites.places);
  Curve curve{{}, box.centre()};
  if (model != nullptr) {
    Observations observations(ordered, *model);
    if (!observations.censored.empty()) {
      observations = settle(ordered, *model, false);
      SampleKriging near(ordered, neighbour_metric(model->kernel, ordered.dims(), ordered.spacing));
      impute(observations, *model, near);
    }
    curve.covariance.emplace(model->kernel, ordered.dims());
    if (!observations.noise.empty()) curve.error = mean_of(observations.noise);
    ordered.samples.values = residuals_of(observations);
  }
  // In a random order, each sample's next few partners are an unbiased sample of pairs.
  const std::size_t count = ordered.size();
  const Samples shuffled = ordered.samples.subset(shuffled_rows(count, options.seed));
  Variogram variogram{{}, count * (count - 1) / 2 > kMostPairs};
  const std::size_t window = variogram.is_sampled ? kMostPairs / count + 1 : count;
  std::vector<std::size_t> ends(count);
  for (std::size_t i = 0; i < count; ++i) ends[i] = std::min(count, i + 1 + window);
  const std::vector<Direction> directions = directions_for(ordered.dims(), model, options);
  const Binning binning{options.lags,
                        options.max_lag.value_or(box.diagonal() / 3) / static_cast<double>(options.lags)};
  add_directions(directions, sum_pairs(shuffled, ends, directions, binning, options.tolerance), curve,
                 variogram);
  if (!samples.groups.empty()) add_downhole(shuffled, window, options.lags, curve, variogram);
  return variogram;
}

}  // namespace krige
