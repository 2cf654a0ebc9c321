#include "libkrige/plan/backtest.hpp"

#include <cmath>

#include "libkrige/core/box.hpp"
#include "libkrige/core/neighbours.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/model/coregionalisation.hpp"
#include "libkrige/model/fit.hpp"
#include "libkrige/plan/detail/patterns.hpp"

namespace krige {
namespace {

/// A baseline is scored this many times on its way to twice the planned holes.
constexpr std::size_t kBaselineStages = 6;

std::vector<std::size_t> stages_of(const std::string& strategy, const BacktestOptions& options) {
  std::vector<std::size_t> stages{0};
  if (is_baseline(strategy)) {
    for (std::size_t k = 1; k <= kBaselineStages; ++k)
      stages.push_back(2 * options.holes * k / kBaselineStages);
  } else {
    while (stages.back() < options.holes)
      stages.push_back(std::min(stages.back() + options.batch, options.holes));
  }
  stages.erase(std::unique(stages.begin(), stages.end()), stages.end());
  return stages;
}

/// One start's truth and first samples.
class Campaign {
 public:
  Campaign(const Model& model, const Samples& samples, const TestSite& site, const BacktestOptions& options,
           std::size_t start)
      : model_(model),
        site_(site),
        options_(options),
        truth_(site.truths[start % site.truths.size()]),
        start_(start),
        first_(samples) {
    for (const double value : samples.values) {
      if (value + model.transform.shift > 0)
        least_positive_ = std::min(least_positive_, value + model.transform.shift);
    }
    if (options.start_grid) first_ = drilled(samples.subset({}), grid(*options.start_grid, 0));
  }

  /// For each stage, the loss at each of `cutoffs`, not yet as a share.
  [[nodiscard]] std::vector<double> run(const std::string& strategy, std::span<const double> cutoffs) const {
    const std::vector<std::size_t> stages = stages_of(strategy, options_);
    std::vector<double> found;
    Samples samples = first_;
    for (std::size_t k = 0; k < stages.size(); ++k) {
      if (k > 0 && is_baseline(strategy)) samples = drilled(first_, pattern(strategy, stages[k]));
      if (options_.refit) refuse_refitting_together(model_);
      const Posterior posterior(options_.refit ? fit(samples, *options_.refit).model : model_, samples);
      std::ranges::copy(losses(BlockEstimates(posterior, site_.blocks.sites).mean, cutoffs),
                        std::back_inserter(found));
      if (is_baseline(strategy) || k + 1 == stages.size()) continue;
      PlanOptions planning{.criterion = strategy,
                           .goal = {options_.minimise || seeks_lowest(strategy)},
                           .count = stages[k + 1] - stages[k],
                           .seed = Random(options_.seed, {start_, k}).bits()};
      if (!cutoffs.empty()) planning.goal.cutoff = cutoffs[0];
      samples = drilled(samples, next_holes(posterior, samples, planning));
    }
    return found;
  }

  /// The profit from the blocks that `grades` call ore.
  [[nodiscard]] double profit(std::span<const double> grades, double cutoff) const {
    const double sign = options_.minimise ? -1 : 1;
    double sum = 0;
    for (std::size_t b = 0; b < grades.size(); ++b)
      sum += sign * (grades[b] - cutoff) > 0 ? sign * (truth_.blocks[b] - cutoff) : 0;
    return sum;
  }
  [[nodiscard]] double attainable(double cutoff) const { return profit(truth_.blocks, cutoff); }

 private:
  [[nodiscard]] std::vector<double> losses(const std::vector<double>& estimates,
                                           std::span<const double> cutoffs) const {
    std::vector<double> found;
    for (const double cutoff : cutoffs) found.push_back(attainable(cutoff) - profit(estimates, cutoff));
    if (cutoffs.empty())
      found.push_back(
          std::sqrt(squared_distance(estimates, truth_.blocks) / static_cast<double>(estimates.size())));
    return found;
  }

  /// Early samples may leave the model sure that there is no ore. A driller would then fill the gaps.
  [[nodiscard]] Sites next_holes(const Posterior& posterior, const Samples& samples,
                                 const PlanOptions& planning) const {
    try {
      return site_.candidates.subset(
          plan_holes(posterior, {site_.candidates}, site_.blocks, planning).chosen());
    } catch (const NothingToGain&) {
      return site_.drillable(widest_gaps(samples.sites.places, site_.candidates.places, planning.count));
    }
  }

