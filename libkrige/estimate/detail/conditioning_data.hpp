#pragma once

#include <atomic>
#include <optional>
#include <unordered_map>

#include "libkrige/core/box.hpp"
#include "libkrige/core/metric.hpp"
#include "libkrige/estimate/neighbourhood.hpp"
#include "libkrige/kernel/covariance.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {

/// A model and the samples' geometry: all that a posterior needs but the values.
struct ConditioningData {
  ConditioningData(Model given_model, const Samples& samples, const Neighbourhood& neighbourhood);

  Model model;
  OrderedSamples ordered;
  Observations observations;
  Covariance covariance;
  /// The ordered samples, then the inducing points.
  Sites sites;
  /// Of each of `sites`, with its nugget and error.
  std::vector<double> variances;

  std::vector<double> scales;  ///< Of each of them too, under a local variance.
  Metric metric;
  /// In `metric`. Both are empty for an exact solve.
  std::optional<NeighbourSearch> sample_search;
  std::optional<NeighbourSearch> inducing_search;
  Box sample_box;  ///< In `metric` too.

  /// Under co-kriging: by `key_of` each place, its first specimen and a bit for each variable that is known
  /// there.
  struct Specimen {
    int source;
    unsigned variables = 0;
  };
  std::unordered_map<std::uint64_t, Specimen> specimens;
  std::vector<int> quota_groups;  ///< Then each sample's variable, or its variable in its hole, so that none
                                  ///< crowds out the rest.

  std::vector<double> jitters = jitters_from(model.jitter);
  /// The largest jitter that any system has needed.
  mutable std::atomic<double> jitter_used;

  /// The samples that a system needs, where one variable would need `count`.
  [[nodiscard]] std::size_t for_variables(std::size_t count) const {
    return model.co.size() > 0 ? count * std::min<std::size_t>(model.co.size(), 5) * 2 / 3 : count;
  }
  [[nodiscard]] std::size_t inducing_count() const { return sites.size() - ordered.size(); }
  /// The rows of those places that have more than `most` samples within `reach`, which is in `metric`.
  [[nodiscard]] std::vector<Index> crowded(const Points& places, double reach, std::size_t most) const;
  /// The Cholesky factor for some of `sites`, and their layout. False if they are singular with this jitter.
  [[nodiscard]] bool factor(std::span<const Index> members, double jitter, Layout& layout, Matrix& out) const;
  /// Calls `attempt(jitter)` with the model's jitter, then with larger ones, until it says that it succeeded.
  template <typename Attempt>
  void with_least_jitter(const Attempt& attempt) const {
    for (const double jitter : jitters) {
      if (!attempt(jitter)) continue;
      for (double seen = jitter_used; seen < jitter && !jitter_used.compare_exchange_weak(seen, jitter);) {
      }
      return;
    }
    fail_as_singular();
  }
};

}  // namespace krige
