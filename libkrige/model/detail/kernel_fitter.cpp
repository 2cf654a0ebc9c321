#include "libkrige/model/detail/kernel_fitter.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/core/random.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/kernel/unknowns.hpp"
#include "libkrige/model/detail/censoring.hpp"
#include "libkrige/model/detail/exact_solver.hpp"
#include "libkrige/model/detail/settling.hpp"
#include "libkrige/model/detail/vecchia_solver.hpp"

namespace krige {
namespace {

/// Up to here the exact likelihood costs no more than Vecchia's.
constexpr std::size_t kMostScreenedExactly = 256;
constexpr std::size_t kScreeningNeighbours = 30;

constexpr std::size_t kPilotRows = 512;
/// The pilot's optimum is several standard errors from the full one, so it need not be reached closely.
constexpr double kPilotTolerance = 0.1;

/// Tolerances in log-likelihood. A shortfall of g is a distance of √(2g) standard errors.
constexpr double kScreeningTolerance = 0.02;
constexpr double kLargeDataTolerance = 0.01;
constexpr double kSmallDataTolerance = 1e-6;

/// Above this many samples the full fit starts from the optimum for an even tenth of the rows.
constexpr std::size_t kFewestToThin = 30'000;
/// In standard deviations (RMS), of the pseudo-observations in a sweep.
constexpr double kSettledChange = 0.05;
constexpr int kMostScreeningRounds = 6;
/// Pseudo-observations favour the kernel that they were settled under, by up to about this for each.
constexpr double kSettlingGain = 0.02;

bool needs_direction(const Factor& factor) {
  return std::any_of(factor.angles.begin(), factor.angles.end(),
                     [](const Parameter& angle) { return angle.stated && !angle.value; });
}

/// Makes isotropic each factor whose angles have no start yet.
Kernel without_direction(Kernel kernel) {
  for (Factor* factor : kernel.factors()) {
    const auto is_like_first = [&](const Parameter& scale) {
      return !scale.fixed && scale == factor->scales[0];
    };
    if (needs_direction(*factor) &&
        std::all_of(factor->scales.begin(), factor->scales.end(), is_like_first)) {
      factor->scales.resize(1);
      factor->angles = {};
    }
  }
  return kernel;
}

/// Under a transform, the Gaussian value of a known mean depends on the sill.
bool level_moves(const Model& model) { return model.trend.mean && !model.transform.is_identity(); }

double objective_of(const KernelFit& fit) {
  return fit.optimum.evaluation.value + fit.optimum.remaining_gain;
}

}  // namespace

KernelFitter::KernelFitter(const OrderedSamples& ordered, const FitOptions& options,
                           std::size_t screening_size)
    : ordered_(ordered), options_(options), screening_size_(screening_size) {}

const KernelFitter::Observed& KernelFitter::observe(const Model& model, const Observations* start) {
  const Model* last = observed_ ? &observed_->model : nullptr;
  if (last == nullptr || level_moves(model) || model.trend != last->trend ||
      model.transform != last->transform || model.kernel.has_noise() != last->kernel.has_noise()) {
    observed_.emplace(ordered_, model, options_.has_mixed_units(ordered_.dims()));
  }
  Observations& observations = observed_->observations;
  for (std::size_t k = 0; start != nullptr && k < start->censored.size(); ++k) {
    Observations::Censored& own = observations.censored[k];
    own.log_correction = start->censored[k].log_correction;
    observations.response(own.row) = start->response(own.row) + start->level - observations.level;
    observations.noise[own.row] = start->noise[own.row];
  }
  if (model.kernel.local_window() == 0) {
    observations.local.reset();
    observations.scales.clear();
  }
  return *observed_;
}

SampleKriging& KernelFitter::kriging_in(const Metric& metric) {
  constexpr std::size_t kMostSamplesKept = 2'000'000;
  for (SampleKriging& known : krigings_) {
    if (known.serves(metric)) return known;
  }
  if ((krigings_.size() + 1) * ordered_.size() > kMostSamplesKept) krigings_.clear();
  return krigings_.emplace_back(ordered_, metric);
}

void KernelFitter::prepare_screening() {
  if (screening_solver_) return;
  const std::size_t count = ordered_.size();
  if (count <= kMostScreenedExactly) {
    screening_rows_ = all_rows(count);
    screening_solver_ = std::make_unique<ExactSolver>();
    return;
  }
  const std::size_t dims = ordered_.dims();
  Metric metric{dims};
  if (options_.has_mixed_units(dims)) {
    const Box box = Box::around(ordered_.samples.sites.places);
    metric.matrix.resize(dims * dims);
    for (std::size_t k = 0; k < dims; ++k)
      metric.matrix[k * dims + k] = box.side(k) > 0 ? 1 / box.side(k) : 1;
  }
  const OrderedSearch& search = kriging_in(metric).search();
  screening_rows_ = coarse_and_fine_rows(search, screening_size_);
  screening_solver_ =
      std::make_unique<VecchiaSolver>(search, screening_rows_, kScreeningNeighbours, *options_.team);
  const std::size_t step = screening_rows_.size() / kPilotRows;
  if (options_.kernel || step < 4) return;
  std::vector<Index> rows;
  for (std::size_t i = 0; i < screening_rows_.size(); i += step) rows.push_back(screening_rows_[i]);
  pilot_solver_ = std::make_unique<VecchiaSolver>(search, rows, kScreeningNeighbours, *options_.team);
}

const std::vector<Index>& KernelFitter::screening_rows() {
  prepare_screening();
  return screening_rows_;
}

Sums KernelFitter::screening_sums(const Observations& observations, const Model& model) {
  prepare_screening();
  for (const double jitter : jitters_from(model.jitter)) {
    if (auto sums = screening_solver_->sums(
            observations, Covariance(model.kernel, ordered_.dims(), false, {}, model.trend.faults), jitter))
      return *sums;
  }
  fail_as_singular();
}

double KernelFitter::log_correction(const Problem& problem) {
  double sum = 0;
  for (const auto& each : problem.observations.censored)
    sum += problem.is_full || std::ranges::binary_search(problem.rows, each.row) ? each.log_correction : 0;
  return sum;
}

double KernelFitter::settle_under(const Model& model) {
  Observations& observations = observed_->observations;
  const auto near = [&]() -> SampleKriging& {
    return kriging_in(neighbour_metric(model.kernel, ordered_.dims(), ordered_.spacing));
  };
  if (model.kernel.local_window() > 0 && !observations.local)
    follow_local_variance(observations, model, near());
  if (ordered_.size() > kMostScreenedExactly)
    return propagate_expectations(observations, model, near(), 2, kSettledChange / 4);
  SampleKriging exact(ordered_);
  return propagate_expectations(observations, model, exact, 4, kSettledChange / 4);
}

KernelFit KernelFitter::alternate(const Problem& problem, KernelFit fit, int most_rounds, double least_gain) {
  for (int round = 0; round < most_rounds && needs_settling(problem.observations, fit.model); ++round) {
    const double change = settle_under(fit.model);
    fit = maximise_from(problem, fit.model);
    if (problem.observations.censored.empty() || (change < kSettledChange && fit.gain < least_gain) ||
        fit.log_likelihood < problem.goal)
      break;
  }
  return fit;
}

KernelFit KernelFitter::maximise_from(const Problem& problem, Model model) {
  const Bounds bounds = search_bounds(model.kernel, problem.scales);
  const std::vector<Prior> priors = priors_of(model.kernel, problem.scales, options_.uses_priors());
  const std::size_t terms = problem.observations.basis.size();
  std::vector<std::pair<std::vector<double>, Sums>> visited;
  const Objective objective = [&](const std::vector<double>& point) -> std::optional<Evaluation> {
    // Few fits take over six passes, and each further one brings the end nearer.
    if (problem.is_full) report(options_.progress, "Fitting", passes_ / std::max(6.0, passes_ + 2.0));
    passes_ += problem.is_full ? 1 : 0;
    const Covariance covariance(at_coordinates(model.kernel, point), ordered_.dims(), true,
                                problem.observations.local, model.trend.faults);
    std::optional<Sums> sums = problem.solver.sums(problem.observations, covariance, model.jitter);
    if (!sums) return std::nullopt;
    Evaluation evaluation = log_likelihood(*sums, terms, problem.likelihood);
    for (const Prior& prior : priors) prior.add_to(evaluation, point);
    visited.emplace_back(point, std::move(*sums));
    return evaluation;
  };

  std::vector<double> start = search_coordinates(model.kernel);
  // The goal is for the likelihood alone, but the objective includes the priors too.
  const double correction = log_correction(problem);
  Evaluation goal{problem.goal - correction};
  for (const Prior& prior : priors) prior.add_to(goal, start);
  std::optional<KernelFit> best;
  // Where rounding stops the ascent, each jitter is tried and the likelihood chooses among them.
  const double first_jitter = model.jitter;
  for (const double jitter : jitters_from(first_jitter)) {
    model.jitter = jitter;
    visited.clear();
    const std::optional<Optimum> optimum = maximise(objective, start, bounds, problem.tolerance, goal.value);
    if (!optimum) continue;
    if (best && !best->optimum.blocked && optimum->evaluation.value < best->optimum.evaluation.value) break;
    const auto found = std::find_if(visited.begin(), visited.end(),
                                    [&](const auto& seen) { return seen.first == optimum->point; });
    best = {
        model,
        *optimum,
        found->second,
        bounds,
        log_likelihood(found->second, terms, problem.likelihood).value + optimum->remaining_gain + correction,
        optimum->evaluation.value - optimum->start_value};
    best->model.kernel = at_coordinates(model.kernel, optimum->point);
    start = optimum->point;
    if (jitter == first_jitter && !optimum->blocked) break;
  }
  if (!best) fail_as_singular();
  return *best;
}

std::vector<KernelFit> KernelFitter::maximise_from_several(const Problem& problem, Model model,
                                                           std::vector<Kernel> starts, std::size_t ascents) {
  const std::size_t terms = problem.observations.basis.size();
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::optional<Sums> sums = problem.solver.sums(
        problem.observations,
        Covariance(starts[i], ordered_.dims(), false, problem.observations.local, model.trend.faults),
        kJitters[0]);
    double value = sums ? log_likelihood(*sums, terms, problem.likelihood).value : -HUGE_VAL;
    // The total sill has a closed form where every variance scales with it.
    const double ratio = sums ? fit_trend(sums->gram, terms).residual / static_cast<double>(sums->count) : 0;
    if (ratio > 0 && problem.observations.noise.empty() && scale_sills(starts[i], ratio)) {
      value += static_cast<double>(sums->count) * (ratio - 1 - std::log(ratio)) / 2;
    }
    ranked.emplace_back(-value, i);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<KernelFit> optima;
  for (std::size_t k = 0; k < std::min(ascents, ranked.size()); ++k) {
    model.kernel = starts[ranked[k].second];
    KernelFit fit = maximise_from(problem, model);
    // The margin keeps rounding from choosing between two ascents to one optimum.
    const auto lower = std::ranges::find_if(
        optima, [&](const KernelFit& found) { return objective_of(fit) > objective_of(found) + 1e-6; });
    optima.insert(lower, std::move(fit));
  }
  const auto is_same = [&](const KernelFit& a, const KernelFit& b) {
    return objective_of(a) - objective_of(b) < 2 * problem.tolerance;
  };
  optima.erase(std::unique(optima.begin(), optima.end(), is_same), optima.end());
  return optima;
}

KernelFit KernelFitter::screen(const Model& model, double goal, const Observations* start) {
  prepare_screening();
  const auto& [seen_by, observations, scales] = observe(model, start);
  const double censored_rows = static_cast<double>(observations.censored.size() * screening_rows_.size()) /
                               static_cast<double>(ordered_.size());
  goal -= kSettlingGain * censored_rows + std::sqrt(censored_rows) / 4;
  const Problem full{observations, scales, *screening_solver_, Likelihood::kMaximum, kScreeningTolerance,
                     false,        goal,   screening_rows_};
  const Problem first{observations,
                      scales,
                      pilot_solver_ ? *pilot_solver_ : *screening_solver_,
                      Likelihood::kMaximum,
                      pilot_solver_ ? kPilotTolerance : kScreeningTolerance,
                      false,
                      -HUGE_VAL,
                      screening_rows_};
  const std::vector<const Factor*> wanted = model.kernel.factors();
  // Few samples, or several structures, make local optima likely.
  const std::size_t ascents = (ordered_.size() <= kMostScreenedExactly ? 3 : 1) +
                              (wanted.size() > 2 ? 2 : 1) - (options_.kernel ? 0 : 1);
  std::vector<KernelFit> optima =
      maximise_from_several(first, model, spread_of_starts(without_direction(model.kernel), scales), ascents);

  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!needs_direction(*wanted[i])) continue;
    Model from = optima.front().model;
    Factor& factor = *from.kernel.factors()[i];
    factor.scales.resize(ordered_.dims(), Parameter(factor.scales[0]));
    factor.angles = wanted[i]->angles;
    optima = maximise_from_several(first, from, stretched_starts(from.kernel, i, ordered_.dims()),
                                   std::min<std::size_t>(ascents, 2));
  }
  for (KernelFit& found : optima) found = pilot_solver_ ? maximise_from(full, found.model) : found;
  const KernelFit& best =
      pilot_solver_ ? *std::ranges::max_element(optima, {}, objective_of) : optima.front();
  if (start != nullptr && pilot_solver_ && best.log_likelihood < goal) return best;
  return alternate(full, best, kMostScreeningRounds, 0.1 + censored_rows / 2000);
}

