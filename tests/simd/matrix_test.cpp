#include "libkrige/simd/matrix.hpp"

#include <boost/test/unit_test.hpp>

#include "libkrige/core/random.hpp"
#include "tests/reference.hpp"

BOOST_AUTO_TEST_SUITE(dense_algebra)
using namespace krige;
using reference::Dense;

Dense to_dense(const Matrix& matrix) {
  Dense dense(matrix.rows(), matrix.columns());
  for (Eigen::Index i = 0; i < dense.rows(); ++i) {
    for (Eigen::Index j = 0; j < dense.cols(); ++j) dense(i, j) = matrix(i, j);
  }
  return dense;
}

Matrix random_matrix(std::size_t rows, std::size_t columns) {
  Random random(rows * columns);
  Matrix matrix(rows, columns);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) matrix(i, j) = random.normal();
  }
  return matrix;
}

BOOST_AUTO_TEST_CASE(products_solves_and_inverses_equal_elimination) {
  reference::on_each_instruction_set([] {
    for (const std::size_t size : {1, 3, 32, 33, 70, 195}) {
      const Matrix tall = random_matrix(2 * size + 5, size);
      Matrix matrix = product(tall, tall);
      const Dense dense = to_dense(tall).transpose().lazyProduct(to_dense(tall));
      BOOST_TEST((to_dense(matrix) - dense).norm() < 1e-10);

      BOOST_REQUIRE(cholesky(matrix));
      Matrix right = random_matrix(size, 37);
      const Dense expected =
          to_dense(right).transpose().lazyProduct(reference::solve(dense, to_dense(right)));
      whiten(matrix, right);
      BOOST_TEST((to_dense(product(right, right)) - expected).norm() < 1e-11);

      solve_upper(matrix, right);
      BOOST_TEST((dense.lazyProduct(to_dense(right)) - to_dense(random_matrix(size, 37))).norm() < 1e-10);

      const Dense inverse = reference::solve(dense, Dense::Identity(dense.rows(), dense.rows()));
      const LazyInverse lazy(matrix);
      BOOST_TEST((to_dense(lazy.times(random_matrix(size, 37))) - to_dense(right)).norm() < 1e-12);
      std::vector<std::size_t> rows;
      for (std::size_t row = 0; row < size; row += 1 + row / 8) rows.push_back(row);
      Matrix some;
      lazy.pick(rows, some);
      for (std::size_t j = 0; j < rows.size(); ++j) {
        for (std::size_t i = 0; i <= j; ++i)
          BOOST_TEST(std::abs(some(i, j) - inverse(rows[i], rows[j])) < 1e-13);
      }

      invert(matrix);
      BOOST_TEST((to_dense(matrix) - inverse).norm() < 1e-12);
    }
  });
}

BOOST_AUTO_TEST_CASE(a_singular_matrix_is_refused) {
  const Matrix wide = random_matrix(40, 50);
  Matrix singular = product(wide, wide);
  BOOST_TEST(!cholesky(singular));
}

BOOST_AUTO_TEST_SUITE_END()
