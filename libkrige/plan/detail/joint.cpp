#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "libkrige/plan/detail/batch.hpp"

namespace krige {
namespace {

/// Samples that represent a long hole while candidates are screened.
constexpr std::size_t kScreeningSamples = 6;
/// Samples on a shortlist, which is valued in full.
constexpr std::size_t kShortlistSamples = 6000;
constexpr int kExchangeRounds = 3;

/// Greedy selection and exchange, given the pending holes.
class Chooser {
 public:
  Chooser(const Candidates& candidates, const MixtureValues& block_values, const PlanOptions& options,
          double spacing)
      : marginal(candidates, block_values, options.progress),
        batch(candidates, options, spacing),
        options_(options) {
    for (const Index hole : batch.pending()) marginal.add(hole);
  }

  /// What a budget limits is cost, so a batch is filled by gain for each unit of it. Once it is full, only
  /// what a hole brings counts.
  [[nodiscard]] double merit(Index hole, double gain, bool exchanging) const {
    const double cost = batch.cost(hole);
    if (options_.gains_are_money && (exchanging || !options_.budget)) return gain - cost;
    return exchanging && options_.budget ? gain : gain / std::max(cost, 1e-100);
  }

  Index best(bool exchanging) {
    const std::vector<double>& gains = marginal.gains();
    return batch.best([&](Index hole) { return merit(hole, gains[hole], exchanging); });
  }

  void add(Index hole) {
    batch.add(hole);
    marginal.add(hole);
  }

  void fill() {
    while (!batch.is_full()) {
      const Index hole = best(false);
      if (hole == kNoIndex) return;
      add(hole);
      report(options_.progress, "Choosing holes",
             static_cast<double>(batch.holes().size()) / static_cast<double>(options_.count));
    }
  }

  /// Tries to replace each hole by the best candidate. Says whether any was replaced.
  bool exchange() {
    bool changed = false;
    const std::vector<Index> holes = batch.holes();
    for (std::size_t k = 0; k < holes.size(); ++k) {
      batch.remove(holes[k]);
      marginal.remove(holes[k]);
      const Index other = best(true);
      const std::vector<double>& gains = marginal.gains();
      const bool is_better = other != kNoIndex && merit(other, gains[other] * 0.999, true) >
                                                      merit(holes[k], gains[holes[k]], true);
      changed = changed || is_better;
      add(is_better ? other : holes[k]);
      report(options_.progress, "Improving the batch",
             static_cast<double>(k + 1) / static_cast<double>(holes.size()));
    }
    return changed;
  }

  MixtureGains marginal;
  Batch batch;

 private:
  const PlanOptions& options_;
};

/// The best candidates overall, and the best of each neighbourhood, since a batch must spread out.
std::vector<Index> shortlist(Chooser& chooser, const Candidates& candidates, std::size_t length) {
  const std::vector<double>& gains = chooser.marginal.gains();
  const auto is_better = [&](Index a, Index b) {
    return std::pair(chooser.merit(a, gains[a], false), b) > std::pair(chooser.merit(b, gains[b], false), a);
  };
  std::vector<Index> rows = all_rows(candidates.size());
  std::erase_if(rows, [&](Index hole) { return !chooser.batch.allows(hole); });
  std::sort(rows.begin(), rows.end(), is_better);
  std::vector<Index> kept;
  for (const std::size_t pool : {length / 3, std::max(length, rows.size() / 4), rows.size()}) {
    const std::vector<Index> best(rows.begin(),
                                  rows.begin() + static_cast<std::ptrdiff_t>(std::min(pool, rows.size())));
    const auto is_few = [&](std::span<const Index> part) { return part.size() * length <= 4 * best.size(); };
    for (const auto& group : near_groups(candidates.middles(), best, is_few))
      kept.push_back(*std::min_element(group.begin(), group.end(), is_better));
  }
  kept.insert(kept.end(), chooser.batch.pending().begin(), chooser.batch.pending().end());
  std::sort(kept.begin(), kept.end());
  kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
  return kept;
}

/// The chosen holes, then the pending ones.
std::vector<Index> choose(const Candidates& candidates, const MixtureValues& block_values,
                          const PlanOptions& options, double spacing, bool may_screen) {
  const std::size_t samples = candidates.samples.size();
  const std::size_t length = std::max(20 * options.count, kShortlistSamples * candidates.size() / samples /
                                                              (candidates.ends.empty() ? 6 : 1));
  may_screen = may_screen && candidates.size() > 2 * length;
  const bool thins_holes = may_screen && samples > kScreeningSamples * candidates.size();
  const Candidates seen =
      candidates.subset(all_rows(candidates.size()), thins_holes ? kScreeningSamples : samples);
  auto chooser = std::make_unique<Chooser>(seen, block_values, options, spacing);
  if (may_screen && (thins_holes || chooser->marginal.is_expensive())) {
    const std::vector<Index> kept = shortlist(*chooser, seen, length);
    chooser.reset();
    return pick(kept, choose(candidates.subset(kept), block_values, options, spacing, false));
  }
  chooser->fill();
  for (int round = 0; round < kExchangeRounds && chooser->exchange(); ++round) chooser->fill();
  std::vector<Index> holes = chooser->batch.holes();
  holes.insert(holes.end(), chooser->batch.pending().begin(), chooser->batch.pending().end());
  return holes;
}

std::size_t blocks_giving_most(std::vector<double> gains, double total) {
  std::erase_if(gains, [](double gain) { return gain <= 0; });
  std::sort(gains.begin(), gains.end(), std::greater());
  std::size_t count = 0;
  for (double sum = 0; count < gains.size() && sum < 0.9 * total;) sum += gains[count++];
  return count;
}

}  // namespace

std::vector<PlannedHole> plan_jointly(const Candidates& candidates, const MixtureValues& block_values,
                                      const PlanOptions& options, double spacing) {
  const std::vector<Index> chosen = choose(candidates, block_values, options, spacing, true);
  if (chosen.size() == options.pending.size()) return {};

  // The few chosen holes are ranked, and valued anew against far more of the blocks.
  const Candidates few = candidates.subset(chosen);
  Chooser ranker(few, block_values, options, 0);
  std::vector<PlannedHole> holes;
  std::vector<double> before = ranker.marginal.block_gains();
  for (Index hole = ranker.best(false); hole != kNoIndex; hole = ranker.best(false)) {
    const double cost = ranker.batch.cost(hole);
    ranker.add(hole);
    std::vector<double> changes = ranker.marginal.block_gains();
    for (std::size_t b = 0; b < changes.size(); ++b) changes[b] -= std::exchange(before[b], changes[b]);
    const double gain = std::accumulate(changes.begin(), changes.end(), 0.0);
    holes.push_back({chosen[hole], gain, cost, blocks_giving_most(std::move(changes), gain)});
  }
  return holes;
}

std::vector<double> score_jointly(const Candidates& candidates, const MixtureValues& block_values,
                                  const PlanOptions& options) {
  return Chooser(candidates, block_values, options, 0).marginal.gains();
}

}  // namespace krige
