#pragma once

#include <optional>

#include "libkrige/core/progress.hpp"
#include "libkrige/core/team.hpp"
#include "libkrige/model/model.hpp"

namespace krige {

enum class Likelihood {
  kMaximum,     ///< ML. Only this one compares models with different trends.
  kRestricted,  ///< REML, which allows for the trend having been estimated.
};

enum class Method { kExact, kVecchia };

/// Up to this many samples the exact likelihood takes well under a second, and is the default.
constexpr std::size_t kMostFittedExactly = 2000;

/// With a `kernel`, what is left empty takes the plain default given first below. Without one it is chosen
/// from the data.
struct FitOptions {
  std::optional<Kernel> kernel{};
  std::optional<int> trend_degree{};           ///< 0; or 0 or 1.
  std::optional<double> mean{};                ///< A known mean, in the data's units.
  std::optional<Transform::Kind> transform{};  ///< None; or any.
  std::optional<double> lambda{};              ///< Of Box-Cox. Fitted within 0 to 1.
  std::optional<double> shift{};               ///< Of log and Box-Cox. See `shift_for`.
  std::optional<double> floor{};               ///< None; or 0 for data that are never negative.
  std::optional<double>
      ceiling{};  ///< None; or the upper of two values, or 100 or 1 for shares that near it.
  std::optional<Likelihood> likelihood{};  ///< ML; or REML, whose intervals are truer with few samples.
  std::optional<bool> priors{};            ///< No; or yes. Weak ones, on parameters that state none.
  std::optional<Method> method{};          ///< By the number of samples.
  std::size_t neighbours = 30;             ///< Of Vecchia. Time grows as the square to the cube of this.
  /// The coordinates are settings such as temperature and pressure, not lengths: each gets its own scale and
  /// nothing is rotated. Always so past three coordinates.
  bool mixed_units = false;
  std::optional<bool> bends_drifts{};      ///< No; or yes. Each drift then enters by a `DriftCurve`.
  std::optional<bool> restricts_wild{};    ///< No; or yes, unless the units are mixed. See `WildValue`.
  std::optional<int> reference{};          ///< As in `Trend`.
  bool is_percentage = false;              ///< By its name or unit, so that 100 is its ceiling by default.
  std::shared_ptr<const Faults> faults{};  ///< As in `Trend`.
  Names names{};
  Progress progress{};
  /// If several processes call `fit` alike, they share Vecchia's sums, and each gets the same answer as one
  /// would.
  Team* team = &Team::alone();

  [[nodiscard]] bool uses_priors() const { return priors.value_or(!kernel); }
  [[nodiscard]] bool has_mixed_units(std::size_t dims) const { return mixed_units || dims > 3; }
};

}  // namespace krige
