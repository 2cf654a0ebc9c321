#include "libkrige/kernel/covariance.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/core/error.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/kernel/local_variance.hpp"
#include "libkrige/simd/arrays.hpp"
#include "libkrige/simd/lanes.hpp"

namespace krige {
namespace {

using simd::kLanes;
using simd::kPanel;

/// Pairs evaluated together: their few working arrays fit the first cache.
constexpr std::size_t kRun = 512;

/// A gradient is a central difference over this share of the shortest length, which balances truncation
/// against rounding. Being an exact weighted sum of values, it keeps every covariance matrix valid.
constexpr double kGradientStep = 1e-4;

}  // namespace

Covariance::Covariance(const Kernel& kernel, std::size_t dims, bool with_derivatives,
                       std::shared_ptr<const LocalVariance> local, std::shared_ptr<const Faults> faults)
    : kernel_(kernel, dims, with_derivatives),
      local_(std::move(local)),
      faults_(std::move(faults)),
      shortest_lengths_(dims, 0) {
  if (faults_ && dims < 2) throw Error("Faults are lines on a map, so they need an x and a y.");
  for (const Factor* factor : kernel.factors()) {
    if (!factor->decays()) continue;
    const std::vector<double> lengths = factor->lengths();
    for (std::size_t k = 0; k < dims; ++k) {
      const double length =
          dims > 3 && lengths.size() > 1 ? lengths[k] : *std::min_element(lengths.begin(), lengths.end());
      if (shortest_lengths_[k] == 0 || length < shortest_lengths_[k]) shortest_lengths_[k] = length;
    }
  }
  std::replace(shortest_lengths_.begin(), shortest_lengths_.end(), 0.0, 1 / kGradientStep);
}

double Covariance::scale_at(std::span<const double> place) const {
  return local_ ? local_->scale_at(place) : 1;
}

std::vector<double> Covariance::scales_at(const Points& places) const {
  std::vector<double> scales(local_ ? places.size() : 0);
  parallel_chunks(scales.size(), 1 << 12, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) scales[i] = local_->scale_at(places[i]);
  });
  return scales;
}

void Covariance::set_attributes(const Sites& sites, std::span<const Index> rows,
                                std::span<const double> scales, Layout& layout) const {
  layout.attributes.resize(kAttributes * layout.stride);
  double* shares =
      layout.attributes.data() + static_cast<std::size_t>(Attribute::kNuggetShare) * layout.stride;
  double* local = layout.attributes.data() + static_cast<std::size_t>(Attribute::kLocalScale) * layout.stride;
  std::fill_n(shares, layout.stride, sites.discretisation().empty() ? 1 : 0);
  std::fill_n(local, layout.stride, 1);
  for (const auto& [attribute, labels] :
       {std::pair{Attribute::kSource, &sites.sources}, std::pair{Attribute::kVariable, &sites.variables}}) {
    if ((kernel_.attributes(false) & bit_of(attribute)) == 0) continue;
    double* own = layout.attributes.data() + static_cast<std::size_t>(attribute) * layout.stride;
    std::fill_n(own, layout.stride, -1);
    for (std::size_t i = 0; i < rows.size() && !labels->empty(); ++i)
      own[i] = rows[i] == kNoIndex ? -1 : (*labels)[rows[i]];
  }
  if (sites.lengths.empty() && scales.empty() && !local_) return;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i] == kNoIndex) continue;
    if (!sites.lengths.empty()) shares[i] /= sites.lengths[rows[i]];
    local[i] = scales.empty() ? scale_at(sites.places[rows[i]]) : scales[rows[i]];
  }
}

