#pragma once

#include <cstdint>
#include <string>

#include "libkrige/project/verbs/model/validate.hpp"
#include "libkrige/validate/validation.hpp"

namespace krige {

/// What the flags ask, for a model that was fitted with `request`. Refuses those that do not go together.
ValidationOptions validation_options(const ValidateOptions& flags, const FitOptions& request,
                                     const Context& context);

/// Without their holes, if the flags leave out single places.
Samples samples_to_split(Samples samples, const ValidateOptions& flags);

/// Sets `method` and `refitted`. `has_holes` is true if the model's own samples are in holes.
void describe_scheme(const Scheme& scheme, const ValidationOptions& options, bool has_holes, Result& result);

}  // namespace krige
