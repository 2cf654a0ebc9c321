#pragma once

#include "libkrige/cokriging/cokriging.hpp"
#include "libkrige/project/model_record.hpp"
#include "libkrige/project/verbs/model/fit.hpp"

namespace krige {

/// For a joint request that still lists its columns: the same, as its first column with the others. Refuses
/// flags that do not go together.
std::optional<FitRequest> first_of_joint(const Store& store, const FitRequest& request);

/// Fits `loaded` with the request's other variables, and stores its model under `name`, or for a joint fit
/// each under its column's.
void fit_and_describe_cokriging(Job& job, const FitRequest& request, const std::string& name,
                                const LoadedSamples& loaded, const Samples& samples, ModelRecord record,
                                Result& result);

/// One of the fits, with the correlations among the variables.
void describe_cokriging(const CokrigingFit& found, std::size_t which, const CokrigingOptions& options,
                        const Frame& frame, Result& result);

}  // namespace krige
