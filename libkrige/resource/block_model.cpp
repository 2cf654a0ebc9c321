#include "libkrige/resource/block_model.hpp"

#include <algorithm>
#include <cmath>
#include "libkrige/core/box.hpp"
#include "libkrige/domain/nearest_domain.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/estimate/mixture.hpp"

namespace krige {
namespace {

using Place = BlockLattice::Place;

Place place_from(std::span<const double> numbers) {
  Place place{};
  std::ranges::copy(numbers, place.begin());
  return place;
}

/// Of one block, until the samples say how many are needed.
BlockLattice first_lattice(const BlockOptions& options, const Samples& samples) {
  samples.check();
  const std::size_t dims = samples.sites.dims();
  options.check(dims);
  const bool from_extent = options.origin.empty() && !options.extent.empty();
  return {place_from(from_extent ? std::span(options.extent).first(dims) : options.origin),
          place_from(options.size),
          {1, 1, 1},
          options.rotate};
}

/// In rising order.
std::vector<Index> cells_with_samples(const BlockLattice& lattice, const Points& samples) {
  std::vector<Index> cells;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const Place steps = lattice.to_steps(place_from(samples[i]));
    double cell = 0;
    for (const std::size_t k : {2, 1, 0}) {
      const auto count = static_cast<double>(lattice.counts[k]);
      cell = steps[k] >= 0 && steps[k] < count ? cell * count + std::floor(steps[k]) : NAN;
    }
    if (cell >= 0 && (cells.empty() || cells.back() != cell)) cells.push_back(static_cast<Index>(cell));
  }
  std::ranges::sort(cells);
  return cells;
}

/// The positions in `columns` of those of `cells` that are on the level which starts at cell `first`.
std::vector<Index> columns_among(std::span<const Index> cells, std::size_t first,
                                 std::span<const Index> columns) {
  std::vector<Index> found;
  auto cell = std::ranges::lower_bound(cells, first);
  for (Index i = 0; i < columns.size(); ++i) {
    while (cell != cells.end() && *cell < first + columns[i]) ++cell;
    if (cell != cells.end() && *cell == first + columns[i]) found.push_back(i);
  }
  return found;
}

/// How many are marked for the first time. Keeps `seen` up to date.
std::size_t count_first_marks(std::span<const char> marks, std::span<char> seen) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    count += static_cast<std::size_t>(marks[i] > seen[i]);
    seen[i] = std::max(seen[i], marks[i]);
  }
  return count;
}

}  // namespace

SitesAt sites_like(const Samples& samples) {
  if (!samples.sites.drifts.empty())
    throw Error("The model has a drift, so it needs a value of it at each block.");
  if (samples.sites.domains.empty()) return [](Points places) { return Sites{std::move(places)}; };
  return [nearest = NearestDomain(samples.sites.subset(rows_with_a_model(samples.sites)))](Points places) {
    Sites sites{std::move(places)};
    sites.domains = nearest.at(sites.places);
    return sites;
  };
}

void BlockOptions::check(std::size_t dims) const {
  if (dims != 2 && dims != 3)
    throw Error("blocks need a model with two or three coordinates that are lengths");
  const auto expect = [&](const char* flag, std::size_t given, std::size_t wanted) {
    if (given != 0 && given != wanted)
      throw UsageError("{} takes {} numbers for this {}D model", flag, wanted, dims);
  };
  expect("--size", std::max<std::size_t>(size.size(), 1), dims);
  expect("--origin", origin.size(), dims);
  expect("--extent", extent.size(), 2 * dims);
  expect("--discretise", discretise.size(), dims);
  if (!is_finite_place(size) || !is_finite_place(origin) || !is_finite_place(extent) ||
      !std::isfinite(rotate))
    throw UsageError("--size, --origin, --extent and --rotate take finite numbers");
  for (std::size_t k = 0; k < dims; ++k) {
    if (size[k] <= 0) throw UsageError("--size must be above zero, not {}", size[k]);
    if (!extent.empty() && extent[k] >= extent[dims + k])
      throw UsageError("--extent gives the lowest corner first, and then the highest");
  }
  double points = 1;
  for (const std::size_t count : discretise) points *= static_cast<double>(count);
  if (points < 1 || points > BlockModel::kMostPoints)
    throw UsageError("--discretise must give from 1 to {} points in a block", BlockModel::kMostPoints);
}

