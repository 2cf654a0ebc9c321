#pragma once

#include "libkrige/core/neighbours.hpp"
#include "libkrige/plan/detail/mixture_gains.hpp"
#include "libkrige/plan/plan.hpp"

namespace krige {

/// The holes chosen so far, and which others the spacing and the budget still allow. The last candidates are
/// the pending holes.
class Batch {
 public:
  /// The arguments must outlive this.
  Batch(const Candidates& candidates, const PlanOptions& options, double spacing);

  [[nodiscard]] const std::vector<Index>& holes() const { return holes_; }
  [[nodiscard]] const std::vector<Index>& pending() const { return pending_; }
  [[nodiscard]] bool is_full() const { return holes_.size() >= options_.count; }
  /// With its pad, unless a chosen hole has paid for that.
  [[nodiscard]] double cost(Index hole) const;
  [[nodiscard]] bool allows(Index hole) const;
  /// The allowed hole of the greatest merit, or `kNoIndex`. Ties go to the first.
  [[nodiscard]] Index best(const std::function<double(Index)>& merit) const;
  void add(Index hole);
  void remove(Index hole);

 private:
  void mark(Index hole, int change);

  const Candidates& candidates_;
  const PlanOptions& options_;
  double spacing_;
  std::vector<Index> holes_, pending_;
  std::vector<int> crowded_;  ///< For each candidate, the holes within the spacing.
  std::vector<int> pad_uses_;
  double spent_ = 0;
};

/// Kriging believer (Ginsbourger, Le Riche and Carraro 2010): each hole is believed to find its mean.
std::vector<PlannedHole> plan_pointwise(const Posterior& posterior, const Candidates& candidates,
                                        const Criterion& criterion, const PlanOptions& options,
                                        double spacing);
std::vector<double> score_pointwise(const Posterior& posterior, const Candidates& candidates,
                                    const Criterion& criterion, const PlanOptions& options);

/// Values the batch jointly, builds it greedily and improves it by exchange.
std::vector<PlannedHole> plan_jointly(const Candidates& candidates, const MixtureValues& block_values,
                                      const PlanOptions& options, double spacing);
std::vector<double> score_jointly(const Candidates& candidates, const MixtureValues& block_values,
                                  const PlanOptions& options);

}  // namespace krige
