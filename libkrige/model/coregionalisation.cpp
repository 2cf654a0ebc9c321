#include "libkrige/model/coregionalisation.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "libkrige/core/columns.hpp"

namespace krige {
namespace {

std::size_t side_of(const CrossMatrix& matrix) {
  return static_cast<std::size_t>(std::lround(std::sqrt(matrix.size())));
}

CrossMatrix times(const CrossMatrix& left, const CrossMatrix& right) {
  const std::size_t size = side_of(left);
  CrossMatrix product(left.size());
  for (std::size_t at = 0; at < product.size(); ++at) {
    for (std::size_t k = 0; k < size; ++k)
      product[at] += left[at / size * size + k] * right[k * size + at % size];
  }
  return product;
}

/// Jacobi's rotations leave the eigenvalues on the diagonal, and give the eigenvectors as columns. Unlike a
/// QR iteration, they keep their accuracy where variables differ widely in scale.
CrossMatrix diagonalise(CrossMatrix& matrix) {
  const std::size_t size = side_of(matrix);
  CrossMatrix vectors(matrix.size());
  for (std::size_t k = 0; k < size; ++k) vectors[k * (size + 1)] = 1;
  for (std::size_t pair = 0; pair < 12 * matrix.size(); ++pair) {
    const std::size_t p = pair / size % size;
    const std::size_t q = pair % size;
    if (p >= q || std::pow(matrix[p * size + q], 2) <=
                      1e-32 * std::abs(matrix[p * (size + 1)] * matrix[q * (size + 1)]))
      continue;
    const double angle =
        std::atan(2 * matrix[p * size + q] / (matrix[p * (size + 1)] - matrix[q * (size + 1)])) / 2;
    const auto turn = [c = std::cos(angle), s = std::sin(angle)](double& x, double& y) {
      const double before = std::exchange(x, c * x + s * y);
      y = c * y - s * before;
    };
    for (std::size_t k = 0; k < size; ++k) turn(matrix[k * size + p], matrix[k * size + q]);
    for (std::size_t k = 0; k < size; ++k) turn(matrix[p * size + k], matrix[q * size + k]);
    for (std::size_t k = 0; k < size; ++k) turn(vectors[k * size + p], vectors[k * size + q]);
  }
  return vectors;
}

CrossMatrix power_of(CrossMatrix matrix, double power) {
  const std::size_t size = side_of(matrix);
  const CrossMatrix vectors = diagonalise(matrix);
  CrossMatrix result(matrix.size());
  for (std::size_t k = 0; k < size; ++k) {
    const double value = matrix[k * (size + 1)] > 0 ? std::pow(matrix[k * (size + 1)], power) : 0;
    for (std::size_t at = 0; at < result.size(); ++at)
      result[at] += value * vectors[at / size * size + k] * vectors[at % size * size + k];
  }
  return result;
}

bool is_covariance(const CrossMatrix& matrix) {
  const std::size_t size = side_of(matrix);
  const CrossMatrix root = square_root(matrix);
  const CrossMatrix again = times(root, root);
  for (std::size_t at = 0; at < matrix.size(); ++at) {
    if (!(std::abs(again[at] - matrix[at]) <=
          1e-6 * std::sqrt(matrix[at / size * (size + 1)] * matrix[at % size * (size + 1)])))
      return false;
  }
  return size * size == matrix.size();
}

}  // namespace

CrossMatrix square_root(const CrossMatrix& matrix) { return power_of(matrix, 0.5); }

CrossMatrix minorising_step(const CrossMatrix& b, const CrossMatrix& a, const CrossMatrix& m,
                            const CrossMatrix& centre, double weight) {
  CrossMatrix left = power_of(b, -1);
  CrossMatrix right = times(b, times(a, b));
  for (std::size_t at = 0; at < b.size(); ++at) {
    left[at] = m[at] + weight * left[at];
    right[at] += weight * centre[at];
  }
  const CrossMatrix root = square_root(left);
  const CrossMatrix inverse_root = power_of(left, -0.5);
  return times(inverse_root, times(square_root(times(root, times(right, root))), inverse_root));
}

std::vector<CrossMatrix> cross_matrices(const Kernel& kernel) {
  std::vector<CrossMatrix> matrices;
  for (const Factor* factor : kernel.factors()) {
    for (double& entry : matrices.emplace_back(factor->cross.shares)) entry *= factor->sill.number();
  }
  return matrices;
}

Kernel with_cross_matrices(Kernel kernel, const std::vector<CrossMatrix>& matrices, std::size_t own) {
  const std::vector<Factor*> factors = kernel.factors();
  const bool is_sum = kernel.kind != Kernel::Kind::kProduct &&
                      factors.size() == std::max<std::size_t>(kernel.parts.size(), 1);
  if (!is_sum || kernel.shared_sill() > 0 || kernel.local_window() > 0)
    throw UsageError("For co-kriging the kernel must be a plain sum, with no product, shared() or local.");
  if (factors.size() != matrices.size())
    throw Error(
        "The kernel has {} terms, but there are {} matrices of coregionalisation. Give one for each term.",
        factors.size(), matrices.size());
  for (std::size_t k = 0; k < factors.size(); ++k) {
    const std::size_t size = side_of(matrices[k]);
    if (own >= size || matrices[k].size() != matrices[0].size() || !is_covariance(matrices[k]))
      throw Error(
          "Matrix {} of the coregionalisation is not valid: it must be symmetric and positive semi-definite, "
          "with a row for each variable.",
          k + 1);
    const double sill = std::max(matrices[k][own * (size + 1)], 1e-100);
    factors[k]->sill = sill;
    factors[k]->cross = {size, matrices[k], own};
    for (double& entry : factors[k]->cross.shares) entry /= sill;
  }
  return kernel;
}

Samples with_other_variables(Samples own, const Model& model) {
  if (!model.co.others) throw Error("A model for co-kriging needs the samples of its other variables.");
  Samples others = *model.co.others;
  if (others.sites.dims() != own.sites.dims() || !own.sites.drifts.empty() || !own.sites.directions.empty())
    throw Error("Co-kriging takes variables with the same coordinates, and no drifts or slopes.");
  own.sites.variables.assign(own.size(), model.trend.variable.value_or(0));
  if (own.groups.empty()) others.groups.clear();
  if (!own.groups.empty() && others.groups.empty()) {
    others.groups.resize(others.size());
    std::iota(others.groups.begin(), others.groups.end(), std::ranges::max(own.groups) + 1);
  }
  for (std::size_t i = own.ids.size(); i < own.size(); ++i)
    own.ids.push_back(static_cast<std::int64_t>(i) + 1);
  visit_sample_columns(
      [count = own.size(), added = others.size()]<typename T>(const SiteColumn& column, std::vector<T>& list,
                                                              const std::vector<T>& more) {
        join(list, count * column.width, more, added * column.width, static_cast<T>(column.usual));
      },
      own, others);
  return own;
}

Samples samples_of_variable(const Samples& all, std::size_t variable) {
  std::vector<Index> rows = all_rows(all.size());
  std::erase_if(rows, [&](Index i) { return static_cast<std::size_t>(all.sites.variables[i]) != variable; });
  Samples own = all.subset(rows);
  own.sites.variables.clear();
  return own;
}

Model model_of_variable(Model model, const Samples& all, std::size_t variable) {
  model.kernel = with_cross_matrices(model.kernel, cross_matrices(model.kernel), variable);
  model.trend.variable = static_cast<int>(variable);
  model.transform = model.co.transforms[variable];
  std::vector<Index> rows = all_rows(all.size());
  std::erase_if(rows, [&](Index i) { return all.sites.variables[i] == model.trend.variable; });
  model.co.others = std::make_shared<Samples>(all.subset(rows));
  return model;
}

void refuse_refitting_together(const Model& model) {
  if (model.co.size() > 0)
    throw UsageError("--refit cannot repeat a fit of several variables. Leave it out.");
}

Sites for_each_variable(const Sites& sites, std::size_t variables) {
  std::vector<Index> rows(sites.size() * variables);
  for (std::size_t k = 0; k < rows.size(); ++k) rows[k] = static_cast<Index>(k / variables);
  Sites all = sites.subset(rows);
  all.variables.resize(rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) all.variables[k] = static_cast<int>(k % variables);
  return all;
}

}  // namespace krige
