#pragma once

#include <map>
#include <optional>
#include <vector>
#include "libkrige/geometry/footprint.hpp"
#include "libkrige/model/choice/trials.hpp"
#include "libkrige/model/scores.hpp"

namespace krige {

/// Compares trials where their likelihood cannot: on a few thousand samples at most, each predicted without
/// its hole or place, and from as far off as some cells are. Each trial is judged
/// with its variances calibrated.
class CrossValidator {
 public:
  /// `cells` are their distances from samples, rising. With none, `footprint` may be null.
  CrossValidator(Trials& trials, const Footprint* footprint, std::span<const double> cells,
                 std::size_t most_tested);

  /// Whether samples lie closer together than those cells lie to them.
  [[nodiscard]] bool has_buffers() const { return !buffers_.empty(); }
  /// The factor on its sills at which its intervals hold the left-out samples.
  double calibration(const Trial& trial) { return judge(trial).calibration; }
  /// With the samples declustered.
  double crps(const Trial& trial);
  /// Whether the first has the lower CRPS, by this share and by two standard errors.
  bool is_clearly_better(const Trial& trial, const Trial& other, double share);
  /// The bias of the back-transformed mean, with the samples declustered. Each is a share of the data's mean,
  /// or of their deviation if they have both signs.
  struct Bias {
    double overall;
    double by_region;  ///< The sizes of the parts' biases, summed so that they cannot cancel.
    double by_grade;   ///< Likewise, in classes of the estimate.
  };
  Bias bias(const Trial& trial);
  /// The factor by which heavy tails inflate chance gains in log-likelihood. It grows as half the errors'
  /// kurtosis, as in Takeuchi's criterion, but only from 7: milder tails hardly affect ranges and angles.
  double dispersion(const Trial& trial);
  const Outcomes& outcomes(const Trial& trial) { return judge(trial).outcomes; }

 private:
  struct Judgement {
    Outcomes outcomes;
    double calibration;
  };
  const Judgement& judge(const Trial& trial);

  Trials& trials_;
  std::vector<Index> rows_;
  Samples tested_;
  std::vector<double> buffers_;

  std::vector<double> weights_;
  std::vector<std::vector<Index>> regions_;  ///< Positions in `rows_`.
  std::optional<SampleKriging> exact_;
  std::map<const Trial*, Judgement> judgements_;
};

}  // namespace krige
