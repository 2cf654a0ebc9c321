#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "libkrige/kernel/pairs.hpp"
#include "libkrige/kernel/unknowns.hpp"

namespace krige {

/// One factor, ready to evaluate on many pairs. Sill, lengths and rotation are applied here, for every shape.
class FactorEvaluator {
 public:
  /// Derivatives are prepared for the given unknowns, all of this factor.
  FactorEvaluator(const Factor& factor, std::size_t dims, std::span<const Unknown> unknowns);

  void evaluate(const Pairs& pairs, const KernelOutput& out) const;

 private:
  /// The terms weight * u[row] * v[column] of uᵀMv.
  struct Entry {
    double weight;
    std::size_t row;
    std::size_t column;
  };
  using Form = std::vector<Entry>;

  /// How the squared scaled distance s moves with an unknown: by a multiple of itself, or by a form.
  struct Derivative {
    Role role;
    double multiple = 0;
    Form form{};
  };

  [[nodiscard]] Form form_of(const std::vector<double>& left, const std::vector<double>& right) const;
  static void apply(const Form& form, Arrays u, Arrays v, std::size_t count, double* out);
  void curve(double scale, const double* s, std::size_t count, const simd::CurveOutput& out) const;
  /// Writes, or adds, `weight` times the curve at uᵀMv.
  void add_curve(double weight, Arrays u, Arrays v, std::size_t count, bool add,
                 const KernelOutput& out) const;

  void share_among_variables(const Pairs& pairs, double* values) const;
  void keep_within_sources(const Pairs& pairs, double* values) const;
  void evaluate_unscaled(const Pairs& pairs, const KernelOutput& out) const;
  /// Rotates and scales each lag once, not once for each point of the support.
  void average_over_support(const Pairs& pairs, double* out) const;

  Factor factor_;
  std::size_t dims_;
  std::vector<double> cross_table_;
  simd::Curve curve_;
  std::vector<double> scaled_axes_;
  Form form_;
  std::vector<Derivative> derivatives_;
  /// For a Matérn of general smoothness: its values, and their derivative by the smoothness.
  std::shared_ptr<const simd::CurveTable> table_;
  std::optional<simd::CurveTable> table_by_exponent_;
};

}  // namespace krige
