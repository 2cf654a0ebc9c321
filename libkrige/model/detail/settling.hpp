#pragma once

#include <vector>
#include "libkrige/model/detail/sample_kriging.hpp"

namespace krige {

/// Samples' squared errors in standard deviations, each predicted from the rest with no local variance. A
/// censored sample has the square that is expected in its interval.
struct SquaredErrors {
  SquaredErrors(Observations observations, const Model& model, SampleKriging& kriging);

  std::vector<Index> rows;  ///< Some tens of thousands at most.
  std::vector<double> squares;

  /// The field that they give in this window, which follows the kernel's anisotropy.
  [[nodiscard]] std::shared_ptr<const LocalVariance> field(const OrderedSamples& ordered,
                                                           const Kernel& kernel, double window) const;
};

/// Gives the observations the local variance that the model's kernel asks for.
void follow_local_variance(Observations& observations, const Model& model, SampleKriging& kriging);

/// Whether the observations depend on the kernel's numbers: through censored samples, or a local variance.
bool needs_settling(const Observations& observations, const Model& model);

/// The samples as a finished model sees them, with their pseudo-observations and local variance.
Observations settle(const OrderedSamples& ordered, const Model& model, bool exact);

}  // namespace krige
