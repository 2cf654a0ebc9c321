#pragma once

#include <deque>
#include <span>

#include "libkrige/plan/detail/marginal_gains.hpp"

/// Domains are independent across hard boundaries, so a hole's gain is the sum of its gains in each.
namespace krige {

class MixtureValues {
 public:
  MixtureValues(const Mixture& mixture, const Blocks& blocks, const Criterion& criterion, const Goal& goal,
                std::span<const Mixture* const> others = {});

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] double attainable() const { return attainable_; }

 private:
  friend class MixtureGains;
  /// Gives what the element can attain.
  double add(const Mixture& mixture, const Blocks& blocks, const Criterion& criterion, const Goal& goal);

  std::vector<std::size_t> domains_;  ///< Those that have blocks, for one element after another.
  std::vector<const Mixture*> mixtures_;
  std::vector<double> scales_;
  std::deque<Blocks> blocks_;
  std::deque<BlockValues> values_;
  std::size_t count_ = 0;
  double attainable_ = 0;
};

/// The sum of each domain's `MarginalGains`, with the same interface. The arguments must outlive this.
class MixtureGains {
 public:
  MixtureGains(const Candidates& candidates, const MixtureValues& block_values, const Progress& progress);

  [[nodiscard]] bool is_expensive() const;
  void add(Index hole) { change(hole, &MarginalGains::add); }
  void remove(Index hole) { change(hole, &MarginalGains::remove); }
  const std::vector<double>& gains();
  [[nodiscard]] std::vector<double> block_gains() const;

 private:
  void change(Index hole, void (MarginalGains::*how)(Index));

  // For each domain: the candidates that pass through it, and their samples there.
  std::vector<std::vector<Index>> holes_;
  std::deque<Candidates> parts_;
  std::deque<MarginalGains> components_;
  std::vector<double> scales_;
  std::vector<double> gains_;
};

}  // namespace krige
