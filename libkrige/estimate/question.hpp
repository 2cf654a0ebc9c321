#pragma once

#include "libkrige/estimate/coarse_blocks.hpp"
#include "libkrige/estimate/kriging_system.hpp"

namespace krige {

/// The trend's terms at each target, row by row.
std::vector<double> terms_at(const Evidence& evidence, const Sites& targets);

/// What is asked of each kriging system that serves some targets.
class Question {
 public:
  /// An answer is a mean for each of the `responses`, and then the change from the prior variance. Next comes
  /// the Lagrange multiplier, if it is wanted: the covariance of the estimate with its own error. Last, if
  /// they are wanted and the targets are `CoarseBlocks`, come the means and the change for each of the four
  /// points.
  Question(const Evidence& evidence, const Sites& targets, std::size_t responses, bool with_lagrange,
           bool with_points);

  [[nodiscard]] const CoarseBlocks* coarse() const { return coarse_ ? &*coarse_ : nullptr; }
  /// Where the numbers of one of the four points start.
  [[nodiscard]] std::size_t start_of_point(std::size_t point) const {
    return (point + 1) * (responses_ + 1) + (with_lagrange_ ? 1 : 0);
  }
  /// The numbers in an answer.
  [[nodiscard]] std::size_t width() const { return start_of_point(with_points_ ? kCoarsePoints : 0); }

  /// Writes an answer for each of `rows`.
  void put_to(const KrigingSystem& system, std::span<const Index> rows, double* out) const;

 private:
  /// Projects up to a panel of blocks, and writes the answers of their points.
  void project_coarsely(const KrigingSystem& system, const CoarseBlocks::View& view,
                        std::span<const Index> rows, Projection& blocks, double* out) const;

  const Sites& targets_;
  std::size_t responses_;
  std::vector<double> terms_;
  std::optional<CoarseBlocks> coarse_;
  bool with_lagrange_;
  bool with_points_;
  std::vector<double> point_terms_;  ///< Empty where they are their blocks'.
};

}  // namespace krige
