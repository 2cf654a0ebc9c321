#include "tests/reference.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>

#include "libkrige/core/random.hpp"
#include "libkrige/simd/targets.hpp"

namespace reference {
namespace {

using krige::Factor;
using krige::Kernel;
using krige::Points;
using krige::Shape;

void turn(double& a, double& b, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  const double first = a * std::cos(angle) - b * std::sin(angle);
  b = a * std::sin(angle) + b * std::cos(angle);
  a = first;
}

/// a - b along the factor's axes, in its lengths: turned until the major axis is north, then level, then
/// unrolled.
Eigen::VectorXd scaled(const Factor& factor, std::span<const double> a, std::span<const double> b) {
  Eigen::VectorXd lag(a.size());
  for (Eigen::Index k = 0; k < lag.size(); ++k) lag[k] = a[k] - b[k];
  if (factor.scales.size() == 1) return lag / factor.scales[0].number();
  if (lag.size() <= 3) {
    turn(lag[0], lag[1], factor.angles[0].number());
    if (lag.size() == 3) {
      turn(lag[1], lag[2], factor.angles[1].number());
      turn(lag[0], lag[2], factor.angles[2].number());
    }
    std::swap(lag[0], lag[1]);
  }
  for (Eigen::Index k = 0; k < lag.size(); ++k) lag[k] /= factor.scales[k].number();
  return lag;
}

double unit_value(const Factor& factor, std::span<const double> a, std::span<const double> b, bool same) {
  if (factor.shape == Shape::kNugget) return same ? 1 : 0;
  if (factor.shape == Shape::kConstant) return 1;
  const double h = scaled(factor, a, b).norm();
  const double p = factor.exponent.number();
  switch (factor.shape) {
    case Shape::kSquaredExponential:
      return std::exp(-h * h / 2);
    case Shape::kExponential:
      return std::exp(-h);
    case Shape::kMatern: {
      const double r = std::sqrt(2 * p) * h;
      return h == 0    ? 1
             : r > 500 ? 0
                       : std::pow(2, 1 - p) / std::tgamma(p) * std::pow(r, p) * std::cyl_bessel_k(p, r);
    }
    case Shape::kSpherical:
      return h < 1 ? 1 - 1.5 * h + 0.5 * std::pow(h, 3) : 0;
    case Shape::kCubic:
      return h < 1 ? 1 - 7 * h * h + 35.0 / 4 * std::pow(h, 3) - 3.5 * std::pow(h, 5) + 0.75 * std::pow(h, 7)
                   : 0;
    case Shape::kGammaExponential:
      return std::exp(-std::pow(h, p));
    case Shape::kRationalQuadratic:
      return std::pow(1 + h * h / (2 * p), -p);
    case Shape::kLinear:
      return scaled(factor, a, factor.origin).dot(scaled(factor, b, factor.origin));
    case Shape::kPolynomial:
      return std::pow(1 + scaled(factor, a, factor.origin).dot(scaled(factor, b, factor.origin)), p);
    default:
      return (scaled(factor, a, factor.origin).norm() + scaled(factor, b, factor.origin).norm() - h) / 2;
  }
}

// Plain loops compile far quicker than Eigen's decompositions.

/// Empty unless the matrix is positive definite.
Dense lower_factor(Dense a) {
  for (Eigen::Index j = 0; j < a.rows(); ++j) {
    for (Eigen::Index k = 0; k < j; ++k) {
      for (Eigen::Index i = j; i < a.rows(); ++i) a(i, j) -= a(i, k) * a(j, k);
    }
    if (!(a(j, j) > 0)) return {};
    const double pivot = std::sqrt(a(j, j));
    for (Eigen::Index i = 0; i < a.rows(); ++i) a(i, j) = i < j ? 0 : a(i, j) / pivot;
  }
  return a;
}

double log_determinant(const Dense& matrix) {
  return 2 * lower_factor(matrix).diagonal().array().log().sum();
}

Dense across(const Dense& a, const Dense& b) { return a.transpose().lazyProduct(b); }

Dense column_of(const std::vector<double>& values) {
  return Dense::Map(values.data(), std::ssize(values), 1);
}

}  // namespace

double kernel_value(const Kernel& kernel, std::span<const double> a, std::span<const double> b, bool same) {
  if (kernel.kind == Kernel::Kind::kFactor)
    return kernel.factor.sill.number() * unit_value(kernel.factor, a, b, same);
  double total = kernel.kind == Kernel::Kind::kSum ? 0 : 1;
  for (const Kernel& part : kernel.parts) {
    const double value = kernel_value(part, a, b, same);
    total = kernel.kind == Kernel::Kind::kSum ? total + value : total * value;
  }
  return total;
}

Dense covariance(const Kernel& kernel, const Points& a, const Points& b, bool same) {
  Dense matrix(a.size(), b.size());
  for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
    for (Eigen::Index j = 0; j < matrix.cols(); ++j)
      matrix(i, j) = kernel_value(kernel, a[i], b[j], same && i == j);
  }
  return matrix;
}

