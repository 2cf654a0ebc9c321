#pragma once

#include <vector>

#include "libkrige/model/fit_options.hpp"

namespace krige {

/// Each sample's prediction from all samples outside its group, in the transform's units.
struct LeftOut {
  std::vector<double> mean;
  /// Of the measurement, so with its nugget and error. NaN where the others cannot predict it, as when it is
  /// the only one of its batch.
  std::vector<double> variance;
};

/// In closed form (Dubrule 1983), with the trend estimated anew each time but the kernel's parameters kept.
/// The answer is in the order in which the samples were given.
LeftOut leave_out(const Model& model, const OrderedSamples& ordered, Method method);

/// Exact where that is quick.
Method default_method(std::size_t samples);

/// Each group takes memory as the square of its size, and time as the cube. False where that is out of
/// proportion to Vecchia's solve, as for long flight lines: `leave_out` then refuses, and folds serve better.
bool suits_closed_form(const OrderedSamples& ordered);

}  // namespace krige
