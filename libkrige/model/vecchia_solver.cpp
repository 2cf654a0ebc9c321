#include "libkrige/model/vecchia_solver.hpp"

#include <atomic>
#include <cmath>

#include "libkrige/core/parallel.hpp"
#include "libkrige/model/conditionals.hpp"
#include "libkrige/simd/arrays.hpp"

namespace krige {
namespace {

using simd::kLanes;

/// The sums of a run of rows, kept apart for each lane.
class LaneSums {
 public:
  LaneSums(std::size_t width, std::size_t unknowns, std::size_t size)
      : width_(width),
        unknowns_(unknowns),
        size_(size),
        vectors_((width + unknowns) * size * kLanes),
        last_((width + unknowns) * kLanes),
        gram_(width * width * kLanes, 0),
        traces_(unknowns * kLanes, 0),
        half_changes_(unknowns * width * width * kLanes, 0),
        information_(unknowns * unknowns * kLanes, 0) {}

  /// With b the last row of L⁻¹, all that is needed of a derivative D is a = L⁻¹Db.
  void add(const Conditionals& conditionals) {
    const std::size_t length = size_ * kLanes;
    double* columns = vectors_.data();
    double* moved = columns + width_ * length;
    conditionals.gather_table(columns);
    for (std::size_t k = 0; k < unknowns_; ++k) {
      simd::lane_multiply(conditionals.derivative(k), conditionals.weights(), moved + k * length);
    }
    simd::lane_whiten(conditionals.lower(), columns, width_ + unknowns_);
    for (std::size_t j = 0; j < width_ + unknowns_; ++j) {
      std::copy_n(columns + (j + 1) * length - kLanes, kLanes, &last_[j * kLanes]);
    }
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      log_determinant_ -= 2 * std::log(conditionals.weights()[length - kLanes + lane]);
    }
    simd::lane_add_dots(last_.data(), width_, last_.data(), width_, 1, gram_.data());
    if (unknowns_ == 0) return;

    // The last entry of a counts a half in both the information and the change of the residual.
    const auto scale_last = [&](double scale) {
      for (std::size_t k = 0; k < unknowns_; ++k) {
        const double* entry = &last_[(width_ + k) * kLanes];
        std::transform(entry, entry + kLanes, moved + (k + 1) * length - kLanes,
                       [&](double x) { return scale * x; });
      }
    };
    simd::sum_products({{1, traces_.data()}, {1, &last_[width_ * kLanes]}}, traces_.size(), traces_.data());
    scale_last(std::sqrt(0.5));
    simd::lane_add_dots(moved, unknowns_, moved, unknowns_, size_, information_.data());
    scale_last(0.5);
    changes_.assign(unknowns_ * width_ * kLanes, 0);
    simd::lane_add_dots(moved, unknowns_, columns, width_, size_, changes_.data());
    simd::lane_add_dots(changes_.data(), unknowns_ * width_, last_.data(), width_, 1, half_changes_.data());
  }

  [[nodiscard]] Sums total(std::size_t count) const {
    Sums sums{count, log_determinant_,          across_lanes(gram_), across_lanes(traces_),
              {},    across_lanes(information_)};
    const std::vector<double> halves = across_lanes(half_changes_);
    for (std::size_t first = 0; first < halves.size(); first += width_ * width_) {
      for (std::size_t k = 0; k < width_ * width_; ++k) {
        sums.gram_derivatives.push_back(-halves[first + k] -
                                        halves[first + k % width_ * width_ + k / width_]);
      }
    }
    return sums;
  }

 private:
  static std::vector<double> across_lanes(const simd::Buffer& items) {
    std::vector<double> sums(items.size() / kLanes);
    for (std::size_t i = 0; i < items.size(); ++i) sums[i / kLanes] += items[i];
    return sums;
  }

  std::size_t width_;
  std::size_t unknowns_;
  std::size_t size_;
  simd::Buffer vectors_;  ///< The table's columns, then a for each unknown.
  simd::Buffer last_;     ///< The last entry of each.
  simd::Buffer changes_;
  double log_determinant_ = 0;
  simd::Buffer gram_;
  simd::Buffer traces_;
  simd::Buffer half_changes_;
  simd::Buffer information_;
};

void add_to(Sums& total, const Sums& part) {
  const auto add = [](std::vector<double>& sum, const std::vector<double>& term) {
    sum.resize(term.size());
    std::transform(term.begin(), term.end(), sum.begin(), sum.begin(), std::plus<>());
  };
  total.count += part.count;
  total.log_determinant += part.log_determinant;
  add(total.gram, part.gram);
  add(total.log_determinant_derivatives, part.log_determinant_derivatives);
  add(total.gram_derivatives, part.gram_derivatives);
  add(total.information, part.information);
}

}  // namespace