void Covariance::lay_out(const Sites& sites, std::span<const Index> rows, Layout& layout,
                         std::span<const double> scales) const {
  const std::size_t dims = sites.dims();
  const Points& shared = sites.discretisation();
  const std::size_t stride = simd::round_up(rows.size(), kPanel);
  layout.size = rows.size();
  layout.stride = stride;
  layout.dims = dims;
  layout.points = std::max<std::size_t>(sites.directions.empty() ? 1 : 2, shared.size());
  bool needs_weights = !sites.directions.empty();
  for (std::size_t i = 0; i < rows.size() && !sites.supports.empty() && shared.empty(); ++i) {
    const Support* support = rows[i] == kNoIndex ? nullptr : sites.support_of(rows[i]);
    if (support == nullptr) continue;
    layout.points = std::max(layout.points, support->size());
    needs_weights = true;
  }
  layout.coordinates.resize(layout.points * dims * stride);
  set_attributes(sites, rows, scales, layout);
  layout.weights.clear();
  layout.offsets = shared.coordinates;
  for (std::size_t k = 0; k < layout.offsets.size(); ++k) layout.offsets[k] -= shared.coordinates[k % dims];
  if (rows.empty()) return;

  for (std::size_t k = 0; k < dims; ++k) {
    double* centres = &layout.coordinates[k * stride];
    const double* given = sites.places.coordinates.data() + k;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      needs_weights |= rows[i] == kNoIndex;
      centres[i] = given[rows[i] == kNoIndex ? 0 : rows[i] * dims];
    }
    std::fill(centres + rows.size(), centres + stride, centres[rows.size() - 1]);
    for (std::size_t point = layout.points; point-- > 0 && layout.points + shared.size() > 1;) {
      const double offset = point < shared.size() ? shared[point][k] : 0;
      double* const moved = centres + point * dims * stride;
      for (std::size_t i = 0; i < stride; ++i) moved[i] = centres[i] + offset;
    }
  }
  if (needs_weights) weigh_points(sites, rows, layout);
  if (faults_) layout.faults.find(faults_, layout);
}

/// Gives blanks, gradients and sites with their own support their points and weights. Others repeat one
/// point.
void Covariance::weigh_points(const Sites& sites, std::span<const Index> rows, Layout& layout) const {
  const std::size_t dims = layout.dims;
  const std::size_t stride = layout.stride;
  const bool is_shared = !layout.offsets.empty();
  layout.weights.assign(layout.points * stride, 1 / static_cast<double>(layout.points));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool is_gradient = rows[i] != kNoIndex && sites.is_gradient(rows[i]);
    const Support* support = rows[i] == kNoIndex ? nullptr : sites.support_of(rows[i]);
    if (is_gradient && support != nullptr) throw Error("Gradients are given at points, not over blocks.");
    if (rows[i] != kNoIndex && !is_gradient &&
        (support == nullptr || (is_shared && support->size() == layout.points)))
      continue;

    layout.attributes[static_cast<std::size_t>(Attribute::kNuggetShare) * stride + i] = 0;
    for (std::size_t point = 0; point < layout.points; ++point) layout.weights[point * stride + i] = 0;
    const auto place = [&](std::size_t point, double weight, const double* offset, double scale) {
      layout.weights[point * stride + i] = weight;
      for (std::size_t k = 0; k < dims; ++k)
        layout.coordinates[(point * dims + k) * stride + i] = sites.places[rows[i]][k] + scale * offset[k];
    };
    for (std::size_t point = 0; support != nullptr && point < support->size(); ++point)
      place(point, support->weight(point), support->offsets[point].data(), 1);
    if (!is_gradient) continue;
    const double* direction = &sites.directions[rows[i] * dims];
    double speed = 0;
    for (std::size_t k = 0; k < dims; ++k) speed = std::hypot(speed, direction[k] / shortest_lengths_[k]);
    const double step = kGradientStep / speed;
    place(0, 0.5 / step, direction, step);
    place(1, -0.5 / step, direction, -step);
  }
}

Layout Covariance::lay_out(const Sites& sites) const {
  Layout layout;
  lay_out(sites, all_rows(sites.size()), layout);
  return layout;
}

