#pragma once

#include "libkrige/kernel/factor_evaluator.hpp"

namespace krige {

/// A complete kernel, ready to evaluate on many pairs of points from any thread.
class KernelEvaluator {
 public:
  KernelEvaluator(const Kernel& kernel, std::size_t dims, bool with_derivatives);

  [[nodiscard]] std::size_t derivative_count() const { return noise_only_.size(); }
  /// Whether an unknown moves only the nugget. Its derivative is then written only for `Pairs::with_noise`.
  [[nodiscard]] bool moves_only_noise(std::size_t unknown) const { return noise_only_[unknown]; }
  [[nodiscard]] bool is_stationary() const { return stationary_; }

  [[nodiscard]] bool is_stationary_sum() const { return stationary_ && !has_product_; }
  /// The `bit_of` each attribute that it reads.
  [[nodiscard]] unsigned attributes(bool with_noise) const {
    return attributes_ | (with_noise ? noise_attributes_ : 0);
  }

  void evaluate(const Pairs& pairs, const KernelOutput& out) const;

 private:
  struct Node {
    Kernel::Kind kind;
    bool is_noise;
    std::size_t first_unknown;
    std::size_t end_unknown = 0;
    std::size_t factor = 0;
    std::vector<Node> parts{};
    bool is_error = false;
  };

  Node compile(const Kernel& kernel, std::size_t dims, std::span<const Unknown> unknowns, bool within_noise);
  void evaluate(const Node& node, const Pairs& pairs, const KernelOutput& out, Arrays spare) const;
  void evaluate_across_faults(const Node& node, Pairs pairs, const KernelOutput& out, Arrays spare) const;

  std::vector<FactorEvaluator> factors_;
  std::vector<bool> noise_only_;
  bool stationary_ = true;
  bool has_product_ = false;
  unsigned attributes_ = 0, noise_attributes_ = 0;
  Node root_;
};

}  // namespace krige
