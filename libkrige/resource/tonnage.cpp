#include "libkrige/resource/tonnage.hpp"

#include "libkrige/core/box.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/simulate/simulation.hpp"

namespace krige {
namespace {

constexpr std::size_t kRealisationsAtOnce = 100;
constexpr std::size_t kFewestSimulated = 500;  ///< In a domain, so that a small one is not left to chance.

/// What lies from each cut-off up to the next.
using Bins = std::vector<Resource>;

struct BinnedBlocks {
  BinnedBlocks(std::size_t cutoffs, std::size_t realisations)
      : estimate(cutoffs), selected(realisations, estimate), errors(selected), extra_tonnes(selected) {}

  Bins estimate;
  /// For each realisation, binned by its own grades.
  std::vector<Bins> selected;
  /// For each realisation, its excess over the estimates, binned by those. A sample of the blocks measures
  /// that far better than it does the content itself.
  std::vector<Bins> errors;
  std::vector<Bins> extra_tonnes;  ///< The same for a thickness: its `grade` is the share that tonnes gain.
};

void add_to(Resource& sum, const Resource& more) {
  sum.tonnes += more.tonnes;
  sum.content += more.content;
}

void add_to(Bins& sum, const Bins& more) {
  for (std::size_t c = 0; c < sum.size(); ++c) add_to(sum[c], more[c]);
}

void add_to(BinnedBlocks& sum, const BinnedBlocks& more) {
  add_to(sum.estimate, more.estimate);
  for (std::size_t k = 0; k < sum.selected.size(); ++k) {
    add_to(sum.selected[k], more.selected[k]);
    add_to(sum.errors[k], more.errors[k]);
    add_to(sum.extra_tonnes[k], more.extra_tonnes[k]);
  }
}

void add_block(Bins& bins, std::span<const double> cutoffs, double chosen_by, const Resource& block) {
  const auto above = std::ranges::upper_bound(cutoffs, chosen_by) - cutoffs.begin();
  if (above > 0) add_to(bins[above - 1], block);
}

/// A block's grade and tonnes.
struct GradedBlock {
  double grade, tonnes;

