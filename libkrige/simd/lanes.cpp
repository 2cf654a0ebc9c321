#include "libkrige/simd/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libkrige/simd/lanes.cpp"
#include <hwy/foreach_target.h>

#include "libkrige/simd/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace krige::simd::HWY_NAMESPACE {

/// Finds entry j of some rows, whose earlier entries are done. They share each load of the factor's row j.
template <std::size_t Rows>
HWY_INLINE void eliminate(const double* pivot_row, Vector inverse_pivot, std::size_t j, double* row,
                          std::size_t step, std::size_t step_growth) {
  double* rows[Rows];
  Vector sums[Rows];
  for (std::size_t r = 0; r < Rows; ++r, row += step, step += step_growth) {
    rows[r] = row;
    sums[r] = load(row + j * kLanes);
  }
  for (std::size_t k = 0; k < j * kLanes; k += kLanes) {
    const Vector shared = load(pivot_row + k);
    for (std::size_t r = 0; r < Rows; ++r) sums[r] = hn::NegMulAdd(load(rows[r] + k), shared, sums[r]);
  }
  for (std::size_t r = 0; r < Rows; ++r) store(sums[r] * inverse_pivot, rows[r] + j * kLanes);
}

/// The same for `count` rows, each `step` after the last; in a triangle the step grows.
HWY_INLINE void eliminate_all(const double* pivot_row, Vector inverse_pivot, std::size_t j, double* row,
                              std::size_t count, std::size_t step, std::size_t step_growth) {
  for (; count >= 6; count -= 6) {
    eliminate<6>(pivot_row, inverse_pivot, j, row, step, step_growth);
    row += 6 * step + 15 * step_growth;
    step += 6 * step_growth;
  }
  if (count == 5) eliminate<5>(pivot_row, inverse_pivot, j, row, step, step_growth);
  if (count == 4) eliminate<4>(pivot_row, inverse_pivot, j, row, step, step_growth);
  if (count == 3) eliminate<3>(pivot_row, inverse_pivot, j, row, step, step_growth);
  if (count == 2) eliminate<2>(pivot_row, inverse_pivot, j, row, step, step_growth);
  if (count == 1) eliminate<1>(pivot_row, inverse_pivot, j, row, step, step_growth);
}

HWY_INLINE Vector dot_items(const double* a, const double* b, std::size_t size) {
  Vector even = all(0);
  Vector odd = all(0);
  std::size_t k = 0;
  for (; k + kLanes < size * kLanes; k += 2 * kLanes) {
    even = hn::MulAdd(load(a + k), load(b + k), even);
    odd = hn::MulAdd(load(a + k + kLanes), load(b + k + kLanes), odd);
  }
  if (k < size * kLanes) even = hn::MulAdd(load(a + k), load(b + k), even);
  return even + odd;
}

bool lane_cholesky_here(const LaneMatrix a, double least) {
  for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
    for (std::size_t j = 0; j < a.size; ++j) {
      double* row = a.below + items_below(j) * kLanes + lane;
      const Vector entry = load(a.diagonal + j * kLanes + lane);
      const Vector pivot = entry - dot_items(row, row, j);
      if (!hn::AllTrue(Tag(), pivot > entry * all(least))) return false;
      const Vector inverse = all(1) / hn::Sqrt(pivot);
      store(inverse, a.diagonal + j * kLanes + lane);
      eliminate_all(row, inverse, j, row + j * kLanes, a.size - j - 1, (j + 1) * kLanes, kLanes);
    }
  }
  return true;
}

void lane_whiten_here(const LaneMatrix factor, double* vectors, std::size_t count) {
  for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
    for (std::size_t j = 0; j < factor.size; ++j) {
      eliminate_all(factor.below + items_below(j) * kLanes + lane, load(factor.diagonal + j * kLanes + lane),
                    j, vectors + lane, count, factor.size * kLanes, 0);
    }
  }
}

void lane_last_row_here(const LaneMatrix factor, double* HWY_RESTRICT row) {
  for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
    for (std::size_t i = 0; i < factor.size; ++i)
      store(all(i + 1 == factor.size ? 1 : 0), row + i * kLanes + lane);
    for (std::size_t i = factor.size; i-- > 0;) {
      const Vector x = load(row + i * kLanes + lane) * load(factor.diagonal + i * kLanes + lane);
      store(x, row + i * kLanes + lane);
      const double* entries = factor.below + items_below(i) * kLanes;
      for (std::size_t j = lane; j < i * kLanes; j += kLanes) {
        store(hn::NegMulAdd(load(entries + j), x, load(row + j)), row + j);
      }
    }
  }
}

void lane_multiply_here(const LaneMatrix a, const double* HWY_RESTRICT x, double* HWY_RESTRICT out) {
  for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
    for (std::size_t i = 0; i < a.size; ++i) {
      const Vector own = load(x + i * kLanes + lane);
      Vector sum = load(a.diagonal + i * kLanes + lane) * own;
      for (std::size_t j = lane; j < i * kLanes && a.below != nullptr; j += kLanes) {
        const Vector entry = load(a.below + items_below(i) * kLanes + j);
        sum = hn::MulAdd(entry, load(x + j), sum);
        store(hn::MulAdd(entry, own, load(out + j)), out + j);
      }
      store(sum, out + i * kLanes + lane);
    }
  }
}

void lane_add_dots_here(const double* a, std::size_t a_count, const double* b, std::size_t b_count,
                        std::size_t size, double* out) {
  for (std::size_t i = 0; i < a_count; ++i) {
    for (std::size_t j = 0; j < b_count; ++j, out += kLanes) {
      for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
        const Vector sum = dot_items(a + i * size * kLanes + lane, b + j * size * kLanes + lane, size);
        store(load(out + lane) + sum, out + lane);
      }
    }
  }
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace krige::simd {

HWY_EXPORT(lane_cholesky_here);
HWY_EXPORT(lane_whiten_here);
HWY_EXPORT(lane_last_row_here);
HWY_EXPORT(lane_multiply_here);
HWY_EXPORT(lane_add_dots_here);

bool lane_cholesky(const LaneMatrix& a, double least) {
  return HWY_DYNAMIC_DISPATCH(lane_cholesky_here)(a, least);
}

void lane_whiten(const LaneMatrix& factor, double* vectors, std::size_t count) {
  HWY_DYNAMIC_DISPATCH(lane_whiten_here)(factor, vectors, count);
}

void lane_last_row(const LaneMatrix& factor, double* row) {
  HWY_DYNAMIC_DISPATCH(lane_last_row_here)(factor, row);
}

void lane_multiply(const LaneMatrix& a, const double* x, double* out) {
  HWY_DYNAMIC_DISPATCH(lane_multiply_here)(a, x, out);
}

void lane_add_dots(const double* a, std::size_t a_count, const double* b, std::size_t b_count,
                   std::size_t size, double* out) {
  HWY_DYNAMIC_DISPATCH(lane_add_dots_here)(a, a_count, b, b_count, size, out);
}

}  // namespace krige::simd
#endif
