#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libkrige/core/progress.hpp"
#include "libkrige/estimate/mixture.hpp"
#include "libkrige/plan/candidates.hpp"
#include "libkrige/plan/criterion.hpp"

namespace krige {

constexpr std::size_t kMostPlannedHoles = 2000;
/// Of a larger suite, so many elements stand for the rest, so that its plan takes no longer.
constexpr std::size_t kMostValuedElements = 3;

/// The model leaves no uncertainty that the criterion values.
class NothingToGain : public Error {
 public:
  using Error::Error;
};

/// The blocks on which decisions are made.
struct Blocks {
  Sites sites{};  ///< With a support.
  /// What one unit of each block's gain counts for, such as its tonnes. By default 1.
  std::vector<double> weights{};
};

struct PlanOptions {
  std::string criterion{};  ///< See `find_criterion`.
  Goal goal{};
  std::size_t count = 10;  ///< At most.
  std::optional<double> budget{};
  double pad_cost = 0;  ///< Paid for the first hole on each of `Candidates::pads`.
  /// The blocks' weights turn gains into the money of the costs, so holes are chosen for gain less cost.
  bool gains_are_money = false;
  /// The least distance from a hole's middle to another's, and to any sample. By default holes only keep off
  /// the samples, and a pointwise criterion keeps them a share of the range apart.
  std::optional<double> spacing{};
  Candidates pending{};  ///< Holes whose assays are still to come.
  std::uint64_t seed = 1;
  Progress progress{};
  /// Other elements that each hole would assay, whose models read the same sites. Under an integral criterion
  /// each element counts equally, by the share of its attainable gain. Scores stay in the first one's units.
  std::vector<const Mixture*> others{};
};

struct PlannedHole {
  Index candidate;
  /// Given the holes before it. Under an integral criterion it is the hole's gain, and these add up.
  double score;
  double cost;         ///< With its pad, if it is the first there.
  std::size_t blocks;  ///< That give nine tenths of its gain.
  // The mean over its samples, in the data's units, for a new sample and before any planned hole.
  double mean = 0;
  double variance = 0;
  std::string reason{};
};

struct Plan {
  const Criterion* criterion = nullptr;
  std::vector<PlannedHole> holes{};  ///< Best first.
  /// Under an integral criterion, what knowing every block would gain.
  std::optional<double> attainable{};
  /// With `gains_are_money`: after how many holes the gain less the cost peaks.
  std::optional<std::size_t> paying{};
  std::vector<std::string> warnings{};

  [[nodiscard]] std::vector<Index> chosen() const;
};

/// Chooses a batch. Only the integral criteria use `blocks`. Throws if not even one hole is possible.
Plan plan_holes(const Mixture& mixture, const Candidates& candidates, const Blocks& blocks,
                const PlanOptions& options = {});

/// The score of each candidate as the only hole besides the pending ones. Costs and spacing play no part.
/// With `raw`, more is better and nothing underflows: see `Criterion::shown`.
std::vector<double> score_candidates(const Mixture& mixture, const Candidates& candidates,
                                     const Blocks& blocks, const PlanOptions& options = {}, bool raw = false);

}  // namespace krige
