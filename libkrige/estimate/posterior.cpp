#include "libkrige/estimate/posterior.hpp"

#include <cmath>
#include <numeric>

#include "libkrige/core/box.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/estimate/detail/joint_members.hpp"
#include "libkrige/estimate/detail/patches.hpp"
#include "libkrige/estimate/detail/target_batch.hpp"
#include "libkrige/model/coregionalisation.hpp"

namespace krige {
namespace {

constexpr std::size_t kPanel = Matrix::kPanel;
/// With up to this many, a block from the system at its centre is within about 0.07 standard deviations of
/// exact.
constexpr std::size_t kMostSamplesInBlock = 16;

std::vector<Index> rows_with_a_place(const Points& places) {
  std::vector<Index> rows;
  for (Index i = 0; i < places.size(); ++i) {
    if (is_finite_place(places[i])) rows.push_back(i);
  }
  return rows;
}

/// Of a cube of the same volume. The sphere about a long, thin block would hold far more samples than the
/// block.
double radius_as_cube(const Box& box) {
  double volume = 1;
  double dims = 0;
  for (std::size_t k = 0; k < box.low.size(); ++k) {
    if (!(box.side(k) > 1e-9 * box.diagonal())) continue;
    volume *= box.side(k);
    ++dims;
  }
  return dims > 0 ? std::pow(volume, 1 / dims) * std::sqrt(dims) / 2 : 0;
}

}  // namespace

InducingPoints InducingPoints::of(const Model& model, const Samples& samples) {
  const ConditioningData data(model, samples, {});
  const std::vector<Index> rows = all_rows(data.sites.size());
  return {pick(data.sites.places, std::span(rows).subspan(data.ordered.size())), prior_precision(data)};
}

struct Posterior::State {
  State(const Model& model, const Samples& samples, const PosteriorOptions& options)
      : data(std::make_shared<ConditioningData>(model, samples, options.neighbourhood)),
        observations(data->observations) {
    if (data->sample_search) {
      const InducingPoints* given = std::get<MovingNeighbourhood>(options.neighbourhood).inducing_points;
      global = solve_global_part(*data, given != nullptr ? &given->prior : nullptr, *options.team,
                                 options.progress);
    } else {
      solve_exactly();
    }
  }

  State(const State& source, Observations other_values, Team& team)
      : data(source.data), replaced(std::move(other_values)), observations(*replaced) {
    if (data->sample_search) {
      global = with_other_values(source.global, *data, observations, team);
    } else {
      solve_exactly();
    }
  }

  State(std::shared_ptr<const State> wider, const Points& focus, const Points& others)
      : parent(std::move(wider)), data(parent->data), observations(parent->observations) {
    global = parent->global;
    whole.emplace(*data, observations);
    whole->factor(members_around(*data, focus, others));
    whole->condition_on(global);
  }

  void solve_exactly() {
    whole.emplace(*data, observations);
    whole->factor(all_rows(observations.size()));
    global = whole->gls_trend();
    whole->condition_on(global);
  }

  struct Answers {
    TargetBatch batch;
    std::vector<double> numbers;

    [[nodiscard]] const double* of(std::size_t target, std::size_t part = 0) const {
      return &numbers[(target * batch.parts_each() + part) * batch.width()];
    }
  };

  [[nodiscard]] Answers answers(const Sites& targets, bool with_lagrange = false,
                                bool by_points = false) const {
    Answers all{TargetBatch(*data, targets, observations.responses, with_lagrange, by_points), {}};
    const TargetBatch& batch = all.batch;
    const std::size_t width = batch.width();
    const bool has_blanks = !is_finite_place(targets.places.coordinates);
    const std::size_t length = batch.parts_each() * width;
    all.numbers.resize(targets.size() * length, has_blanks ? NAN : 0);
    if (has_blanks) {
      const std::vector<Index> rows = rows_with_a_place(targets.places);
      const Sites placed = targets.subset(rows);
      const Answers known = answers(placed, with_lagrange, by_points);
      for (std::size_t i = 0; i < rows.size(); ++i)
        std::copy_n(known.of(i), length, &all.numbers[rows[i] * length]);
    } else if (whole) {
      const std::vector<Index> rows = all_rows(batch.places().size());
      parallel_chunks(rows.size(), 4 * kPanel, [&](std::size_t begin, std::size_t end) {
        batch.solve_with(*whole, std::span(rows).subspan(begin, end - begin), &all.numbers[begin * width]);
      });
    } else if (targets.size() > 0) {
      const auto make_worker = [&] {
        return [&, system = KrigingSystem(*data, observations)](Patch& patch,
                                                                std::span<const Index> members) mutable {
          system.factor(members);
          system.condition_on(global);
          patch.answers.resize(patch.targets.size() * width);
          batch.solve_with(system, patch.targets, patch.answers.data());
        };
      };
      blend(work_on_patches(*data, batch.places(), make_worker), width, all.numbers);
      for (const Support& support : targets.supports) answer_wide_blocks(targets, support, all);
    }
    return all;
  }

