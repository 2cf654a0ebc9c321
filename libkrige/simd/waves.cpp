#include "libkrige/simd/waves.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libkrige/simd/waves.cpp"
#include <hwy/foreach_target.h>

#include "libkrige/simd/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace krige::simd::HWY_NAMESPACE {

/// Half of the wave's angle, within a quarter turn of zero, where Taylor's series are good to 1e-9.
HWY_INLINE Vector half_angle(const double* wave, std::size_t dims, double phase, const double* places) {
  Vector turns = all(phase);
  for (std::size_t k = 0; k < dims; ++k)
    turns = hn::MulAdd(all(wave[2 + k]), load(places + k * kPanel), turns);
  return (turns - hn::Round(turns)) * all(std::numbers::pi);
}

HWY_INLINE Vector small_sine(Vector x) {
  Vector sum = all(1.0 / 6227020800);
  for (const double factorial : {-39916800.0, 362880.0, -5040.0, 120.0, -6.0, 1.0})
    sum = hn::MulAdd(sum, x * x, all(1 / factorial));
  return sum * x;
}

HWY_INLINE Vector small_cosine(Vector x) {
  Vector sum = all(-1.0 / 87178291200);
  for (const double factorial : {479001600.0, -3628800.0, 40320.0, -720.0, 24.0, -2.0, 1.0})
    sum = hn::MulAdd(sum, x * x, all(1 / factorial));
  return sum;
}

void sum_waves_here(const Waves& waves, const double* places, double* out) {
  for (std::size_t j = 0; j < kPanel; j += 4 * kWidth) {
    Vector sums[4] = {all(0), all(0), all(0), all(0)};
    for (std::size_t w = 0; w < waves.count; ++w) {
      const double* wave = waves.numbers + w * (waves.dims + 2);
      for (std::size_t v = 0; v < 4; ++v) {
        const Vector sine = small_sine(half_angle(wave, waves.dims, wave[1], places + j + v * kWidth));
        sums[v] = hn::MulAdd(all(wave[0]), hn::NegMulAdd(sine + sine, sine, all(1)), sums[v]);
      }
    }
    for (std::size_t v = 0; v < 4; ++v) store(sums[v], out + j + v * kWidth);
  }
}

void split_waves_here(const Waves& waves, const double* places, bool first, double* HWY_RESTRICT out) {
  for (std::size_t w = 0; w < waves.count; ++w, out += 2 * kPanel) {
    const double* wave = waves.numbers + w * (waves.dims + 2);
    for (std::size_t j = 0; j < kPanel; j += kWidth) {
      const Vector angle = half_angle(wave, waves.dims, first ? wave[1] : 0, places + j);
      const Vector sine = small_sine(angle);
      store(all(first ? wave[0] : 1) * hn::NegMulAdd(sine + sine, sine, all(1)), out + j);
      store(all(first ? -2 * wave[0] : 2) * sine * small_cosine(angle), out + kPanel + j);
    }
  }
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace krige::simd {

HWY_EXPORT(sum_waves_here);
HWY_EXPORT(split_waves_here);

void sum_waves(const Waves& waves, const double* places, double* out) {
  HWY_DYNAMIC_DISPATCH(sum_waves_here)(waves, places, out);
}

void split_waves(const Waves& waves, const double* places, bool first, double* out) {
  HWY_DYNAMIC_DISPATCH(split_waves_here)(waves, places, first, out);
}

}  // namespace krige::simd
#endif
