#include "libkrige/plan/domains.hpp"

#include "libkrige/estimate/domains.hpp"

namespace krige {
namespace {

/// A domain with a smaller share of what is at stake cannot sway a plan.
constexpr double kNegligibleDomain = 1e-4;

Candidates parts_in_domain(const Candidates& all, std::size_t domain, std::vector<Index>& holes) {
  const std::vector<Index> rows = rows_in_domain(all.samples, domain);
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

DomainStakes::DomainStakes(Posteriors posteriors, const Blocks& blocks, const Criterion& criterion,
                           const Goal& goal) {
  if (!blocks.weights.empty() && blocks.weights.size() != blocks.sites.size())
    throw Error("There are {} weights for {} blocks.", blocks.weights.size(), blocks.sites.size());
  for (std::size_t d = 0; d < posteriors.size(); ++d) {
    const std::vector<Index> rows = rows_in_domain(blocks.sites, d);
    if (rows.empty()) continue;
    domains_.push_back(d);
    blocks_.push_back({blocks.sites.subset(rows), pick(blocks.weights, rows)});
    const Stakes& stakes = stakes_.emplace_back(posteriors[d], blocks_.back(), criterion, goal);
    count_ += stakes.count();
    attainable_ += stakes.attainable();
  }
}

DomainAppraisal::DomainAppraisal(Posteriors posteriors, const Candidates& candidates,
                                 const DomainStakes& stakes, const Progress& progress)
    : gains_(candidates.size()) {
  for (std::size_t k = 0; k < stakes.domains_.size(); ++k) {
    const double share = stakes.attainable() > 0 ? stakes.stakes_[k].attainable() / stakes.attainable() : 1;
    std::vector<Index> holes;
    Candidates parts = parts_in_domain(candidates, stakes.domains_[k], holes);
    if (holes.empty() || share < kNegligibleDomain) continue;
    holes_.push_back(std::move(holes));
    appraisals_.emplace_back(posteriors[stakes.domains_[k]], parts_.emplace_back(std::move(parts)),
                             stakes.stakes_[k], progress, share);
  }
}

bool DomainAppraisal::is_unwieldy() const {
  return std::ranges::any_of(appraisals_, &Appraisal::is_unwieldy);
}

void DomainAppraisal::change(Index hole, void (Appraisal::*how)(Index)) {
  for (std::size_t k = 0; k < holes_.size(); ++k) {
    const auto at = std::ranges::lower_bound(holes_[k], hole);
    if (at != holes_[k].end() && *at == hole)
      (appraisals_[k].*how)(static_cast<Index>(at - holes_[k].begin()));
  }
}

const std::vector<double>& DomainAppraisal::gains() {
  std::ranges::fill(gains_, 0);
  for (std::size_t k = 0; k < holes_.size(); ++k) {
    const std::vector<double>& own = appraisals_[k].gains();
    for (std::size_t i = 0; i < own.size(); ++i) gains_[holes_[k][i]] += own[i];
  }
  return gains_;
}

std::vector<double> DomainAppraisal::block_gains() const {
  std::vector<double> all;
  for (const Appraisal& appraisal : appraisals_) {
    const std::vector<double> own = appraisal.block_gains();
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

}  // namespace krige
