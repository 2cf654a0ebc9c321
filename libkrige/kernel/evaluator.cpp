#include "libkrige/kernel/evaluator.hpp"

#include <algorithm>
#include <utility>

#include "libkrige/simd/arrays.hpp"

namespace krige {

KernelEvaluator::KernelEvaluator(const Kernel& kernel, std::size_t dims, bool with_derivatives)
    : root_(compile(kernel, dims, with_derivatives ? unknowns(kernel) : std::vector<Unknown>(), false)) {}

KernelEvaluator::Node KernelEvaluator::compile(const Kernel& kernel, std::size_t dims,
                                               std::span<const Unknown> unknowns, bool within_noise) {
  Node node{kernel.kind, kernel.is_noise(), noise_only_.size()};
  within_noise = within_noise || node.is_noise;
  has_product_ = has_product_ || kernel.kind == Kernel::Kind::kProduct;
  if (kernel.kind == Kernel::Kind::kFactor) {
    node.factor = factors_.size();
    node.is_error = kernel.factor.is_error();
    while (noise_only_.size() < unknowns.size() && unknowns[noise_only_.size()].factor == node.factor) {
      noise_only_.push_back(within_noise);
    }
    factors_.emplace_back(kernel.factor, dims,
                          unknowns.subspan(node.first_unknown, noise_only_.size() - node.first_unknown));
    stationary_ = stationary_ && kernel.factor.traits().is_stationary;
    (within_noise ? noise_attributes_ : attributes_) |=
        kernel.factor.traits().attributes | (kernel.factor.local > 0 ? bit_of(Attribute::kLocalScale) : 0) |
        (kernel.factor.cross.size > 0 ? bit_of(Attribute::kVariable) | bit_of(Attribute::kSource) : 0);
  }
  for (const Kernel& part : kernel.parts) node.parts.push_back(compile(part, dims, unknowns, within_noise));
  node.end_unknown = noise_only_.size();
  return node;
}

void KernelEvaluator::evaluate(const Pairs& pairs, const KernelOutput& out) const {
  if (root_.is_noise && !pairs.with_noise) {
    std::fill_n(out.values, pairs.count, 0.0);
    return;
  }
  thread_local Scratch scratch;
  evaluate(root_, pairs, out, scratch.arrays(factors_.size(), pairs.count));
}

void KernelEvaluator::evaluate_across_faults(const Node& node, Pairs pairs, const KernelOutput& out,
                                             Arrays spare) const {
  const double* passage = std::exchange(pairs.passage, nullptr);
  evaluate(node, pairs, out, spare);
  if (node.is_error) return;
  simd::sum_products({{1, out.values, passage}}, pairs.count, out.values);
  for (std::size_t p = node.first_unknown; p < node.end_unknown && out.derivatives; ++p) {
    if (pairs.with_noise || !noise_only_[p])
      simd::sum_products({{1, out.derivatives[p], passage}}, pairs.count, out.derivatives[p]);
  }
}

void KernelEvaluator::evaluate(const Node& node, const Pairs& pairs, const KernelOutput& out,
                               Arrays spare) const {
  if (pairs.passage != nullptr && node.kind != Kernel::Kind::kSum)
    return evaluate_across_faults(node, pairs, out, spare);
  if (node.kind == Kernel::Kind::kFactor) {
    const Arrays own =
        out.derivatives ? Arrays{out.derivatives[node.first_unknown], out.derivatives.stride} : Arrays{};
    return factors_[node.factor].evaluate(pairs, {out.values, own});
  }
  bool first = true;
  for (const Node& part : node.parts) {
    if (part.is_noise && !pairs.with_noise) continue;
    if (std::exchange(first, false)) {
      evaluate(part, pairs, out, spare);
      continue;
    }
    double* next = spare[0];
    evaluate(part, pairs, {next, out.derivatives}, {spare[1], spare.stride});
    if (node.kind == Kernel::Kind::kSum) {
      simd::sum_products({{1, out.values}, {1, next}}, pairs.count, out.values);
      continue;
    }
    for (std::size_t p = node.first_unknown; p < part.end_unknown && out.derivatives; ++p) {
      if (noise_only_[p] && !pairs.with_noise) continue;
      const double* others = p < part.first_unknown ? next : out.values;
      simd::sum_products({{1, out.derivatives[p], others}}, pairs.count, out.derivatives[p]);
    }
    simd::sum_products({{1, out.values, next}}, pairs.count, out.values);
  }
}

}  // namespace krige
