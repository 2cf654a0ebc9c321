#pragma once

#include <functional>
#include <vector>

#include "libkrige/simd/buffer.hpp"

namespace krige::simd {

/// The functions that kernels are made of. Each takes s, the squared distance in units of the length, and
/// some a parameter p. The formulas are in curves.cpp.
enum class Curve {
  kSquaredExponential,
  kExponential,
  kMatern32,
  kMatern52,
  kSpherical,
  kCubic,
  kGammaExponential,
  kRationalQuadratic,
  kRoot,
  kIdentity,
  kPolynomial,
};

/// Where to write `scale` times a curve and its derivatives. Those that are null are not computed,
/// and `by_p` needs `by_s`.
struct CurveOutput {
  double* value;
  double* by_s = nullptr;
  double* by_p = nullptr;
};

void evaluate(Curve curve, double p, double scale, const double* s, std::size_t count,
              const CurveOutput& out);

/// A costly function of s, such as a Bessel function, as polynomials on pieces of each octave: accurate to
/// about 1e-12 for a correlation, even one that is not smooth at zero.
class CurveTable {
 public:
  static constexpr int kLowestOctave = -50;  ///< Below it, the function's value at zero is used.
  static constexpr int kHighestOctave = 14;  ///< Above it, the last value.
  static constexpr int kPieceBits = 4;
  static constexpr int kCoefficients = 6;

  explicit CurveTable(const std::function<double(double)>& function);

  /// Fills `out.value` and `out.by_s`.
  void evaluate(double scale, const double* s, std::size_t count, const CurveOutput& out) const;

 private:
  double at_zero_;
  std::vector<double> coefficients_;
};

}  // namespace krige::simd
