#pragma once

#include <array>
#include <optional>
#include <vector>

#include "libkrige/kernel/shape.hpp"

namespace krige {

/// A number in a kernel: fixed, to be fitted, or left to its default.
struct Parameter {
  std::optional<double> value;  ///< For one to be fitted, where the search starts.
  bool fixed = false;
  bool stated = false;
  /// If above 1, a log-normal prior about `prior_median`: one standard deviation is this factor.
  double prior_factor = 0;
  double prior_median = 0;

  Parameter() = default;
  Parameter(double number) : value(number), fixed(true), stated(true) {}  // NOLINT: a number is a parameter
  bool operator==(const Parameter&) const = default;
  /// The value, which every parameter of a fitted kernel has.
  [[nodiscard]] double number() const { return value.value_or(0); }
};

/// `?`, `?500` and `?500~2` in an expression.
Parameter fitted(std::optional<double> start = std::nullopt, double prior_factor = 0);

/// A shape's arguments, as in an expression.
struct Arguments {
  Parameter sill{};
  std::vector<Parameter> length{};  ///< One, or one for each axis.
  std::vector<Parameter> range{};   ///< The alternative to `length`.
  Parameter azimuth{};              ///< Degrees clockwise from north.
  Parameter plunge{};               ///< Degrees below horizontal.
  Parameter roll{};                 ///< Degrees clockwise, looking along the major axis.
  Parameter nu{};
  Parameter gamma{};
  Parameter alpha{};
  Parameter degree{};
  bool anisotropic = false;  ///< Fit the axis lengths and angles that are not given.
  std::vector<double> origin{};
  /// If above 0, the sill follows the ground: it is scaled by the local variance within about this distance.
  double local = 0;
};

/// How one structure of a linear model of coregionalisation is shared among variables.
struct CrossSills {
  std::size_t size = 0;          ///< The variables, or 0 for a model of one.
  std::vector<double> shares{};  ///< Their covariances over the factor's sill, row by row.
  std::size_t own = 0;           ///< The variable of a site that names none.

  bool operator==(const CrossSills&) const = default;
};

/// One shape with its parameters.
struct Factor {
  Shape shape = Shape::kNugget;
  Parameter sill{};
  std::vector<Parameter> scales{};  ///< Lengths, or ranges if `by_range`.
  bool by_range = false;
  std::array<Parameter, 3> angles{};  ///< Azimuth, plunge and roll.
  Parameter exponent{};               ///< nu, gamma, alpha or degree.
  bool anisotropic = false;
  std::vector<double> origin{};
  double local = 0;  ///< As in `Arguments`.
  /// No part of an expression. With it, a nugget is shared by the variables of one specimen, which is their
  /// `Sites::sources`.
  CrossSills cross{};

  bool operator==(const Factor&) const = default;
  [[nodiscard]] const Traits& traits() const { return info(shape).traits; }
  [[nodiscard]] bool decays() const { return traits().decays; }
  [[nodiscard]] bool is_error() const { return shape == Shape::kNugget || shape == Shape::kShared; }
  /// One for each scale, in the coordinates' units.
  [[nodiscard]] std::vector<double> lengths() const;
  /// Empty for a shape that does not decay.
  [[nodiscard]] std::vector<double> ranges() const;
};

/// A covariance function: a factor, or a sum or product of kernels.
struct Kernel {
  enum class Kind { kFactor, kSum, kProduct };

  Kind kind = Kind::kFactor;
  Factor factor{};
  std::vector<Kernel> parts{};

  bool operator==(const Kernel&) const = default;
  /// From left to right.
  [[nodiscard]] std::vector<Factor*> factors();
  [[nodiscard]] std::vector<const Factor*> factors() const;
  /// Whether it is zero between distinct samples, as a nugget and its products are.
  [[nodiscard]] bool is_noise() const;
  [[nodiscard]] bool has_noise() const;
  /// That of its `shared()` terms. One that is still to be fitted counts as 1.
  [[nodiscard]] double shared_sill() const;
  /// The `local` of its factors, or 0 if none has one.
  [[nodiscard]] double local_window() const;
};

/// Throws if an argument does not suit the shape or is out of range.
Kernel make_kernel(Shape shape, const Arguments& arguments = {});

inline Kernel sqexp(const Arguments& given = {}) { return make_kernel(Shape::kSquaredExponential, given); }
inline Kernel matern(const Arguments& given = {}) { return make_kernel(Shape::kMatern, given); }
inline Kernel exponential(const Arguments& given = {}) { return make_kernel(Shape::kExponential, given); }
inline Kernel spherical(const Arguments& given = {}) { return make_kernel(Shape::kSpherical, given); }
inline Kernel cubic(const Arguments& given = {}) { return make_kernel(Shape::kCubic, given); }
inline Kernel gammaexp(const Arguments& given = {}) { return make_kernel(Shape::kGammaExponential, given); }
inline Kernel ratquad(const Arguments& given = {}) { return make_kernel(Shape::kRationalQuadratic, given); }
inline Kernel linear(const Arguments& given = {}) { return make_kernel(Shape::kLinear, given); }
inline Kernel polynomial(const Arguments& given = {}) { return make_kernel(Shape::kPolynomial, given); }
inline Kernel brownian(const Arguments& given = {}) { return make_kernel(Shape::kBrownian, given); }
inline Kernel constant(const Arguments& given = {}) { return make_kernel(Shape::kConstant, given); }
inline Kernel nugget(const Arguments& given = {}) { return make_kernel(Shape::kNugget, given); }

inline Kernel shared(const Arguments& given = {}) { return make_kernel(Shape::kShared, given); }

Kernel operator+(Kernel left, Kernel right);
/// A product has one sill: if the right side leaves its first one out, that is 1.
Kernel operator*(Kernel left, Kernel right);

/// Spells out every default for data of this many dimensions. Throws if the kernel is not valid in them.
Kernel complete(Kernel kernel, std::size_t dims);

/// Fixes every parameter at its value.
Kernel freeze(Kernel kernel);

/// Throws, naming the factor, unless the random field is differentiable under this complete kernel.
void require_slopes(const Kernel& kernel);

}  // namespace krige
