#include "libkrige/model/detail/fit_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <set>

#include "libkrige/core/statistics.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/model/choice/trials.hpp"

namespace krige {
namespace {

constexpr std::size_t kOutliersListed = 5;
/// A level with a standard error of over this share of the values' deviation is too vague to trust.
constexpr double kVagueLevel = 0.1;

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

double mean_slope(const DriftCurve& curve, std::span<const double> drift) {
  const double mean = mean_of(drift);
  double sum = 0;
  for (const double value : drift) sum += (value - mean) * curve.at(value);
  return sum / (variance_of(drift) * static_cast<double>(drift.size()));
}

void add_coefficients(const KernelFit& found, const Observations& observations, const Names& names,
                      Fit& fit) {
  const std::vector<TrendBasis::Term>& terms = observations.basis.terms();
  const TrendFit trend = fit_trend(found.sums.gram, terms.size());
  const std::vector<DriftCurve>& curves = found.model.trend.curves;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    const double level = terms[k].kind == TrendBasis::Kind::kConstant ? observations.level : 0;
    const bool is_curve = terms[k].kind == TrendBasis::Kind::kDrift && !curves.empty();
    const double scale = is_curve
                             ? mean_slope(curves[terms[k].first], observations.sites().drifts[terms[k].first])
                             : terms[k].scale;
    fit.coefficients.push_back({name_of(terms[k], names), level + trend.coefficients[k] * scale,
                                std::sqrt(trend.covariance[k * terms.size() + k]) * std::abs(scale)});
  }
  std::vector<std::string> unused;
  for (std::size_t k = 0; k < curves.size(); ++k) {
    if (curves[k].is_flat()) unused.push_back(name_of({TrendBasis::Kind::kDrift, k}, names));
  }
  if (!unused.empty())
    fit.notes.push_back(fmt::format(
        "These drifts add nothing that the others and the neighbours do not, and have no effect: {}.",
        fmt::join(unused, ", ")));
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

void describe_wild_values(std::span<const WildValue> all, Fit& fit) {
  std::vector<std::string> texts;
  for (const WildValue& wild : all) texts.push_back(fmt::format("row {} ({:g})", wild.id, wild.value));
  if (all.empty()) return;
  fit.warnings.push_back(
      fmt::format("Far beyond all other values near it: {}. It counts in full, but only in the ground "
                  "nearest to it (--wild). Check for a slip, or leave it out with --where.",
                  fmt::join(texts, ", ")));
}

}  // namespace

std::vector<BatchLevel> levels_of(const Sums& sums, const Observations& observations,
                                  const Transform& transform, const Names& names) {
  const std::size_t terms = observations.basis.size();
  const TrendFit trend = fit_trend(sums.gram, terms);
  std::vector<double> responses(observations.size());
  for (std::size_t i = 0; i < responses.size(); ++i) responses[i] = observations.response(i);
  std::ranges::sort(responses);
  const double median = observations.level + quantile_of_sorted(responses, 0.5);
  const Transform unlimited = transform.without_limits();
  const std::vector<int>& batches = observations.sites().batches;
  Sites site = observations.sites().subset(all_rows(1));
  site.directions.clear();
  const auto terms_in = [&](int batch) {
    std::vector<double> row(terms);
    site.batches = {batch};
    observations.basis.evaluate(site, 0, row.data());
    return row;
  };
  std::vector<BatchLevel> levels;
  for (const int batch : std::set(batches.begin(), batches.end())) {
    if (batch < 0) continue;
    std::vector<double> contrast = terms_in(batch);
    std::ranges::transform(contrast, terms_in(-1), contrast.begin(), std::minus());
    const double level =
        std::inner_product(contrast.begin(), contrast.end(), trend.coefficients.begin(), 0.0);
    double variance = 0;
    for (std::size_t k = 0; k < terms * terms; ++k)
      variance += contrast[k / terms] * trend.covariance[k] * contrast[k % terms];
    const double error = std::sqrt(variance);
    levels.push_back(
        {name_of({TrendBasis::Kind::kBatch, static_cast<std::size_t>(batch)}, names),
         unlimited.backward(median + level) - unlimited.backward(median),
         (unlimited.backward(median + level + error) - unlimited.backward(median + level - error)) / 2,
         std::abs(level) < 3 * error && error > kVagueLevel * std::sqrt(variance_of(responses))});
  }
  return levels;
}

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
  describe_wild_values(ordered.wild, fit);
  fit.levels = levels_of(found.sums, observations, transform, options.names);
  std::vector<std::string> vague;
  for (const BatchLevel& level : fit.levels) {
    if (level.is_confounded) vague.push_back(level.name);
  }
  if (!vague.empty())
    fit.warnings.push_back(
        fmt::format("The level of {}{} cannot be told from geology, for want of samples beside those of the "
                    "others. The estimates' variance allows for that.",
                    fmt::join(std::span(vague).first(std::min(vague.size(), kOutliersListed)), ", "),
                    vague.size() > kOutliersListed ? " and more" : ""));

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
