#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "libkrige/plan/bounds.hpp"

namespace krige {

/// All but the first are baselines to compare with.
enum class Search { kKriging, kRandom, kGrid, kResponseSurface };

struct OptimiseOptions {
  bool minimise = true;
  Search search = Search::kKriging;
  std::string criterion = "ei";  ///< A pointwise one.
  /// Evaluations that are spread evenly before a model guides the rest. By default 2 x coordinates + 2, up
  /// to 20.
  std::optional<std::size_t> initial{};
  std::size_t budget = 100;  ///< Sets the levels of a grid search. `optimise` fills it in.
  std::uint64_t seed = 1;
  Progress progress{};
};

/// What a function answers. A plain number converts to it.
struct Reading {
  Reading(double number, std::vector<double> slopes = {})  // NOLINT: a number is a reading
      : value(number), gradient(std::move(slopes)) {}

  double value;                  ///< Not finite for a failure.
  std::vector<double> gradient;  ///< By each coordinate, in its own units. May be empty.
};

struct Experiment {
  std::vector<double> place;
  Reading reading;
  std::string failure{};  ///< Empty unless the function threw, or gave no finite value.
};

struct BestFound {
  std::vector<double> place;  ///< One that was evaluated.
  double value;               ///< The model's estimate there, in which noise is averaged out.
  std::vector<Experiment> evaluations;
};

/// Ask-and-tell optimisation of a costly, perhaps noisy function.
class Optimiser {
 public:
  explicit Optimiser(std::vector<Bound> bounds, OptimiseOptions options = {});

  /// Places to evaluate next. Those not yet told of count as pending, so several workers may ask in turn.
  /// There are fewer only if whole-number coordinates have no other values left.
  Points ask(std::size_t count = 1);
  /// The place need not have been asked for. The search keeps away from failures.
  void tell(std::span<const double> place, Reading reading, std::string failure = {});

  [[nodiscard]] const std::vector<Experiment>& evaluations() const { return evaluations_; }
  /// Throws if no evaluation has succeeded.
  BestFound best();

 private:
  [[nodiscard]] std::size_t initial_count() const;
  [[nodiscard]] Samples samples() const;
  /// Empty while the readings cannot support a model.
  std::optional<Posterior> surrogate();
  [[nodiscard]] std::vector<double> unguided(std::size_t index) const;
  [[nodiscard]] bool is_known(std::span<const double> place) const;

  std::vector<Bound> bounds_;
  OptimiseOptions options_;
  std::vector<Experiment> evaluations_;
  std::vector<std::vector<double>> pending_;
  std::size_t unguided_count_ = 0;
  std::optional<Model> model_;
  std::size_t fitted_count_ = 0;
};

/// Spends `budget` evaluations. One that throws or is not finite is kept as a failure, and the search goes
/// on.
BestFound optimise(const std::function<Reading(std::span<const double>)>& function, std::vector<Bound> bounds,
                   std::size_t budget, OptimiseOptions options = {});

}  // namespace krige
