#include <cmath>

#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/estimate/simulation.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/plan/batch.hpp"
#include "libkrige/plan/lessons.hpp"

namespace krige {
namespace {

/// Samples that are drawn jointly: those likeliest to be the best.
constexpr std::size_t kMostContenders = 2000;
constexpr std::size_t kDrawsAtOnce = 32;

/// The ground as it would look if every hole so far found its mean.
class Believer {
 public:
  Believer(const Posterior& posterior, const Candidates& candidates, const Criterion& criterion,
           const PlanOptions& options, double spacing)
      : batch(candidates, options, spacing),
        criterion_(criterion),
        options_(options),
        lessons_(posterior, candidates, 0),
        ground_(lessons_.ground()) {
    const Sites& sampled = posterior.samples().samples.sites;
    const std::vector<double> means = posterior.predict(sampled).mean;
    for (std::size_t i = 0; i < means.size(); ++i) {
      if (!sampled.is_gradient(i)) best_ = std::max(best_, sign() * means[i]);
    }
    for (const Index hole : batch.pending()) believe(hole);
  }

  /// A hole scores as its best sample.
  std::vector<double> scores() {
    const Candidates& candidates = lessons_.candidates();
    const std::vector<double> each =
        criterion_.score({lessons_.posterior().model().transform, options_.goal, ground_, sign() * best_,
                          [&](std::size_t count) { return winners(count); }, [&] { return draw(); }});
    std::vector<double> found(candidates.size());
    for (Index c = 0; c < found.size(); ++c)
      found[c] =
          *std::max_element(&each[candidates.first(c)], &each[candidates.first(c)] + candidates.count(c));
    return found;
  }

  void believe(Index hole) {
    const Matrix lesson = lessons_.of(hole, believed_).samples;
    believed_.push_back(hole);
    for (std::size_t k = 0; k < lesson.rows(); ++k) {
      for (std::size_t i = 0; i < lesson.columns(); ++i)
        ground_.variance[i] = std::max(ground_.variance[i] - lesson(k, i) * lesson(k, i), 0.0);
      best_ = std::max(best_, sign() * ground_.mean[lessons_.candidates().first(hole) + k]);
    }
    if (!contenders_.empty()) subtract(lesson);
  }

  Batch batch;

 private:
  [[nodiscard]] double sign() const { return options_.goal.sign(); }

  void subtract(const Matrix& lesson) {
    Matrix part(lesson.rows(), contenders_.size());
    for (std::size_t k = 0; k < part.rows(); ++k) {
      for (std::size_t j = 0; j < part.columns(); ++j) part(k, j) = lesson(k, contenders_[j]);
    }
    add_product(-1, part, part, joint_);
  }

  void choose_contenders(const std::vector<Index>& open) {
    contenders_ = open;
    const auto hope = [&](Index i) {
      return std::pair(sign() * ground_.mean[i] + 2.5 * std::sqrt(ground_.variance[i]), i);
    };
    std::sort(contenders_.begin(), contenders_.end(), [&](Index a, Index b) { return hope(a) > hope(b); });
    contenders_.resize(std::min(contenders_.size(), kMostContenders));
    const Sites sites = lessons_.candidates().samples.subset(contenders_);
    joint_ = lessons_.posterior().covariance(sites, sites);
    // One system for scattered places may leave samples out, so it gives only the correlations.
    std::vector<double> scales(sites.size());
    for (std::size_t j = 0; j < scales.size(); ++j)
      scales[j] = joint_(j, j) > 0 ? std::sqrt(lessons_.ground().variance[contenders_[j]] / joint_(j, j)) : 0;
    for (std::size_t i = 0; i < scales.size(); ++i) {
      for (std::size_t j = 0; j < scales.size(); ++j) joint_(i, j) *= scales[i] * scales[j];
    }
    for (std::size_t k = 0; k < believed_.size(); ++k)
      subtract(lessons_.of(believed_[k], std::span(believed_).first(k)).samples);
  }

  std::vector<double> draw() {
    const std::size_t index = believed_.size() - batch.pending().size();
    if (index % kDrawsAtOnce == 0) {
      const Simulation simulation(lessons_.posterior(), {std::min(kDrawsAtOnce, options_.count - index), options_.seed, index});
      draws_ = simulation.ground(lessons_.candidates().samples);
    }
    std::vector<double> values(draws_.columns());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = draws_(index % kDrawsAtOnce, i);
    return values;
  }

  std::vector<Index> winners(std::size_t count) {
    std::vector<Index> open = all_rows(lessons_.candidates().size());
    std::erase_if(open, [&](Index hole) { return !batch.allows(hole); });
    open = lessons_.candidates().samples_of(open);
    if (open.empty()) return {};
    const auto is_open = [&](Index i) { return std::binary_search(open.begin(), open.end(), i); };
    if (2 * std::count_if(contenders_.begin(), contenders_.end(), is_open) <= std::ssize(contenders_))
      choose_contenders(open);

    const std::size_t size = contenders_.size();
    Matrix covariance = joint_;
    double largest = 0;
    for (std::size_t j = 0; j < size; ++j) largest = std::max(largest, covariance(j, j));
    for (std::size_t j = 0; j < size; ++j)
      covariance(j, j) = std::max(covariance(j, j), 0.0) + 1e-8 * largest;
    Matrix factor;
    factor_planned(covariance, factor);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j < i; ++j) factor(i, j) = 0;
    }
    Matrix normals(size, count);
    parallel_for(size, [&](std::size_t i) {
      Random random(options_.seed, {believed_.size(), i});
      for (std::size_t draw = 0; draw < count; ++draw) normals(i, draw) = random.normal();
    });
    const Matrix draws = product(factor, normals);
    std::vector<Index> found(count);
 std::vector<double> best(count, -HUGE_VAL);
    for (std::size_t j = 0; j < size; ++j) {
      if (!is_open(contenders_[j])) continue;
      for (std::size_t draw = 0; draw < count; ++draw) {
        const double value = sign() * (ground_.mean[contenders_[j]] + draws(j, draw));
        if (value > best[draw]) found[draw] = contenders_[j];
 best[draw] = std::max(best[draw], value);
      }
    }
    return found;
  }

  const Criterion& criterion_;
  const PlanOptions& options_;
  Lessons lessons_;
  Gaussians ground_;
  double best_ = -HUGE_VAL;  ///< Times the goal's sign.
  std::vector<Index> believed_, contenders_;
  Matrix draws_;
 Matrix joint_;  ///< The contenders' covariance, given the believed holes.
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
