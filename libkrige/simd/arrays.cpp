#include "libkrige/simd/arrays.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libkrige/simd/arrays.cpp"
#include <hwy/foreach_target.h>

#include "libkrige/simd/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace krige::simd::HWY_NAMESPACE {

template <std::size_t Vectors>
HWY_INLINE void sum_products_at(std::span<const Product> products, std::size_t at, double* out) {
  Vector sums[Vectors];
  for (Vector& sum : sums) sum = all(0);
  for (const Product& product : products) {
    const Vector weight = all(product.weight);
    for (std::size_t v = 0; v < Vectors; ++v) {
      const Vector first = load(product.first + at + v * kWidth);
      const Vector term = product.second != nullptr ? first * load(product.second + at + v * kWidth) : first;
      sums[v] = hn::MulAdd(weight, term, sums[v]);
    }
  }
  for (std::size_t v = 0; v < Vectors; ++v) store(sums[v], out + at + v * kWidth);
}

void sum_products_here(std::span<const Product> products, std::size_t count, double* out) {
  std::size_t at = 0;
  for (; at + 8 * kWidth <= count; at += 8 * kWidth) sum_products_at<8>(products, at, out);
  for (; at < count; at += kWidth) sum_products_at<1>(products, at, out);
}

template <std::size_t Dims>
void evaluate_form_in(const double* points, std::size_t stride, std::size_t count, const QuadraticForm form) {
  for (std::size_t at = 0; at < count; at += kWidth) {
    Vector sum = all(0);
    for (std::size_t column = 0, k = 0; column < Dims; ++column) {
      Vector inner = all(form.weights[k++]) * load(points + at);
      for (std::size_t row = 1; row <= column; ++row)
        inner = hn::MulAdd(all(form.weights[k++]), load(points + row * stride + at), inner);
      sum = hn::MulAdd(inner, load(points + column * stride + at), sum);
    }
    store(sum, form.out + at);
  }
}

void evaluate_form_here(const double* points, std::size_t stride, std::size_t dims, std::size_t count,
                        const QuadraticForm& form) {
  (dims == 2 ? evaluate_form_in<2> : evaluate_form_in<3>)(points, stride, count, form);
}

template <std::size_t Dims>
void scaled_forms_in(const double* points, std::size_t stride, const double* scale, std::size_t count,
                     std::span<const QuadraticForm> forms) {
  constexpr std::size_t kTerms = Dims * (Dims + 1) / 2;
  for (std::size_t at = 0; at < count; at += kWidth) {
    Vector terms[kTerms];
    for (std::size_t column = 0, k = 0; column < Dims; ++column) {
      const Vector scaled = load(scale + at) * load(points + column * stride + at);
      for (std::size_t row = 0; row <= column; ++row) terms[k++] = scaled * load(points + row * stride + at);
    }
    for (const QuadraticForm& form : forms) {
      Vector sum = all(form.weights[0]) * terms[0];
      for (std::size_t k = 1; k < kTerms; ++k) sum = hn::MulAdd(all(form.weights[k]), terms[k], sum);
      store(sum, form.out + at);
    }
  }
}

void scaled_forms_here(const double* points, std::size_t stride, std::size_t dims, const double* scale,
                       std::size_t count, std::span<const QuadraticForm> forms) {
  (dims == 2 ? scaled_forms_in<2> : scaled_forms_in<3>)(points, stride, scale, count, forms);
}

double dot_here(const double* a, const double* b, std::size_t count) {
  Vector sums[4] = {all(0), all(0), all(0), all(0)};
  std::size_t at = 0;
  while (at + 4 * kWidth <= count) {
    for (Vector& sum : sums) {
      sum = hn::MulAdd(load(a + at), load(b + at), sum);
      at += kWidth;
    }
  }
  for (; at < count; at += kWidth) sums[0] = hn::MulAdd(load(a + at), load(b + at), sums[0]);
  return hn::GetLane(hn::SumOfLanes(Tag(), sums[0] + sums[1] + sums[2] + sums[3]));
}

void squared_distances_here(const double* points, std::size_t stride, std::size_t dims, std::size_t count,
                            std::span<const double> offsets, double* HWY_RESTRICT out) {
  for (std::size_t first = 0; first < offsets.size(); first += dims, out += count) {
    for (std::size_t i = 0; i < count; i += 4 * kWidth) {
      Vector sums[4] = {all(0), all(0), all(0), all(0)};
      for (std::size_t k = 0; k < dims; ++k) {
        for (std::size_t v = 0; v < 4; ++v) {
          const Vector gap = load(points + k * stride + i + v * kWidth) - all(offsets[first + k]);
          sums[v] = hn::MulAdd(gap, gap, sums[v]);
        }
      }
      for (std::size_t v = 0; v < 4; ++v) store(sums[v], out + i + v * kWidth);
    }
  }
}

void panel_differences_here(const double* a, std::size_t rows, const double* HWY_RESTRICT b,
                            double* HWY_RESTRICT out) {
  for (std::size_t i = 0; i < rows; ++i) {
    const Vector from = all(a[i]);
    for (std::size_t j = 0; j < kPanel; j += kWidth) store(from - load(b + j), out + i * kPanel + j);
  }
}

void triangle_differences_here(const double* a, const double* b, std::size_t begin, std::size_t end,
                               double* HWY_RESTRICT out) {
  for (std::size_t i = begin; i < end; out += i * kLanes, ++i) {
    for (std::size_t lane = 0; lane < kLanes; lane += kWidth) {
      const Vector from = load(a + i * kLanes + lane);
      for (std::size_t j = lane; j < i * kLanes; j += kLanes) store(from - load(b + j), out + j);
    }
  }
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace krige::simd {

HWY_EXPORT(sum_products_here);
HWY_EXPORT(evaluate_form_here);
HWY_EXPORT(scaled_forms_here);
HWY_EXPORT(dot_here);
HWY_EXPORT(squared_distances_here);
HWY_EXPORT(panel_differences_here);
HWY_EXPORT(triangle_differences_here);

void sum_products(std::span<const Product> products, std::size_t count, double* out) {
  HWY_DYNAMIC_DISPATCH(sum_products_here)(products, count, out);
}

void evaluate_form(const double* points, std::size_t stride, std::size_t dims, std::size_t count,
                   const QuadraticForm& form) {
  HWY_DYNAMIC_DISPATCH(evaluate_form_here)(points, stride, dims, count, form);
}

void scaled_forms(const double* points, std::size_t stride, std::size_t dims, const double* scale,
                  std::size_t count, std::span<const QuadraticForm> forms) {
  HWY_DYNAMIC_DISPATCH(scaled_forms_here)(points, stride, dims, scale, count, forms);
}

double dot(const double* a, const double* b, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(dot_here)(a, b, count);
}

void squared_distances(const double* points, std::size_t stride, std::size_t dims, std::size_t count,
                       std::span<const double> offsets, double* out) {
  HWY_DYNAMIC_DISPATCH(squared_distances_here)(points, stride, dims, count, offsets, out);
}

void panel_differences(const double* a, std::size_t rows, const double* b, double* out) {
  HWY_DYNAMIC_DISPATCH(panel_differences_here)(a, rows, b, out);
}

void triangle_differences(const double* a, const double* b, std::size_t begin, std::size_t end, double* out) {
  HWY_DYNAMIC_DISPATCH(triangle_differences_here)(a, b, begin, end, out);
}

}  // namespace krige::simd
#endif
