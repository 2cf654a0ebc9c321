#pragma once

#include "libkrige/model/detail/kernel_fitter.hpp"

namespace krige {

/// A curve for each drift, by generalised least squares under the model's kernel and transform. Each may have
/// a part that is linear in the drift, in its logarithm or in its normal score, smooth bends, and an effect
/// for each code. Each part is shrunk by its marginal likelihood, and is left out unless it raises that
/// clearly (Tipping and Faul 2003).
std::vector<DriftCurve> fit_drift_curves(const OrderedSamples& ordered, const Model& model,
                                         KernelFitter& fitter);

/// Whether the values may be codes of classes: whole numbers, and few for so many samples.
bool may_be_codes(std::span<const double> values);

}  // namespace krige
