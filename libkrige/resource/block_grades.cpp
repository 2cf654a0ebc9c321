#include "libkrige/resource/block_grades.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/resource/detail/sample_coverage.hpp"

namespace krige {
namespace {

constexpr std::size_t kBlocksAtOnce = 1 << 20;
constexpr std::size_t kLists = kBlockGradeLists.size();

/// `rows` are those of the posterior's samples.
Columns estimate_component(const Posterior& posterior, const Samples& samples, std::span<const Index> rows,
                           const Sites& blocks, double reach) {
  BlockEstimates estimates(posterior, blocks, true);
  SampleCoverage coverage(samples.subset(rows), blocks.places, reach);
  BlockGrades grades{std::move(estimates.mean),
                     std::move(estimates.variance),
                     std::vector<double>(blocks.size()),
                     std::move(coverage.groups),
                     std::move(estimates.gaussians.slope),
                     std::move(estimates.gaussians.efficiency),
                     std::vector<double>(blocks.size())};
  parallel_chunks(blocks.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      grades.distance[i] = std::sqrt(coverage.nearest[i].squared_distance);
      grades.nearest[i] = rows[coverage.nearest[i].index];
    }
  });
  Columns columns;
  for (const auto list : kBlockGradeLists) columns.push_back(std::move(grades.*list));
  return columns;
}

/// The standard error of a weighted mean, from each sample's weighted term, with each hole as one draw.
double error_of_sum(std::span<const double> terms, std::span<const double> weights,
                    std::span<const int> groups) {
  const double mean = std::accumulate(terms.begin(), terms.end(), 0.0);
  std::map<int, double> holes;
  double squares = 0;
  for (Index i = 0; i < weights.size(); ++i) {
    const double contribution = terms[i] - weights[i] * mean;
    if (groups.empty()) {
      squares += contribution * contribution;
    } else if (weights[i] > 0) {
      holes[groups[i]] += contribution;
    }
  }
  for (const auto& [hole, contribution] : holes) squares += contribution * contribution;
  return std::sqrt(squares);
}

}  // namespace

BlockGrades estimate_blocks(const Mixture& mixture, const Samples& samples, const BlockModel& blocks,
                            const Progress& progress, Team& team) {
  // Adjacent batches solve some systems twice, so they are compact, and no smaller than the team needs.
  const std::size_t count = blocks.sites.size();
  const std::size_t each = std::min(kBlocksAtOnce, count / (team.size() > 1 ? 4 * team.size() : 1) + 1);
  const std::vector<Index> rows = each < count ? rows_by_plan_tile(blocks.sites.places) : all_rows(count);
  const auto rows_of = [&](std::size_t batch) {
    return std::span(rows).subspan(batch * each, std::min(each, count - batch * each));
  };
  const auto estimate_own = [&](std::size_t c, const Sites& sites) {
    const std::vector<Index> own = mixture.rows_of(c, samples.sites);
    if (own.size() != mixture[c].samples().values_of(mixture[c].model()).size())
      throw Error("These are not the samples of the model.");
    return estimate_component(mixture[c], samples, own, sites, blocks.hole_reach);
  };
  const auto work = [&](std::size_t batch, const Deliver& deliver) {
    for (const auto& column :
         by_component(mixture.components(), blocks.sites.subset(rows_of(batch)), kLists, estimate_own))
      deliver(column);
  };
  BlockGrades all;
  if (team.is_leader())
    parallel_for(kLists, [&](std::size_t k) { (all.*kBlockGradeLists[k]).resize(count); });
  std::size_t pieces = 0;
  const auto use = [&](std::span<const double> piece) {
    const std::span<const Index> own = rows_of(pieces / kLists);
    std::vector<double>& column = all.*kBlockGradeLists[pieces++ % kLists];
    parallel_chunks(own.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) column[own[i]] = piece[i];
    });
  };
  share_out(team, (count + each - 1) / each, work, use, progress, "Estimating blocks");
  return all;
}

MeanCheck check_mean(const Samples& samples, const BlockGrades& grades, std::span<const double> volumes,
                     std::span<const Index> blocks) {
  if (std::ranges::any_of(
          blocks, [&](Index b) { return !(grades.nearest.at(b) < static_cast<double>(samples.size())); }))
    throw Error("A block has no estimate from these samples, so the mean cannot be checked.");
  MeanCheck check{blocks.size()};
  for (const Index block : blocks) check.volume += volumes[block];
  std::vector<double> weights(samples.size());
  std::vector<double> estimates(samples.size());  // Each sample's blocks' part of the mean.
  for (const Index block : blocks) {
    const double share = volumes[block] / check.volume;
    const auto nearest = static_cast<Index>(grades.nearest[block]);
    check.estimate += share * grades.mean[block];
    weights[nearest] += share;
    estimates[nearest] += share * grades.mean[block];
  }
  std::vector<double> values(samples.size());
  for (Index i = 0; i < weights.size(); ++i) {
    values[i] = weights[i] * samples.values[i];
    check.declustered += values[i];
    estimates[i] -= values[i];
  }
  check.error = error_of_sum(values, weights, samples.groups);
  check.paired_error = error_of_sum(estimates, weights, samples.groups);
  // A share of a mean near zero says nothing, so values of both signs are also judged by their scatter.
  const bool has_both_signs = !samples.values.empty() && std::ranges::min(samples.values) < 0;
  check.least_difference =
      MeanCheck::kLeastShare *
      std::max(std::abs(check.declustered), has_both_signs ? std::sqrt(variance_of(samples.values)) : 0);
  return check;
}

std::vector<Swath> swaths_along(const BlockModel& model, std::size_t axis, std::size_t count) {
  const Points& places = model.sites.places;
  if (axis >= places.dims || count == 0)
    throw UsageError("Swaths need one of the blocks' axes, and a count above zero.");
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  const double side = model.lattice.size[axis];
  for (Index i = 0; i < model.cells.size(); ++i) {
    const double half = (model.sizes.empty() ? side : model.sizes[model.cells[i]][axis]) / 2;
    low = std::min(low, places[i][axis] - half);
    high = std::max(high, places[i][axis] + half);
  }
  const double width = side * std::ceil((high - low) / side / static_cast<double>(count) - 1e-9);
  std::vector<Swath> swaths;
  for (std::size_t k = 0; k < count; ++k) {
    const double from = low + width * static_cast<double>(k);
    swaths.push_back({from, from + width, {}});
  }
  for (Index i = 0; i < model.cells.size(); ++i)
    swaths[std::min(count - 1, static_cast<std::size_t>((places[i][axis] - low) / width))].blocks.push_back(
        i);
  std::erase_if(swaths, [](const Swath& swath) { return swath.blocks.empty(); });
  return swaths;
}

}  // namespace krige
