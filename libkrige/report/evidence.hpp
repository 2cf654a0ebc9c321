#pragma once

#include <string>
#include <vector>

#include "libkrige/io/json.hpp"
#include "libkrige/model/scores.hpp"

/// The numbers behind the report's charts.
namespace krige {

/// The values, with their rows and holes, and their first three coordinates. `holes` names the groups, if
/// they have names.
Json sample_data(const Samples& samples, const std::vector<std::string>& holes);

/// Adds `scatter`, `calibration` and `outliers`.
void add_outcome_charts(const Samples& samples, const Outcomes& outcomes,
                        const std::vector<std::string>& holes, std::uint64_t seed, Json& json);

/// The mean of what was observed and of what was predicted, in slices along each of three axes.
Json outcome_swaths(const Samples& samples, const Outcomes& outcomes);

}  // namespace krige
