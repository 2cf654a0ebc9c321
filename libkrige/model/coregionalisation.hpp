#pragma once

#include <vector>

#include "libkrige/model/model.hpp"

namespace krige {

constexpr std::size_t kMostVariables = 12;

/// A structure's covariances among the variables, in their transforms' units, row by row.
using CrossMatrix = std::vector<double>;

/// One for each of the kernel's factors.
std::vector<CrossMatrix> cross_matrices(const Kernel& kernel);

/// The kernel with these matrices for its sills, as the model of one variable has it. Throws unless it is a
/// sum with a factor for each, and each is symmetric and positive semi-definite.
Kernel with_cross_matrices(Kernel kernel, const std::vector<CrossMatrix>& matrices, std::size_t own);

/// The samples of a model's own variable, and then those of its others. They keep their holes only if the
/// first have some.
Samples with_other_variables(Samples own, const Model& model);

/// The samples of one variable, which no longer name it.
Samples samples_of_variable(const Samples& all, std::size_t variable);

/// The same coregionalisation as the model of another of its variables. `all` are the samples of every one.
Model model_of_variable(Model model, const Samples& all, std::size_t variable);

/// Throws for a model under co-kriging, since `fit` would make one of its own variable alone.
void refuse_refitting_together(const Model& model);

/// Each site once for each variable in turn.
Sites for_each_variable(const Sites& sites, std::size_t variables);

/// The symmetric square root, row by row.
CrossMatrix square_root(const CrossMatrix& matrix);

/// A step of Zhou et al. 2019 that raises a likelihood whose derivative by the matrix B is (A - M)/2: the
/// positive definite X with XMX = BAB. The prior counts for `weight` observations of `centre`.
CrossMatrix minorising_step(const CrossMatrix& b, const CrossMatrix& a, const CrossMatrix& m,
                            const CrossMatrix& centre, double weight);

}  // namespace krige
