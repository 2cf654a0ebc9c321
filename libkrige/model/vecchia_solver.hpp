#pragma once

#include "libkrige/core/ordering.hpp"
#include "libkrige/model/solver.hpp"

namespace krige {

constexpr std::size_t kMostNeighbours = 200;

/// Conditions each sample on its nearest earlier ones (Vecchia 1988): time grows in step with the samples.
/// Derivatives and Fisher's information follow Guinness 2021, "Gaussian process learning via Fisher scoring
/// of Vecchia's approximation".
class VecchiaSolver : public Solver {
 public:
  /// Sums over `rows` only. Some of the rows give a cheaper likelihood with the same expected optimum.
  VecchiaSolver(const OrderedSearch& search, std::vector<Index> rows, std::size_t neighbours);

  /// Over one row in `step`.
  [[nodiscard]] VecchiaSolver thinned(std::size_t step) const;

  std::optional<Sums> sums(const Observations& observations, const Covariance& covariance,
                           double jitter) override;
  /// Needs all rows.
  bool precision(const Observations& observations, const Covariance& covariance, double jitter,
                 Precision& precision) override;

 private:
  VecchiaSolver() = default;

  [[nodiscard]] std::span<const Index> neighbours_of(std::size_t first, std::size_t count) const {
    return std::span(neighbours_).subspan(first * neighbour_count_, count * neighbour_count_);
  }

  std::vector<Index> rows_;
  std::size_t neighbour_count_ = 0;
  std::vector<Index> neighbours_;
};

}  // namespace krige
