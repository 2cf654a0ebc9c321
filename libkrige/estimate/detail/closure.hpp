#pragma once

#include "libkrige/estimate/posterior.hpp"

namespace krige {

/// For a part of a whole: scales its means and variances by the factor that makes the means of all parts, at
/// these places, sum to the total.
void close_to_total(const Posterior& posterior, const Points& places, std::span<double> mean,
                    std::span<double> variance);

}  // namespace krige
