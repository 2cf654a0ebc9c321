#include "libkrige/simd/curves.hpp"

#include <array>
#include <cmath>

#include "libkrige/core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libkrige/simd/curves.cpp"
#include <hwy/foreach_target.h>

#include "libkrige/simd/dual-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace krige::simd::HWY_NAMESPACE {

// Rasmussen and Williams 2006, section 4.2; the spherical and cubic are from Chiles and Delfiner.
HWY_INLINE Dual squared_exponential(Dual s, Dual /*p*/) { return exp(-0.5 * s); }

HWY_INLINE Dual exponential(Dual s, Dual /*p*/) { return exp(-sqrt(s)); }

HWY_INLINE Dual matern32(Dual s, Dual /*p*/) {
  const Dual r = sqrt(3 * s);
  const Dual decay = exp(-r);
  // The slope is given, as the general rule would divide by r and cancel near zero.
  return chain(((1 + r) * decay).value, all(-1.5) * decay.value, s);
}

HWY_INLINE Dual matern52(Dual s, Dual /*p*/) {
  const Dual r = sqrt(5 * s);
  const Dual decay = exp(-r);
  return chain(((1 + r + 5.0 / 3 * s) * decay).value, (-5.0 / 6 * (1 + r) * decay).value, s);
}

HWY_INLINE Dual spherical(Dual s, Dual /*p*/) {
  s = at_most_one(s);
  return 1 + sqrt(s) * (-1.5 + 0.5 * s);
}

HWY_INLINE Dual cubic(Dual s, Dual /*p*/) {
  s = at_most_one(s);
  return 1 + s * (-7 + sqrt(s) * (8.75 + s * (-3.5 + 0.75 * s)));
}

HWY_INLINE Dual gamma_exponential(Dual s, Dual gamma) { return exp(-exp(0.5 * gamma * log(s))); }

HWY_INLINE Dual rational_quadratic(Dual s, Dual alpha) {
  return exp(-alpha * log(1 + s * reciprocal(2 * alpha)));
}

HWY_INLINE Dual root(Dual s, Dual /*p*/) { return sqrt(s); }

HWY_INLINE Dual identity(Dual s, Dual /*p*/) { return s; }

HWY_INLINE Dual polynomial(Dual s, Dual degree) {
  Dual power = 1 + s;
  for (int k = static_cast<int>(hn::GetLane(degree.value)); k > 1; --k) power = power * (1 + s);
  return power;
}

template <Dual (*Function)(Dual, Dual), int Derivatives>
void apply_with(double p, double scale, const double* s, std::size_t count, const CurveOutput out) {
  for (std::size_t i = 0; i < count; i += kWidth) {
    const Dual result = scale * Function({load(s + i), all(1), all(0)}, {all(p), all(0), all(1)});
    store(result.value, out.value + i);
    if (Derivatives >= 1) store(result.by_s, out.by_s + i);
    if (Derivatives == 2) store(result.by_p, out.by_p + i);
  }
}

template <Dual (*Function)(Dual, Dual)>
void apply(double p, double scale, const double* s, std::size_t count, const CurveOutput& out) {
  if (out.by_s == nullptr) return apply_with<Function, 0>(p, scale, s, count, out);
  if (out.by_p == nullptr) return apply_with<Function, 1>(p, scale, s, count, out);
  apply_with<Function, 2>(p, scale, s, count, out);
}

void evaluate_here(Curve curve, double p, double scale, const double* s, std::size_t count,
                   const CurveOutput& out) {
  // In the order of `Curve`.
  static constexpr std::array kCurves{apply<squared_exponential>,
                                      apply<exponential>,
                                      apply<matern32>,
                                      apply<matern52>,
                                      apply<spherical>,
                                      apply<cubic>,
                                      apply<gamma_exponential>,
                                      apply<rational_quadratic>,
                                      apply<root>,
                                      apply<identity>,
                                      apply<polynomial>};
  kCurves[static_cast<std::size_t>(curve)](p, scale, s, count, out);
}

