#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "libkrige/estimate/mixture.hpp"

namespace krige {

/// The blocks at or above a cut-off.
struct Resource {
  double tonnes = 0;
  double content = 0;  ///< Tonnes times grade.

  [[nodiscard]] double grade() const { return tonnes > 0 ? content / tonnes : NAN; }
};

struct TonnageRow {
  double cutoff;
  Resource estimate;
  // The rest are the 10th, 50th and 90th percentiles over the realisations, each taken by itself. NaN with
  // none.
  /// Perfect selection: of the blocks whose true grade reaches the cut-off.
  std::array<double, 3> tonnes, grade, content;
  /// What the blocks of `estimate` truly hold. Their tonnes are in doubt only with a `Thickness`.
  std::array<double, 3> reported_grade, reported_content;
};

/// A model of the thickness of 2D blocks. It is drawn independently of the grade, and below zero counts as
/// zero.
struct Thickness {
  /// `sites` are the centres of the blocks of the `grade`, with this model's own drifts and domains.
  Thickness(const Mixture& model, Sites sites, const Sites& grade);

  const Mixture& mixture;
  Sites blocks;
  std::vector<double> estimates;
};

struct TonnageOptions {
  std::vector<double> cutoffs;  ///< Each distinct one gets a row, lowest first.
  std::size_t realisations = 100;
  /// Past this many blocks, a sample stratified by estimated grade is simulated.
  std::size_t most_simulated = 8000;
  std::uint64_t seed = 1;
  Progress progress{};
  std::span<const double> estimates{};   ///< Each block's grade, if `estimate_blocks` has found them already.
  const Thickness* thickness = nullptr;  ///< With it, the blocks' tonnes are those of one unit of it.

  /// Throws past the limits.
  void check() const;
};

struct Tonnage {
  std::vector<TonnageRow> total;
  std::vector<std::vector<TonnageRow>> domains;  ///< For each component of the mixture.
  std::size_t simulated = 0;                     ///< Blocks.
};

/// Takes each block's tonnes.
Tonnage grade_and_tonnage(const Mixture& mixture, const Sites& blocks, std::span<const double> tonnes,
                          const TonnageOptions& options);

}  // namespace krige
