#pragma once

#include <memory>
#include <vector>

#include "libkrige/core/samples.hpp"
#include "libkrige/core/team.hpp"
#include "libkrige/estimate/neighbourhood.hpp"
#include "libkrige/model/model.hpp"
#include "libkrige/simd/matrix.hpp"

namespace krige {

struct OrderedSamples;
class Covariance;

struct PosteriorOptions {
  Neighbourhood neighbourhood{};
  Progress progress{};
  /// If several processes make the same posterior, they share the work of its global part.
  Team* team = &Team::alone();
};

/// For each target, in the transform's units.
struct Gaussians {
  std::vector<double> mean;
  std::vector<double> variance;  ///< The kriging variance: with the trend's uncertainty, without the nugget.
  std::vector<double> nugget;    ///< What a new sample there would add. Zero for blocks and gradients.
  /// Only `with_quality` (Krige 1996): the slope of regression of the truth on the estimate, and the kriging
  /// efficiency, which is the share of the prior variance that kriging removes.
  std::vector<double> slope{}, efficiency{};
};

/// A model conditioned on samples, in the transform's units. It is immutable and cheap to copy, and threads
/// may share it. Each call is threaded within and holds its answers in memory, so pass up to a million
/// targets or so. A target whose place or drift is NaN gets NaN.
class Posterior {
 public:
  Posterior(const Model& model, const Samples& samples, const PosteriorOptions& options = {});

  /// A target's answer does not depend on the other targets, or on the threads.
  [[nodiscard]] Gaussians predict(const Sites& targets, bool with_quality = false) const {
    return predict(targets, with_quality, nullptr);
  }

  /// The posterior covariance between targets, without the nugget. One system serves them all, so that of any
  /// targets with themselves is positive semi-definite. It holds the samples near them, a few thousand at
  /// most, so this is quickest and closest to `predict` for targets that lie together.
  [[nodiscard]] Matrix covariance(const Sites& a, const Sites& b) const;

  /// Of the sum of the values at `points` with these `weights`, and its covariance with their sum by
  /// `others`.
  struct WeightedSum {
    double mean, covariance;
  };
  /// As from `covariance`, but in memory that grows only as the points do.
  [[nodiscard]] WeightedSum weighted_sum(const Sites& points, std::span<const double> weights,
                                         std::span<const double> others) const;

  /// The same posterior, served by that one system for the given places: for many covariances among them.
  /// Where it cannot hold all the samples near them, it is most accurate for covariances with the `focus`.
  [[nodiscard]] Posterior around(const Points& focus, const Points& others = {}) const;
  /// Under co-kriging, a point at which only other variables are known is of their specimen, and so shares
  /// their nugget. Gives the targets with those as their sources, or nothing if there are none. `predict`
  /// does this by itself.
  [[nodiscard]] std::optional<Sites> with_specimens(const Sites& targets) const;
  /// The estimated trend alone, or the known mean.
  [[nodiscard]] std::vector<double> trend(const Sites& targets) const;

  /// The same kriging of other values, with a known mean taken as zero: a row for each sample, in the order
  /// given, and a column for each set of values. Ask the answer for its `means`.
  [[nodiscard]] Posterior with_values(const Matrix& values, Team& team = Team::alone()) const;
  /// A row for each set of values, and a column for each target.
  [[nodiscard]] Matrix means(const Sites& targets) const;

  [[nodiscard]] const Model& model() const;
  [[nodiscard]] const OrderedSamples& samples() const;
  [[nodiscard]] bool is_exact() const;
  /// The model's, with any local variance that these samples gave it.
  [[nodiscard]] const Covariance& prior() const;
  /// Each sample's Gaussian value, in the order given. That of a censored sample is a pseudo-observation.
  [[nodiscard]] std::vector<double> sample_values() const;
  /// Each sample's nugget and error variance, in the order given.
  [[nodiscard]] std::vector<double> sample_noise() const;
  /// The largest jitter that any solve has needed so far. Tell the user if it is above the model's.
  [[nodiscard]] double jitter() const;

 private:
  friend struct BlockEstimates;
  struct State;
  struct FourPoints;
  [[nodiscard]] Gaussians predict(const Sites& targets, bool with_quality, FourPoints* four_points) const;
  explicit Posterior(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

/// The sites of its samples, without those of any other variables.
Sites own_sites(const Posterior& posterior);

}  // namespace krige