  [[nodiscard]] Resource resource() const { return {tonnes, tonnes * grade}; }
};

void add_realised(BinnedBlocks& bins, std::size_t k, std::span<const double> cutoffs, GradedBlock estimate,
                  GradedBlock drawn) {
  add_block(bins.selected[k], cutoffs, drawn.grade, drawn.resource());
  add_block(bins.errors[k], cutoffs, estimate.grade,
            {estimate.tonnes, drawn.resource().content - estimate.resource().content});
  add_block(bins.extra_tonnes[k], cutoffs, estimate.grade, {estimate.tonnes, drawn.tonnes - estimate.tonnes});
}

// One block at random from each of `count` strata of grade, with the tonnes of its stratum. The richest
// strata are the smallest, so that a high cut-off still has blocks to speak for it.
std::vector<Index> stratified_sample(std::span<const double> grades, std::size_t count, std::uint64_t seed,
                                     std::vector<double>& tonnes) {
  std::vector<Index> rows = all_rows(grades.size());
  if (count >= rows.size()) return rows;
  std::ranges::stable_sort(rows, {}, [&](Index row) { return -grades[row]; });
  const auto start_of = [&](std::size_t k) { return k + (rows.size() - count) * k / count * k / count; };
  Random random(seed);
  std::vector<Index> chosen;
  for (std::size_t k = 0; k < count; ++k) {
    const std::size_t first = start_of(k);
    const std::size_t end = start_of(k + 1);
    double sum = 0;
    for (std::size_t i = first; i < end; ++i) sum += tonnes[rows[i]];
    tonnes[chosen.emplace_back(rows[first + random.below(end - first)])] = sum;
  }
  std::ranges::sort(chosen);
  return chosen;
}

std::array<double, 3> percentiles(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {NAN, NAN, NAN};
  std::ranges::sort(values);
  // At these positions a further draw falls below the result as often as is stated (Weibull's rule).
  const auto count = static_cast<double>(values.size());
  const auto at = [&](double share) {
    return quantile_of_sorted(values, (share * (count + 1) - 1) / std::max(count - 1, 1.0));
  };
  return {at(0.1), at(0.5), at(0.9)};
}

std::vector<TonnageRow> rows_of(const BinnedBlocks& bins, std::span<const double> cutoffs) {
  std::vector<TonnageRow> rows(cutoffs.size());
  Resource estimate;
  Bins selected(bins.selected.size());
  Bins errors = selected;
  Bins extra_tonnes = selected;
  for (std::size_t c = cutoffs.size(); c-- > 0;) {
    add_to(estimate, bins.estimate[c]);
    std::vector<double> tonnes, grades, contents, reported_grades, reported_contents;
    for (std::size_t k = 0; k < selected.size(); ++k) {
      add_to(selected[k], bins.selected[k][c]);
      add_to(errors[k], bins.errors[k][c]);
      tonnes.push_back(selected[k].tonnes);
      grades.push_back(selected[k].grade());
      contents.push_back(selected[k].content);
      add_to(extra_tonnes[k], bins.extra_tonnes[k][c]);
      const double per_estimated_tonne = estimate.grade() + errors[k].grade();
      reported_grades.push_back(per_estimated_tonne / (1 + extra_tonnes[k].grade()));
      reported_contents.push_back(estimate.tonnes > 0 ? estimate.tonnes * per_estimated_tonne : 0);
    }
    rows[c] = {cutoffs[c],
               estimate,
               percentiles(tonnes),
               percentiles(grades),
               percentiles(contents),
               percentiles(reported_grades),
               percentiles(reported_contents)};
  }
  return rows;
}

}  // namespace

Thickness::Thickness(const Mixture& model, Sites sites, const Sites& grade)
    : mixture(model), blocks(std::move(sites)) {
  blocks.supports = grade.supports;
  blocks.support_ids = grade.support_ids;
  if (const std::size_t without = blocks.size() - rows_with_a_model(blocks).size(); without > 0)
    throw Error("The thickness has no drift or domain at {} of the {} blocks. Leave them out.", without,
                blocks.size());
  estimates = by_component(mixture.components(), blocks, 1, [&](std::size_t c, const Sites& own) {
    return Columns{BlockEstimates(mixture[c], own).mean};
  })[0];
  for (double& estimate : estimates) estimate = std::max(estimate, 0.0);
}

void TonnageOptions::check() const {
  constexpr std::size_t kMostCutoffs = 1000;
  if (cutoffs.empty() || !is_finite_place(cutoffs) || cutoffs.size() > kMostCutoffs)
    throw UsageError("--cutoffs takes from 1 to {} grades", kMostCutoffs);
  if (realisations > kMostRealisations) throw UsageError("--realisations is at most {}", kMostRealisations);
}

Tonnage grade_and_tonnage(const Mixture& mixture, const Sites& blocks, std::span<const double> tonnes,
                          const TonnageOptions& given) {
  if (tonnes.size() != blocks.size() || !is_finite_place(tonnes) ||
      (!tonnes.empty() && std::ranges::min(tonnes) < 0))
    throw Error("Each of the {} blocks needs its tonnes, of zero or more.", blocks.size());
  if (!given.estimates.empty() && given.estimates.size() != blocks.size())
    throw Error("There are {} estimates for {} blocks.", given.estimates.size(), blocks.size());
  given.check();
  const Thickness* thickness = given.thickness;
  if (thickness != nullptr && thickness->blocks.size() != blocks.size())
    throw Error("There are {} thicknesses for {} blocks.", thickness->blocks.size(), blocks.size());
  if (!is_finite_place(blocks.places.coordinates) || rows_with_a_model(blocks).size() != blocks.size())
    throw Error("A block has no place, domain or drift, and so no grade. Leave it out.");
  TonnageOptions options = given;
  std::ranges::sort(options.cutoffs);
  options.cutoffs.erase(std::unique(options.cutoffs.begin(), options.cutoffs.end()), options.cutoffs.end());
  const BinnedBlocks empty(options.cutoffs.size(), options.realisations);
  BinnedBlocks total = empty;
  Tonnage found;
  double done = 0;
  for (std::size_t domain = 0; domain < mixture.size(); ++domain) {
    const std::vector<Index> rows = mixture.rows_of(domain, blocks);
    if (rows.empty()) {
      found.domains.push_back(rows_of(empty, options.cutoffs));
      continue;
    }
    const Sites own = blocks.subset(rows);
    const double share = static_cast<double>(rows.size()) / static_cast<double>(blocks.size());
    report(options.progress, "Simulating blocks", done);
    std::vector<double> grades;
    if (options.estimates.empty()) grades = BlockEstimates(mixture[domain], own).mean;
    for (std::size_t i = grades.size(); i < rows.size(); ++i) grades.push_back(options.estimates[rows[i]]);
    BinnedBlocks bins = empty;
    std::vector<double> weights;
    for (const Index row : rows) weights.push_back(tonnes[row]);
    const auto estimated = [&](std::size_t i) {
      return GradedBlock{grades[i], weights[i] * (thickness != nullptr ? thickness->estimates[rows[i]] : 1)};
    };
    for (std::size_t i = 0; i < rows.size(); ++i)
      add_block(bins.estimate, options.cutoffs, grades[i], estimated(i).resource());

    const std::uint64_t seed = component_seed(options.seed, domain);
    const auto count =
        static_cast<std::size_t>(std::ceil(share * static_cast<double>(options.most_simulated)));
    const bool takes_all = blocks.size() <= options.most_simulated;
    const std::vector<Index> chosen =
        stratified_sample(grades, takes_all ? rows.size() : std::max(count, kFewestSimulated), seed, weights);
    found.simulated += options.realisations > 0 ? chosen.size() : 0;
    for (std::size_t first = 0; first < options.realisations; first += kRealisationsAtOnce) {
      report(options.progress, "Simulating blocks",
             done + share * static_cast<double>(first) / static_cast<double>(options.realisations));
      const std::size_t some = std::min(kRealisationsAtOnce, options.realisations - first);
      const RowMajor drawn = Simulation(mixture[domain], {.count = some, .seed = seed, .first = first})
                                 .values(own.subset(chosen));
      // One seed for all domains, since the thickness runs on across the grade's boundaries.
      const RowMajor thick =
          thickness == nullptr
              ? RowMajor()
              : Simulation(thickness->mixture, {.count = some, .seed = options.seed, .first = first})
                    .values(thickness->blocks.subset(pick(rows, chosen)));
      for (std::size_t k = 0; k < some; ++k) {
        for (std::size_t i = 0; i < chosen.size(); ++i) {
          const Index b = chosen[i];
          add_realised(bins, first + k, options.cutoffs, estimated(b),
                       {drawn(k, i), weights[b] * (thickness != nullptr ? std::max(thick(k, i), 0.0) : 1)});
        }
      }
    }
    add_to(total, bins);
    found.domains.push_back(rows_of(bins, options.cutoffs));
    done += share;
  }
  found.total = rows_of(total, options.cutoffs);
  return found;
}

}  // namespace krige
