#pragma once

#include <memory>
#include <optional>

#include <deque>
#include "libkrige/core/metric.hpp"
#include "libkrige/core/ordering.hpp"
#include "libkrige/model/detail/likelihood.hpp"
#include "libkrige/model/detail/sample_kriging.hpp"
#include "libkrige/model/detail/search_space.hpp"
#include "libkrige/model/fit_options.hpp"

namespace krige {

/// A model whose unknowns have their best values, though they are still marked as unknowns.
struct KernelFit {
  Model model;
  Optimum optimum;  ///< Its value includes the priors.
  Sums sums;
  Bounds bounds;
  double log_likelihood = 0;  ///< In the transform's units.
  double gain = 0;            ///< Over the start of the last ascent.
};

/// Finds a kernel's parameters, first by a wide search of a cheap likelihood, then by maximising the full
/// one.
class KernelFitter {
 public:
  /// The cheap likelihood has about `screening_size` rows.
  KernelFitter(const OrderedSamples& ordered, const FitOptions& options, std::size_t screening_size);

  /// Maximum likelihood on the screening rows, which are the same for every model. Unknowns with no start are
  /// tried from several. With many rows, an optimum that is far below `goal` is only estimated.
  /// `start` has settled observations under the same transform.
  KernelFit screen(const Model& model, double goal = -HUGE_VAL, const Observations* start = nullptr);
  [[nodiscard]] const std::vector<Index>& screening_rows();

  /// Of any table, over those rows.
  Sums screening_sums(const Observations& observations, const Model& model);

  /// Maximises from the model's values, with all samples.
  KernelFit finish(Model model, Method method, Likelihood likelihood, const Observations* start = nullptr);

  struct Observed {
    Observed(const OrderedSamples& ordered, Model given, bool mixed_units)
        : model(std::move(given)), observations(ordered, model), scales(observations, mixed_units) {}

    Model model;
    Observations observations;
    DataScales scales;
  };
  /// The samples as the model sees them, until the next call. Most candidates see them as the last did.
  const Observed& observe(const Model& model, const Observations* start = nullptr);
  /// With neighbours that suit this metric, until the next call.
  SampleKriging& kriging_in(const Metric& metric);

 private:
  struct Problem {
    const Observations& observations;
    const DataScales& scales;
    Solver& solver;
    Likelihood likelihood;
    double tolerance;
    bool is_full;  ///< Over all samples.
    double goal = -HUGE_VAL;
    std::span<const Index> rows{};  ///< Those of the solver, if it is not full.
  };

  void prepare_screening();
  KernelFit maximise_from(const Problem& problem, Model model);
  /// Settles the observations under the fit and maximises again, in turns. With settled pseudo-observations,
  /// their likelihood has the gradient of the censored samples' own (Seeger 2005).
  KernelFit alternate(const Problem& problem, KernelFit fit, int most_rounds, double least_gain);
  /// Gives how far the pseudo-observations moved.
  double settle_under(const Model& model);
  /// What the pseudo-observations' log-likelihood lacks of the censored samples' own.
  [[nodiscard]] static double log_correction(const Problem& problem);
  /// Maximises from the few likeliest starts, and gives the distinct optima, highest first.
  std::vector<KernelFit> maximise_from_several(const Problem& problem, Model model,
                                               std::vector<Kernel> starts, std::size_t ascents);

  const OrderedSamples& ordered_;
  const FitOptions& options_;
  std::size_t screening_size_;
  std::optional<Observed> observed_;
  std::deque<SampleKriging> krigings_;
  std::vector<Index> screening_rows_;
  std::unique_ptr<Solver> screening_solver_;
  /// Over a few of those rows, if they are many. It ranks the starts, and does most of each ascent.
  std::unique_ptr<Solver> pilot_solver_;
  int passes_ = 0;  ///< Of the full likelihood.
};

}  // namespace krige
