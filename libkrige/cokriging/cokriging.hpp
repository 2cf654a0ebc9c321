#pragma once

#include "libkrige/model/coregionalisation.hpp"
#include "libkrige/model/fit.hpp"
#include "libkrige/model/variogram.hpp"

namespace krige {

struct CokrigingOptions {
  /// For each variable by itself. Its kernel, if any, gives the structures, whose ranges stay where it fixes
  /// them.
  FitOptions fit{};
  std::vector<std::string> names{};     ///< Of the variables, for messages.
  std::vector<CrossMatrix> matrices{};  ///< Fixed, with one for each term of the kernel.
  bool is_joint = false;                ///< As in `Coregionalisation`.
  std::optional<double> total{};
};

/// A linear model of coregionalisation, and how it was found.
struct CokrigingFit {
  /// For the first variable, or for each if they are joint. Its model holds the other variables' samples.
  std::vector<Fit> fits;
  /// The left-out errors of co-kriging over those of the first variable alone: the mean of the ratios of
  /// their RMSE and CRPS. Unless that is under 1, the fit is of that variable alone. Empty if a kernel was
  /// given or the fit is joint.
  std::optional<double> error_ratio;
};

/// `samples` are those of each variable. They need not be at the same places, but where they are, they are
/// taken as one specimen.
CokrigingFit fit_cokriging(const std::vector<Samples>& samples, const CokrigingOptions& options = {});

/// The samples of each variable as one list, with their `Sites::variables`.
Samples stack_variables(const std::vector<Samples>& samples);

/// Half the mean product of the differences of a model's own variable and another, in their transforms'
/// units, in all directions. It takes the places where both are known, and has no lags if there are too few.
DirectionalVariogram cross_variogram(const Samples& own, const Model& model, std::size_t other,
                                     const VariogramOptions& options = {});

}  // namespace krige
