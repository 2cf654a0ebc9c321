#pragma once

#include <Eigen/Core>
#include <functional>
#include <string>

#include "libkrige/core/samples.hpp"
#include "libkrige/kernel/kernel.hpp"

/// Slow twins of the fast paths, written from the textbook formulas and sharing no code with them.
namespace reference {

using Dense = Eigen::MatrixXd;

/// `same` pairs a sample with itself. The kernel must be complete, and give lengths rather than ranges.
double kernel_value(const krige::Kernel& kernel, std::span<const double> a, std::span<const double> b,
                    bool same);

Dense covariance(const krige::Kernel& kernel, const krige::Points& a, const krige::Points& b, bool same);

Dense solve(const Dense& matrix, const Dense& right);
bool is_positive_definite(const Dense& matrix);

double log_likelihood(const Dense& covariance, const Dense& basis, const std::vector<double>& values,
                      bool restricted);

struct Kriged {
  Eigen::VectorXd mean;
  Dense covariance;
};

/// Through the system bordered with Lagrange multipliers.
Kriged krige(const Dense& among_samples, const Dense& samples_by_targets, const Dense& among_targets,
             const Dense& sample_basis, const Dense& target_basis, const std::vector<double>& values);

/// 1, then with `degree` 1 each coordinate.
Dense basis(const krige::Points& places, int degree);

krige::Points uniform_points(std::size_t count, std::size_t dims, double side, std::uint64_t seed);

/// A draw by dense Cholesky, nugget included.
krige::Samples draw(const krige::Kernel& kernel, krige::Points places, std::uint64_t seed);

/// A draw of Matérn ground of sill 1 plus noise by random waves, for more places than `draw` can take.
krige::Samples draw_by_waves(double nu, double length, double nugget, krige::Points places,
                             std::uint64_t seed);

/// Runs the check once on each instruction set.
void on_each_instruction_set(const std::function<void()>& check);

/// For BOOST_CHECK_EXCEPTION.
std::function<bool(const std::exception&)> mentions(const std::string& words);

}  // namespace reference
