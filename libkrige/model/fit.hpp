#pragma once

#include <string>
#include <vector>

#include "libkrige/kernel/unknowns.hpp"
#include "libkrige/model/fit_options.hpp"

namespace krige {

/// A fitted parameter of the kernel, in the units of its expression.
struct Estimate {
  Unknown unknown;
  double value;
  double standard_error;  ///< From the curvature of the likelihood. Huge if the data do not identify it.
  bool at_bound;
};

/// A trend term's effect, in the transform's units for each unit of the term. Coordinates and drifts are
/// measured from their centre. For a drift with a curve, it is the slope of the straight line nearest to
/// that.
struct Coefficient {
  std::string name;
  double value;
  double standard_error;
};

/// How much higher a batch reads than the reference, or than the batches' average.
struct BatchLevel {
  std::string name;
  double value, standard_error;  ///< In the data's units, at their median.
  bool is_confounded;            ///< The ground alone could well make such a step.
};

struct Candidate {
  Model model;
  double shortfall;   ///< How far its penalised log-likelihood was below the winner's.
  double weight = 0;  ///< Its share of the model's kernel, which averages near rivals.
};

struct Outlier {
  std::int64_t id;
  double value;
  double deviations;  ///< From the mean, in standard deviations of the transformed values.
};

/// A model and how it was found. Not converging is a result, not an error.
struct Fit {
  Model model;  ///< Every parameter of its kernel is fixed.
  Method method = Method::kExact;
  Likelihood likelihood = Likelihood::kMaximum;
  bool used_priors = false;
  std::size_t samples = 0;
  std::size_t places = 0;
  /// In the data's units, so with the transform's Jacobian; under normal scores, in theirs.
  double log_likelihood = 0;
  bool converged = false;
  std::vector<Estimate> estimates{};
  std::vector<Coefficient> coefficients{};
  std::vector<BatchLevel> levels{};
  /// The factor by which the sills were raised, for doubt about the parameters and so that intervals hold
  /// left-out samples. 1 if a kernel was given.
  double inflation = 1;
  std::vector<Candidate> runners_up{};  ///< Best first. Empty if a kernel was given.
  bool pure_noise = false;              ///< No spatial structure was found.
  std::vector<Outlier> outliers{};   ///< The worst few, for pure noise: one of them can hide all structure.
  std::vector<std::string> notes{};  ///< Sentences on what was decided.
  std::vector<std::string> warnings{};  ///< Sentences on what to distrust.
};

/// Throws if the samples cannot support a model, naming the reason.
Fit fit(const Samples& samples, const FitOptions& options = {});

/// The levels that `fit` would give the samples' batches, with the model kept as it is.
std::vector<BatchLevel> batch_levels(const Samples& samples, const Model& model, const Names& names = {});

/// For a model that serves other values than it was fitted to: drops a floor or ceiling that they pass,
/// unless the fit's `request` asked for it.
void lift_passed_limits(Transform& transform, const FitOptions& request, std::span<const double> values);

}  // namespace krige