BlockModel::BlockModel(const Samples& samples, const BlockOptions& options, Topography surface,
                       SitesAt locate, const std::optional<Listed>& listed, const Progress& progress)
    : lattice(first_lattice(options, samples)),
      discretise(options.discretise.empty() ? default_block_points(samples.sites.dims())
                                            : options.discretise),
      footprint(samples.sites.places, options.max_distance),
      hole_reach(options.max_distance.value_or(Footprint::kSpacings * footprint.spacing())),
      topography(std::move(surface)),
      sites_at(locate ? std::move(locate) : sites_like(samples)) {
  if (listed) {
    listed->centres.check();
    sizes = listed->sizes;
    if (listed->centres.dims() != samples.sites.dims() ||
        (!sizes.empty() && sizes.size() != listed->centres.size()))
      throw Error("Each listed block needs the samples' coordinates and, if any has a size, one of its own.");
    cells = rows_in_ground(listed->centres.places, topography.heights(listed->centres.places),
                           footprint.reaches(listed->centres.places));
    sites = listed->centres.subset(cells);
  } else {
    choose_lattice(options, samples.sites.places);
    sites = sites_at(fill_lattice(options, samples, progress));
  }
  const std::vector<Index> rows = rows_with_a_model(sites);
  left_out.without_model = sites.size() - rows.size();
  if (left_out.without_model > 0) {
    sites = sites.subset(rows);
    cells = pick(cells, rows);
  }
  if (cells.empty()) {
    throw Error(
        "no block is left: {} are too far from the samples, {} above the surface or off its raster, and {} "
        "in "
        "no domain with a model. Check --size, --extent, --max-distance and --topo",
        left_out.outside, left_out.above_surface + left_out.without_surface, left_out.without_model);
  }
  if (!listed && options.extent.empty()) trim_lattice();
  sites.supports = {block_support(options.size, discretise, options.rotate)};
}

double BlockModel::volume(const Place& size) const {
  return size[0] * size[1] * (sites.dims() == 3 ? size[2] : 1);
}

std::vector<double> BlockModel::volumes() const {
  std::vector<double> all;
  for (const Index cell : cells) all.push_back(volume(sizes.empty() ? lattice.size : sizes[cell]));
  return all;
}

void BlockModel::choose_lattice(const BlockOptions& options, const Points& samples) {
  const std::size_t dims = samples.dims;
  Points corners = samples;
  if (!options.extent.empty()) {
    const std::vector<double>& box = options.extent;
    require_near_data({box[0], box[1], box[dims], box[dims + 1]}, extent_of(samples), "--extent");
    corners.coordinates.clear();
    for (unsigned corner = 0; corner < 1U << dims; ++corner) {
      for (std::size_t k = 0; k < dims; ++k)
        corners.coordinates.push_back(box[k + dims * (corner >> k & 1U)]);
    }
  }
  Points steps{3, {}};
  for (std::size_t i = 0; i < corners.size(); ++i) steps.push_back(lattice.to_steps(place_from(corners[i])));
  const Box box = Box::around(steps);
  Place first{};
  Place counts{1, 1, 1};
  for (std::size_t k = 0; k < dims; ++k) {
    const double margin = options.extent.empty() ? footprint.margin(k) : 0;
    first[k] = std::floor(box.low[k] - margin / lattice.size[k] + 1e-6);
    counts[k] = std::max(1.0, std::ceil(box.high[k] + margin / lattice.size[k] - 1e-6) - first[k]);
  }
  const double total = counts[0] * counts[1] * counts[2];
  if (!(total <= kMostCells && counts[0] * counts[1] <= kMostCells / 10)) {
    throw Error(
        "a lattice of {:.0f} x {:.0f} x {:.0f} blocks is past the limit of {:.0f}, and a tenth of that on a "
        "level. "
        "Give a larger --size, or a smaller --extent or --max-distance",
        counts[0], counts[1], counts[2], kMostCells);
  }
  lattice.origin = lattice.to_world(first);
  for (std::size_t k = 0; k < 3; ++k) lattice.counts[k] = static_cast<std::size_t>(counts[k]);
}