/// `subtract(x, y, out)` writes x - y for each pair, from one array that runs along `a` and one along `b`.
template <typename Subtract>
void Covariance::sum_over_points(const Layout& a, const Layout& b, std::size_t count,
                                 const Subtract& subtract, bool with_noise, const KernelOutput& out,
                                 bool is_panel) const {
  const std::size_t dims = a.dims;
  const std::size_t derivatives = out.derivatives ? kernel_.derivative_count() : 0;
  const bool weighted = !a.weights.empty() || !b.weights.empty();
  // The kernel can itself average over the points of b's blocks, which is quicker.
  const bool by_offsets = is_panel && !faults_ && !b.offsets.empty() && !weighted && derivatives == 0 &&
                          kernel_.is_stationary_sum();
  const std::size_t b_points = by_offsets ? 1 : b.points;
  const bool plain = a.points * b_points == 1 && !weighted;
  thread_local Scratch scratch;
  thread_local simd::Buffer zeros;
  if (zeros.size() < std::max(a.stride, b.stride)) zeros.assign(std::max(a.stride, b.stride), 0);
  const std::size_t inputs = dims + kAttributes;
  const Arrays work = scratch.arrays(2 * inputs + 3 + derivatives, count);
  Pairs pairs{count,
              work,
              {work[inputs], work.stride},
              with_noise,
              by_offsets ? std::span(b.offsets) : std::span<const double>()};
  for (std::size_t k = 0; k < kAttributes; ++k) {
    if ((kernel_.attributes(with_noise) >> k & 1U) == 0) continue;
    subtract(&a.attributes[k * a.stride], &b.attributes[k * b.stride], pairs.lags[dims + k]);
    subtract(&a.attributes[k * a.stride], zeros.data(), pairs.starts[dims + k]);
  }
  double* weights = work[2 * inputs];
  double* values = work[2 * inputs + 1];
  const KernelOutput part{values, derivatives > 0 ? Arrays{work[2 * inputs + 2], work.stride} : Arrays{}};
  for (std::size_t pair = 0; pair < a.points * b_points; ++pair) {
    const std::size_t p = pair / b_points;
    const std::size_t q = pair % b_points;
    for (std::size_t k = 0; k < dims; ++k) {
      subtract(a.coordinate(p, k), b.coordinate(q, k), pairs.lags[k]);
      if (!kernel_.is_stationary()) subtract(a.coordinate(p, k), zeros.data(), pairs.starts[k]);
    }
    if (faults_)
      pairs.passage =
          a.faults.passage(p * a.stride, b.faults, q * b.stride, count, std::cref(subtract), zeros.data());
    if (plain) return kernel_.evaluate(pairs, out);

    const double share =
        1 / static_cast<double>((a.weights.empty() ? a.points : 1) * (b.weights.empty() ? b_points : 1));
    if (!a.weights.empty()) subtract(&a.weights[p * a.stride], zeros.data(), weights);
    if (!b.weights.empty()) {
      subtract(zeros.data(), &b.weights[q * b.stride], values);
      simd::sum_products({{-1, values, a.weights.empty() ? nullptr : weights}}, count, weights);
    }
    kernel_.evaluate(pairs, part);
    const auto accumulate = [&](const double* term, double* sum) {
      const std::array<simd::Product, 2> terms{{{share, term, weighted ? weights : nullptr}, {1, sum}}};
      simd::sum_products(std::span(terms).first(pair == 0 ? 1 : 2), count, sum);
    };
    accumulate(values, out.values);
    for (std::size_t k = 0; k < derivatives; ++k) {
      if (with_noise || !kernel_.moves_only_noise(k)) accumulate(part.derivatives[k], out.derivatives[k]);
    }
  }
}

