#include <cmath>

#include "libkrige/model/observations.hpp"
#include "libkrige/plan/detail/argmax_sampler.hpp"
#include "libkrige/plan/detail/batch.hpp"
#include "libkrige/simulate/simulation.hpp"

namespace krige {
namespace {

constexpr std::size_t kDrawsAtOnce = 32;

/// The posterior as it would be if every hole so far read its mean.
class Believer {
 public:
  Believer(const Posterior& posterior, const Candidates& candidates, const Criterion& criterion,
           const PlanOptions& options, double spacing)
      : batch(candidates, options, spacing),
        criterion_(criterion),
        options_(options),
        updates_(posterior, candidates, 0),
        latent_(updates_.latent()) {
    const Sites sampled = own_sites(posterior);
    const std::vector<double> means = posterior.predict(sampled).mean;
    for (std::size_t i = 0; i < means.size(); ++i) {
      if (!sampled.is_gradient(i)) best_ = std::max(best_, sign() * means[i]);
    }
    for (const Index hole : batch.pending()) believe(hole);
  }

  /// A hole scores as its best sample.
  std::vector<double> scores() {
    const Candidates& candidates = updates_.candidates();
    const std::vector<double> each =
        criterion_.score({updates_.posterior().model().transform, options_.goal, latent_, sign() * best_,
                          [&](std::size_t count) { return argmaxes(count); }, [&] { return draw(); }});
    std::vector<double> found(candidates.size());
    for (Index c = 0; c < found.size(); ++c)
      found[c] =
          *std::max_element(&each[candidates.first(c)], &each[candidates.first(c)] + candidates.count(c));
    return found;
  }

  void believe(Index hole) {
    const Matrix update = updates_.of(hole, believed_).samples;
    believed_.push_back(hole);
    for (std::size_t k = 0; k < update.rows(); ++k) {
      for (std::size_t i = 0; i < update.columns(); ++i)
        latent_.variance[i] = std::max(latent_.variance[i] - update(k, i) * update(k, i), 0.0);
      best_ = std::max(best_, sign() * latent_.mean[updates_.candidates().first(hole) + k]);
    }
    if (sampler_) sampler_->believe(hole);
  }

  Batch batch;

 private:
  [[nodiscard]] double sign() const { return options_.goal.sign(); }

  std::vector<double> draw() {
    const std::size_t index = believed_.size() - batch.pending().size();
    if (index % kDrawsAtOnce == 0) {
      const Simulation simulation(updates_.posterior(),
                                  {std::min(kDrawsAtOnce, options_.count - index), options_.seed, index});
      draws_ = simulation.ground(updates_.candidates().samples);
    }
    const std::span<const double> values = draws_.row(index % kDrawsAtOnce);
    return {values.begin(), values.end()};
  }

  std::vector<Index> argmaxes(std::size_t count) {
    std::vector<Index> open = all_rows(updates_.candidates().size());
    std::erase_if(open, [&](Index hole) { return !batch.allows(hole); });
    open = updates_.candidates().samples_of(open);
    if (open.empty()) return {};
    if (!sampler_ || !sampler_->covers(open))
      sampler_.emplace(updates_, believed_, latent_, open, sign(), count, options_.seed);
    return sampler_->argmaxes(open);
  }

  const Criterion& criterion_;
  const PlanOptions& options_;
  CovarianceUpdates updates_;
  Gaussians latent_;
  double best_ = -HUGE_VAL;  ///< Times the goal's sign.
  std::vector<Index> believed_;
  RowMajor draws_;
  std::optional<ArgmaxSampler> sampler_;
};

}  // namespace

std::vector<PlannedHole> plan_pointwise(const Posterior& posterior, const Candidates& candidates,
                                        const Criterion& criterion, const PlanOptions& options,
                                        double spacing) {
  Believer believer(posterior, candidates, criterion, options, spacing);
  std::vector<PlannedHole> holes;
  while (!believer.batch.is_full()) {
    if (!holes.empty()) believer.believe(holes.back().candidate);
    const std::vector<double> scores = believer.scores();
    const Index hole = believer.batch.best([&](Index c) { return scores[c]; });
    if (hole == kNoIndex) break;
    holes.push_back({hole, criterion.shown(scores[hole], options.goal), believer.batch.cost(hole), 0});
    believer.batch.add(hole);
    report(options.progress, "Choosing holes",
           static_cast<double>(holes.size()) / static_cast<double>(options.count));
  }
  return holes;
}

std::vector<double> score_pointwise(const Posterior& posterior, const Candidates& candidates,
                                    const Criterion& criterion, const PlanOptions& options) {
  return Believer(posterior, candidates, criterion, options, 0).scores();
}

}  // namespace krige
