#include "libkrige/plan/plan.hpp"

#include <fmt/format.h>

#include <cmath>

#include "libkrige/core/box.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/prediction.hpp"
#include "libkrige/model/coregionalisation.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/plan/detail/batch.hpp"
#include "libkrige/plan/detail/influence_radius.hpp"

namespace krige {
namespace {

/// A hole nearer to a sample than this share of the samples' spacing is on a drilled site.
constexpr double kDrilledShare = 0.2;

void check_cutoff(double cutoff, const Mixture& mixture, std::vector<std::string>& warnings) {
  std::vector<double> values;
  for (const Posterior& posterior : mixture.posteriors()) {
    const auto [least, most] = std::ranges::minmax(posterior.samples().values_of(posterior.model()));
    values.insert(values.end(), {least, most});
  }
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  if (cutoff >= *low && cutoff <= *high) return;
  const double width = *high - *low;
  const Transform& transform = mixture[0].model().transform;
  const bool is_impossible =
      !std::isfinite(transform.forward(cutoff)) || (transform.floor && cutoff <= *transform.floor) ||
      (transform.ceiling && cutoff >= *transform.ceiling) || transform.kind == Transform::Kind::kNormalScore;
  if (is_impossible || cutoff > *high + 2 * width || cutoff < *low - 2 * width) {
    throw NothingToGain(
        "The cut-off {} is far outside the data, which run from {:.6g} to {:.6g}, so no hole could change a "
        "decision. Give --cutoff in the data's units.",
        cutoff, *low, *high);
  }
  warnings.push_back(
      fmt::format("The cut-off {} is outside the data, which run from {:.6g} to {:.6g}, so the plan "
                  "rests on the model's tail. Check its units.",
                  cutoff, *low, *high));
}

Plan start_plan(const Mixture& mixture, const Candidates& candidates, const Blocks& blocks,
                PlanOptions& options) {
  options.goal.minimise = options.goal.minimise || seeks_lowest(options.criterion);
  Plan plan{&find_criterion(options.criterion, options.goal)};
  if (options.count < 1 || options.count > kMostPlannedHoles)
    throw UsageError("--count must be from 1 to {}.", kMostPlannedHoles);
  if (!(options.spacing.value_or(0) >= 0)) throw UsageError("--spacing must be zero or more.");
  if (!(options.goal.confidence >= 0 && options.goal.margin >= 0))
    throw UsageError("--confidence and --margin must be zero or more.");
  if (candidates.size() == 0) throw Error("There are no candidate holes to choose from.");
  if (plan.criterion->curve != nullptr && blocks.sites.size() == 0)
    throw Error("The criterion {} needs blocks to value.", plan.criterion->name);
  if (plan.criterion->curve == nullptr && mixture.size() > 1)
    throw Error("The criterion {} needs one domain at a time. Give --domain, or use voi or ivr.",
                plan.criterion->name);
  candidates.check();
  options.pending.check();
  if (options.goal.cutoff) check_cutoff(*options.goal.cutoff, mixture, plan.warnings);
  return plan;
}

std::vector<Index> off_drilled_sites(const Mixture& mixture, const Candidates& candidates,
                                     const PlanOptions& options) {
  const OrderedSamples& drilled = mixture[0].samples();
  const double clearance = options.spacing.value_or(drilled.dims() > 3 ? 0 : kDrilledShare * drilled.spacing);
  Points places{drilled.dims(), {}};
  for (const Posterior& each : mixture.posteriors()) places.push_back(own_sites(each).places.coordinates);
  const NeighbourSearch search(std::move(places));
  std::vector<Index> rows = all_rows(candidates.size());
  std::erase_if(rows, [&](Index c) {
    return search.nearest(candidates.middle(c)).squared_distance <= clearance * clearance * (1 - 1e-9);
  });
  if (rows.empty()) {
    throw Error(
        "No ground is left: all {} candidates are within {:.6g} of a sample. Give a smaller --spacing, or "
        "a wider area.",
        candidates.size(), clearance);
  }
  return rows;
}

/// Under co-kriging, each sample of a hole is a new specimen that is assayed for every variable.
Candidates measuring_all(Candidates holes, const Posterior& posterior) {
  const std::size_t variables = posterior.model().co.size();
  if (variables == 0) return holes;
  std::vector<Index> ends;
  for (Index c = 0; c < holes.size(); ++c)
    ends.push_back(static_cast<Index>((holes.first(c) + holes.count(c)) * variables));
  holes.ends = std::move(ends);
  holes.multiples.clear();
  holes.samples.sources.resize(holes.samples.size());
  std::iota(holes.samples.sources.begin(), holes.samples.sources.end(),
            static_cast<int>(posterior.samples().size()));
  holes.samples = for_each_variable(holes.samples, variables);
  return holes;
}

/// The most holes that the batch can have.
std::size_t affordable_count(const Candidates& candidates, const PlanOptions& options) {
  if (!options.budget) return options.count;
  double cheapest = HUGE_VAL;
  const double pad = candidates.pads.empty() ? 0 : options.pad_cost;
  for (Index c = 0; c < candidates.size(); ++c) cheapest = std::min(cheapest, candidates.cost(c));
  if (!(*options.budget >= cheapest + pad))
    throw Error("The budget of {} is below one hole: the cheapest costs {:.9g}. Raise --budget.",
                *options.budget, cheapest + pad);
  const double most = cheapest > 0 ? (*options.budget * (1 + 1e-12) - pad) / cheapest : HUGE_VAL;
  return static_cast<std::size_t>(std::clamp(most, 1.0, static_cast<double>(options.count)));
}

/// A share of the range, but never so wide that the batch would not fit. Under pure noise all holes
/// score alike, and only this spreads them.
double spacing_for(const Plan& plan, const Posterior& posterior, const Candidates& candidates,
                   const PlanOptions& options) {
  const bool is_noise = posterior.model().kernel.is_noise();
  if (options.spacing || (plan.criterion->curve != nullptr && !is_noise) || candidates.samples.dims() > 3)
    return options.spacing.value_or(0);
  const double extent = Box::around(candidates.middles()).diagonal();
  const double widest = extent / (4 * std::sqrt(static_cast<double>(options.count)));
  if (is_noise) return widest;
  return std::min(plan.criterion->apart * std::min(longest_range(posterior.model().kernel), extent), widest);
}

void explain(const Mixture& mixture, const Candidates& candidates, const Goal& goal, Plan& plan) {
  const Candidates chosen = candidates.subset(plan.chosen());
  const Prediction prediction(mixture, chosen.samples);
  const Columns found{prediction.mean, prediction.variance, prediction.chance_above(goal.cutoff.value_or(0))};
  for (Index k = 0; k < plan.holes.size(); ++k) {
    const auto along = [&](std::size_t column) {
      return mean_of(std::span(found[column]).subspan(chosen.first(k), chosen.count(k)));
    };
    PlannedHole& hole = plan.holes[k];
    hole.mean = along(0);
    hole.variance = along(1);
    hole.reason = fmt::format(
        fmt::runtime(plan.criterion->reason), fmt::arg("score", hole.score), fmt::arg("mean", hole.mean),
        fmt::arg("sd", std::sqrt(hole.variance)), fmt::arg("chance", 100 * along(2)),
        fmt::arg("blocks", fmt::format("{} block{}", hole.blocks, hole.blocks == 1 ? "" : "s")));
  }
}

/// The first hole's gain can be the smallest, so this is the peak, not the first loss.
std::size_t paying_holes(const std::vector<PlannedHole>& holes) {
  std::size_t count = 0;
  double net = 0;
  double peak = 0;
  for (std::size_t k = 0; k < holes.size(); ++k) {
    net += holes[k].score - holes[k].cost;
    if (net > peak) count = k + 1;
    peak = std::max(peak, net);
  }
  return count;
}

}  // namespace

std::vector<Index> Plan::chosen() const {
  std::vector<Index> rows;
  for (const PlannedHole& hole : holes) rows.push_back(hole.candidate);
  return rows;
}

Plan plan_holes(const Mixture& mixture, const Candidates& candidates, const Blocks& blocks,
                const PlanOptions& given) {
  PlanOptions options = given;
  Plan plan = start_plan(mixture, candidates, blocks, options);
  const std::vector<Index> rows = off_drilled_sites(mixture, candidates, options);
  Candidates open = candidates.subset(rows);
  options.count = affordable_count(open, options);
  const double spacing = spacing_for(plan, mixture[0], open, options);
  open.append_free(options.pending);
  if (plan.criterion->curve != nullptr) {
    const MixtureValues block_values(mixture, blocks, *plan.criterion, options.goal, options.others);
    if (block_values.count() == 0) {
      throw NothingToGain("No hole could gain anything: the model leaves no block uncertain{}.",
                          options.goal.cutoff ? " at this cut-off. Check --cutoff against the map"
                                              : ". It may be pure noise");
    }
    plan.attainable = block_values.attainable();
    plan.holes = plan_jointly(measuring_all(open, mixture[0]), block_values, options, spacing);

    if (options.gains_are_money) plan.paying = paying_holes(plan.holes);
  } else {
    plan.holes = plan_pointwise(mixture[0], open, *plan.criterion, options, spacing);
  }
  if (plan.holes.empty())
    throw Error(
        "No ground is left: every affordable candidate is at or near a pending hole. Give a smaller "
        "--spacing, or a wider area.");
  for (PlannedHole& hole : plan.holes) hole.candidate = rows[hole.candidate];
  explain(mixture, candidates, options.goal, plan);
  if (plan.holes.size() < options.count && !options.budget) {
    plan.warnings.push_back(fmt::format(
        "The candidates ran out after {} of the {} holes. Allow more ground{}.", plan.holes.size(),
        options.count, spacing > 0 ? fmt::format(", or give a --spacing below {:.4g}", spacing) : ""));
  }
  return plan;
}

std::vector<double> score_candidates(const Mixture& mixture, const Candidates& candidates,
                                     const Blocks& blocks, const PlanOptions& given, bool raw) {
  PlanOptions options = given;
  const Criterion& criterion = *start_plan(mixture, candidates, blocks, options).criterion;
  Candidates all = candidates;
  all.append_free(options.pending);
  options.budget.reset();
  std::vector<double> scores =
      criterion.curve != nullptr
          ? score_jointly(measuring_all(all, mixture[0]),
                          MixtureValues(mixture, blocks, criterion, options.goal, options.others), options)

          : score_pointwise(mixture[0], all, criterion, options);
  scores.resize(candidates.size());
  for (double& score : scores) score = raw ? score : criterion.shown(score, options.goal);
  return scores;
}

}  // namespace krige