/// Gauss-Jordan elimination with partial pivoting, on the transpose so that rows are contiguous.
Dense solve(const Dense& matrix, const Dense& right) {
  const Eigen::Index size = matrix.rows();
  Dense rows(size + right.cols(), size);
  rows << matrix.transpose(), right.transpose();
  for (Eigen::Index j = 0; j < size; ++j) {
    Eigen::Index pivot = 0;
    rows.row(j).tail(size - j).cwiseAbs().maxCoeff(&pivot);
    rows.col(j).swap(rows.col(j + pivot));
    rows.col(j) /= double{rows(j, j)};
    for (Eigen::Index i = 0; i < size; ++i) {
      if (i != j) rows.col(i) -= double{rows(j, i)} * rows.col(j);
    }
  }
  return rows.bottomRows(right.cols()).transpose();
}

bool is_positive_definite(const Dense& matrix) { return lower_factor(matrix).size() > 0; }

double log_likelihood(const Dense& covariance, const Dense& basis, const std::vector<double>& values,
                      bool restricted) {
  const Dense solved = solve(covariance, basis);
  const Dense residual =
      column_of(values) - basis.lazyProduct(solve(across(basis, solved), across(solved, column_of(values))));
  const auto count = static_cast<double>(basis.rows() - (restricted ? basis.cols() : 0));
  return -(count * std::log(2 * std::numbers::pi) + log_determinant(covariance) +
           across(residual, solve(covariance, residual))(0, 0) +
           (restricted ? log_determinant(across(basis, solved)) : 0)) /
         2;
}

Kriged krige(const Dense& among_samples, const Dense& samples_by_targets, const Dense& among_targets,
             const Dense& sample_basis, const Dense& target_basis, const std::vector<double>& values) {
  const Eigen::Index count = among_samples.rows();
  const Eigen::Index terms = sample_basis.cols();
  Dense system = Dense::Zero(count + terms, count + terms);
  system.topLeftCorner(count, count) = among_samples;
  system.topRightCorner(count, terms) = sample_basis;
  system.bottomLeftCorner(terms, count) = sample_basis.transpose();
  Dense right(count + terms, samples_by_targets.cols());
  right.topRows(count) = samples_by_targets;
  right.bottomRows(terms) = target_basis.transpose();
  const Dense weights = solve(system, right);
  return {across(weights.topRows(count), column_of(values)), among_targets - across(weights, right)};
}

Dense basis(const Points& places, int degree) {
  Dense columns = Dense::Ones(static_cast<Eigen::Index>(places.size()),
                              1 + degree * static_cast<Eigen::Index>(places.dims));
  for (Eigen::Index i = 0; i < columns.rows(); ++i) {
    for (Eigen::Index k = 1; k < columns.cols(); ++k) columns(i, k) = places[i][k - 1];
  }
  return columns;
}

Points uniform_points(std::size_t count, std::size_t dims, double side, std::uint64_t seed) {
  krige::Random random(seed);
  Points points{dims, std::vector<double>(count * dims)};
  for (double& coordinate : points.coordinates) coordinate = side * random.uniform();
  return points;
}

krige::Samples draw(const Kernel& kernel, Points places, std::uint64_t seed) {
  const Dense lower = lower_factor(covariance(krige::complete(kernel, places.dims), places, places, true));
  BOOST_REQUIRE(lower.size() > 0);
  krige::Random random(seed, {1});
  Eigen::VectorXd values = Eigen::VectorXd::Zero(lower.rows());
  for (Eigen::Index j = 0; j < lower.cols(); ++j) values += random.normal() * lower.col(j);
  return {{std::move(places)}, {values.begin(), values.end()}};
}

krige::Samples draw_by_waves(double nu, double length, double nugget, Points places, std::uint64_t seed) {
  constexpr int kWaves = 600;
  krige::Random random(seed, {2});
  std::vector<double> values(places.size());
  for (double& value : values) value = std::sqrt(nugget) * random.normal();
  for (int wave = 0; wave < kWaves; ++wave) {
    // The spectrum is Student's t with 2 nu degrees of freedom, here a whole number.
    double chi_square = 0;
    for (int k = 0; k < 2 * nu; ++k) chi_square += std::pow(random.normal(), 2);
    std::vector<double> frequency(places.dims);
    for (double& part : frequency) part = random.normal() * std::sqrt(2 * nu / chi_square) / length;
    const double phase = random.uniform(0, 2 * std::numbers::pi);
    for (std::size_t i = 0; i < values.size(); ++i) {
      double angle = phase;
      for (std::size_t k = 0; k < places.dims; ++k) angle += frequency[k] * places[i][k];
      values[i] += std::sqrt(2.0 / kWaves) * std::cos(angle);
    }
  }
  return {{std::move(places)}, values};
}

void on_each_instruction_set(const std::function<void()>& check) {
  const std::vector<std::string> names = krige::simd::instruction_sets();
  for (auto name = names.rbegin(); name != names.rend(); ++name) {
    krige::simd::use_instruction_set(*name);
    BOOST_TEST_CONTEXT("on " << *name) { check(); }
  }
}

std::function<bool(const std::exception&)> mentions(const std::string& words) {
  return [words](const std::exception& error) {
    const bool found = std::string(error.what()).find(words) != std::string::npos;
    BOOST_TEST(found, "'" << error.what() << "' should mention '" << words << "'");
    return found;
  };
}

}  // namespace reference
