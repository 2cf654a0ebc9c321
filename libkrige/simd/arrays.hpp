#pragma once

#include <array>
#include <span>

#include "libkrige/simd/buffer.hpp"

/// Array in, array out. Every `count` is a multiple of `kLanes`.
namespace krige::simd {

struct Product {
  double weight;
  const double* first;
  const double* second = nullptr;  ///< Absent means 1.
};

/// out = the sum of weight * first * second. `out` may be one of the inputs.
void sum_products(std::span<const Product> products, std::size_t count, double* out);

inline void sum_products(std::initializer_list<Product> products, std::size_t count, double* out) {
  sum_products(std::span(products.begin(), products.size()), count, out);
}

/// The weights of xx, xy, yy, xz, yz and zz, and where their sum goes.
struct QuadraticForm {
  std::array<double, 6> weights;
  double* out;
};

/// Writes a form of two or three coordinates, of which k is at `points + k * stride`.
void evaluate_form(const double* points, std::size_t stride, std::size_t dims, std::size_t count,
                   const QuadraticForm& form);

/// Writes `scale` times each of several forms, likewise.
void scaled_forms(const double* points, std::size_t stride, std::size_t dims, const double* scale,
                  std::size_t count, std::span<const QuadraticForm> forms);

double dot(const double* a, const double* b, std::size_t count);

/// out[q][i] = the squared distance of point i from offset q. Coordinate k of the points is at `points + k *
/// stride`, and `offsets` holds `dims` numbers for each. `count` is a multiple of `kPanel`.
void squared_distances(const double* points, std::size_t stride, std::size_t dims, std::size_t count,
                       std::span<const double> offsets, double* out);

/// out[i][j] = a[i] - b[j], for i below `rows` and j below `kPanel`.
void panel_differences(const double* a, std::size_t rows, const double* b, double* out);

/// a[i] - b[j] for each i from `begin` to `end` and each j below i, in that order. Each item is `kLanes`
/// wide.
void triangle_differences(const double* a, const double* b, std::size_t begin, std::size_t end, double* out);

}  // namespace krige::simd