VecchiaSolver::VecchiaSolver(const OrderedSearch& search, std::vector<Index> rows, std::size_t neighbours)
    : rows_(std::move(rows)),
      neighbour_count_(std::min(neighbours, search.ranks().size() - 1)),
      neighbours_(search.earlier_neighbours(rows_, neighbour_count_)) {}

VecchiaSolver VecchiaSolver::thinned(std::size_t step) const {
  std::vector<Index> kept;
  for (std::size_t i = 0; i < rows_.size(); i += step) kept.push_back(static_cast<Index>(i));
  VecchiaSolver part;
  part.rows_ = pick(rows_, kept);
  part.neighbour_count_ = neighbour_count_;
  part.neighbours_ = pick(neighbours_, kept, neighbour_count_);
  return part;
}

std::optional<Sums> VecchiaSolver::sums(const Observations& observations, const Covariance& covariance,
                                        double jitter) {
  const std::size_t chunk = simd::round_up(std::max<std::size_t>(128, rows_.size() / 256), kLanes);
  std::vector<Sums> parts((rows_.size() + chunk - 1) / chunk);
  std::atomic<bool> singular = false;
  parallel_chunks(rows_.size(), chunk, [&](std::size_t begin, std::size_t end) {
    Conditionals conditionals(observations, observations.sites(), covariance, jitter);
    LaneSums sums(observations.width(), covariance.kernel().derivative_count(), neighbour_count_ + 1);
    for (std::size_t first = begin; first < end && !singular; first += kLanes) {
      const std::size_t lanes = std::min(kLanes, end - first);
      if (conditionals.factor(std::span(rows_).subspan(first, lanes), neighbours_of(first, lanes))) {
        sums.add(conditionals);
      } else {
        singular = true;
      }
    }
    parts[begin / chunk] = sums.total(end - begin);
  });
  if (singular) return std::nullopt;
  Sums total;
  for (const Sums& part : parts) add_to(total, part);
  return total;
}

bool VecchiaSolver::precision(const Observations& observations, const Covariance& covariance, double jitter,
                              Precision& precision) {
  const std::size_t width = observations.width();
  const std::vector<int>& groups = observations.source->samples.groups;
  std::vector<std::size_t> positions(observations.size());
  for (const auto& members : precision.members) {
    for (std::size_t k = 0; k < members.size(); ++k) positions[members[k]] = k;
  }
  precision.gram.assign(width * width, 0);

  const auto add_row = [&](const Index* members, const double* weights, const double* whitened) {
    for (std::size_t k = 0; k < width * width; ++k)
      precision.gram[k] += whitened[k / width] * whitened[k % width];
    for (std::size_t k = 0; k <= neighbour_count_; ++k) {
      if (members[k] == kNoIndex) continue;
      for (std::size_t j = 0; j < width; ++j)
        precision.solved[members[k] * width + j] += weights[k] * whitened[j];
      const auto group = static_cast<std::size_t>(groups[members[k]]);
      const std::size_t size = precision.members[group].size();
      double* block_row = &precision.blocks[group][positions[members[k]] * size];
      for (std::size_t l = size == 1 ? k : 0; l <= (size == 1 ? k : neighbour_count_); ++l) {
        if (members[l] != kNoIndex && groups[members[l]] == groups[members[k]]) {
          block_row[positions[members[l]]] += weights[k] * weights[l];
        }
      }
    }
  };
  return whiten_in_order(
      Conditionals(observations, observations.sites(), covariance, jitter), rows_,
      [&](std::size_t begin, std::size_t end) {
        const auto listed = neighbours_of(begin, end - begin);
        return std::vector<Index>(listed.begin(), listed.end());
      },
      [&](const WhiteningRows& part) {
        for (std::size_t i = 0; i * width < part.table.size(); ++i) {
          add_row(&part.members[i * part.size], &part.weights[i * part.size], &part.table[i * width]);
        }
      });
}

}  // namespace krige
