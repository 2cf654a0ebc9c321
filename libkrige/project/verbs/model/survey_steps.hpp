#pragma once

#include "libkrige/io/store/samples.hpp"
#include "libkrige/model/model.hpp"
#include "libkrige/project/result.hpp"

namespace krige {

/// Warns, naming --offset-by, if the samples of one file, survey or laboratory stand at another level than
/// the rest.
void warn_of_survey_steps(const Store& store, const LoadedSamples& loaded, const Samples& samples,
                          const Model& model, Result& result);

}  // namespace krige
