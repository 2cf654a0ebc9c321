#pragma once

#include <vector>
#include "libkrige/core/samples.hpp"

namespace krige {

/// Each site's share of the sampled ground, which undoes infill drilling. Where distances mean nothing, the
/// shares are by length of core. Quickest for sites in the order of their content.
std::vector<double> sample_weights(const Sites& sites, bool mixed_units);

/// Moves the weight of each sample that has bounds onto the values that lie between them, in proportion to
/// their own (Turnbull 1976). With one-sided bounds, that is Kaplan and Meier's estimate.
std::vector<double> spread_over_bounds(const Samples& samples, const std::vector<double>& weights);

}  // namespace krige
