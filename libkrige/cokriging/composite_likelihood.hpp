#pragma once

#include "libkrige/model/coregionalisation.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/simd/matrix.hpp"

namespace krige {

/// The likelihood of several variables as if some blocks of their samples were independent. Compact blocks
/// show the short ranges, and ever sparser ones the long. Its derivatives by all the cross sills cost no more
/// than one inverse of each block.
class CompositeLikelihood {
 public:
  CompositeLikelihood(const Observations& observations, std::size_t variables);

  /// The kernel with the likeliest matrices, and with each range that is not fixed scaled to its best.
  [[nodiscard]] Kernel maximise(Kernel kernel) const;

 private:
  struct Block {
    Sites sites;
    std::vector<double> values, noise;  ///< Each variable is standardised.
  };
  /// For each factor, its correlations in each block.
  using Correlations = std::vector<std::vector<Matrix>>;

  void add_blocks(const Observations& observations, std::span<const std::vector<Index>> places,
                  std::size_t most);
  [[nodiscard]] std::vector<Matrix> correlations_of(Factor factor) const;
  /// Takes so many steps, and gives the log-likelihood before the last.
  double climb(const Correlations& correlations, std::vector<CrossMatrix>& matrices, int steps) const;

  std::size_t variables_;
  std::vector<double> means_, deviations_;
  CrossMatrix correlation_;  ///< Of the variables where they are known together.
  std::vector<Block> blocks_;
};

}  // namespace krige
