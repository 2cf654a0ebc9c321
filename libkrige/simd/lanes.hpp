#pragma once

#include "libkrige/simd/buffer.hpp"

/// `kLanes` small systems at once: each item below is `kLanes` numbers, the same entry of every system.
namespace krige::simd {

/// A symmetric or lower triangular matrix.
struct LaneMatrix {
  std::size_t size;
  double* diagonal;
  double* below;  ///< Row by row. Null for a diagonal matrix, which only `lane_multiply` takes.
};

constexpr std::size_t items_below(std::size_t size) { return size * (size - 1) / 2; }

/// Cholesky in place, leaving the reciprocal of the factor's diagonal. False if a squared pivot is not above
/// `least` times its diagonal entry.
bool lane_cholesky(const LaneMatrix& a, double least);

/// Solves L x = b in place for `count` vectors, stored one after another.
void lane_whiten(const LaneMatrix& factor, double* vectors, std::size_t count);

/// The last row of L⁻¹.
void lane_last_row(const LaneMatrix& factor, double* row);

/// out = A x, for symmetric A.
void lane_multiply(const LaneMatrix& a, const double* x, double* out);

/// out[i][j] += the dot product of vector i of `a` and vector j of `b`, each of `size` items.
void lane_add_dots(const double* a, std::size_t a_count, const double* b, std::size_t b_count,
                   std::size_t size, double* out);

}  // namespace krige::simd