/// A double's leading bits are its octave and piece, so they index the table directly.
void look_up_here(const double* table, double at_zero, double scale, const double* s, std::size_t count,
                  const CurveOutput out) {
  constexpr int kShift = 52 - CurveTable::kPieceBits;
  const IntegerTag integers;
  const Vector lowest = all(std::ldexp(1.0, CurveTable::kLowestOctave));
  const Vector highest = all(std::ldexp(1 - 1e-15, CurveTable::kHighestOctave));
  const auto first_piece = hn::ShiftRight<kShift>(hn::BitCast(integers, lowest));
  for (std::size_t i = 0; i < count; i += kWidth) {
    const Vector given = load(s + i);
    const Vector clamped = hn::Min(hn::Max(given, lowest), highest);
    const auto piece = hn::ShiftRight<kShift>(hn::BitCast(integers, clamped));
    const Vector offset = clamped - hn::BitCast(Tag(), hn::ShiftLeft<kShift>(piece));
    const auto at = hn::ShiftLeft<3>(piece - first_piece);
    Vector value = hn::GatherIndex(Tag(), table + CurveTable::kCoefficients - 1, at);
    Vector slope = all(0);
    for (int k = CurveTable::kCoefficients - 2; k >= 0; --k) {
      slope = hn::MulAdd(slope, offset, value);
      value = hn::MulAdd(value, offset, hn::GatherIndex(Tag(), table + k, at));
    }
    store(all(scale) * hn::IfThenElse(given < lowest, all(at_zero), value), out.value + i);
    if (out.by_s != nullptr) store(hn::IfThenElseZero(given == clamped, all(scale) * slope), out.by_s + i);
  }
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace krige::simd {

HWY_EXPORT(evaluate_here);
HWY_EXPORT(look_up_here);

void evaluate(Curve curve, double p, double scale, const double* s, std::size_t count,
              const CurveOutput& out) {
  HWY_DYNAMIC_DISPATCH(evaluate_here)(curve, p, scale, s, count, out);
}

CurveTable::CurveTable(const std::function<double(double)>& function) : at_zero_(function(0)) {
  constexpr std::size_t kPieces = 1 << kPieceBits;
  constexpr std::size_t kOctaves = kHighestOctave - kLowestOctave;
  constexpr std::size_t kStride = 8;  // A cache line for each piece.
  coefficients_.resize(kOctaves * kPieces * kStride);
  parallel_chunks(kOctaves * kPieces, 4 * kPieces, [&](std::size_t begin, std::size_t end) {
    for (std::size_t piece = begin; piece < end; ++piece) {
      const double width = std::ldexp(1.0 / kPieces, kLowestOctave + static_cast<int>(piece / kPieces));
      const double start = width * static_cast<double>(kPieces + piece % kPieces);
      // Newton's form through the Chebyshev nodes, then multiplied out into powers of the offset.
      std::array<double, kCoefficients> nodes{};
      double* c = &coefficients_[piece * kStride];
      for (int k = 0; k < kCoefficients; ++k) {
        nodes[k] = width * (1 - std::cos(std::numbers::pi * (k + 0.5) / kCoefficients)) / 2;
        c[k] = function(start + nodes[k]);
      }
      for (int order = 1; order < kCoefficients; ++order) {
        for (int k = kCoefficients - 1; k >= order; --k)
          c[k] = (c[k] - c[k - 1]) / (nodes[k] - nodes[k - order]);
      }
      for (int order = kCoefficients - 2; order >= 0; --order) {
        for (int k = order; k < kCoefficients - 1; ++k) c[k] -= nodes[order] * c[k + 1];
      }
    }
  });
}

void CurveTable::evaluate(double scale, const double* s, std::size_t count, const CurveOutput& out) const {
  HWY_DYNAMIC_DISPATCH(look_up_here)(coefficients_.data(), at_zero_, scale, s, count, out);
}

}  // namespace krige::simd
#endif
