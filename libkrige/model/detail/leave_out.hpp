#pragma once

#include <span>
#include <vector>
#include "libkrige/model/detail/closed_form.hpp"
#include "libkrige/model/fit_options.hpp"
#include "libkrige/model/scores.hpp"

namespace krige {

/// Each sample against its prediction from all samples outside its group, with the kernel's parameters kept.
/// The answer is in the order in which the samples were given.
Outcomes leave_groups_out(const Samples& samples, const Model& model, Method method);

/// Of the given rows of the observations, from their predictions.
Outcomes outcomes_of(const Observations& observations, const Transform& transform,
                     std::span<const Index> rows, LeftOut left);

/// Exact where that is quick.
Method default_method(std::size_t samples);

/// Each group takes memory as the square of its size, and time as the cube. False where that is out of
/// proportion to Vecchia's solve, as for long flight lines: `leave_groups_out` then refuses, and folds serve
/// better.
bool suits_closed_form(const OrderedSamples& ordered);

}  // namespace krige
