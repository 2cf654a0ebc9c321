#pragma once

#include <span>

#include "libkrige/model/observations.hpp"

namespace krige {

/// The factor on the variances that these standardised errors call for, as far as they are evidence.
/// Neighbours must be together in the list.
double calibration_for(std::span<const double> errors);

/// The factor by which squared errors exceed the kriging variance because so many parameters are estimates
/// (Zimmerman and Cressie 1992), with the wider quantiles of Student's t.
double doubt_factor(std::size_t parameters, const Observations& observations);

}  // namespace krige
