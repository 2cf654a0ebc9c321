#pragma once

#include <memory>
#include "libkrige/core/neighbours.hpp"
#include "libkrige/core/samples.hpp"
#include "libkrige/kernel/evaluator.hpp"
#include "libkrige/kernel/fault_sides.hpp"
#include "libkrige/simd/matrix.hpp"

namespace krige {

class LocalVariance;

/// Sites laid out for vector code. Each is a weighted sum of values at points: one for a point, two for a
/// gradient, several for a block.
struct Layout {
  std::size_t size = 0;
  std::size_t stride = 0;  ///< `size` rounded up to whole panels. The rest repeats the last site.
  std::size_t dims = 0;
  std::size_t points = 1;  ///< In each site.
  simd::Buffer coordinates;
  simd::Buffer weights;     ///< Empty if each site is the plain average of its points.
  simd::Buffer attributes;  ///< `stride` numbers for each `Attribute`.
  /// If all sites share a discretisation: each point's offset from the first.
  std::vector<double> offsets;
  FaultSides faults;

  [[nodiscard]] const double* coordinate(std::size_t point, std::size_t axis) const {
    return &coordinates[(point * dims + axis) * stride];
  }
};

/// The one routine that gives the covariance of sites, in the layouts that the solvers need. Only `diagonal`
/// can include the nugget. Immutable, so threads may share one.
class Covariance {
 public:
  /// The kernel must be complete, with a value for every parameter.
  /// Without `local`, factors that have a local variance take the usual one everywhere.
  Covariance(const Kernel& kernel, std::size_t dims, bool with_derivatives = false,
             std::shared_ptr<const LocalVariance> local = {}, std::shared_ptr<const Faults> faults = {});

  [[nodiscard]] const KernelEvaluator& kernel() const { return kernel_; }

  /// The local standard deviation over the usual one. A block takes that of its place.
  [[nodiscard]] double scale_at(std::span<const double> place) const;
  /// That of each place, or nothing if it is 1 everywhere.
  [[nodiscard]] std::vector<double> scales_at(const Points& places) const;

  /// A row of `kNoIndex` gives a site of no weight. `scales`, one for each of the sites, stand for
  /// `scale_at`.
  void lay_out(const Sites& sites, std::span<const Index> rows, Layout& layout,
               std::span<const double> scales = {}) const;
  [[nodiscard]] Layout lay_out(const Sites& sites) const;

  /// Sites `begin` to `end` of `a` against one panel of `b`'s, row by row.
  void panel(const Layout& a, std::size_t begin, std::size_t end, const Layout& b, std::size_t panel,
             const KernelOutput& out) const;
  /// The entries below the diagonal of `simd::kLanes` systems, whose sites are interleaved.
  void triangle(const Layout& sites, const KernelOutput& out) const;
  /// Each site's variance, for `sites.stride` sites.
  void diagonal(const Layout& sites, bool with_nugget, const KernelOutput& out) const;

  /// All of `a` against all of `b`.
  void between(const Layout& a, const Layout& b, Matrix& out) const;
  [[nodiscard]] Matrix between(const Sites& a, const Sites& b) const;
  /// The upper triangle for `sites` among themselves, with the given diagonal: the input of `cholesky`.
  void among(const Layout& sites, const double* diagonal, Matrix& out) const;
  [[nodiscard]] std::vector<double> variances(const Sites& sites, bool with_nugget) const;

 private:
  void set_attributes(const Sites& sites, std::span<const Index> rows, std::span<const double> scales,
                      Layout& layout) const;
  void weigh_points(const Sites& sites, std::span<const Index> rows, Layout& layout) const;
  template <typename Subtract>
  void sum_over_points(const Layout& a, const Layout& b, std::size_t count, const Subtract& subtract,
                       bool with_noise, const KernelOutput& out, bool is_panel = false) const;

  /// Under a stationary kernel, sites of one support differ only by their scales. At the origin, so does
  /// rounding.
  [[nodiscard]] std::vector<double> variances_of_alike(const Sites& sites, bool with_nugget) const;

  KernelEvaluator kernel_;
  std::shared_ptr<const LocalVariance> local_;
  std::shared_ptr<const Faults> faults_;
  std::vector<double> shortest_lengths_;  ///< Along each coordinate.
};

}  // namespace krige
