// Vector arithmetic shared by this folder. Highway includes it once for each instruction set.
#if defined(KRIGE_SIMD_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KRIGE_SIMD_VECTOR_INL
#undef KRIGE_SIMD_VECTOR_INL
#else
#define KRIGE_SIMD_VECTOR_INL
#endif

#include <hwy/highway.h>

#include <numbers>

#include "libkrige/simd/buffer.hpp"

HWY_BEFORE_NAMESPACE();
namespace krige::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kLanes>;
using IntegerTag = hn::RebindToSigned<Tag>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t kWidth = hn::MaxLanes(Tag());

HWY_INLINE Vector load(const double* from) { return hn::LoadU(Tag(), from); }
HWY_INLINE void store(Vector value, double* to) { hn::StoreU(value, Tag(), to); }
HWY_INLINE Vector all(double value) { return hn::Set(Tag(), value); }

/// Adding this to a number leaves the nearest integer in its low bits.
constexpr double kShifter = 0x1.8p52;

/// e^x to 1e-14, for x up to 700. It stops at e^-100, so that later products never turn subnormal and slow.
HWY_INLINE Vector exp(Vector x) {
  x = hn::Max(x, all(-100));
  const Vector shifter = all(kShifter);
  const Vector shifted = hn::MulAdd(x, all(std::numbers::log2e), shifter);
  const Vector r = hn::NegMulAdd(shifted - shifter, all(std::numbers::ln2), x);
  // Taylor's series, as two chains that run side by side.
  const Vector square = r * r;
  Vector odd = all(1.0 / 39916800);
  Vector even = all(1.0 / 3628800);
  for (const double factorial : {362880.0, 5040.0, 120.0, 6.0, 1.0})
    odd = hn::MulAdd(odd, square, all(1 / factorial));
  for (const double factorial : {40320.0, 720.0, 24.0, 2.0, 1.0})
    even = hn::MulAdd(even, square, all(1 / factorial));
  const auto exponent = hn::ShiftLeft<52>(hn::BitCast(IntegerTag(), shifted));
  return hn::BitCast(Tag(), hn::BitCast(IntegerTag(), hn::MulAdd(odd, r, even)) + exponent);
}

/// To 1e-15, for positive x that is not subnormal. With x = 2^k m and m near 1, it sums the series of atanh.
HWY_INLINE Vector log(Vector x) {
  const IntegerTag integers;
  const auto bits = hn::BitCast(integers, x);
  const auto k = hn::ShiftRight<52>(bits - hn::BitCast(integers, all(std::numbers::sqrt2 / 2)));
  const Vector m = hn::BitCast(Tag(), bits - hn::ShiftLeft<52>(k));
  const Vector t = (m - all(1)) / (m + all(1));
  const Vector square = t * t;
  Vector series = all(2.0 / 17);
  for (int power = 15; power > 0; power -= 2) series = hn::MulAdd(series, square, all(2.0 / power));
  const Vector exponent = hn::BitCast(Tag(), k + hn::BitCast(integers, all(kShifter))) - all(kShifter);
  return hn::MulAdd(exponent, all(std::numbers::ln2), t * series);
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