  [[nodiscard]] Sites grid(std::size_t count, std::uint64_t key) const {
    Random random(options_.seed, {start_, key});
    return site_.drillable(regular_grid(
        site_.extent, count, [&](const Points& nodes) { return site_.drillable(nodes).places; }, random));
  }

  /// Of several offsets, the one that best fills the gaps, as a driller would place it.
  [[nodiscard]] Sites infill_grid(std::size_t count) const {
    constexpr std::size_t kOffsets = 8;
    Sites best;
    double least = HUGE_VAL;
    for (std::size_t k = 0; k < kOffsets; ++k) {
      Sites holes = grid(count, count * kOffsets + k);
      Points places = first_.sites.places;
      places.push_back(holes.places.coordinates);
      const NeighbourSearch search(std::move(places));
      double gaps = 0;
      for (std::size_t i = 0; i < site_.candidates.size(); ++i)
        gaps += search.nearest(site_.candidates.places[i]).squared_distance;
      gaps *= static_cast<double>(search.points().size());  // An offset must not win by its extra holes.
      if (gaps < least) best = std::move(holes);
      least = std::min(least, gaps);
    }
    return best;
  }

  [[nodiscard]] Sites pattern(const std::string& strategy, std::size_t count) const {
    if (strategy == "grid") return infill_grid(count);
    if (strategy == "gap")
      return site_.drillable(widest_gaps(first_.sites.places, site_.candidates.places, count));
    const std::vector<Index> rows =
        shuffled_rows(site_.candidates.size(), Random(options_.seed, {start_}).bits());
    return site_.candidates.subset(std::span(rows).first(std::min(count, rows.size())));
  }

  [[nodiscard]] Samples drilled(Samples samples, const Sites& holes) const {
    const Transform& transform = model_.transform;
    const bool needs_positive =
        transform.kind == Transform::Kind::kLog || transform.kind == Transform::Kind::kBoxCox;
    for (const double value : truth_.assay(holes))  // What the transform cannot take is below detection.
      samples.values.push_back(
          needs_positive && value + transform.shift <= 0 ? least_positive_ / 2 - transform.shift : value);
    samples.sites.append(holes);
    if (!samples.errors.empty()) samples.errors.resize(samples.size());
    for (auto* bounds : {&samples.lower, &samples.upper})
      bounds->resize(bounds->empty() ? 0 : samples.size(), NAN);
    samples.groups.clear();
    samples.ids.clear();
    return samples;
  }

