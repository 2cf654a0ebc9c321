#pragma once

#include "libkrige/core/neighbours.hpp"
#include "libkrige/drillhole/composite.hpp"

namespace krige {

/// Gives each place the domain that was logged nearest to it. Threads may share one.
class NearestDomain {
 public:
  /// From places and their `Sites::domains`.
  explicit NearestDomain(Sites logged);
  /// From all logged core, assayed or not, so that barren cover stays what it is. `domains` has the domain of
  /// each of the logging's codes, or -1. Lost core and voids take no part. Empty if nothing was logged.
  static std::optional<NearestDomain> from_logs(std::span<const Hole> holes, const Logging& logging,
                                                std::span<const int> domains);

  /// -1 for a place that is not finite.
  [[nodiscard]] std::vector<int> at(const Points& places) const;

 private:
  std::vector<int> domains_;
  std::shared_ptr<const NeighbourSearch> search_;
};

}  // namespace krige