  /// The neighbourhood of a block's centre does not span one that holds many samples, so that gets its own.
  void answer_wide_blocks(const Sites& blocks, const Support& support, Answers& all) const {
    if (support.size() < 2) return;
    const double radius = radius_as_cube(Box::around(data->metric.apply(support.offsets)));
    std::vector<Index> rows = data->crowded(blocks.places, radius, kMostSamplesInBlock);
    std::erase_if(rows, [&](Index b) { return blocks.support_of(b) != &support; });
    parallel_for(rows.size(), [&](std::size_t k) {
      KrigingSystem system(*data, observations);
      system.factor(members_around(*data, points_of(blocks, {&rows[k], 1}).places, {}));
      system.condition_on(global);
      std::vector<Index> parts = all_rows(all.batch.parts_each());
      for (Index& part : parts) part += static_cast<Index>(rows[k] * parts.size());
      all.batch.solve_with(system, parts, &all.numbers[parts[0] * all.batch.width()]);
    });
  }

  std::shared_ptr<const State> parent;  ///< Of one that serves only some places.
  std::shared_ptr<const ConditioningData> data;
  std::optional<Observations> replaced;
  const Observations& observations;
  GlobalPart global;
  std::optional<KrigingSystem> whole;  ///< For an exact solve, or one that serves only some places.
};

Posterior::Posterior(const Model& model, const Samples& samples, const PosteriorOptions& options)
    : state_(std::make_shared<State>(model, samples, options)) {}

Gaussians Posterior::predict(const Sites& targets, bool with_quality, FourPoints* four_points) const {
  if (const std::optional<Sites> known = with_specimens(targets))
    return predict(*known, with_quality, four_points);
  const State::Answers answers = state_->answers(targets, with_quality, four_points != nullptr);
  const std::size_t responses = state_->observations.responses;
  const double level = state_->observations.level;
  const Covariance& covariance = state_->data->covariance;
  Gaussians result{std::vector<double>(targets.size()), covariance.variances(targets, false),
                   covariance.variances(targets, true)};
  if (with_quality) result.slope = result.efficiency = result.mean;
  parallel_chunks(targets.size(), 1 << 15, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      result.mean[i] = answers.of(i)[0] + (targets.is_gradient(i) ? 0 : level);
      result.nugget[i] -= result.variance[i];
      const double explained = -answers.of(i)[responses];
      if (with_quality) {
        const double lagrange = answers.of(i)[responses + 1];
        const double spread = explained + 2 * lagrange;  // The variance of the estimate.
        result.slope[i] = spread > 0 ? (explained + lagrange) / spread : 1;
        result.efficiency[i] = result.variance[i] > 0 ? explained / result.variance[i] : 0;
      }
      result.variance[i] = std::max(result.variance[i] - explained, 0.0);
    }
  });
  if (answers.batch.parts_each() == 1) return result;

  const std::size_t count = kCoarsePoints * targets.size();
  four_points->too_few = answers.batch.coarse()->needing_all_points(result.variance);
  // A block's points have its own local variance.
  const std::vector<double> sills = covariance.variances({targets.places}, false);
  const std::vector<double> totals = covariance.variances({targets.places}, true);
  Gaussians& points = four_points->gaussians;
  points = {std::vector<double>(count), std::vector<double>(count), std::vector<double>(count)};
  parallel_chunks(count, 1 << 15, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double* answer = answers.of(i / kCoarsePoints, 1 + i % kCoarsePoints);
      points.mean[i] = answer[0] + level;
      points.variance[i] = std::max(sills[i / kCoarsePoints] + answer[responses], 0.0);
      points.nugget[i] = totals[i / kCoarsePoints] - sills[i / kCoarsePoints];
    }
  });
  return result;
}

Matrix Posterior::covariance(const Sites& a, const Sites& b) const {
  const ConditioningData& data = *state_->data;
  const std::vector<double> a_terms = terms_at(data, a);
  const std::vector<double> b_terms = terms_at(data, b);
  if (a.size() == 0 || b.size() == 0) return {a.size(), b.size()};
  Points places = a.places;
  places.push_back(b.places.coordinates);
  if (rows_with_a_place(places).size() != places.size())
    throw Error("A target of a covariance has no finite place.");
  const Posterior local = around(places);
  const KrigingSystem& system = *local.state_->whole;
  Projection left;
  Projection other;
  system.project(a, a_terms, all_rows(a.size()), left);
  if (b.size() > 2 * std::max(a.size(), kPanel)) return system.covariance_with_many(left, b, b_terms);
  if (&a != &b) system.project(b, b_terms, all_rows(b.size()), other);
  const Projection& right = &a == &b ? left : other;
  Matrix joint;
  data.covariance.between(left.layout, right.layout, joint);
  add_product(-1, left.explained, right.explained, joint);
  add_product(1, left.trend_uncertainty, right.trend_uncertainty, joint);
  add_product(1, left.inducing_uncertainty, right.inducing_uncertainty, joint);
  return joint;
}

