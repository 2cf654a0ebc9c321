#pragma once

#include "libkrige/survey/assay_table.hpp"

namespace krige {

struct AnomalyOptions {
  std::size_t neighbours = 50;  ///< That give a sample its background. Several times those of one anomaly.
  double threshold = 3;         ///< The score that makes a sample anomalous by itself.
};

/// Anomalous samples that lie together, and the fringe beside them that reaches two thirds of the threshold.
struct AnomalousArea {
  std::vector<Index> rows;  ///< The highest score first.
  double score;             ///< The sum of theirs, over the root of their number.
};

/// Each list has a number for each row of the table.
struct Anomalies {
  AssayTable table;
  /// For each element, the median of the other samples nearby that are not anomalous themselves.
  std::vector<std::vector<double>> backgrounds{};
  /// For each element, standard deviations above the background: of logarithms, if no value is negative.
  std::vector<std::vector<double>> element_scores{};
  /// The elements' sum, scaled to be standard normal in barren ground (Stouffer, with their correlations).
  std::vector<double> scores{};
  /// Of the samples that score at least as high, the share that is not expected by chance: one less the
  /// false discovery rate of Benjamini and Hochberg (1995).
  std::vector<double> confidences{};
  std::vector<AnomalousArea> areas{};  ///< The highest score first.
  double spacing = 0;                  ///< Of the samples in plan.
};

/// Finds what stands above its local background, in one element or in several together. A sample's background
/// comes from its own domain. One that is only known to be below a limit never scores above zero.
Anomalies find_anomalies(std::span<const Samples> elements, const AnomalyOptions& options = {});

}  // namespace krige
