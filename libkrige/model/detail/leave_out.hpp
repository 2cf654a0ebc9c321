#pragma once

#include <functional>
#include <span>
#include <vector>
#include "libkrige/model/detail/sample_kriging.hpp"
#include "libkrige/model/fit_options.hpp"
#include "libkrige/model/scores.hpp"

namespace krige {

/// Each sample against its prediction from all samples outside its group, with the kernel's parameters kept.
/// `buffers` may give each a radius in which all is left out too. They and the answer are in the order in
/// which the samples were given.
Outcomes leave_groups_out(const Samples& samples, const Model& model, Method method,
                          const std::vector<double>& buffers = {});

/// The Gaussian distribution of each row's measurement, given the samples outside its group and its buffer.
/// `closed_form`, if there is one, predicts them all without buffers, and `near` then takes only those that
/// have one.
LeftOut predict_measurements(const Observations& observations, const Model& model,
                             const std::vector<Index>& rows, const std::vector<double>& buffers,
                             SampleKriging& near, const std::function<LeftOut()>& closed_form);

/// Exact where that is quick.
Method default_method(std::size_t samples);

/// Each group takes memory as the square of its size, and time as the cube. False where that is out of
/// proportion to Vecchia's solve, as for long flight lines.
bool suits_closed_form(const OrderedSamples& ordered);

}  // namespace krige
