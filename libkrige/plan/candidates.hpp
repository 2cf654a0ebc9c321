#pragma once

#include <functional>
#include <span>
#include <vector>

#include "libkrige/core/samples.hpp"

namespace krige {

/// Holes that could be drilled. Each is a set of samples, valued jointly. Any list but `samples` may be
/// empty.
struct Candidates {
  Sites samples{};  ///< One candidate's after another.
  /// Where each candidate's samples end. By default each has one.
  std::vector<Index> ends{};
  /// For each sample, how many it stands for, which divides its nugget. By default 1.
  std::vector<double> multiples{};
  std::vector<double> costs{};  ///< By default 1, so that a budget counts holes.
  /// The pad that each is drilled from, numbered from 0. Its cost is paid once.
  std::vector<int> pads{};

  [[nodiscard]] std::size_t size() const { return ends.empty() ? samples.size() : ends.size(); }
  [[nodiscard]] Index first(Index c) const { return ends.empty() || c == 0 ? c : ends[c - 1]; }
  [[nodiscard]] Index count(Index c) const { return ends.empty() ? 1 : ends[c] - first(c); }
  [[nodiscard]] double cost(Index c) const { return costs.empty() ? 1 : costs[c]; }
  /// The place of its middle sample, between which spacing is measured.
  [[nodiscard]] std::span<const double> middle(Index c) const {
    return samples.places[first(c) + count(c) / 2];
  }
  [[nodiscard]] Points middles() const;
  /// The rows of `samples` that belong to these candidates.
  [[nodiscard]] std::vector<Index> samples_of(std::span<const Index> rows) const;

  /// With at most `most_samples` each: an evenly spread few stand for the rest.
  [[nodiscard]] Candidates subset(std::span<const Index> rows, std::size_t most_samples = -1) const;
  /// Adds the samples of others, at no cost and on no pad.
  void append_free(const Candidates& others);
  /// Throws unless the lists agree in length, places are finite and no cost is negative.
  void check() const;
};

/// Splits points into groups of near ones, halving each until `is_small` accepts it.
std::vector<std::vector<Index>> near_groups(const Points& points, std::vector<Index> rows,
                                            const std::function<bool(std::span<const Index>)>& is_small);

}  // namespace krige
