#include "libkrige/model/detail/censoring.hpp"

#include <cmath>
#include <utility>
#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"

namespace krige {
namespace {

/// Neighbours that are updated at once would each make the whole correction. So they go in turns, or where
/// one solve serves all, only a part of the way.
constexpr std::size_t kTurns = 4;
constexpr double kStepInTurns = 0.9;
constexpr double kStepAtOnce = 0.6;
/// A bound removes at least this share of the variance, which keeps its error finite.
constexpr double kLeastRemoved = 1e-3;

/// Gives the squared change that was due in the sample's mean, in variances.
double update_pseudo_observation(Observations& observations, Observations::Censored& sample, double mean,
                                 double variance, double step) {
  if (!(variance > 0)) return 0;
  const double deviation = std::sqrt(variance);
  const TruncatedNormal tilted((sample.low - mean) / deviation, (sample.high - mean) / deviation);
  const double removed = std::clamp(1 - tilted.variance, kLeastRemoved, 1 - 1e-9);
  // In the prediction's standard units: the precision, and the precision times the pseudo-value.
  double& value = observations.response(sample.row);
  double& noise = observations.noise[sample.row];
  const double old_precision = variance / (noise - sample.error);
  const double old_pull = old_precision * (value - mean) / deviation;
  const double precision = std::lerp(old_precision, removed / (1 - removed), step);
  const double pull = std::lerp(old_pull, tilted.mean / (1 - removed), step);
  value = mean + deviation * pull / precision;
  noise = sample.error + std::max(variance / precision, 1e-12 * sample.error);
  const double spread = 1 + 1 / precision;
  sample.log_correction =
      tilted.log_mass +
      (std::log(2 * std::numbers::pi * variance * spread) + std::pow(pull / precision, 2) / spread) / 2;
  return std::pow(old_pull / (1 + old_precision) - tilted.mean, 2);
}

}  // namespace

double propagate_expectations(Observations& observations, const Model& model, SampleKriging& kriging,
                              int most, double tolerance) {
  std::vector<Observations::Censored>& censored = observations.censored;
  const std::size_t turns = kriging.is_exact() ? 1 : kTurns;
  std::vector<std::vector<Index>> members(turns), rows(turns);
  for (Index k = 0; k < censored.size(); ++k) {
    members[k % turns].push_back(k);
    rows[k % turns].push_back(censored[k].row);
  }
  std::vector<double> changes(censored.size());
  double change = 0;
  for (int sweep = 0; sweep < most && !censored.empty(); ++sweep) {
    kriging.estimate_trend(observations, model);
    for (std::size_t turn = 0; turn < turns; ++turn) {
      const LeftOut left = kriging.predict(observations, model, rows[turn], SampleKriging::Without::kItself);
      parallel_chunks(rows[turn].size(), 1024, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
          Observations::Censored& sample = censored[members[turn][i]];
          changes[members[turn][i]] =
              update_pseudo_observation(observations, sample, left.mean[i], left.variance[i] + sample.error,
                                        turns > 1 ? kStepInTurns : kStepAtOnce);
        }
      });
    }
    change = std::sqrt(mean_of(changes));
    if (change < tolerance) break;
  }
  return change;
}

void impute(Observations& observations, const Model& model, SampleKriging& kriging) {
  constexpr std::uint64_t kSweeps = 30;
  const std::vector<Observations::Censored> censored = std::exchange(observations.censored, {});
  kriging.estimate_trend(observations, model);
  for (std::uint64_t pass = 0; pass < kSweeps * kTurns; ++pass) {
    std::vector<Index> rows;
    for (std::size_t k = pass % kTurns; k < censored.size(); k += kTurns) rows.push_back(censored[k].row);
    const LeftOut left = kriging.predict(observations, model, rows, SampleKriging::Without::kItself);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const auto& [row, low, high, error, unused] = censored[i * kTurns + pass % kTurns];
      const double deviation = std::sqrt(left.variance[i] + error);
      if (!(deviation > 0)) continue;
      observations.noise[row] = error;
      observations.response(row) =
          left.mean[i] + deviation * truncated_quantile((low - left.mean[i]) / deviation,
                                                        (high - left.mean[i]) / deviation,
                                                        Random(row, {pass}).uniform());
    }
  }
}

}  // namespace krige
