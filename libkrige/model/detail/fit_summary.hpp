#pragma once

#include "libkrige/model/detail/kernel_fitter.hpp"
#include "libkrige/model/fit.hpp"

namespace krige {

/// Fills in the model, its standard errors, and all that the user should be told of it.
void summarise(const KernelFit& found, const KernelFitter::Observed& observed, const FitOptions& options,
               Fit& fit);

/// What to tell the user when equations could be solved only with this jitter.
std::string jitter_warning(double jitter);

/// From the sums of observations that have batches.
std::vector<BatchLevel> levels_of(const Sums& sums, const Observations& observations,
                                  const Transform& transform, const Names& names);

}  // namespace krige
