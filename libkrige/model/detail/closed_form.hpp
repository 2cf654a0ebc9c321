#pragma once

#include <span>
#include <vector>
#include "libkrige/model/detail/solver.hpp"

namespace krige {

/// Each sample's prediction from others, in the transform's units and less the observations' `level`.
struct LeftOut {
  std::vector<double> mean;
  /// With the sample's nugget, but not its error. NaN where the others cannot predict it, as when it is the
  /// only one of its batch.
  std::vector<double> variance;
};

/// Every sample from all those outside its group (Dubrule 1983), with the trend estimated anew each time.
/// With no `groups`, each sample is one.
LeftOut leave_out_in_closed_form(const Observations& observations, const Model& model, Solver& solver,
                                 std::span<const int> groups);

}  // namespace krige
