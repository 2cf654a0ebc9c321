#include "libkrige/validate/validation.hpp"

#include <cmath>
#include <map>
#include <set>

#include "libkrige/domain/domain_fits.hpp"
#include "libkrige/model/coregionalisation.hpp"
#include "libkrige/model/detail/leave_out.hpp"
#include "libkrige/validate/folds.hpp"

namespace krige {
namespace {

std::vector<std::vector<Index>> members_of(const Folds& folds) {
  std::vector<std::vector<Index>> members;
  for (Index i = 0; i < folds.size(); ++i) {
    if (folds[i] == kNeverTested) continue;
    const auto fold = static_cast<std::size_t>(folds[i]);
    members.resize(std::max(members.size(), fold + 1));
    members[fold].push_back(i);
  }
  std::erase_if(members, [](const std::vector<Index>& rows) { return rows.empty(); });
  return members;
}

Outcomes test_posterior(const Posterior& posterior, const Samples& unseen) {
  const Transform& transform = posterior.model().transform;
  // Its shared error is unknown, as that of a cell is.
  Sites targets = unseen.sites;
  targets.sources.clear();
  Gaussians found = posterior.predict(targets);
  for (std::size_t i = 0; i < unseen.size(); ++i) {
    if (unseen.sites.is_gradient(i)) found.mean[i] = NAN;
    found.variance[i] += found.nugget[i];
    if (!unseen.errors.empty())
      found.variance[i] += transform.error_variance(unseen.values[i], unseen.errors[i]);
  }
  return {transform, unseen, std::move(found.mean), std::move(found.variance)};
}

Outcomes without_predictions(const Samples& samples) {
  Outcomes all;
  all.observed = samples.values;
  for (const auto list : kOutcomeLists) (all.*list).assign(samples.size(), NAN);
  return all;
}

void put_outcomes(const Outcomes& some, std::span<const Index> rows, Outcomes& all) {
  for (const auto list : kOutcomeLists) {
    for (std::size_t i = 0; i < rows.size(); ++i) (all.*list)[rows[i]] = (some.*list)[i];
  }
}

/// Each fold from all other samples. With `may_borrow`, too few of those keep the model instead of being
/// refitted.
Outcomes leave_folds_out(const Model& model, const Samples& samples, const Folds& folds, Scheme::Kind kind,
                         const ValidationOptions& options, bool may_borrow) {
  if (options.refit) refuse_refitting_together(model);
  std::optional<InducingPoints> shared;
  // Places that are dealt at random leave no gaps, but holes and spatial blocks do.
  if (kind == Scheme::Kind::kRandomFolds && samples.groups.empty()) {
    shared = {{samples.sites.dims(), {}}};
  } else if (!options.refit && !options.exact && kind != Scheme::Kind::kHoldout) {
    shared = InducingPoints::of(model, samples);
  }
  const PosteriorOptions solving{options.exact ? Neighbourhood(UniqueNeighbourhood())
                                               : MovingNeighbourhood{shared ? &*shared : nullptr}};
  Outcomes all = without_predictions(samples);
  const std::vector<std::vector<Index>> members = members_of(folds);
  for (std::size_t fold = 0; fold < members.size(); ++fold) {
    report(options.progress, "Validating", static_cast<double>(fold) / static_cast<double>(members.size()));
    const std::vector<Index>& tested = members[fold];
    std::vector<Index> others = all_rows(samples.size());
    std::erase_if(others, [&](Index i) { return folds[i] == folds[tested[0]]; });
    const Samples known = samples.subset(others);
    const bool refits = options.refit && (!may_borrow || supports_own_model(known));
    const Posterior posterior(refits ? fit(known, *options.refit).model : model, known, solving);
    put_outcomes(test_posterior(posterior, samples.subset(tested)), tested, all);
  }
  return all;
}

/// Samples that are nearest to another domain are predicted from that, in a few folds.
void test_across_boundaries(std::span<const Component> components, const Samples& samples,
                            const Scheme& scheme, const ValidationOptions& options, Outcomes& all) {
  constexpr int kFolds = 6;
  const std::vector<int>& domains = samples.sites.domains;
  const std::vector<std::vector<Neighbour>> nearest = nearest_left_in(samples, scheme, 1);
  const std::vector<int>& units = scheme.is_closed_form ? scheme.units : scheme.folds;
  for (const Component& component : components) {
    const std::vector<Index> own = component.rows_of(samples.sites);
    std::map<int, std::vector<Index>> strays;
    for (Index i = 0; i < samples.size(); ++i) {
      const bool is_of_variable = samples.sites.variables.empty() || own.empty() ||
                                  samples.sites.variables[i] == samples.sites.variables[own[0]];
      if (is_of_variable && !nearest[i].empty() && domains[i] != component.domain &&
          std::ranges::binary_search(own, nearest[i][0].index))
        strays[scheme.is_closed_form ? units[i] % kFolds : units[i]].push_back(i);
    }
    for (const auto& fold : strays) {
      const std::vector<Index>& tested = fold.second;
      const Samples unseen = samples.subset(tested);
      const std::vector<int> own_units = pick(units, tested);
      const std::set left_out(own_units.begin(), own_units.end());
      const NeighbourSearch search(unseen.sites.places);
      std::vector<Index> known = own;
      std::erase_if(known, [&](Index i) {
        const Neighbour near = search.nearest(samples.sites.places[i]);
        return left_out.contains(units[i]) ||
               (!scheme.buffers.empty() &&
                near.squared_distance < std::pow(scheme.buffers[tested[near.index]], 2));
      });
      if (known.empty()) continue;
      put_outcomes(
          test_posterior(
              Posterior(component.model, samples.subset(known), {neighbourhood_for(options.exact)}), unseen),
          tested, all);
    }
  }
}

}  // namespace

Outcomes cross_validate(std::span<const Component> components, const Samples& samples, const Scheme& scheme,
                        const ValidationOptions& options) {
  if (scheme.folds.size() != samples.size()) throw Error("The scheme is for other samples.");
  report(options.progress, "Validating", 0);
  const bool is_divided = !is_undivided(components, samples.sites);
  Outcomes all = without_predictions(samples);
  for (const Component& component : components) {
    const std::vector<Index> rows = component.rows_of(samples.sites);
    if (rows.empty()) continue;
    Samples own = samples.subset(rows);
    if (!scheme.has_holes && !own.groups.empty()) own = with_groups_as_sources(std::move(own));
    const Folds folds = pick(scheme.folds, rows);
    // A domain that is left out whole has nothing to be predicted from.
    if (is_divided && (scheme.is_closed_form ? count_groups(OrderedSamples(own)) < 2
                                             : std::ranges::min(folds) == std::ranges::max(folds)))
      continue;
    put_outcomes(scheme.is_closed_form
                     ? leave_groups_out(own, component.model,
                                        options.exact ? Method::kExact : default_method(own.size()),
                                        pick(scheme.buffers, rows))
                     : leave_folds_out(component.model, own, folds, scheme.kind, options, is_divided),
                 rows, all);
  }
  if (is_divided && !samples.sites.domains.empty() && !options.knows_domains)
    test_across_boundaries(components, samples, scheme, options, all);
  return all;
}

Outcomes test_against(const Mixture& mixture, const Samples& unseen) {
  unseen.check();
  Outcomes all = without_predictions(unseen);
  for (std::size_t c = 0; c < mixture.size(); ++c) {
    const std::vector<Index> rows = mixture.rows_of(c, unseen.sites);
    if (!rows.empty()) put_outcomes(test_posterior(mixture[c], unseen.subset(rows)), rows, all);
  }
  return all;
}

std::vector<Scores> score_folds(const Outcomes& outcomes, const Folds& folds) {
  std::vector<Scores> scores;
  for (const std::vector<Index>& rows : members_of(folds)) scores.push_back(score(outcomes, rows));
  std::erase_if(scores, [](const Scores& fold) { return fold.count == 0; });
  return scores;
}

}  // namespace krige
