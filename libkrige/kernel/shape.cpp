#include "libkrige/kernel/shape.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "libkrige/kernel/matern.hpp"

namespace krige {
namespace {

using simd::Curve;
constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr Traits kDecaying{.is_stationary = true, .decays = true, .draw = Draw::kSpectrum};

// To add a shape: one function in simd/curves.cpp, and one row here, in the order of `Shape`.
// clang-format off
constexpr auto kShapes = std::to_array<ShapeInfo>({
  {Shape::kSquaredExponential, "sqexp", "squared exponential", Argument::kLag, kDecaying,
   Curve::kSquaredExponential},
  {Shape::kMatern, "matern", "Matérn", Argument::kLag, kDecaying,
   Curve::kMatern32, 1, false, {"nu", 1.5, false, 0.1, 20}},
  {Shape::kExponential, "exponential", "exponential", Argument::kLag, kDecaying,
   Curve::kExponential, kNever},
  {Shape::kSpherical, "spherical", "spherical", Argument::kLag, kDecaying,
   Curve::kSpherical, kNever, true},
  {Shape::kCubic, "cubic", "cubic", Argument::kLag, kDecaying,
   Curve::kCubic, -1, true},
  {Shape::kGammaExponential, "gammaexp", "γ-exponential", Argument::kLag, kDecaying,
   Curve::kGammaExponential, 2 - 1e-12, false, {"gamma", 1.5, true, 0.2, 2}},
  {Shape::kRationalQuadratic, "ratquad", "rational quadratic", Argument::kLag, kDecaying,
   Curve::kRationalQuadratic, -1, false, {"alpha", 1, true, 0.05, 1000}},
  {Shape::kLinear, "linear", "linear", Argument::kDot, {.draw = Draw::kPlanes}},
  {Shape::kPolynomial, "polynomial", "polynomial", Argument::kDot, {.draw = Draw::kPlanes},
   Curve::kPolynomial, -1, false, {"degree", 2, false, 1, 10}},
  {Shape::kBrownian, "brownian", "Brownian", Argument::kTriangle, {.draw = Draw::kIncrements},
   Curve::kRoot, kNever},
  {Shape::kConstant, "constant", "constant", Argument::kNone, {.is_stationary = true, .draw = Draw::kLevel}},
  {Shape::kNugget, "nugget", "nugget", Argument::kNone,
   {.is_stationary = true, .draw = Draw::kNoise, .attributes = bit_of(Attribute::kNuggetShare)}},
  {Shape::kShared, "shared", "shared error", Argument::kNone,
   {.is_stationary = true, .draw = Draw::kBySource,
    .attributes = bit_of(Attribute::kNuggetShare) | bit_of(Attribute::kSource)}},
});
// clang-format on

constexpr auto kAliases = std::to_array<std::pair<std::string_view, Shape>>({
    {"rbf", Shape::kSquaredExponential},
    {"gaussian", Shape::kSquaredExponential},
    {"squared_exponential", Shape::kSquaredExponential},
    {"gamma_exponential", Shape::kGammaExponential},
    {"gammaexponential", Shape::kGammaExponential},
    {"rational_quadratic", Shape::kRationalQuadratic},
    {"rq", Shape::kRationalQuadratic},
    {"wiener", Shape::kBrownian},
    {"white", Shape::kNugget},
});

}  // namespace

std::span<const ShapeInfo> all_shapes() { return kShapes; }

const ShapeInfo& info(Shape shape) { return kShapes[static_cast<std::size_t>(shape)]; }

std::optional<Shape> shape_named(std::string_view name) {
  for (const ShapeInfo& entry : kShapes) {
    if (entry.name == name) return entry.shape;
  }
  for (const auto& [alias, shape] : kAliases) {
    if (alias == name) return shape;
  }
  return std::nullopt;
}

double correlation(Shape shape, double exponent, double distance) {
  if (shape == Shape::kMatern) return Matern(exponent)(distance * distance);
  std::array<double, simd::kLanes> s{distance * distance};
  simd::evaluate(info(shape).curve, exponent, 1, s.data(), s.size(), {s.data()});
  return s[0];
}

double range_per_length(Shape shape, double exponent) {
  if (info(shape).compact) return 1;
  double low = 1e-3;
  double high = 1e15;
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = std::sqrt(low * high);
    (correlation(shape, exponent, middle) > std::exp(-3.0) ? low : high) = middle;
  }
  return high;
}

}  // namespace krige