Points BlockModel::fill_lattice(const BlockOptions& options, const Samples& samples,
                                const Progress& progress) {
  const std::size_t dims = options.size.size();
  const std::size_t level = lattice.counts[0] * lattice.counts[1];
  // Only a lattice that does not start at the extent's corner is cut to it.
  const bool is_cut = !options.extent.empty() && (options.rotate != 0 || !options.origin.empty());
  const auto is_within = [&](const Place& centre, std::size_t k) {
    return !is_cut || (centre[k] >= options.extent[k] && centre[k] <= options.extent[dims + k]);
  };
  Points plan{dims, {}};
  std::vector<Index> columns;
  plan.coordinates.reserve(level * dims);
  columns.reserve(level);
  for (Index cell = 0; cell < level; ++cell) {
    const Place centre = lattice.centre(cell);
    if (!is_within(centre, 0) || !is_within(centre, 1)) continue;
    columns.push_back(cell);
    plan.push_back(std::span(centre).first(dims));
  }
  const std::vector<double> tops = topography.heights(plan);
  const std::vector<Index> holders =
      options.max_distance ? std::vector<Index>() : cells_with_samples(lattice, samples.sites.places);
  std::vector<char> has_begun(columns.size());  // Whether the sampled ground has, from below.
  std::size_t levels = 0;
  Points all{dims, {}};
  for (std::size_t k = 0; k < lattice.counts[2]; ++k) {
    report(progress, "Laying out blocks", static_cast<double>(k) / static_cast<double>(lattice.counts[2]));
    const Place first = lattice.centre(k * level);
    if (dims == 3 && !is_within(first, 2)) continue;
    for (std::size_t i = 0; dims == 3 && i < columns.size(); ++i) plan[i][2] = first[2];
    std::vector<char> is_sampled = footprint.contains(plan);
    std::vector<double> limits = tops;
    for (const Index i : columns_among(holders, k * level, columns)) {
      is_sampled[i] = 1;
      // A kriged surface is rough, and a hole's first samples are worth a block that is a quarter rock.
      if (topography.is_estimate()) limits[i] += lattice.size[2] / 4;
    }
    left_out.below_holes += levels++ * count_first_marks(is_sampled, has_begun);
    const std::vector<Index> rows =
        rows_in_ground(plan, limits, options.extent.empty() ? is_sampled : footprint.reaches(plan));
    beyond_footprint += std::ranges::count_if(rows, [&](Index i) { return is_sampled[i] == 0; });
    all.push_back(pick(plan, rows).coordinates);
    for (const Index i : rows) cells.push_back(static_cast<Index>(k * level + columns[i]));
    if (cells.size() > kMostBlocks)
      throw Error("there are over {} million blocks. Give a larger --size, or a smaller --extent",
                  kMostBlocks / 1'000'000);
  }
  if (options.extent.empty()) left_out.outside -= left_out.below_holes;
  return all;
}

std::vector<Index> BlockModel::rows_in_ground(const Points& centres, std::span<const double> tops,
                                              std::span<const char> is_near) {
  std::vector<Index> rows;
  for (Index i = 0; i < is_near.size(); ++i) {
    if (is_near[i] == 0) {
      ++left_out.outside;
    } else if (centres.dims == 3 && !(centres[i][2] <= tops[i])) {
      ++(std::isnan(tops[i]) ? left_out.without_surface : left_out.above_surface);
    } else {
      rows.push_back(i);
    }
  }
  return rows;
}

void BlockModel::trim_lattice() {
  std::array low = lattice.counts;
  std::array<std::size_t, 3> high{};
  for (const Index cell : cells) {
    const auto at = lattice.indices(cell);
    for (std::size_t k = 0; k < 3; ++k)
      low[k] = std::min(low[k], at[k]), high[k] = std::max(high[k], at[k] + 1);
  }
  const std::array counts{high[0] - low[0], high[1] - low[1], high[2] - low[2]};
  if (counts == lattice.counts) return;
  for (Index& cell : cells) {
    const auto [i, j, k] = lattice.indices(cell);
    cell = static_cast<Index>(((k - low[2]) * counts[1] + j - low[1]) * counts[0] + i - low[0]);
  }
  lattice.origin = lattice.to_world(
      {static_cast<double>(low[0]), static_cast<double>(low[1]), static_cast<double>(low[2])});
  lattice.counts = counts;
}

}  // namespace krige
