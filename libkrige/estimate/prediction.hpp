#pragma once

#include <vector>

#include "libkrige/estimate/mixture.hpp"

namespace krige {

/// A posterior, or a mixture of them, at points, read in the data's own units. All but `model_sd` describe a
/// new sample at each point, so they include the nugget. Gradients are given as they are, and only for a
/// model with no transform.
class Prediction {
 public:
  Prediction(const Mixture& mixture, const Sites& targets);

  std::vector<double> mean;
  std::vector<double> variance;

  /// `probability` is strictly between 0 and 1: 0.025 and 0.975 bound the 95% interval.
  [[nodiscard]] std::vector<double> quantile(double probability) const;
  [[nodiscard]] std::vector<double> chance_above(double cutoff) const;
  /// The rest of the chance, so a value on the cut-off counts as below it.
  [[nodiscard]] std::vector<double> chance_below(double cutoff) const;
  /// The kriging standard deviation in the model's own units, without the nugget.
  [[nodiscard]] std::vector<double> model_sd() const;
  [[nodiscard]] const Gaussians& gaussians() const { return gaussians_; }

 private:
  template <typename Function>
  std::vector<double> for_each_target(const Function& function) const;

  std::vector<Transform> transforms_;  ///< Of each component.
  std::vector<double> components_;     ///< Of each target, or NaN. Empty if all have the first.
  Gaussians gaussians_;
  std::vector<double> wild_chances_, wild_excesses_;  ///< Of the nearest wild value, if there are any.
};

}  // namespace krige
