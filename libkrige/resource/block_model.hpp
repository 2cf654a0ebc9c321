#pragma once

#include "libkrige/core/progress.hpp"
#include "libkrige/geometry/block_lattice.hpp"
#include "libkrige/geometry/footprint.hpp"
#include "libkrige/resource/topography.hpp"

namespace krige {

/// Gives places what a model needs of them: their domains and drifts.
using SitesAt = std::function<Sites(Points)>;

/// For samples with no drift: each place takes the domain, if any, of the nearest sample.
SitesAt sites_like(const Samples& samples);

struct BlockOptions {
  std::vector<double> size = {};
  std::vector<double> extent = {};  ///< The lowest corner, then the highest. By default the drilled ground.
  /// Where the corners of blocks meet. By default that lowest corner, or 0.
  std::vector<double> origin = {};
  double rotate = 0;                         ///< Degrees clockwise.
  std::vector<std::size_t> discretise = {};  ///< By default 4, 4 and 2.
  std::optional<double> max_distance = {};   ///< From a sample, in place of the footprint.

  /// Throws unless they suit so many coordinates.
  void check(std::size_t dims) const;
};

/// The blocks that get an estimate: below the surface, in the footprint or holding a sample, and in a domain
/// that has a model. Those of an extent or a list need only be within the footprint's reach.
class BlockModel {
 public:
  static constexpr double kMostCells = 200e6;
  static constexpr std::size_t kMostBlocks = 30'000'000;
  static constexpr std::size_t kMostPoints = 1000;  ///< In one block.

  /// Blocks that are given one by one, in place of a lattice.
  struct Listed {
    Sites centres;
    std::vector<BlockLattice::Place> sizes{};  ///< Of each, if any is a sub-block.
  };

  /// A lattice over the samples. `locate` defaults to `sites_like(samples)`. Refuses options that leave no
  /// block.
  BlockModel(const Samples& samples, const BlockOptions& options, Topography surface = {},
             SitesAt locate = {}, const std::optional<Listed>& listed = {}, const Progress& progress = {});

  BlockLattice lattice;
  Sites sites;
  /// For each site, its cell of the lattice, or its position among the listed blocks.
  std::vector<Index> cells;
  std::vector<BlockLattice::Place> sizes;  ///< As in `Listed`.
  std::vector<std::size_t> discretise;     ///< Points along each side.
  Footprint footprint;
  double hole_reach;  ///< Within which a block's holes are counted: `max_distance`, or three spacings.
  Topography topography;
  SitesAt sites_at;

  /// How many blocks were left out, and why. With an extent, those below the holes are counted but may be
  /// kept.
  struct {
    std::size_t outside = 0, above_surface = 0, below_holes = 0, without_surface = 0, without_model = 0;
  } left_out;
  /// How many are kept only because an extent names them.
  std::size_t beyond_footprint = 0;

  /// In the coordinates' units. In 2D, an area.
  [[nodiscard]] double volume(const BlockLattice::Place& size) const;
  /// Of each site.
  [[nodiscard]] std::vector<double> volumes() const;

 private:
  void choose_lattice(const BlockOptions& options, const Points& samples);
  Points fill_lattice(const BlockOptions& options, const Samples& samples, const Progress& progress);
  void trim_lattice();
  /// Those of `centres` that are near and under their `tops`. Counts the others.
  std::vector<Index> rows_in_ground(const Points& centres, std::span<const double> tops,
                                    std::span<const char> is_near);
};

}  // namespace krige
