#include "libkrige/estimate/detail/conditioning_data.hpp"

#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/detail/cell.hpp"
#include "libkrige/estimate/detail/inducing_points.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/kernel/unknowns.hpp"
#include "libkrige/model/detail/exact_solver.hpp"
#include "libkrige/model/detail/settling.hpp"

namespace krige {
namespace {

/// Inducing points are the field plus independent noise, which keeps close ones from being singular. It has
/// this share of the samples' mean variance.
constexpr double kInducingNoise = 1e-6;

Model checked(Model model, const Sites& sites) {
  model.kernel = complete(model.kernel, sites.dims());
  for (const Unknown& unknown : unknowns(model.kernel)) {
    if (!unknown.in(model.kernel).value) {
      throw Error("The kernel {} still has parameters to fit. Fit it first, or give every number.",
                  to_string(model.kernel));
    }
  }
  if (!sites.directions.empty()) require_slopes(model.kernel);
  return model;
}

bool is_solved_exactly(const Neighbourhood& neighbourhood, const Samples& samples) {
  const bool is_asked = std::holds_alternative<UniqueNeighbourhood>(neighbourhood);
  if (is_asked) require_exact_is_feasible(samples.size());
  return is_asked || samples.size() <= (samples.sites.dims() > 3 ? 10 : 1) * kMostAlwaysExact;
}

/// Inducing points extend this share of the samples' diagonal beyond them. The outermost would screen any
/// more.
constexpr double kInducingMargin = 0.03;

}  // namespace

ConditioningData::ConditioningData(Model given_model, const Samples& samples,
                                   const Neighbourhood& neighbourhood)
    : model(checked(std::move(given_model), samples.sites)),
      ordered(samples, model),
      observations(settle(ordered, model, is_solved_exactly(neighbourhood, ordered.samples))),
      covariance(model.kernel, ordered.dims(), false, observations.local, model.trend.faults),
      sites(ordered.samples.sites),
      variances(covariance.variances(sites, true)),
      scales(observations.scales),
      metric(neighbour_metric(model.kernel, ordered.dims(), ordered.spacing)),
      jitter_used(model.jitter) {
  const double inducing_noise =
      kInducingNoise * mean_of(model.co.size() > 0 ? covariance.variances({sites.places}, true) : variances);
  for (std::size_t i = 0; i < variances.size(); ++i) variances[i] += observations.noise_of(i);
  const auto* moving = std::get_if<MovingNeighbourhood>(&neighbourhood);
  for (std::size_t i = 0; i < ordered.size() && model.co.size() > 0; ++i) {
    Specimen& first =
        specimens.try_emplace(key_of(sites.places[i]), Specimen{sites.sources[i]}).first->second;
    first.variables |= 1U << static_cast<unsigned>(sites.variables[i]);
    quota_groups.push_back((ordered.crowding_groups.empty()
                                ? 0
                                : ordered.crowding_groups[i] * static_cast<int>(model.co.size())) +
                           sites.variables[i]);
  }
  if (is_solved_exactly(neighbourhood, ordered.samples)) return;

  sample_search.emplace(metric.apply(sites.places));
  sample_box = Box::around(sample_search->points());
  Points places{sites.dims(), {}};
  if (moving->inducing_points != nullptr) {
    places = moving->inducing_points->places;
  } else if (sites.dims() <= kMostTiledDims && !model.kernel.is_noise() && ordered.place_count() > 1) {
    places = metric.undo(
        place_inducing_points(*sample_search, sample_box, kInducingMargin * sample_box.diagonal()));
  }
  inducing_search.emplace(metric.apply(places));
  sites.append(
      {.places = places,
       .drifts = {sites.drifts.size(), std::vector<double>(places.size())},
       .variables = std::vector(model.co.size() > 0 ? places.size() : 0, model.trend.variable.value_or(0))});
  for (const double variance : covariance.variances({places}, false))
    variances.push_back(variance + inducing_noise);
  for (const double scale : covariance.scales_at(places)) scales.push_back(scale);
}

std::vector<Index> ConditioningData::crowded(const Points& places, double reach, std::size_t most) const {
  // Any sample near a crowded place is itself crowded within twice the reach, which may be quicker to rule
  // out.
  if (most > 0 && places.size() > 4 * ordered.size() &&
      crowded(ordered.samples.sites.places, 2.001 * reach, most).empty())
    return {};
  const Points centres = metric.apply(places);
  std::vector<char> is_crowded(centres.size());
  parallel_chunks(centres.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      is_crowded[i] = static_cast<char>(is_finite_place(centres[i]) &&
                                        sample_search->more_within(centres[i], reach, most));
  });
  std::vector<Index> rows = all_rows(centres.size());
  std::erase_if(rows, [&](Index i) { return is_crowded[i] == 0; });
  return rows;
}

bool ConditioningData::factor(std::span<const Index> members, double jitter, Layout& layout,
                              Matrix& out) const {
  covariance.lay_out(sites, members, layout, scales);
  std::vector<double> diagonal = pick(variances, members);
  for (std::size_t i = 0; i < members.size() && jitter > 0; ++i)
    diagonal[i] +=
        jitter * (diagonal[i] - (members[i] < ordered.size() ? observations.noise_of(members[i]) : 0));
  covariance.among(layout, diagonal.data(), out);
  return cholesky(out);
}

}  // namespace krige
