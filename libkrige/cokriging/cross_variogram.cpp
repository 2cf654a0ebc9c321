#include <map>
#include <utility>

#include "libkrige/cokriging/cokriging.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {

/// It is a quarter of the difference between the variograms of their sum and of their difference.
DirectionalVariogram cross_variogram(const Samples& own, const Model& model, std::size_t other,
                                     const VariogramOptions& options) {
  const OrderedSamples ordered(own, model);
  const Observations observations(ordered, model);
  const Sites& sites = ordered.samples.sites;
  const auto first = static_cast<std::size_t>(model.trend.variable.value_or(0));
  std::map<int, Index> firsts;
  for (Index i = 0; i < ordered.size(); ++i) {
    if (static_cast<std::size_t>(sites.variables[i]) == first) firsts[sites.sources[i]] = i;
  }
  std::array<DirectionalVariogram, 2> found;
  for (const double sign : {1, -1}) {
    Samples mixed{{{sites.dims(), {}}}, {}};
    for (Index i = 0; i < ordered.size(); ++i) {
      if (static_cast<std::size_t>(sites.variables[i]) != other || !firsts.contains(sites.sources[i]))
        continue;
      mixed.sites.places.push_back(sites.places[i]);
      mixed.values.push_back(observations.response(firsts[sites.sources[i]]) +
                             sign * observations.response(i));
    }
    if (mixed.size() < 5) return {"cross", NAN, NAN};
    Model plain{model.kernel};
    for (Factor* factor : plain.kernel.factors()) {
      const auto [size, shares, unused] = std::exchange(factor->cross, {});
      factor->sill = factor->sill.number() * (shares[first * (size + 1)] + shares[other * (size + 1)] +
                                              2 * sign * shares[first * size + other]);
    }
    found[sign > 0 ? 0 : 1] = experimental_variogram(mixed, &plain, options).directions.front();
  }
  // Pairs that are drawn at random follow the order of the places, so both have the same.
  DirectionalVariogram cross{"cross", NAN, NAN, found[0].lags};
  for (std::size_t k = 0; k < std::min(cross.lags.size(), found[1].lags.size()); ++k) {
    cross.lags[k].gamma = (cross.lags[k].gamma - found[1].lags[k].gamma) / 4;
    cross.lags[k].model = (cross.lags[k].model - found[1].lags[k].model) / 4;
  }
  return cross;
}

}  // namespace krige
