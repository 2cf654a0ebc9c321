#include "libkrige/simd/matrix.hpp"

#include <array>
#include <cmath>

#include "libkrige/core/parallel.hpp"
#include "libkrige/simd/panels.hpp"

namespace krige {
namespace {

constexpr std::size_t kPanel = Matrix::kPanel;

/// Threads pay only above some 100,000 multiplications an item.
template <typename Body>
void for_each_panel(std::size_t count, std::size_t work_each, Body body) {
  if (count > 1 && work_each > 100'000) return parallel_for(count, body);
  for (std::size_t p = 0; p < count; ++p) body(p);
}

/// Whitens block row `block` of panel `p`, whose rows from `first_row` to that block are done.
void whiten_block(const Matrix& factor, std::size_t block, std::size_t first_row, Matrix& b, std::size_t p) {
  const std::size_t top = block * kPanel;
  simd::multiply_add(-1, factor.panel(block, first_row), b.panel(p, first_row), top - first_row,
                     factor.width(block), b.width(p), b.panel(p, top));
  simd::solve_block(factor.panel(block, top), factor.width(block), b.width(p), b.panel(p, top));
}

void whiten_panel(const Matrix& factor, std::size_t first_row, Matrix& b, std::size_t p) {
  for (std::size_t block = first_row / kPanel; block < factor.panels(); ++block) {
    whiten_block(factor, block, first_row, b, p);
  }
}

bool factor_diagonal_block(Matrix& a, std::size_t block) {
  const std::size_t top = block * kPanel;
  std::array<double, kPanel> least{};
  for (std::size_t i = 0; i < a.width(block); ++i) least[i] = kLeastPivot * a(top + i, top + i);
  simd::multiply_add(-1, a.panel(block), a.panel(block), top, a.width(block), a.width(block),
                     a.panel(block, top));
  return simd::factor_block(a.panel(block, top), a.width(block), least.data());
}

}  // namespace

bool cholesky(Matrix& a) {
  // Several block rows a sweep, so that each later panel is read from memory once for all of them.
  constexpr std::size_t kSweep = 4;
  for (std::size_t first = 0; first < a.panels(); first += kSweep) {
    const std::size_t last = std::min(first + kSweep, a.panels());
    for (std::size_t p = first; p < last; ++p) {
      for (std::size_t block = first; block < p; ++block) whiten_block(a, block, 0, a, p);
      if (!factor_diagonal_block(a, p)) return false;
    }
    for_each_panel(a.panels() - last, last * kSweep * kPanel * kPanel * kPanel, [&](std::size_t later) {
      for (std::size_t block = first; block < last; ++block) whiten_block(a, block, 0, a, last + later);
    });
  }
  return true;
}

double log_determinant(const Matrix& factor) {
  double sum = 0;
  for (std::size_t i = 0; i < factor.rows(); ++i) sum += 2 * std::log(factor(i, i));
  return sum;
}

void whiten(const Matrix& factor, Matrix& b, std::size_t first_row) {
  for_each_panel(b.panels(), b.rows() * b.rows() * kPanel / 2,
                 [&](std::size_t p) { whiten_panel(factor, first_row, b, p); });
}

void add_product(double sign, const Matrix& a, const Matrix& b, Matrix& c, std::size_t first_row) {
  const std::size_t depth = a.rows() - first_row;
  for_each_panel(b.panels(), depth * a.columns() * kPanel, [&](std::size_t p) {
    for (std::size_t block = 0; block < a.panels(); ++block) {
      simd::multiply_add(sign, a.panel(block, first_row), b.panel(p, first_row), depth, a.width(block),
                         b.width(p), c.panel(p, block * kPanel));
    }
  });
}

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix c(a.columns(), b.columns());
  add_product(1, a, b, c);
  return c;
}

Matrix transpose(const Matrix& a) {
  Matrix flipped(a.columns(), a.rows());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.columns(); ++j) flipped(j, i) = a(i, j);
  }
  return flipped;
}

void invert(Matrix& factor, Matrix& scratch) {
  const std::size_t size = factor.rows();
  const std::size_t work = size * size * kPanel / 6;
  Matrix& lower = scratch;  // U⁻ᵀ, of which only the lower triangle is touched.
  lower.reshape(size, size);
  for_each_panel(lower.panels(), work, [&](std::size_t p) {
    const std::size_t top = p * kPanel;
    std::fill_n(lower.panel(p, top), (size - top) * kPanel, 0.0);
    for (std::size_t i = top; i < top + lower.width(p); ++i) lower(i, i) = 1;
    whiten_panel(factor, top, lower, p);
  });
  for_each_panel(factor.panels(), work, [&](std::size_t p) {
    const std::size_t top = p * kPanel;
    std::fill_n(factor.panel(p), (top + factor.width(p)) * kPanel, 0.0);
    for (std::size_t block = 0; block <= p; ++block) {
      simd::multiply_add(1, lower.panel(block, top), lower.panel(p, top), size - top, factor.width(block),
                         factor.width(p), factor.panel(p, block * kPanel));
      for (std::size_t j = 0; j < factor.width(p) && block < p; ++j) {
        double* mirrored = factor.panel(block, top + j);
        for (std::size_t i = 0; i < kPanel; ++i) mirrored[i] = factor.panel(p, block * kPanel + i)[j];
      }
    }
  });
}

}  // namespace krige