KernelFit KernelFitter::finish(Model model, Method method, Likelihood likelihood, const Observations* start) {
  const bool is_small = ordered_.size() <= 1000;
  const double tolerance = is_small ? kSmallDataTolerance : kLargeDataTolerance;
  std::unique_ptr<Solver> solver;
  if (method == Method::kExact) solver = std::make_unique<ExactSolver>();
  std::optional<KernelFit> fit;
  Metric solved_in;
  // The neighbours depend on the anisotropy.
  for (int round = 0; round < 3; ++round) {
    const Metric metric = neighbour_metric(model.kernel, ordered_.dims(), ordered_.spacing);
    const bool new_search = method != Method::kExact && (!solver || !metric.is_like(solved_in));
    if (fit && !new_search && !level_moves(model)) break;
    const auto& [seen_by, observations, scales] = observe(model, start);
    for (int turn = 0; turn < 5 && !fit && needs_settling(observations, model); ++turn) {
      if (settle_under(model) < 2 * kSettledChange) break;
    }
    if (new_search) {
      solver.reset();
      solved_in = metric;
      auto vecchia = std::make_unique<VecchiaSolver>(kriging_in(metric).search(), all_rows(ordered_.size()),
                                                     options_.neighbours, *options_.team);
      if (!fit && ordered_.size() > kFewestToThin && !unknowns(model.kernel).empty()) {
        VecchiaSolver thinned = vecchia->thinned(10);
        const Problem part{observations, scales, thinned, likelihood, kScreeningTolerance, false};
        model.kernel = maximise_from(part, model).model.kernel;
      }
      solver = std::move(vecchia);
    }
    const Problem all{observations, scales, *solver, likelihood, tolerance, true};
    fit = alternate(all, maximise_from(all, model), is_small ? 30 : 3,
                    is_small ? 1e-3 : static_cast<double>(observations.censored.size()) / 5000);
    model = fit->model;
  }
  return *fit;
}

}  // namespace krige