std::optional<Sites> Posterior::with_specimens(const Sites& targets) const {
  const ConditioningData& data = *state_->data;
  if (data.specimens.empty() || !targets.sources.empty() || !targets.supports.empty()) return std::nullopt;
  std::vector<int> sources(targets.size(), -1);
  parallel_chunks(sources.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const auto found = data.specimens.find(key_of(targets.places[i]));
      const int variable =
          targets.variables.empty() ? data.model.trend.variable.value_or(0) : targets.variables[i];
      if (found != data.specimens.end() &&
          (found->second.variables >> static_cast<unsigned>(variable) & 1U) == 0)
        sources[i] = found->second.source;
    }
  });
  if (std::ranges::all_of(sources, [](int source) { return source < 0; })) return std::nullopt;
  Sites known = targets;
  known.sources = std::move(sources);
  return known;
}

Posterior::WeightedSum Posterior::weighted_sum(const Sites& points, std::span<const double> weights,
                                               std::span<const double> others) const {
  const Posterior local = around(points.places);
  const auto [mean, covariance] =
      local.state_->whole->weighted_sum(points, terms_at(*state_->data, points), weights, others);
  return {mean + state_->observations.level * std::accumulate(weights.begin(), weights.end(), 0.0),
          covariance};
}

Posterior Posterior::around(const Points& focus, const Points& others) const {
  return state_->whole ? *this : Posterior(std::make_shared<State>(state_, focus, others));
}

std::vector<double> Posterior::trend(const Sites& targets) const {
  const std::vector<double> terms = terms_at(*state_->data, targets);
  const std::size_t count = state_->observations.basis.size();
  std::vector<double> values(targets.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = targets.is_gradient(i) ? 0 : state_->observations.level;
    for (std::size_t k = 0; k < count; ++k) values[i] += terms[i * count + k] * state_->global.mean(k, 0);
  }
  return values;
}

Posterior Posterior::with_values(const Matrix& values, Team& team) const {
  const Observations& own = state_->data->observations;
  if (values.rows() != own.size() || values.columns() == 0) {
    throw Error("Other values need a row for each of the {} samples, and at least one column.", own.size());
  }
  Observations other = own;
  other.level = 0;
  other.responses = values.columns();
  other.table.clear();
  for (std::size_t i = 0; i < own.size(); ++i) {
    other.table.insert(other.table.end(), own.row(i), own.row(i) + own.basis.size());
    for (std::size_t j = 0; j < values.columns(); ++j) other.table.push_back(values(own.source->rows[i], j));
  }
  return Posterior(std::make_shared<State>(*state_, std::move(other), team));
}

Matrix Posterior::means(const Sites& targets) const {
  const State::Answers answers = state_->answers(targets);
  const std::size_t responses = state_->observations.responses;
  Matrix result(responses, targets.size());
  parallel_chunks(targets.size(), 32 * kPanel, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double level = targets.is_gradient(i) ? 0 : state_->observations.level;
      for (std::size_t j = 0; j < responses; ++j) result(j, i) = level + answers.of(i)[j];
    }
  });
  return result;
}

const Model& Posterior::model() const { return state_->data->model; }

const OrderedSamples& Posterior::samples() const { return state_->data->ordered; }

bool Posterior::is_exact() const { return state_->whole && !state_->parent; }

const Covariance& Posterior::prior() const { return state_->data->covariance; }

std::vector<double> Posterior::sample_values() const {
  const Observations& own = state_->data->observations;
  std::vector<double> values(own.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[own.source->rows[i]] = own.response(i) + (own.sites().is_gradient(i) ? 0 : own.level);
  return values;
}

std::vector<double> Posterior::sample_noise() const {
  const ConditioningData& data = *state_->data;
  const std::vector<double> latent = data.covariance.variances(data.observations.sites(), false);
  std::vector<double> noise(latent.size());
  for (std::size_t i = 0; i < noise.size(); ++i) {
    noise[data.ordered.rows[i]] = data.variances[i] - latent[i] + data.model.jitter * latent[i];
  }
  return noise;
}

double Posterior::jitter() const { return state_->data->jitter_used; }

Sites own_sites(const Posterior& posterior) {
  const Samples& all = posterior.samples().samples;
  const std::optional<int>& variable = posterior.model().trend.variable;
  return {variable ? samples_of_variable(all, static_cast<std::size_t>(*variable)).sites : all.sites};
}

}  // namespace krige