  const Model& model_;
  const TestSite& site_;
  const BacktestOptions& options_;
  const Truth& truth_;
  std::size_t start_;
  Samples first_;
  double least_positive_ = HUGE_VAL;
};

/// One strategy from one start, scored at some of the cut-offs.
struct Run {
  std::size_t strategy, start, first_cutoff, cutoffs;
  std::vector<double> losses{};
};

std::vector<Run> list_runs(const BacktestOptions& options) {
  if (options.starts < 1 || options.starts > 1000) throw UsageError("--starts must be from 1 to 1000.");
  if (options.batch < 1 || options.holes < 1 || std::max(options.holes, options.batch) > kMostPlannedHoles)
    throw UsageError("--holes and --batch must be from 1 to {}.", kMostPlannedHoles);
  if (options.start_grid && (*options.start_grid < 5 || *options.start_grid > 100'000))
    throw UsageError("--start-grid must be from 5 to 100000.");
  const Goal goal{.cutoff = options.cutoffs.empty() ? std::nullopt : std::optional(options.cutoffs[0])};
  std::vector<Run> runs;
  for (std::size_t s = 0; s < options.strategies.size(); ++s) {
    const bool heeds_cutoff =
        !is_baseline(options.strategies[s]) && find_criterion(options.strategies[s], goal).needs_cutoff;
    for (std::size_t start = 0; start < options.starts; ++start) {
      for (std::size_t c = 0; c < (heeds_cutoff ? options.cutoffs.size() : 1); ++c)
        runs.push_back({s, start, c, heeds_cutoff ? 1 : options.cutoffs.size()});
    }
  }
  return runs;
}

/// Only the leader gets the losses.
void replay_runs(const std::vector<Campaign>& campaigns, const BacktestOptions& options,
                 std::vector<Run>& runs) {
  const auto each = static_cast<std::size_t>(options.team->size() > 1 ? 4 : 4 * thread_count());
  const auto work = [&](std::size_t item, const Deliver& deliver) {
    std::vector<std::vector<double>> losses(std::min(each, runs.size() - item * each));
    parallel_for(losses.size(), [&](std::size_t k) {
      const Run& run = runs[item * each + k];
      losses[k] = campaigns[run.start].run(options.strategies[run.strategy],
                                           std::span(options.cutoffs).subspan(run.first_cutoff, run.cutoffs));
    });
    for (const auto& piece : losses) deliver(piece);
  };
  std::size_t done = 0;
  const auto use = [&](std::span<const double> piece) {
    runs[done++].losses.assign(piece.begin(), piece.end());
  };
  share_out(*options.team, (runs.size() + each - 1) / each, work, use, options.progress,
            "Replaying campaigns");
}

/// `scales` turn each cut-off's loss into a share.
LossCurve curve_of(std::size_t strategy, const std::vector<Run>& runs, const std::vector<double>& scales,
                   const BacktestOptions& options) {
  LossCurve curve{options.strategies[strategy], {}};
  for (const std::size_t holes : stages_of(curve.strategy, options)) {
    Loss loss{.holes = holes, .by_cutoff = std::vector<double>(scales.size())};
    std::vector<double> by_start(options.starts);
    for (const Run& run : runs) {
      if (run.strategy != strategy) continue;
      const std::size_t each = std::max<std::size_t>(run.cutoffs, 1);
      const auto losses = std::span(run.losses).subspan(curve.losses.size() * each, each);
      for (std::size_t c = run.first_cutoff; c < run.first_cutoff + losses.size(); ++c) {
        loss.by_cutoff[c] += losses[c - run.first_cutoff] / scales[c] / static_cast<double>(options.starts);
        by_start[run.start] += losses[c - run.first_cutoff] / scales[c] / static_cast<double>(scales.size());
      }
    }
    loss.mean = mean_of(by_start);
    loss.deviation = options.starts < 2 ? 0 : std::sqrt(sample_variance_of(by_start));
    curve.losses.push_back(loss);
  }
  return curve;
}

}  // namespace

void check_backtest(const BacktestOptions& options) { list_runs(options); }

bool is_baseline(const std::string& strategy) {
  return strategy == "random" || strategy == "gap" || strategy == "grid";
}

std::optional<double> LossCurve::holes_to_reach(double loss) const {
  for (std::size_t k = 0; k < losses.size(); ++k) {
    if (losses[k].mean > loss) continue;
    if (k == 0) return 0;
    const double short_by = (loss - losses[k].mean) / (losses[k - 1].mean - losses[k].mean);
    return static_cast<double>(losses[k].holes) -
           short_by * static_cast<double>(losses[k].holes - losses[k - 1].holes);
  }
  return {};
}

std::vector<LossCurve> replay(const Model& model, const Samples& samples, const TestSite& site,
                              const BacktestOptions& options) {
  std::vector<Run> runs = list_runs(options);
  std::vector<Campaign> campaigns;
  for (std::size_t start = 0; start < options.starts; ++start)
    campaigns.emplace_back(model, samples, site, options, start);
  std::vector<double> scales(options.cutoffs.empty() ? 1 : 0, 1);
  for (const double cutoff : options.cutoffs) {
    scales.push_back(0);
    for (const Campaign& campaign : campaigns)
      scales.back() += campaign.attainable(cutoff) / static_cast<double>(options.starts);
    if (!(scales.back() > 0))
      throw Error(
          "No block of the known ground is ore at the cut-off {}, so no profit can be lost. Give a --cutoff "
          "within the data.",
          cutoff);
  }

  replay_runs(campaigns, options, runs);
  if (!options.team->is_leader()) return {};
  std::vector<LossCurve> curves;
  for (std::size_t s = 0; s < options.strategies.size(); ++s)
    curves.push_back(curve_of(s, runs, scales, options));
  return curves;
}

}  // namespace krige
