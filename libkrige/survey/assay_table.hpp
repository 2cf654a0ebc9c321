#pragma once

#include <span>
#include <vector>

#include "libkrige/core/samples.hpp"

namespace krige {

/// Several elements' samples side by side. Those of the same place and id share a row, and rows are in the
/// order of their places. Slopes are left out.
struct AssayTable {
  explicit AssayTable(std::span<const Samples> elements);

  [[nodiscard]] std::size_t size() const { return ids.size(); }
  /// From a number for each of an element's samples, one for each row: NaN where the element has no sample.
  [[nodiscard]] std::vector<double> column(std::size_t element, std::span<const double> numbers) const;

  Points places;
  std::vector<std::int64_t> ids;
  std::vector<std::vector<Index>> samples;  ///< For each element and row, its sample, or `kNoIndex`.
};

/// Pearson's, over the rows that have both numbers. NaN with under three such rows, or with no variation.
double paired_correlation(std::span<const double> first, std::span<const double> second);

/// Between the elements' ranks (Spearman), over the samples that each pair shares.
RowMajor rank_correlations(std::span<const Samples> elements);

}  // namespace krige
