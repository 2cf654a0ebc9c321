#pragma once

#include "libkrige/project/model_record.hpp"

namespace krige {

/// A column of the layer, or else LAYER.COL.
VariableColumn find_variable(const Store& store, const Layer& layer, const std::string& text);

/// Under the rules of `own`, and in its layer under its `where` and with its holes. Sets the fingerprint.
Samples load_variable(Job& job, VariableColumn& variable, const LoadedSamples& own,
                      const ModelColumns& columns, Result& result);

/// Gives a model for co-kriging the current samples of its other variables, and warns if they have changed.
void attach_other_variables(Job& job, const LoadedSamples& own, const Samples& samples, ModelRecord& record,
                            Result& result);

}  // namespace krige
