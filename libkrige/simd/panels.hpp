#pragma once

#include "libkrige/simd/buffer.hpp"

/// The steps of dense algebra, on blocks whose rows are `kPanel` numbers long. Only their first `columns` are
/// sure to be worked on.
namespace krige::simd {

/// c[i] += sign * the sum over k of a[k][i] * b[k], for i below `rows` and k below `depth`.
void multiply_add(double sign, const double* a, const double* b, std::size_t depth, std::size_t rows,
                  std::size_t columns, double* c);

/// c[i] -= the sum over k of a[i][k] * b[k], likewise, for all columns.
void subtract_flipped(const double* a, const double* b, std::size_t depth, std::size_t rows, double* c);

/// Solves transpose(upper) * x = b in place, for the first `rows` rows.
void solve_block(const double* upper, std::size_t rows, std::size_t columns, double* b);

/// Cholesky in place, into the upper triangle. False if a squared pivot is not above its `least`.
bool factor_block(double* a, std::size_t rows, const double* least);

/// out[j] += sign * the sum over k of a[k][j]^2, for k below `depth`.
void add_column_squares(double sign, const double* a, std::size_t depth, double* out);

/// Writes the mean of each row's four quarters to the same row of `out`, from the given column.
void average_quarters(const double* a, std::size_t rows, double* out, std::size_t column);

}  // namespace krige::simd
