#pragma once

#include <optional>

#include "libkrige/kernel/covariance.hpp"
#include "libkrige/simulate/detail/coregionalised_fields.hpp"
#include "libkrige/simulate/detail/prior_field.hpp"
#include "libkrige/simulate/simulation.hpp"

namespace krige {

/// The realisations of one posterior: prior draws, each conditioned by kriging its residuals at the samples
/// (Journel 1974). Answers are as those of `Simulation`.
class ConditionalFields {
 public:
  ConditionalFields(const Posterior& given, const SimulationOptions& options);

  /// In the data's units. A point has its nugget. A block is the average of its points, whose nuggets average
  /// out.
  [[nodiscard]] Matrix values(const Sites& targets) const;
  /// In the transform's units, without the nugget.
  [[nodiscard]] Matrix latent(const Sites& targets) const;

 private:
  [[nodiscard]] Matrix correction(const Sites& targets) const;
  /// With `each_point`, `out` has a column for each point of each block.
  void add_prior(const Sites& targets, bool each_point, Matrix& out) const;
  void add_fields(std::span<const PriorField> fields, std::span<const double> scales, const Sites& targets,
                  bool each_point, Matrix& out) const;
  [[nodiscard]] Sites of_own_variable(Sites targets) const;
  [[nodiscard]] Matrix coregionalised_values(const Sites& targets) const;
  /// Without the excess of wild values.
  [[nodiscard]] Matrix restricted_values(const Sites& targets) const;
  [[nodiscard]] Matrix transformed_blocks(const Sites& blocks) const;

  Posterior posterior_;
  int variable_;
  std::optional<CoregionalisedFields> coregionalised_;
  SimulationOptions options_;
  const Covariance& covariance_;
  std::vector<PriorField> fields_;
  std::vector<PriorField> local_fields_;  ///< Of the terms that have a local variance, if any do.
  std::optional<Posterior>
      residuals_;  ///< Kriges the data less their trend and less each prior draw at the samples.
};

}  // namespace krige
