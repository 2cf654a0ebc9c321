#include "libkrige/kernel/local_variance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include "libkrige/core/box.hpp"
#include "libkrige/core/samples.hpp"
#include "libkrige/core/statistics.hpp"

namespace krige {
namespace {

/// The wider average counts for as many samples at the window's centre.
constexpr double kPriorSamples = 8;
constexpr double kWiderWindow = 3;
constexpr double kMostNodes = 2e6;
/// A quadratic B-spline's overlap with itself: a sample's weight at its own place, along one axis.
constexpr double kOwnWeight = 0.55;

}  // namespace

template <typename Visit>
void LocalVariance::Lattice::around(const Place& place, const Visit& visit) const {
  std::array<std::array<double, 3>, 3> weights{{{1}, {1}, {1}}};
  std::array<std::size_t, 3> first{};
  for (std::size_t k = 0; k < dims; ++k) {
    const double position = (place[k] - corner[k]) * rate;
    if (!(position >= 0 && position < static_cast<double>(counts[k] - 2))) return;
    first[k] = static_cast<std::size_t>(position);
    const double t = position - static_cast<double>(first[k]);
    weights[k] = {(1 - t) * (1 - t) / 2, 0.5 + t * (1 - t), t * t / 2};
  }
  for (std::size_t c = 0; c < (dims > 2 ? 3 : 1); ++c) {
    for (std::size_t b = 0; b < (dims > 1 ? 3 : 1); ++b) {
      const std::size_t row = ((first[2] + c) * counts[1] + first[1] + b) * counts[0] + first[0];
      for (std::size_t a = 0; a < 3; ++a) visit(row + a, weights[0][a] * weights[1][b] * weights[2][c]);
    }
  }
}

void LocalVariance::Lattice::add(const Place& place, Sums sums) {
  const double scale = std::pow(kOwnWeight, -static_cast<double>(dims));
  around(place, [&](std::size_t node, double weight) {
    nodes[node].sizes += scale * weight * sums.sizes;
    nodes[node].weights += scale * weight * sums.weights;
  });
}

LocalVariance::Sums LocalVariance::Lattice::at(const Place& place) const {
  Sums sums;
  around(place, [&](std::size_t node, double weight) {
    sums.sizes += weight * nodes[node].sizes;
    sums.weights += weight * nodes[node].weights;
  });
  return sums;
}

LocalVariance::LocalVariance(Metric metric, const Points& places, std::vector<double> squares, double window)
    : metric_(std::move(metric)), squares_(std::move(squares)) {
  const double usual = squares_.empty() ? 0 : mean_of(squares_);
  if (!(usual > 0)) return;
  for (double& square : squares_) square /= usual;
  for (const double square : squares_) sizes_.push_back(std::sqrt(square));
  const double usual_size = mean_of(sizes_);
  for (double& size : sizes_) size /= usual_size;
  for (std::size_t i = 0; i < places.size(); ++i) places_.push_back(in_metric(places[i]));
  const Box box = Box::around(metric_.apply(places));
  // Beyond the samples there are three cells, over which their weights fade to nothing.
  const auto nodes_along = [&](std::size_t k, double cell) {
    return 2 * std::ceil(box.side(k) / cell / 2) + 9;
  };
  for (const double width : {kWiderWindow * kWiderWindow * window, kWiderWindow * window, window}) {
    double cell = std::numbers::sqrt2 * width;
    const auto nodes = [&] {
      double count = 1;
      for (std::size_t k = 0; k < places.dims; ++k) count *= nodes_along(k, cell);
      return count;
    };
    while (nodes() > kMostNodes) cell *= 1.25;
    Lattice lattice{
        places.dims, {}, 1 / cell, {1, 1, 1}, std::vector<Sums>(static_cast<std::size_t>(nodes()))};
    for (std::size_t k = 0; k < places.dims; ++k) {
      lattice.counts[k] = static_cast<std::size_t>(nodes_along(k, cell));
      lattice.corner[k] = box.middle(k) - cell * (nodes_along(k, cell) - 2) / 2;
    }
    for (std::size_t i = 0; i < places_.size(); ++i) lattice.add(places_[i], {sizes_[i], 1});
    lattices_.push_back(std::move(lattice));
  }
}

LocalVariance::Place LocalVariance::in_metric(std::span<const double> place) const {
  Place moved{};
  for (std::size_t j = 0; j < place.size(); ++j) {
    if (metric_.matrix.empty()) moved[j] = place[j];
    for (std::size_t k = 0; k < place.size() && !metric_.matrix.empty(); ++k)
      moved[j] += metric_.matrix[j * place.size() + k] * place[k];
  }
  return moved;
}

double LocalVariance::variance_at(std::span<const Lattice> lattices, const Place& place) {
  double scale = 1;
  for (const Lattice& lattice : lattices) {
    const Sums sums = lattice.at(place);
    scale = (std::max(sums.sizes, 0.0) + kPriorSamples * scale) / (sums.weights + kPriorSamples);
  }
  return scale * scale;
}

double LocalVariance::scale_at(std::span<const double> place) const {
  return std::sqrt(variance_at(lattices_, in_metric(place)));
}

std::vector<double> LocalVariance::without_own_group(std::span<const int> groups) const {
  std::vector<double> variances(groups.size(), 1);
  std::vector<Index> rows = all_rows(places_.size());
  std::ranges::stable_sort(rows, {}, [&](Index i) { return groups[i]; });
  std::vector<Lattice> others = lattices_;
  for (auto begin = rows.begin(), end = begin; begin != rows.end(); begin = end) {
    end = std::find_if(begin, rows.end(), [&](Index i) { return groups[i] != groups[*begin]; });
    const auto add_group = [&](double sign) {
      for (Lattice& lattice : others) {
        for (const Index i : std::span(begin, end)) lattice.add(places_[i], {sign * sizes_[i], sign});
      }
    };
    add_group(-1);
    for (const Index i : std::span(begin, end)) variances[i] = variance_at(others, places_[i]);
    add_group(1);
  }
  return variances;
}

}  // namespace krige
