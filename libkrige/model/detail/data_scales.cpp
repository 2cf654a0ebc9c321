#include "libkrige/model/detail/data_scales.hpp"

#include <fmt/format.h>

#include "libkrige/model/detail/likelihood.hpp"

namespace krige {
namespace {

std::vector<double> centre_of(const Points& places) {
  const std::size_t count = places.size();
  std::vector<double> centre(places.dims);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < places.dims; ++k) centre[k] += places[i][k] / static_cast<double>(count);
  }
  return centre;
}

double variance_about_trend(const Observations& observations, double extent) {
  const std::size_t width = observations.width();
  // A gradient counts as the change that it makes over a quarter of the extent.
  const std::vector<double> gram = plain_gram(observations, extent * extent / 16);
  return std::max(fit_trend(gram, width - 1).residual, 1e-12 * gram.back()) /
         static_cast<double>(observations.size());
}

/// 1 for samples on a line, 2 for a plane, and so on.
std::size_t dimensions_spanned(const OrderedSamples& ordered) {
  return TrendBasis({.degree = 1}, {ordered.samples.sites.places}).size() - 1;
}

void drop_hidden_anisotropy(Factor& factor, const Box& box, std::size_t spanned,
                            std::vector<std::string>& notes) {
  const std::size_t dims = box.low.size();
  const auto is_free = [](const Parameter& parameter) { return !parameter.fixed; };
  if (spanned == dims || !std::all_of(factor.scales.begin(), factor.scales.end(), is_free)) return;
  if (dims == 3 && spanned == 2 && box.side(2) == 0) {
    factor.angles[1] = factor.angles[2] = 0.0;
    factor.scales[2] = box.diagonal();
    notes.push_back(fmt::format(
        "All samples have one elevation, so the plunge, roll and vertical range of {}() were not fitted.",
        info(factor.shape).name));
    return;
  }
  factor.scales.resize(1);
  factor.angles = {};
  notes.push_back(fmt::format("The samples lie {}, so the anisotropy of {}() cannot be told and was dropped.",
                              spanned == 1 ? "on one line" : "in one plane", info(factor.shape).name));
}

}  // namespace

double extent_about_centre(const Points& places) {
  const std::vector<double> centre = centre_of(places);
  double farthest = 0;
  for (std::size_t i = 0, count = places.size(); i < count; ++i)
    farthest = std::max(farthest, squared_distance(places[i], centre));
  return 2 * std::sqrt(farthest);
}

DataScales::DataScales(const Observations& observations, bool has_mixed_units)
    : box(Box::around(observations.sites().places)),
      extent(extent_about_centre(observations.sites().places)),
      spacing(observations.source->spacing),
      close_spacing(observations.source->close_spacing),
      variance(variance_about_trend(observations, extent)),
      mixed_units(has_mixed_units),
      has_gradients(!observations.sites().directions.empty()) {}

double DataScales::extent_of(const Factor& factor, std::size_t axis) const {
  if (!mixed_units || factor.scales.size() == 1) return extent;
  return (box.side(axis) > 0 ? box.side(axis) : 1) * std::sqrt(static_cast<double>(dims()));
}

bool is_thin(const Points& places) {
  const std::vector<double> centre = centre_of(places);
  Matrix scatter(places.dims, places.dims);
  for (std::size_t i = 0, count = places.size(); i < count; ++i) {
    for (std::size_t j = 0; j < places.dims; ++j) {
      for (std::size_t k = j; k < places.dims; ++k)
        scatter(j, k) += (places[i][j] - centre[j]) * (places[i][k] - centre[k]);
    }
  }
  double widest = 0;
  for (std::size_t k = 0; k < places.dims; ++k) widest = std::max(widest, scatter(k, k));
  for (std::size_t k = 0; k < places.dims; ++k) scatter(k, k) -= widest / 100;
  return !cholesky(scatter);
}

Kernel adapt_kernel(const Kernel& kernel, const OrderedSamples& ordered, bool mixed_units,
                    std::vector<std::string>& notes) {
  const std::size_t dims = ordered.dims();
  Kernel adapted = complete(kernel, dims);
  const std::vector<const Factor*> given = kernel.factors();
  const Box box = Box::around(ordered.samples.sites.places);
  for (std::size_t i = 0; i < given.size(); ++i) {
    Factor& factor = *adapted.factors()[i];
    const Argument argument = info(factor.shape).argument;
    if (factor.origin.empty() && argument == Argument::kDot) factor.origin = box.centre();
    if (factor.origin.empty() && argument == Argument::kTriangle) {
      // A Brownian field is zero at its origin, so that is put clear of the samples.
      for (std::size_t k = 0; k < dims; ++k) factor.origin.push_back(box.low[k] - box.side(k) / 10);
    }
    for (std::size_t k = 0; k < factor.angles.size() && mixed_units; ++k) {
      if (!given[i]->angles[k].stated) factor.angles[k] = {};
    }
    // Each scale goes with the coordinate at its position, so the major axis is the first and points east.
    if (mixed_units && dims <= 3 && factor.scales.size() > 1 && !factor.angles[0].stated)
      factor.angles[0] = 90.0;
    if (factor.scales.size() > 1 && !mixed_units)
      drop_hidden_anisotropy(factor, box, dimensions_spanned(ordered), notes);
  }
  if (!ordered.samples.sites.directions.empty()) require_slopes(adapted);
  return adapted;
}

}  // namespace krige
