#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "libkrige/core/error.hpp"
#include "libkrige/kernel/kernel.hpp"
#include "libkrige/model/transform.hpp"
#include "libkrige/model/trend.hpp"

namespace krige {

/// What a model takes from other variables. The kernel's factors hold their `CrossSills`.
struct Coregionalisation {
  std::vector<Transform>
      transforms{};  ///< Of every variable, the model's own among them. Empty without co-kriging.
  /// The samples of the others, with their `Sites::variables`. Posteriors take them beside the samples that
  /// they are given.
  std::shared_ptr<const Samples> others{};
  bool is_joint = false;  ///< The models of all its variables then give one joint realisation for a seed.
  std::optional<double> total{};  ///< What the variables sum to, as parts of a whole.

  [[nodiscard]] std::size_t size() const { return transforms.size(); }
};

/// All that is assumed of one variable in one domain. `fit` makes one, and a `Posterior` conditions it on
/// samples.
struct Model {
  Kernel kernel;  ///< In the transform's units, with a value for every parameter.
  Trend trend{};
  Transform transform{};
  /// The share by which each sample's variance is raised, where the equations are otherwise singular.
  double jitter = 0;
  bool restricts_wild = false;  ///< See `WildValue`.
  Coregionalisation co{};

  [[nodiscard]] const Transform& transform_at(const Sites& sites, std::size_t i) const {
    return co.size() == 0 || sites.variables.empty()
               ? transform
               : co.transforms[static_cast<std::size_t>(sites.variables[i])];
  }
};

/// The jitters that are tried, in turn.
inline constexpr std::array<double, 3> kJitters{1e-8, 1e-6, 1e-4};

/// The given jitter, then each larger one.
inline std::vector<double> jitters_from(double least) {
  std::vector<double> jitters{least};
  std::copy_if(kJitters.begin(), kJitters.end(), std::back_inserter(jitters),
               [&](double next) { return next > least; });
  return jitters;
}

[[noreturn]] inline void fail_as_singular() {
  throw Error(
      "The kriging equations are singular under this kernel. Add a nugget() term, or give it a larger sill.");
}

/// A dense solve holds up to two square matrices of this size: 6.4 GB.
constexpr std::size_t kMostExactSamples = 20'000;

}  // namespace krige