void Covariance::panel(const Layout& a, std::size_t begin, std::size_t end, const Layout& b,
                       std::size_t panel, const KernelOutput& out) const {
  for (std::size_t row = begin; row < end; row += kRun / kPanel) {
    const std::size_t rows = std::min(kRun / kPanel, end - row);
    const auto subtract = [&](const double* x, const double* y, double* to) {
      simd::panel_differences(x + row, rows, y + panel * kPanel, to);
    };
    sum_over_points(a, b, rows * kPanel, subtract, false, out.after((row - begin) * kPanel), true);
  }
}

void Covariance::triangle(const Layout& sites, const KernelOutput& out) const {
  const std::size_t size = sites.size / kLanes;
  for (std::size_t begin = 1, end = 2; begin < size; begin = end++) {
    const auto count = [&] { return (simd::items_below(end) - simd::items_below(begin)) * kLanes; };
    while (end < size && count() < kRun) ++end;
    const auto subtract = [&](const double* x, const double* y, double* to) {
      simd::triangle_differences(x, y, begin, end, to);
    };
    sum_over_points(sites, sites, count(), subtract, false, out.after(simd::items_below(begin) * kLanes));
  }
}

void Covariance::diagonal(const Layout& sites, bool with_nugget, const KernelOutput& out) const {
  for (std::size_t begin = 0; begin < sites.stride; begin += kRun) {
    const std::size_t count = std::min(kRun, sites.stride - begin);
    const auto subtract = [&](const double* x, const double* y, double* to) {
      simd::sum_products({{1, x + begin}, {-1, y + begin}}, count, to);
    };
    sum_over_points(sites, sites, count, subtract, with_nugget, out.after(begin));
  }
}

void Covariance::between(const Layout& a, const Layout& b, Matrix& out) const {
  out.reshape(a.size, b.size);
  parallel_for(out.panels(), [&](std::size_t p) { panel(a, 0, a.size, b, p, {out.panel(p)}); });
}

Matrix Covariance::between(const Sites& a, const Sites& b) const {
  Matrix out;
  between(lay_out(a), lay_out(b), out);
  return out;
}

void Covariance::among(const Layout& sites, const double* diagonal, Matrix& out) const {
  out.reshape(sites.size, sites.size);
  parallel_for(out.panels(), [&](std::size_t p) {
    const std::size_t end = p * kPanel + out.width(p);
    panel(sites, 0, end, sites, p, {out.panel(p)});
    for (std::size_t i = p * kPanel; i < end; ++i) out(i, i) = diagonal[i];
  });
}

std::vector<double> Covariance::variances_of_alike(const Sites& sites, bool with_nugget) const {
  Layout layout;
  lay_out({{sites.dims(), std::vector<double>(2 * sites.dims())}, {}, sites.supports}, all_rows(2), layout,
          std::array{1.0, 0.0});
  simd::Buffer values(layout.stride);
  diagonal(layout, with_nugget, {values.data()});
  if (!local_) return std::vector(sites.size(), values[0]);
  std::vector<double> found = scales_at(sites.places);
  for (double& scale : found) scale = values[1] + scale * scale * (values[0] - values[1]);
  return found;
}

std::vector<double> Covariance::variances(const Sites& sites, bool with_nugget) const {
  if (kernel_.is_stationary() && sites.directions.empty() && sites.support_ids.empty() &&
      sites.lengths.empty() && sites.sources.empty() && sites.variables.empty() &&
      (!faults_ || sites.supports.empty()))
    return variances_of_alike(sites, with_nugget);
  std::vector<double> found(sites.size());
  const std::vector<Index> rows = all_rows(sites.size());
  parallel_chunks(rows.size(), kRun, [&](std::size_t begin, std::size_t end) {
    Layout layout;
    lay_out(sites, std::span(rows).subspan(begin, end - begin), layout);
    simd::Buffer values(layout.stride);
    diagonal(layout, with_nugget, {values.data()});
    std::copy_n(values.begin(), end - begin, &found[begin]);
  });
  return found;
}

}  // namespace krige
