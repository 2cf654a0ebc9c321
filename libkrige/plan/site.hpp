#pragma once

#include <string>
#include "libkrige/plan/plan.hpp"
#include "libkrige/resource/block_model.hpp"

namespace krige {

/// Ground in plan, such as a lease or an exclusion.
struct Region {
  std::function<std::vector<char>(const Points&)> contains;  ///< For each place, 1 if it is inside.
  std::string name{};                                        ///< For messages.
};

struct SiteOptions {
  std::optional<Extent> extent{};  ///< No block or hole lies outside it.
  /// With no `extent`, a box to lay the lattices over, such as the lease's. With neither, the site is the
  /// footprint.
  std::optional<Extent> bounds{};
  bool keeps_bounds = false;  ///< Otherwise they grow to multiples of the block size.
  std::optional<Region> within{};
  std::vector<Region> avoid{};  ///< It cannot be drilled, but it is still worth knowing, so it has blocks.
  std::optional<double> max_distance{};
  std::vector<double> size{};    ///< Of a block. One number serves for all sides.
  std::optional<double> step{};  ///< Between candidates.
  Points pads{};                 ///< With these, it is all within the footprint's reach of a pad or a sample.
};

/// The ground that a plan is about, in two or three dimensions.
class PlanSite {
 public:
  /// `locate` defaults to `sites_like(samples)`.
  explicit PlanSite(const Samples& samples, SiteOptions options = {}, SitesAt locate = {});

  std::vector<double> block_size;
  BlockLattice block_lattice, candidate_lattice;

  /// The blocks on the site, each of weight 1.
  [[nodiscard]] Blocks blocks() const;
  /// The places of the lattice that may be drilled.
  [[nodiscard]] Points candidates() const;
  /// Which of `places` are on the site.
  [[nodiscard]] std::vector<Index> inside(const Points& places) const;
  /// Which of `places` may be drilled. With `needs_some`, refuses if none may, naming the cause.
  [[nodiscard]] std::vector<Index> drillable(const Points& places, bool needs_some = true) const;

  [[nodiscard]] const Extent& extent() const { return extent_; }
  [[nodiscard]] bool has_lease() const { return options_.within.has_value(); }
  /// If the site is the default footprint: how far it reaches beyond the samples.
  [[nodiscard]] std::optional<double> margin() const;

 private:
  [[nodiscard]] BlockLattice lattice(const BlockLattice::Place& size) const;
  void choose_sizes(std::size_t samples, bool snaps);

  SiteOptions options_;
  SitesAt sites_at_;
  std::size_t dims_;
  std::optional<Footprint> footprint_;
  Extent extent_;
  double bottom_ = 0, top_ = 0;  ///< In 3D.
};

}  // namespace krige
