#include "libkrige/model/detail/fit_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>

#include "libkrige/core/statistics.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/model/detail/trials.hpp"

namespace krige {
namespace {

constexpr std::size_t kOutliersListed = 5;

/// Puts the axes in their usual order, and gives the position before that of each unknown.
std::vector<Index> standardise(Kernel& kernel, std::size_t dims) {
  const Kernel before = kernel;
  for (Factor* factor : kernel.factors()) standardise_axes(*factor, dims);
  const std::vector<Unknown> all = unknowns(kernel);
  std::vector<Index> sources = all_rows(all.size());
  for (std::size_t k = 0; k < all.size(); ++k) {
    for (Index l = 0; l < all.size() && all[k].role == Role::kScale && all[k].in(before) != all[k].in(kernel);
         ++l) {
      if (all[l].factor == all[k].factor && all[l].role == Role::kScale &&
          all[l].in(before) == all[k].in(kernel))
        sources[k] = l;
    }
  }
  return sources;
}

void warn_of_bound(const Estimate& estimate, const Factor& factor, bool is_upper, Fit& fit) {
  const std::string_view name = info(factor.shape).name;
  if (estimate.unknown.role == Role::kSill && !is_upper) {
    fit.notes.push_back(
        fmt::format("The sill of {}() ended on its lower bound: the data show no such term.", name));
  } else if (estimate.unknown.role == Role::kExponent) {
    fit.warnings.push_back(fmt::format("{} of {}() ended on its bound, {:g}.",
                                       info(factor.shape).exponent.name, name, estimate.value));
  } else {
    fit.warnings.push_back(fmt::format(
        "The {} of {}() ended on its {} bound: {}.", estimate.unknown.role == Role::kSill ? "sill" : "range",
        name, is_upper ? "upper" : "lower",
        is_upper ? "the values drift across the whole area, which --trend linear may describe better"
                 : "the samples are too far apart to show it"));
  }
}

void add_estimates(const KernelFit& found, std::size_t dims, Fit& fit) {
  Kernel kernel = found.model.kernel;
  const std::vector<Index> sources = standardise(kernel, dims);
  const std::vector<Unknown> all = unknowns(kernel);
  const std::vector<double> covariance = invert_information(found.optimum.evaluation.information, all.size());
  for (std::size_t k = 0; k < all.size(); ++k) {
    const std::size_t source = sources[k];
    const double value = all[k].in(kernel).number();
    const double deviation = std::sqrt(std::abs(covariance[source * all.size() + source]));
    const bool is_upper = found.optimum.point[source] > found.bounds.upper[source] - 1e-3;
    const bool at_bound = is_upper || found.optimum.point[source] < found.bounds.lower[source] + 1e-3;
    fit.estimates.push_back({all[k], value,
                             all[k].role == Role::kAngle ? all[k].from_search(deviation) : value * deviation,
                             at_bound});
    if (at_bound) warn_of_bound(fit.estimates.back(), *kernel.factors()[all[k].factor], is_upper, fit);
  }
  fit.model.kernel = freeze(kernel);
}

void add_coefficients(const KernelFit& found, const Observations& observations, const Names& names,
                      Fit& fit) {
  const std::vector<TrendBasis::Term>& terms = observations.basis.terms();
  const TrendFit trend = fit_trend(found.sums.gram, terms.size());
  for (std::size_t k = 0; k < terms.size(); ++k) {
    const double level = terms[k].kind == TrendBasis::Kind::kConstant ? observations.level : 0;
    fit.coefficients.push_back({name_of(terms[k], names), level + trend.coefficients[k] * terms[k].scale,
                                std::sqrt(trend.covariance[k * terms.size() + k]) * terms[k].scale});
  }
  std::vector<std::string> dropped;
  for (const TrendBasis::Term& term : observations.basis.dropped()) dropped.push_back(name_of(term, names));
  if (!dropped.empty()) {
    fit.warnings.push_back(
        fmt::format("Dropped from the trend, as collinear with its other terms at these samples: {}.",
                    fmt::join(dropped, ", ")));
  }
}

/// Whether the fitted structure beats independent values by no more than its parameters' penalty.
bool is_pure_noise(const KernelFit& found, const Observations& observations, double variance) {
  if (found.model.kernel.is_noise()) return true;
  const std::size_t free = found.optimum.point.size();
  if (free < 2 || !observations.noise.empty() || !observations.sites().directions.empty()) return false;
  const std::size_t count = observations.size();
  const double independent =
      -static_cast<double>(count) / 2 * (std::log(2 * std::numbers::pi * variance) + 1);
  const double gain =
      log_likelihood(found.sums, observations.basis.size(), Likelihood::kMaximum).value - independent;
  return gain < penalty_for(free, count) - penalty_for(1, count);
}

void add_outliers(const KernelFit& found, const Observations& observations, Fit& fit) {
  const Samples& samples = observations.source->samples;
  std::vector<double> values(samples.size());
  const std::vector<double> weights =
      fit_trend(found.sums.gram, observations.basis.size()).residual_weights();
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = std::inner_product(weights.begin(), weights.end(), observations.row(i), 0.0);
  const double mean = mean_of(values);
  const double deviation = std::sqrt(variance_of(values));
  std::vector<Index> rows = all_rows(values.size());
  const auto listed = rows.begin() + static_cast<std::ptrdiff_t>(std::min(kOutliersListed, rows.size()));
  std::partial_sort(rows.begin(), listed, rows.end(), [&](Index a, Index b) {
    return std::abs(values[a] - mean) > std::abs(values[b] - mean);
  });
  std::vector<std::string> texts;
  for (auto row = rows.begin(); row != listed; ++row) {
    fit.outliers.push_back({samples.id(*row), samples.values[*row], (values[*row] - mean) / deviation});
    texts.push_back(fmt::format("row {} ({:g})", samples.id(*row), samples.values[*row]));
  }
  fit.warnings.push_back(
      fmt::format("No spatial structure was found{}: the values look like pure noise, so a map is little "
                  "more than their {}. "
                  "Closer samples may show some, and outliers can hide it. The worst outliers are {}.",
                  weights.size() > 2 ? " about the trend" : "", weights.size() > 2 ? "trend" : "average",
                  fmt::join(texts, ", ")));
}

/// Names up to three values that stand ten times as far beyond the rest as the rest span.
void warn_of_gross_values(const Samples& samples, Fit& fit) {
  constexpr std::ptrdiff_t kMost = 3;
  if (samples.size() < 20 || !samples.sites.directions.empty()) return;
  const auto [least, most] = std::ranges::minmax(samples.values);
  for (const double sign : {1, -1}) {
    std::vector<Index> rows = all_rows(samples.size());
    const auto height = [&, base = sign > 0 ? least : most](Index row) {
      return sign * (samples.values[row] - base);
    };
    std::ranges::partial_sort(rows, rows.begin() + kMost + 1, std::greater(), height);
    std::vector<std::string> texts;
    for (std::size_t k = 0; k < kMost; ++k) {
      texts.push_back(fmt::format("row {} ({:g})", samples.id(rows[k]), samples.values[rows[k]]));
      if (height(rows[k + 1]) == 0 || height(rows[k]) < 11 * height(rows[k + 1])) continue;
      fit.warnings.push_back(
          fmt::format("Far beyond all other values, which reach {:g}: {}. Check for a slip, or leave it out "
                      "with --where.",
                      samples.values[rows[k + 1]], fmt::join(texts, ", ")));
      break;
    }
  }
}

}  // namespace

void summarise(const KernelFit& found, const KernelFitter::Observed& observed, const FitOptions& options,
               Fit& fit) {
  const Transform& transform = found.model.transform;
  const Observations& observations = observed.observations;
  const OrderedSamples& ordered = *observations.source;
  fit.model = found.model;
  fit.used_priors = options.uses_priors();
  fit.samples = ordered.size();
  fit.places = ordered.place_count();
  fit.converged = found.optimum.converged;
  fit.log_likelihood = found.log_likelihood;
  for (std::size_t i = 0; i < ordered.size(); ++i)
    fit.log_likelihood += transform.log_slope(ordered.samples, i);
  add_estimates(found, ordered.dims(), fit);
  add_coefficients(found, observations, options.names, fit);
  fit.pure_noise = options.kernel ? is_pure_noise(found, observations, observed.scales.variance)
                                  : found.model.kernel.is_noise();
  if (fit.pure_noise) add_outliers(found, observations, fit);
  warn_of_gross_values(ordered.samples, fit);

  if (fit.places < fit.samples && ordered.samples.sites.directions.empty()) {
    fit.notes.push_back(fmt::format("The {} samples are at {} places; those that share one are replicates.",
                                    fit.samples, fit.places));
  }
  if (transform.shift != 0 && !options.shift) {
    fit.notes.push_back(fmt::format("Some values are zero, so {:.4g} is added to all before the transform.",
                                    transform.shift));
  }
  if (observations.replicates_have_errors) {
    fit.warnings.emplace_back(
        "Replicates disagree but the kernel has no nugget, so their own scatter is taken as their error. "
        "Consider adding nugget().");
  }
  if (fit.model.jitter > 0) fit.warnings.push_back(jitter_warning(fit.model.jitter));
  if (!fit.converged) {
    fit.warnings.emplace_back(
        "The fit stopped before it converged. Try a simpler kernel, or give starts such as range=?500.");
  }
}

std::string jitter_warning(double jitter) {
  return fmt::format(
      "The kriging equations were singular, so a jitter of {:g} of the sill was added. Consider adding "
      "nugget() to the kernel.",
      jitter);
}

}  // namespace krige
