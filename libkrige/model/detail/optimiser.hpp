#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <vector>

namespace krige {

struct Evaluation {
  double value = 0;
  std::vector<double> gradient{};
  /// Approximates minus the Hessian, row by row. Positive semi-definite.
  std::vector<double> information{};
};

/// Empty where the function cannot be evaluated.
using Objective = std::function<std::optional<Evaluation>(const std::vector<double>&)>;

struct Bounds {
  std::vector<double> lower;
  std::vector<double> upper;
};

struct Optimum {
  std::vector<double> point;
  Evaluation evaluation;
  bool converged = false;
  bool blocked = false;  ///< It stopped short where the function could not be evaluated.
  int evaluations = 0;
  double remaining_gain = 0;  ///< The gain still predicted, if it gave up.
  double start_value = 0;
};

/// Fisher scoring within bounds and a trust region, with BFGS corrections since a misspecified model's
/// Hessian differs from its information. It stops when the predicted gain is below `tolerance`, or gives up
/// when that is far short of `goal`. Empty if the start cannot be evaluated.
std::optional<Optimum> maximise(const Objective& objective, std::vector<double> start, const Bounds& bounds,
                                double tolerance, double goal = -HUGE_VAL);

/// The inverse of an information matrix. Unidentified directions get a huge variance.
std::vector<double> invert_information(const std::vector<double>& information, std::size_t size);

}  // namespace krige
