#pragma once

#include <deque>

#include "libkrige/model/detail/kernel_fitter.hpp"

namespace krige {

/// A candidate model, fitted on the screening rows.
struct Trial {
  Model model;
  /// The maximum, in the data's units. Normal scores have none there, so theirs compare only with one
  /// another.
  double log_likelihood;
  double penalty;
  double extras_penalty;  ///< The part of it that is for kernel parameters beyond one sill, range and nugget.
  std::shared_ptr<const Observations> settled{};  ///< Only if they depend on the kernel.

  /// Under heavy tails those parameters gain more by chance, as they can fit an outlier.
  [[nodiscard]] double score(double dispersion = 1) const {
    return log_likelihood - penalty - (dispersion - 1) * extras_penalty;
  }
};

/// The penalty for fitting so many parameters to so many samples: Hannan and Quinn's log log n for each,
/// which lies between AIC's and BIC's, raised for small samples as in AICc.
double penalty_for(std::size_t parameters, std::size_t samples);

/// The options' trend. A known mean is left out if there may be a transform, under which its Gaussian value
/// depends on the sill that is still to be found.
Trend screening_trend(const FitOptions& options);

/// Fits and scores candidates on the same rows and ordering, and remembers them.
class Trials {
 public:
  Trials(const OrderedSamples& samples, const FitOptions& fit_options, KernelFitter& kernel_fitter)
      : ordered(samples), options(fit_options), fitter(kernel_fitter) {}

  /// The answer stays valid as more are added. One that cannot come near `score_to_beat` may be only roughly
  /// fitted. It starts from the pseudo-observations of one that is `like` it in its transform. Drifts that
  /// lack their curves get them.
  const Trial& add(Model model, double score_to_beat = -HUGE_VAL, const Trial* like = nullptr);
  /// The samples as it sees them, until the next call of any kind.
  const Observations& observations_of(const Trial& trial) {
    return trial.settled ? *trial.settled : fitter.observe(trial.model).observations;
  }
  [[nodiscard]] bool bends_drifts() const;
  [[nodiscard]] const std::deque<Trial>& all() const { return trials_; }

  const OrderedSamples& ordered;
  const FitOptions& options;
  KernelFitter& fitter;

 private:
  std::deque<Trial> trials_;
};

}  // namespace krige
