#include "libkrige/plan/detail/mixture_gains.hpp"

#include "libkrige/plan/detail/representatives.hpp"

namespace krige {
namespace {

/// A domain with a smaller share of the attainable gain cannot change a plan.
constexpr double kNegligibleDomain = 1e-4;

Candidates parts_in(const Component& component, const Candidates& all, std::vector<Index>& holes) {
  const std::vector<Index> rows = component.rows_of(all.samples);
  Candidates parts{.samples = all.samples.subset(rows), .multiples = pick(all.multiples, rows)};
  for (Index c = 0, end = 0; c < all.size(); ++c) {
    const Index begin = end;
    while (end < rows.size() && rows[end] < all.first(c) + all.count(c)) ++end;
    if (end == begin) continue;
    holes.push_back(c);
    if (!all.ends.empty()) parts.ends.push_back(end);
  }
  return parts;
}

}  // namespace

MixtureValues::MixtureValues(const Mixture& mixture, const Blocks& blocks, const Criterion& criterion,
                             const Goal& goal, std::span<const Mixture* const> others) {
  if (!blocks.weights.empty() && blocks.weights.size() != blocks.sites.size())
    throw Error("There are {} weights for {} blocks.", blocks.weights.size(), blocks.sites.size());
  std::vector<const Mixture*> elements{&mixture};
  elements.insert(elements.end(), others.begin(), others.end());
  double uncertain = 0;
  for (const auto [element, count] : representatives_of(elements, blocks.sites)) {
    const double own = add(*element, blocks, criterion, goal);
    if (attainable_ == 0) attainable_ = own;
    scales_.resize(values_.size(), own > 0 ? count * attainable_ / own : 1);
    uncertain += own > 0 ? count : 0;
  }
  for (double& scale : scales_) scale /= std::max(uncertain, 1.0);
}

double MixtureValues::add(const Mixture& mixture, const Blocks& blocks, const Criterion& criterion,
                          const Goal& goal) {
  double attainable = 0;
  for (std::size_t d = 0; d < mixture.size(); ++d) {
    const std::vector<Index> rows = mixture.rows_of(d, blocks.sites);
    if (rows.empty()) continue;
    domains_.push_back(d);
    mixtures_.push_back(&mixture);
    blocks_.push_back({blocks.sites.subset(rows), pick(blocks.weights, rows)});
    const BlockValues& block_values = values_.emplace_back(mixture[d], blocks_.back(), criterion, goal);
    count_ += block_values.count();
    attainable += block_values.attainable();
  }
  return attainable;
}

MixtureGains::MixtureGains(const Candidates& candidates, const MixtureValues& block_values,
                           const Progress& progress)
    : gains_(candidates.size()) {
  for (std::size_t k = 0; k < block_values.domains_.size(); ++k) {
    const Mixture& mixture = *block_values.mixtures_[k];
    const double scale = block_values.scales_[k];
    const double share = block_values.attainable() > 0
                             ? scale * block_values.values_[k].attainable() / block_values.attainable()
                             : 1;
    std::vector<Index> holes;
    Candidates parts = parts_in(mixture.components()[block_values.domains_[k]], candidates, holes);
    if (holes.empty() || share < kNegligibleDomain) continue;
    scales_.push_back(scale);
    holes_.push_back(std::move(holes));
    components_.emplace_back(mixture[block_values.domains_[k]], parts_.emplace_back(std::move(parts)),
                             block_values.values_[k], progress, share);
  }
}

bool MixtureGains::is_expensive() const {
  return std::ranges::any_of(components_, &MarginalGains::is_expensive);
}

void MixtureGains::change(Index hole, void (MarginalGains::*how)(Index)) {
  for (std::size_t k = 0; k < holes_.size(); ++k) {
    const auto at = std::ranges::lower_bound(holes_[k], hole);
    if (at != holes_[k].end() && *at == hole)
      (components_[k].*how)(static_cast<Index>(at - holes_[k].begin()));
  }
}

const std::vector<double>& MixtureGains::gains() {
  std::ranges::fill(gains_, 0);
  for (std::size_t k = 0; k < holes_.size(); ++k) {
    const std::vector<double>& own = components_[k].gains();
    for (std::size_t i = 0; i < own.size(); ++i) gains_[holes_[k][i]] += scales_[k] * own[i];
  }
  return gains_;
}

std::vector<double> MixtureGains::block_gains() const {
  std::vector<double> all;
  for (std::size_t k = 0; k < components_.size(); ++k) {
    for (const double gain : components_[k].block_gains()) all.push_back(scales_[k] * gain);
  }
  return all;
}

}  // namespace krige
