#include "libkrige/model/detail/optimiser.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <deque>

namespace krige {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kMostEvaluations = 150;
/// The largest change of any coordinate in one step: a factor of e² in a sill or a length.
constexpr double kWidestStep = 2;
/// An ascent is not expected to gain over this many times what its quadratic model predicts.
constexpr double kMostGainRatio = 6;

VectorXd as_vector(const std::vector<double>& list) { return VectorXd::Map(list.data(), std::ssize(list)); }

/// A step, and how much the gradient fell over it.
struct Secant {
  VectorXd step;
  VectorXd gradient_drop;
};

MatrixXd curvature_of(const Evaluation& at, const std::deque<Secant>& secants) {
  const Eigen::Index size = std::ssize(at.gradient);
  MatrixXd curvature = MatrixXd::Map(at.information.data(), size, size);
  for (const auto& [step, gradient_drop] : secants) {
    const VectorXd expected = curvature.lazyProduct(step);
    const double step_curvature = step.dot(expected);
    if (!(step_curvature > 0)) continue;
    // Powell's damping keeps the BFGS update positive definite.
    const double damping = step.dot(gradient_drop) >= 0.2 * step_curvature
                               ? 1
                               : 0.8 * step_curvature / (step_curvature - step.dot(gradient_drop));
    const VectorXd seen = damping * gradient_drop + (1 - damping) * expected;
    curvature += seen.lazyProduct(seen.transpose()) / step.dot(seen) -
                 expected.lazyProduct(expected.transpose()) / step_curvature;
  }
  return curvature;
}

/// Maximises the quadratic model within a box about zero, by an active-set method.
VectorXd best_step(MatrixXd curvature, const VectorXd& gradient, const VectorXd& low, const VectorXd& high) {
  const Eigen::Index size = gradient.size();
  curvature.diagonal().array() += 1e-9 + 1e-12 * curvature.diagonal().array();
  VectorXd step = VectorXd::Zero(size);
  std::vector<bool> held(static_cast<std::size_t>(size));
  for (Eigen::Index round = 0; round < 3 * size + 3; ++round) {
    MatrixXd system = curvature;
    VectorXd residual = gradient - curvature.lazyProduct(step);
    for (Eigen::Index k = 0; k < size; ++k) {
      if (!held[k]) continue;
      system.row(k).setZero();
      system.col(k).setZero();
      system(k, k) = 1;
      residual[k] = 0;
    }
    const VectorXd move = system.ldlt().solve(residual);
    double share = 1;
    Eigen::Index blocking = -1;
    for (Eigen::Index k = 0; k < size; ++k) {
      const double room = move[k] == 0 ? 1 : ((move[k] > 0 ? high[k] : low[k]) - step[k]) / move[k];
      if (room < share) {
        share = room;
        blocking = k;
      }
    }
    step += share * move;
    if (blocking >= 0) {
      step[blocking] = move[blocking] > 0 ? high[blocking] : low[blocking];
      held[blocking] = true;
      continue;
    }
    residual = gradient - curvature.lazyProduct(step);
    Eigen::Index freed = 0;
    while (freed < size &&
           !(held[freed] && (residual[freed] > 0 ? step[freed] < high[freed] : step[freed] > low[freed]))) {
      ++freed;
    }
    if (freed == size) break;
    held[freed] = false;
  }
  return step;
}

}  // namespace

std::optional<Optimum> maximise(const Objective& objective, std::vector<double> start, const Bounds& bounds,
                                double tolerance, double goal) {
  for (std::size_t k = 0; k < start.size(); ++k)
    start[k] = std::clamp(start[k], bounds.lower[k], bounds.upper[k]);
  std::optional<Evaluation> first = objective(start);
  if (!first || !std::isfinite(first->value)) return std::nullopt;
  Optimum best{std::move(start), std::move(*first), false, false, 1};
  best.start_value = best.evaluation.value;
  std::deque<Secant> secants;
  double radius = 1;
  while (best.evaluations < kMostEvaluations) {
    const VectorXd point = as_vector(best.point);
    const VectorXd gradient = as_vector(best.evaluation.gradient);
    const MatrixXd curvature = curvature_of(best.evaluation, secants);
    const auto step_within = [&](double half_width) {
      return best_step(curvature, gradient, (as_vector(bounds.lower) - point).cwiseMax(-half_width),
                       (as_vector(bounds.upper) - point).cwiseMin(half_width));
    };
    const auto predicted_gain = [&](const VectorXd& step) {
      return step.dot(gradient - curvature.lazyProduct(step) / 2);
    };
    const double left = best.evaluation.value < goal ? predicted_gain(step_within(kWidestStep)) : 0;
    if (best.evaluation.value + kMostGainRatio * left < goal) {
      best.remaining_gain = left;
      break;
    }
    const VectorXd step = step_within(radius);
    if (predicted_gain(step) < tolerance) {
      // A trust region that shrank on rounding noise or a kink still marks the optimum, if the predicted gain
      // is small.
      best.converged = predicted_gain(step_within(std::max(radius, 0.01))) < std::max(tolerance, 0.05);
      if (best.converged || predicted_gain(step) < tolerance * 1e-3) break;
    }

    std::vector<double> trial = best.point;
    VectorXd::Map(trial.data(), step.size()) += step;
    std::optional<Evaluation> there = objective(trial);
    ++best.evaluations;
    const double length = step.cwiseAbs().maxCoeff();
    if (!there || !std::isfinite(there->value)) {
      best.blocked = true;
      radius = length / 4;
      if (radius < 0.05) return best;
      continue;
    }
    const double ratio = (there->value - best.evaluation.value) / predicted_gain(step);
    if (length > 0.5) secants.clear();
    if (length <= 0.5) secants.push_back({step, gradient - as_vector(there->gradient)});
    if (secants.size() > 5) secants.pop_front();
    if (ratio < 0.25) radius = length / (ratio > 0 ? 2 : 3);
    if (ratio > 0.6) radius = std::min(kWidestStep, std::max(radius, 2 * length));
    if (ratio > 0) {
      best.point = std::move(trial);
      best.evaluation = std::move(*there);
    }
  }
  best.blocked = best.blocked && !best.converged;
  return best;
}

std::vector<double> invert_information(const std::vector<double>& information, std::size_t size) {
  const auto count = static_cast<Eigen::Index>(size);
  MatrixXd matrix = MatrixXd::Map(information.data(), count, count);
  matrix.diagonal().array() += 1e-8 + 1e-12 * matrix.diagonal().array();
  const auto factor = matrix.ldlt();
  std::vector<double> inverse(information.size());
  for (Eigen::Index k = 0; k < count; ++k) {
    const VectorXd unit = VectorXd::Unit(count, k);
    const VectorXd column = factor.solve(unit);
    std::copy(column.begin(), column.end(), inverse.begin() + k * count);
  }
  return inverse;
}

}  // namespace krige
