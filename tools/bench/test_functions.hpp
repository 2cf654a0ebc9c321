#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "libkrige/plan/black_box.hpp"

/// The usual test functions for optimisers, all to be minimised.
namespace krige::bench {

struct TestFunction {
  std::vector<Bound> bounds;
  std::function<double(std::span<const double>)> value;
};

/// Its least value is 0.3979.
inline TestFunction branin() {
  using std::numbers::pi;
  return {{{-5, 10}, {0, 15}}, [](std::span<const double> x) {
            return std::pow(x[1] - 5.1 / (4 * pi * pi) * x[0] * x[0] + 5 / pi * x[0] - 6, 2) +
                   10 * (1 - 1 / (8 * pi)) * std::cos(x[0]) + 10;
          }};
}

/// Its least value is -3.3224.
inline TestFunction hartmann6() {
  using Table = std::array<std::array<double, 6>, 4>;
  static constexpr std::array kDepths{1.0, 1.2, 3.0, 3.2};
  static constexpr Table kRates{{{10, 3, 17, 3.5, 1.7, 8},
                                 {0.05, 10, 17, 0.1, 8, 14},
                                 {3, 3.5, 1.7, 10, 17, 8},
                                 {17, 8, 0.05, 10, 0.1, 14}}};
  static constexpr Table kCentres{{{1312, 1696, 5569, 124, 8283, 5886},
                                   {2329, 4135, 8307, 3736, 1004, 9991},
                                   {2348, 1451, 3522, 2883, 3047, 6650},
                                   {4047, 8828, 8732, 5743, 1091, 381}}};
  return {std::vector<Bound>(6), [](std::span<const double> x) {
            double sum = 0;
            for (std::size_t i = 0; i < 4; ++i) {
              double distance = 0;
              for (std::size_t k = 0; k < 6; ++k)
                distance += kRates[i][k] * std::pow(x[k] - kCentres[i][k] * 1e-4, 2);
              sum -= kDepths[i] * std::exp(-distance);
            }
            return sum;
          }};
}

/// Its least value is 0, at a place that the seed moves up to half way to each bound.
inline TestFunction ackley(std::size_t dims, std::uint64_t seed) {
  constexpr double kBound = 32.768;
  Random random(seed, {dims, dims, dims});
  std::vector<double> centre(dims);
  for (double& x : centre) x = random.uniform(-kBound / 2, kBound / 2);
  return {std::vector<Bound>(dims, {-kBound, kBound}), [centre](std::span<const double> x) {
            double squares = 0;
            double cosines = 0;
            for (std::size_t k = 0; k < x.size(); ++k) {
              squares += std::pow(x[k] - centre[k], 2) / static_cast<double>(x.size());
              cosines += std::cos(2 * std::numbers::pi * (x[k] - centre[k])) / static_cast<double>(x.size());
            }
            return 20 + std::numbers::e - 20 * std::exp(-0.2 * std::sqrt(squares)) - std::exp(cosines);
          }};
}

/// The value, without noise, at the place that a search returns when readings have a deviation of 0.1.
inline double true_value_found(const TestFunction& function, std::size_t budget, Search search,
                               std::uint64_t seed) {
  Random noise(seed, {0});
  const auto read = [&](std::span<const double> x) { return function.value(x) + 0.1 * noise.normal(); };
  return function.value(optimise(read, function.bounds, budget, {.search = search, .seed = seed}).place);
}

}  // namespace krige::bench
