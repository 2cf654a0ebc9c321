#pragma once

#include "libkrige/core/neighbours.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/validate/validation.hpp"

namespace krige {

std::size_t count_groups(const OrderedSamples& ordered);

/// For each sample, the nearest `count` that are left in when it is tested, nearest first.
std::vector<std::vector<Neighbour>> nearest_left_in(const Samples& samples, const Scheme& scheme,
                                                    std::size_t count);

/// Deals the groups at random into `count` folds.
Folds random_folds(const OrderedSamples& ordered, std::size_t count, std::uint64_t seed);
/// Cuts the area into four blocks for each fold, with about as many groups in each, and deals those.
Folds spatial_folds(const OrderedSamples& ordered, std::size_t count, std::uint64_t seed);
/// One fold, with this share of the groups.
Folds holdout_fold(const OrderedSamples& ordered, double share, std::uint64_t seed);

}  // namespace krige
