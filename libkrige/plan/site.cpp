#include "libkrige/plan/site.hpp"

#include <algorithm>
#include <cmath>
#include "libkrige/core/box.hpp"
#include "libkrige/estimate/blocks.hpp"

namespace krige {
namespace {

// By default there are about two blocks to a sample, within these bounds.
constexpr double kFewestDefaultBlocks = 1500;
constexpr double kMostDefaultBlocks = 8000;
// The default lattice of candidates divides or joins blocks to stay within these.
constexpr double kFewestCandidates = 1500;
constexpr double kMostCandidates = 50'000;
constexpr double kMostLatticePlaces = 2e7;
constexpr double kMostPlacesInside = 1e6;

void keep_where(std::vector<Index>& rows, const std::vector<char>& answers, char wanted) {
  std::erase_if(rows, [&](Index row) { return answers.at(row) != wanted; });
}

}  // namespace

PlanSite::PlanSite(const Samples& samples, SiteOptions options, SitesAt locate)
    : options_(std::move(options)),
      sites_at_(locate ? std::move(locate) : sites_like(samples)),
      dims_(samples.sites.dims()) {
  samples.check();
  if (dims_ != 2 && dims_ != 3) throw Error("a site needs samples with two or three coordinates");
  if (options_.size.size() > 1 && options_.size.size() != dims_)
    throw UsageError("--size takes {} numbers for these samples, or one for all sides", dims_);
  for (const double side : options_.size) {
    if (!(side > 0)) throw UsageError("--size must be above zero, not {}", side);
  }
  if (!(options_.step.value_or(1) > 0)) throw UsageError("--step must be above zero");

  Points places = samples.sites.places;
  const std::optional<Extent> named = options_.extent ? options_.extent : options_.bounds;
  if (options_.max_distance || !named) {
    footprint_.emplace(places, options_.max_distance);
    if (!options_.pads.empty() && !options_.max_distance) {
      if (options_.pads.dims != dims_) throw Error("The pads need the samples' {} coordinates.", dims_);
      places.push_back(options_.pads.coordinates);
      footprint_ = Footprint(places, footprint_->reach());
    }
  }
  const Extent data = extent_of(places);
  extent_ = named ? *named
                  : data.padded(std::min(footprint_->margin(),
                                         std::max({data.width(), data.height(), footprint_->spacing()})));
  if (dims_ == 3) {
    const Box box = Box::around(places);
    bottom_ = box.low[2];
    top_ = box.high[2];
  }
  choose_sizes(samples.size(), !options_.extent && !options_.keeps_bounds);
}

void PlanSite::choose_sizes(std::size_t samples, bool snaps) {
  const double height = top_ - bottom_;
  const auto levels = [&](double step) { return std::max(1.0, std::ceil(height / step)); };
  // The share of the box that is on the site. A ribbon or a few clusters fill little of it.
  const double trial = default_resolution(extent_, dims_ == 3 ? 4000 : 40'000);
  const Points probes = lattice({trial, trial, std::max(height / 8, 1e-9)}).centres_by_column(dims_);
  const double share =
      std::max(static_cast<double>(inside(probes).size()) / static_cast<double>(probes.size()), 1e-3);
  const double area = share * extent_.width() * extent_.height();

  block_size = options_.size;
  if (block_size.empty()) {
    const double wanted =
        std::clamp(2 * static_cast<double>(samples), kFewestDefaultBlocks, kMostDefaultBlocks);
    block_size = {
        default_resolution(extent_, wanted / share / levels(std::cbrt(area * height / wanted) + 1e-300))};
  }
  block_size.resize(dims_, block_size[0]);
  if (snaps && block_size[0] == block_size[1]) extent_ = snapped(extent_, block_size[0]);
  block_lattice = lattice({block_size[0], block_size[1], block_size.back()});

  const double blocks = area / (block_size[0] * block_size[1]) * levels(block_size.back());
  const double scale = blocks > kMostCandidates ? std::ceil(std::sqrt(blocks / kMostCandidates))
                                                : 1 / std::ceil(std::sqrt(kFewestCandidates / blocks));
  const std::optional<double>& step = options_.step;
  candidate_lattice = lattice({step.value_or(block_size[0] * scale), step.value_or(block_size[1] * scale),
                               step.value_or(block_size.back())});
}

/// From the north-west corner of the extent, and about the middle of the samples' depth.
BlockLattice PlanSite::lattice(const BlockLattice::Place& size) const {
  const auto cells = [](double side, double step) { return std::max(1.0, std::ceil(side / step - 1e-9)); };
  const double columns = cells(extent_.width(), size[0]);
  const double rows = cells(extent_.height(), size[1]);
  const double levels = std::max(1.0, std::ceil((top_ - bottom_) / size[2]));
  if (!(columns * rows * levels <= kMostLatticePlaces)) {
    throw Error(
        "a lattice of {:.6g} by {:.6g} has {:.3g} places, too many to plan on. Give a larger --size or "
        "--step, such as {}",
        size[0], size[1], columns * rows * levels, default_resolution(extent_, 10'000));
  }
  return {
      {extent_.xmin, extent_.ymax - rows * size[1], (top_ + bottom_ - levels * size[2]) / 2},
      size,
      {static_cast<std::size_t>(columns), static_cast<std::size_t>(rows), static_cast<std::size_t>(levels)}};
}

std::vector<Index> PlanSite::inside(const Points& places) const {
  std::vector<Index> rows = all_rows(places.size());
  if (options_.extent) {
    std::erase_if(rows, [&](Index i) {
      return !extent_.overlaps({places[i][0], places[i][1], places[i][0], places[i][1]});
    });
  }
  if (options_.within) keep_where(rows, options_.within->contains(places), 1);
  if (footprint_) keep_where(rows, footprint_->contains(places), 1);
  if (static_cast<double>(rows.size()) > kMostPlacesInside)
    throw Error(
        "the ground has {} blocks or candidates, and the limit is a million. Give a larger --size or --step",
        rows.size());
  return rows;
}

Blocks PlanSite::blocks() const {
  const Points places = block_lattice.centres_by_column(dims_);
  Sites sites = sites_at_(pick(places, inside(places)));
  sites = sites.subset(rows_with_a_model(sites));
  if (sites.size() == 0)
    throw Error("no block's centre lies on the ground that is left. Give a smaller --size");
  sites.supports = {block_support(block_size, std::vector(dims_, dims_ == 2 ? 4UL : 2UL))};
  return {std::move(sites)};
}

std::vector<Index> PlanSite::drillable(const Points& places, bool needs_some) const {
  std::vector<Index> rows = inside(places);
  if (rows.empty() && needs_some) {
    throw Error("no ground is left: no candidate lies within {}. Widen it, or give a smaller --step",
                options_.within   ? "--within " + options_.within->name
                : options_.extent ? "--extent"
                                  : "--max-distance of a sample");
  }
  for (const Region& exclusion : options_.avoid) {
    keep_where(rows, exclusion.contains(places), 0);
    if (rows.empty() && needs_some)
      throw Error(
          "no ground is left: --avoid {} covers every candidate. Exclude less, or allow more with --within "
          "or --extent",
          exclusion.name);
  }
  return rows;
}

Points PlanSite::candidates() const {
  const Points places = candidate_lattice.centres_by_column(dims_);
  return pick(places, drillable(places));
}

std::optional<double> PlanSite::margin() const {
  return footprint_ && options_.pads.empty() && !options_.max_distance ? std::optional(footprint_->margin())
                                                                       : std::nullopt;
}

}  // namespace krige
