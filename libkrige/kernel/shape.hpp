#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "libkrige/simd/curves.hpp"

namespace krige {

enum class Shape {
  kSquaredExponential,
  kMatern,
  kExponential,
  kSpherical,
  kCubic,
  kGammaExponential,
  kRationalQuadratic,
  kLinear,
  kPolynomial,
  kBrownian,
  kConstant,
  kNugget,
  kShared,
};

/// What a shape's curve is a function of.
enum class Argument {
  kLag,       ///< |x - x'|²: the stationary shapes.
  kDot,       ///< x · x', about an origin.
  kTriangle,  ///< (f(|x|²) + f(|x'|²) - f(|x - x'|²)) / 2, about an origin.
  kNone,
};

/// What a factor may read of a site besides its coordinates. `Covariance::lay_out` gives each its value.
enum class Attribute : unsigned {
  /// 1 for a usual sample, more for a short one, and 0 where the nugget averages out: on a support, or for a
  /// gradient.
  kNuggetShare,
  kLocalScale,  ///< The local standard deviation, over the usual one.
  kSource,      ///< As in `Sites::sources`.
  kVariable,    ///< As in `Sites::variables`, or -1 for a factor's own.
};
constexpr std::size_t kAttributes = 4;
constexpr unsigned bit_of(Attribute attribute) { return 1U << static_cast<unsigned>(attribute); }

/// How unconditional realisations of a factor are drawn.
enum class Draw {
  kUnknown,     ///< Simulation refuses it.
  kSpectrum,    ///< As waves.
  kIncrements,  ///< As waves, less their value at the origin.
  kPlanes,      ///< As a product of random planes.
  kLevel,       ///< As one random number.
  kNoise,       ///< Independently at each sample.
  kBySource,    ///< Independently for each line, hole or batch.
};

/// What callers may assume of a factor. The defaults assume nothing.
struct Traits {
  /// It depends only on the lag and the supports, so all sites of one support have one variance.
  bool is_stationary = false;
  bool decays = false;  ///< To zero with the lag, so it has ranges.
  Draw draw = Draw::kUnknown;
  unsigned attributes = 0;  ///< The `bit_of` each that it reads.
};

/// A shape's own parameter, such as the Matérn smoothness.
struct ExponentRule {
  std::string_view name{};  ///< Empty if there is none.
  double usual = 0;         ///< The default, and where fitting starts.
  bool fitted_by_default = false;
  double least = 0;
  double most = 0;
};

struct ShapeInfo {
  Shape shape;
  std::string_view name;   ///< In expressions.
  std::string_view title;  ///< In sentences.
  Argument argument;
  Traits traits;
  simd::Curve curve = simd::Curve::kIdentity;
  /// The field is differentiable if the exponent is above this: never if infinite, always if negative.
  double smooth_above = -1;
  bool compact = false;  ///< Reaches zero at its length, and is valid in three dimensions at most.
  ExponentRule exponent{};
};

std::span<const ShapeInfo> all_shapes();
const ShapeInfo& info(Shape shape);
/// By its name or a usual alias, in lower case.
std::optional<Shape> shape_named(std::string_view name);

/// The correlation of a stationary shape at a distance in units of its length.
double correlation(Shape shape, double exponent, double distance);

/// Range over length: where a stationary shape's correlation falls to e⁻³, or to 0 if it is compact.
double range_per_length(Shape shape, double exponent);

}  // namespace krige
