#include "libkrige/simd/panels.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "libkrige/simd/panels.cpp"
#include <hwy/foreach_target.h>

#include "libkrige/simd/vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace krige::simd::HWY_NAMESPACE {

/// Vectors across a tile of four rows: its sums fill half the registers.
constexpr std::size_t kAcross = kWidth == 8 ? 4 : 2;

/// Narrower blocks take narrower tiles. With under eight sums, each would wait for its last step, so the
/// narrowest is taller.
template <std::size_t Across>
constexpr std::size_t kTall = Across == 1 ? 8 : 4;

/// Calls `work` with the number of vectors across a tile, as a constant.
template <typename Work>
HWY_INLINE void with_tile_for(std::size_t columns, const Work& work) {
  if (columns <= kWidth) return work(std::integral_constant<std::size_t, 1>());
  if (columns <= kPanel / 2) return work(std::integral_constant<std::size_t, 2>());
  work(std::integral_constant<std::size_t, kAcross>());
}

/// Part of a block, held in registers.
template <std::size_t Rows, std::size_t Across>
struct Tile {
  Vector cells[Rows][Across];

  HWY_INLINE explicit Tile(const double* from) {
    for (std::size_t i = 0; i < Rows; ++i) {
      for (std::size_t v = 0; v < Across; ++v) cells[i][v] = load(from + i * kPanel + v * kWidth);
    }
  }

  HWY_INLINE void write(double* to) const {
    for (std::size_t i = 0; i < Rows; ++i) {
      for (std::size_t v = 0; v < Across; ++v) store(cells[i][v], to + i * kPanel + v * kWidth);
    }
  }

  /// Takes a[k][i] times b[k] for row i, or with `Flipped` a[i][k].
  template <bool Subtract, bool Flipped = false>
  HWY_INLINE void accumulate(const double* a, const double* b, std::size_t depth) {
    for (std::size_t k = 0; k < depth; ++k, a += Flipped ? 1 : kPanel, b += kPanel) {
      Vector row[Across];
      for (std::size_t v = 0; v < Across; ++v) row[v] = load(b + v * kWidth);
      for (std::size_t i = 0; i < Rows; ++i) {
        const Vector weight = all(a[Flipped ? i * kPanel : i]);
        for (std::size_t v = 0; v < Across; ++v) {
          cells[i][v] =
              Subtract ? hn::NegMulAdd(weight, row[v], cells[i][v]) : hn::MulAdd(weight, row[v], cells[i][v]);
        }
      }
    }
  }
};

template <std::size_t Rows, std::size_t Across, bool Subtract>
HWY_INLINE void multiply_rows(const double* a, const double* b, std::size_t depth, std::size_t columns,
                              double* c) {
  for (std::size_t j = 0; j < columns; j += Across * kWidth) {
    Tile<Rows, Across> tile(c + j);
    tile.template accumulate<Subtract>(a, b + j, depth);
    tile.write(c + j);
  }
}

template <std::size_t Across, bool Subtract>
void multiply_block(const double* a, const double* b, std::size_t depth, std::size_t rows,
                    std::size_t columns, double* c) {
  constexpr std::size_t kDepth = 64;  // This much of a and b stays in the first cache.
  for (std::size_t k = 0; k < depth; k += kDepth, a += kDepth * kPanel, b += kDepth * kPanel) {
    const std::size_t part = std::min(kDepth, depth - k);
    std::size_t i = 0;
    for (; i + kTall<Across> <= rows; i += kTall<Across>)
      multiply_rows<kTall<Across>, Across, Subtract>(a + i, b, part, columns, c + i * kPanel);
    for (; i + 2 <= rows; i += 2) multiply_rows<2, Across, Subtract>(a + i, b, part, columns, c + i * kPanel);
    if (i < rows) multiply_rows<1, Across, Subtract>(a + i, b, part, columns, c + i * kPanel);
  }
}

void multiply_add_here(double sign, const double* a, const double* b, std::size_t depth, std::size_t rows,
                       std::size_t columns, double* c) {
  with_tile_for(columns, [&](auto across) {
    (sign < 0 ? multiply_block<across, true> : multiply_block<across, false>)(a, b, depth, rows, columns, c);
  });
}

template <std::size_t Rows, std::size_t Across>
HWY_INLINE void solve_rows(const double* upper, std::size_t first, std::size_t columns, double* b) {
  const double* corner = upper + first * kPanel + first;
  for (std::size_t j = 0; j < columns; j += Across * kWidth) {
    Tile<Rows, Across> tile(b + first * kPanel + j);
    tile.template accumulate<true>(upper + first, b + j, first);
    for (std::size_t i = 0; i < Rows; ++i) {
      const Vector inverse = all(1 / corner[i * kPanel + i]);
      for (std::size_t v = 0; v < Across; ++v) {
        for (std::size_t k = 0; k < i; ++k) {
          tile.cells[i][v] = hn::NegMulAdd(all(corner[k * kPanel + i]), tile.cells[k][v], tile.cells[i][v]);
        }
        tile.cells[i][v] = tile.cells[i][v] * inverse;
      }
    }
    tile.write(b + first * kPanel + j);
  }
}

