#pragma once

#include <functional>
#include <vector>

#include <array>
#include "libkrige/estimate/mixture.hpp"
#include "libkrige/model/fit_options.hpp"
#include "libkrige/model/scores.hpp"

/// Predicting samples that the model did not see. Each answer is in the order of the samples given, and has
/// no prediction for a gradient. A group, which is a hole or else a place, is never split.
namespace krige {

/// For each sample its fold, from 0; or `kNeverTested`.
using Folds = std::vector<int>;
constexpr int kNeverTested = -1;

struct ValidationOptions {
  /// Leave out each group in turn, and no more. By default each has a buffer where the cells of a map are
  /// farther from samples than those are from one another; with `refit` the default is ten folds.
  bool by_group = false;
  std::optional<std::size_t> folds{};
  bool spatial = false;               ///< Folds are made of spatial blocks.
  std::optional<double> holdout{};    ///< The share of the groups to test on, in place of folds.
  std::optional<FitOptions> refit{};  ///< Fit anew for each fold, with these options.
  bool exact = false;
  bool mixed_units = false;  ///< As in `FitOptions`. Distances then mean nothing, so there are no buffers.
  std::uint64_t seed = 1;
  Progress progress{};
  bool knows_domains = false;  ///< They are mapped, so a sample that is left out keeps its own.

  /// Throws if they do not go together.
  void check() const;
};

/// How samples are left out.
struct Scheme {
  static constexpr std::size_t kDefaultFolds = 10;
  static constexpr std::size_t kMostFolds = 1000;
  enum class Kind { kEachGroup, kRandomFolds, kSpatialFolds, kHoldout };

  Scheme(const Samples& samples, const ValidationOptions& options);

  Kind kind = Kind::kEachGroup;
  bool is_closed_form = false;  ///< Then the folds serve only to show how scores vary.
  std::size_t groups = 0;
  std::size_t count = 0;  ///< Of folds.
  Folds folds;
  std::vector<int> units;  ///< What each sample is left out with: its hole, or else its place.
  std::vector<double>
      buffers;  ///< For each sample, a radius in which all is left out, or 0. Empty if none has one.
  /// The lines or holes, if there are too few to show how well the ground between them is known. Otherwise 0.
  std::size_t too_few = 0;
  bool has_holes = false;  ///< Whether the units are holes.
};

/// Predicts each sample from those outside its fold or buffer. Like a cell, it takes the domain of the
/// nearest of those, unless domains are mapped.
Outcomes cross_validate(std::span<const Component> components, const Samples& samples, const Scheme& scheme,
                        const ValidationOptions& options);
inline Outcomes cross_validate(const Model& model, const Samples& samples,
                               const ValidationOptions& options = {}) {
  return cross_validate(std::array{Component{model}}, samples, Scheme(samples, options), options);
}

/// The scores in one kind of ground.
struct PartScores {
  std::string by;    ///< distance, region, roughness or grade.
  std::string name;  ///< As in "the roughest fifth".
  Scores scores;
  double coverage_error;  ///< One standard error, given that neighbours miss together.
};

/// What the outcomes show, overall and for the worst part of the ground.
struct Verdict {
  /// Estimates that explain less of the variation than this are no better than the plain average.
  static constexpr double kLeastExplained = 0.05;
  enum class Intervals { kUnknown, kTrustworthy, kTooNarrow, kTooWide };

  /// `folds` show how scores vary. Without a scheme there are no parts.
  Verdict(const Outcomes& outcomes, const Samples& samples, const Folds& folds,
          const Scheme* scheme = nullptr);

  /// By the distance to the nearest sample that was left in, by region, and for calm, rough, poor and rich
  /// ground as those samples show it. Each has at least twenty samples.
  std::vector<PartScores> parts;
  Intervals intervals = Intervals::kUnknown;
  std::optional<PartScores> narrow_part;  ///< The worst, if intervals hold overall but not there.
  std::optional<PartScores> biased_part;  ///< The worst region, if its bias matters.
  bool is_biased = false;
  double explained = 0;         ///< 1 less the mean squared error over the variance.
  double rank_correlation = 0;  ///< Spearman's, of estimates and values.
  bool is_skewed = false;       ///< Then the ranks decide the next.
  bool is_informative = false;  ///< Better than the plain average.
};

/// Samples that the mixture was not conditioned on. Their errors widen their intervals.
Outcomes test_against(const Mixture& mixture, const Samples& unseen);

/// The scores of each fold that has a prediction.
std::vector<Scores> score_folds(const Outcomes& outcomes, const Folds& folds);
/// The standard deviation of one score over the folds.
double spread_of(const std::vector<Scores>& folds, double Scores::*measure);

}  // namespace krige
