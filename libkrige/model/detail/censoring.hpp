#pragma once

#include "libkrige/model/detail/sample_kriging.hpp"

namespace krige {

/// Expectation propagation (Minka 2001; Rasmussen and Williams 2006, section 3.6). Each censored sample's
/// pseudo-observation is set so that, with its prediction from the others, it gives the mean and variance of
/// that prediction truncated to its interval.
///
/// Sweeps over them up to `most` times, until the means move by under `tolerance` standard deviations (RMS).
/// Gives the last such move.
double propagate_expectations(Observations& observations, const Model& model, SampleKriging& kriging,
                              int most, double tolerance);

/// Replaces settled pseudo-observations by one joint draw of the censored values, from a short run of Gibbs's
/// sampler.
void impute(Observations& observations, const Model& model, SampleKriging& kriging);

}  // namespace krige
