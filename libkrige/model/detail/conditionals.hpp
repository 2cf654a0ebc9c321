#pragma once

#include <functional>

#include "libkrige/kernel/covariance.hpp"
#include "libkrige/model/observations.hpp"
#include "libkrige/simd/lanes.hpp"

namespace krige {

/// The distribution of each of `simd::kLanes` samples given a few others, one in each vector lane: the
/// unit of work in Vecchia's approximation. Every array here has the lanes interleaved.
class Conditionals {
 public:
  /// With `as_targets`, each row is taken to share no error with its neighbours.
  Conditionals(const Observations& observations, const Covariance& covariance, double jitter,
               bool as_targets = false)
      : observations_(observations), covariance_(covariance), jitter_(jitter), as_targets_(as_targets) {}

  /// Factors the systems of up to `kLanes` rows, each given its list of `neighbours`, in which `kNoIndex` is
  /// a blank. False if one is singular. Spare lanes are blank: their table is zero and their variance 1.
  [[nodiscard]] bool factor(std::span<const Index> rows, std::span<const Index> neighbours);

  /// Sites in each system: the neighbours, then the row itself.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t width() const { return observations_.width(); }
  [[nodiscard]] Index member(std::size_t position, std::size_t lane) const {
    return members_[position * simd::kLanes + lane];
  }
  [[nodiscard]] simd::LaneMatrix lower() const { return {size_, diagonals_[0], triangles_[0]}; }
  /// The derivative of the covariance matrix by one of the kernel's unknowns.
  [[nodiscard]] simd::LaneMatrix derivative(std::size_t unknown) const;
  /// The weights on the members that give the row's standardised residual: the last row of L⁻¹.
  [[nodiscard]] const double* weights() const { return weights_.data(); }
  /// Writes each column of the members' table, one after another.
  void gather_table(double* columns) const;

 private:
  const Observations& observations_;
  const Covariance& covariance_;
  double jitter_;
  bool as_targets_;
  std::size_t size_ = 0;
  std::vector<Index> members_;
  Layout layout_;
  Scratch diagonal_memory_;
  Scratch triangle_memory_;
  Arrays diagonals_;
  Arrays triangles_;
  simd::Buffer weights_;
};

/// Sparse rows of a whitening matrix B, with BᵀB near K⁻¹, for a run of samples.
struct WhiteningRows {
  std::size_t size = 0;         ///< Entries in a row.
  std::vector<Index> members;   ///< Row by row; `kNoIndex` for a blank.
  std::vector<double> weights;  ///< Row by row.
  std::vector<double> table;    ///< B times the table, row by row.
};

/// Works out B for `rows`, each given its list of `neighbours`. False if a system is singular.
[[nodiscard]] bool whitening_rows(Conditionals conditionals, std::span<const Index> rows,
                                  std::span<const Index> neighbours, WhiteningRows& out);

/// Works out B for `rows` in parallel, and hands it to `use` a run at a time and in order, so that sums do
/// not depend on the threads and memory does not grow with the samples. `neighbours(begin, end)` lists those
/// of a run of `rows`. False if a system is singular.
[[nodiscard]] bool whiten_in_order(
    const Conditionals& prototype, std::span<const Index> rows,
    const std::function<std::vector<Index>(std::size_t, std::size_t)>& neighbours,
    const std::function<void(const WhiteningRows&)>& use);

}  // namespace krige
