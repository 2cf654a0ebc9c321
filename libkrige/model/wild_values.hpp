#pragma once

#include <span>
#include <vector>

#include "libkrige/core/samples.hpp"

namespace krige {

/// A sample so far beyond its neighbours that it would spoil the whole model. It is kriged at their extreme,
/// and the excess stays near it: the ground has that excess out to an unknown radius, which on average holds
/// the sample's own area or volume of influence.
struct WildValue {
  std::int64_t id;
  double value, excess;
  std::vector<double> place;
  double radius;  ///< At which its chance has faded to nothing, as (1 - r²/radius²)².

  /// The sites that it may reach.
  [[nodiscard]] std::vector<Index> within_reach(const Sites& sites) const;
  /// The chance that a point has the excess; for a block, the share that is expected to.
  [[nodiscard]] double chance_at(const Sites& sites, std::size_t i) const;
  /// What a site has of the excess in a realisation, whose radius follows from one uniform number.
  [[nodiscard]] double drawn_at(const Sites& sites, std::size_t i, double uniform) const;
};

/// Cuts back the wild values among samples that lie in content order, and gives them. At most one in fifty is
/// wild.
std::vector<WildValue> restrict_wild_values(Samples& samples);

/// Adds their excess to the sites' means and variances, in the data's units.
void add_excess(std::span<const WildValue> all, const Sites& sites, std::span<double> mean,
                std::span<double> variance);

}  // namespace krige
