// Numbers that carry their derivative, so that each shape is written once. Where the derivative is not
// stored, the compiler drops its arithmetic.
#if defined(KRIGE_SIMD_DUAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KRIGE_SIMD_DUAL_INL
#undef KRIGE_SIMD_DUAL_INL
#else
#define KRIGE_SIMD_DUAL_INL
#endif

#include "libkrige/simd/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace krige::simd::HWY_NAMESPACE {

struct Dual {
  Vector value;
  Vector slope;
};

HWY_INLINE Dual operator-(Dual a) { return {hn::Neg(a.value), hn::Neg(a.slope)}; }
HWY_INLINE Dual operator+(Dual a, Dual b) { return {a.value + b.value, a.slope + b.slope}; }
HWY_INLINE Dual operator+(double a, Dual b) { return {all(a) + b.value, b.slope}; }
HWY_INLINE Dual operator*(double a, Dual b) { return {all(a) * b.value, all(a) * b.slope}; }
HWY_INLINE Dual operator*(Dual a, Dual b) {
  return {a.value * b.value, hn::MulAdd(a.slope, b.value, a.value * b.slope)};
}

HWY_INLINE Dual reciprocal(Dual a) {
  const Vector inverse = all(1) / a.value;
  return {inverse, hn::Neg(a.slope) * inverse * inverse};
}

HWY_INLINE Dual exp(Dual a) {
  const Vector value = exp(a.value);
  return {value, value * a.slope};
}

/// Zero is nudged up, so that the slope there is finite and vanishes when multiplied by a zero lag.
HWY_INLINE Vector positive(Vector x) { return hn::Max(x, all(1e-280)); }

HWY_INLINE Dual sqrt(Dual a) {
  const Vector root = hn::Sqrt(positive(a.value));
  return {root, all(0.5) * a.slope / root};
}

HWY_INLINE Dual log(Dual a) { return {log(positive(a.value)), a.slope / positive(a.value)}; }

HWY_INLINE Dual at_most_one(Dual a) {
  return {hn::Min(a.value, all(1)), hn::IfThenElseZero(a.value < all(1), a.slope)};
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