template <std::size_t Across>
void solve_all_rows(const double* upper, std::size_t rows, std::size_t columns, double* b) {
  std::size_t i = 0;
  for (; i + kTall<Across> <= rows; i += kTall<Across>)
    solve_rows<kTall<Across>, Across>(upper, i, columns, b);
  for (; i < rows; ++i) solve_rows<1, Across>(upper, i, columns, b);
}

void solve_block_here(const double* upper, std::size_t rows, std::size_t columns, double* b) {
  with_tile_for(columns, [&](auto across) { solve_all_rows<across>(upper, rows, columns, b); });
}

template <std::size_t Rows>
HWY_INLINE void subtract_flipped_rows(const double* a, const double* b, std::size_t depth, double* c) {
  for (std::size_t j = 0; j < kPanel; j += kAcross * kWidth) {
    Tile<Rows, kAcross> tile(c + j);
    tile.template accumulate<true, true>(a, b + j, depth);
    tile.write(c + j);
  }
}

void subtract_flipped_here(const double* a, const double* b, std::size_t depth, std::size_t rows, double* c) {
  std::size_t i = 0;
  for (; i + 4 <= rows; i += 4) subtract_flipped_rows<4>(a + i * kPanel, b, depth, c + i * kPanel);
  for (; i < rows; ++i) subtract_flipped_rows<1>(a + i * kPanel, b, depth, c + i * kPanel);
}

bool factor_block_here(double* a, std::size_t rows, const double* least) {
  for (std::size_t i = 0; i < rows; ++i) {
    double* row = a + i * kPanel;
    // Four rows at a time take the rows above; then each takes those of the four before it.
    const std::size_t done = i / 4 * 4;
    if (i == done)
      multiply_block<kAcross, true>(a + i, a, i, std::min<std::size_t>(4, rows - i), kPanel, row);
    multiply_rows<1, kAcross, true>(a + done * kPanel + i, a + done * kPanel, i - done, kPanel, row);
    if (!(row[i] > least[i])) return false;
    const Vector inverse = all(1 / std::sqrt(row[i]));
    for (std::size_t j = 0; j < kPanel; j += kWidth) {
      const auto upper = hn::Iota(Tag(), static_cast<double>(j)) >= all(static_cast<double>(i));
      store(hn::IfThenElseZero(upper, load(row + j) * inverse), row + j);
    }
  }
  return true;
}

void add_column_squares_here(double sign, const double* a, std::size_t depth, double* out) {
  for (std::size_t j = 0; j < kPanel; j += 4 * kWidth) {
    Vector sums[4] = {all(0), all(0), all(0), all(0)};
    for (std::size_t k = 0; k < depth; ++k) {
      for (std::size_t v = 0; v < 4; ++v) {
        const Vector x = load(a + k * kPanel + j + v * kWidth);
        sums[v] = hn::MulAdd(x, x, sums[v]);
      }
    }
    for (std::size_t v = 0; v < 4; ++v) {
      store(hn::MulAdd(all(sign), sums[v], load(out + j + v * kWidth)), out + j + v * kWidth);
    }
  }
}

void average_quarters_here(const double* a, std::size_t rows, double* out, std::size_t column) {
  for (std::size_t row = 0; row < rows * kPanel; row += kPanel) {
    for (std::size_t j = row; j < row + kLanes; j += kWidth) {
      const Vector sum =
          (load(a + j) + load(a + j + kLanes)) + (load(a + j + 2 * kLanes) + load(a + j + 3 * kLanes));
      store(sum * all(0.25), out + j + column);
    }
  }
}

}  // namespace krige::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace krige::simd {

HWY_EXPORT(multiply_add_here);
HWY_EXPORT(solve_block_here);
HWY_EXPORT(subtract_flipped_here);
HWY_EXPORT(factor_block_here);
HWY_EXPORT(add_column_squares_here);
HWY_EXPORT(average_quarters_here);

void multiply_add(double sign, const double* a, const double* b, std::size_t depth, std::size_t rows,
                  std::size_t columns, double* c) {
  HWY_DYNAMIC_DISPATCH(multiply_add_here)(sign, a, b, depth, rows, columns, c);
}

void solve_block(const double* upper, std::size_t rows, std::size_t columns, double* b) {
  HWY_DYNAMIC_DISPATCH(solve_block_here)(upper, rows, columns, b);
}

void subtract_flipped(const double* a, const double* b, std::size_t depth, std::size_t rows, double* c) {
  HWY_DYNAMIC_DISPATCH(subtract_flipped_here)(a, b, depth, rows, c);
}

bool factor_block(double* a, std::size_t rows, const double* least) {
  return HWY_DYNAMIC_DISPATCH(factor_block_here)(a, rows, least);
}

void add_column_squares(double sign, const double* a, std::size_t depth, double* out) {
  HWY_DYNAMIC_DISPATCH(add_column_squares_here)(sign, a, depth, out);
}

void average_quarters(const double* a, std::size_t rows, double* out, std::size_t column) {
  HWY_DYNAMIC_DISPATCH(average_quarters_here)(a, rows, out, column);
}

}  // namespace krige::simd
#endif
