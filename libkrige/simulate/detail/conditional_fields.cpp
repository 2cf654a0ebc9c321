#include "libkrige/simulate/detail/conditional_fields.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/estimate/blocks.hpp"
#include "libkrige/model/coregionalisation.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {
namespace {

// Keys of the random streams, beside the fields' own terms.
constexpr std::uint64_t kSampleNoise = 1'000'001;
constexpr std::uint64_t kTargetNoise = 1'000'002;
constexpr std::uint64_t kSharedError = 1'000'003;
constexpr std::uint64_t kWildReach = 1'000'004;

/// Points as offsets plus places: rows and columns if they fill enough of a lattice, else no offset at all.
struct Lattice {
  explicit Lattice(const Points& points) : offsets{points.dims, {}}, places{points.dims, {}} {
    if (points.dims == 2 && points.size() > 64 && find_lines(points)) return;
    offsets.coordinates.assign(points.dims, 0);
    places = points;
    rows.assign(points.size(), 0);
    columns = all_rows(points.size());
  }

  bool find_lines(const Points& points) {
    std::unordered_map<double, Index> xs, ys;
    // The next point of a grid is nearly always in the same row and the next column, which saves a look-up.
    const auto line_of = [](double at, std::size_t axis, Index guess, auto& known, Points& lines) {
      if (guess < known.size() && lines[guess][axis] == at) return guess;
      const auto [line, is_new] = known.try_emplace(at, known.size());
      if (is_new) lines.push_back(axis == 0 ? std::array{at, 0.0} : std::array{0.0, at});
      return line->second;
    };
    for (std::size_t i = 0, count = points.size(); i < count; ++i) {
      columns.push_back(line_of(points[i][0], 0, i > 0 ? columns.back() + 1 : 0, xs, places));
      rows.push_back(line_of(points[i][1], 1, i > 0 ? rows.back() : 0, ys, offsets));
      if (xs.size() * ys.size() > 8 * count) return false;
    }
    return true;
  }

  Points offsets, places;
  std::vector<Index> rows, columns;  ///< Of each point.
};

/// Seeds by the values, since in arrays nothing else tells one variable from another. They are taken as
/// shares of their range, so that neither a unit nor rounding counts.
SimulationOptions keyed_by_values(SimulationOptions options, const OrderedSamples& ordered) {
  const auto [low, high] = std::ranges::minmax(ordered.samples.values);
  for (const double value : ordered.samples.values) {
    const double share = high > low ? (value - low) / (high - low) : 0;
    options.seed = Random(options.seed, {static_cast<std::uint64_t>(std::lround(share * 0x1p20))}).bits();
  }
  return options;
}

/// The models of a joint fit all draw from that of their first variable, so that their realisations belong
/// together.
Posterior shared_by_variables(const Posterior& posterior) {
  const Model& model = posterior.model();
  if (!model.co.is_joint || model.trend.variable == 0) return posterior;
  Samples all = posterior.samples().samples;
  if (!posterior.samples().has_holes) all.groups.clear();
  return {model_of_variable(model, all, 0),
          samples_of_variable(all, 0),
          {neighbourhood_for(posterior.is_exact())}};
}

}  // namespace

ConditionalFields::ConditionalFields(const Posterior& given, const SimulationOptions& options)
    : posterior_(shared_by_variables(given)),
      variable_(given.model().trend.variable.value_or(0)),
      options_(keyed_by_values(options, posterior_.samples())),
      covariance_(posterior_.prior()) {
  const Posterior& posterior = posterior_;
  const Kernel& kernel = posterior.model().kernel;
  const auto draw = [&](bool local) {
    return PriorField::draw(kernel, posterior.samples().dims(), options_.seed, options.first, options.count,
                            local, posterior.model().trend.faults.get());
  };
  if (posterior.model().co.size() > 0) {
    coregionalised_.emplace(kernel, posterior.samples().dims(), options_);
  } else {
    fields_ = draw(false);
  }
  if (kernel.local_window() > 0) local_fields_ = draw(true);
  if (options.prior) return;
  const OrderedSamples& ordered = posterior.samples();
  Matrix drawn(options.count, ordered.size());
  add_prior(ordered.samples.sites, false, drawn);
  if (coregionalised_) coregionalised_->add_nuggets(ordered.samples.sites, drawn);
  const std::vector<double> noise = posterior.sample_noise();
  // Kriging is linear, so one pass serves the data and each realisation's own samples.
  std::vector<double> residuals = posterior.trend(ordered.samples.sites);
  const std::vector<double> values = posterior.sample_values();
  for (std::size_t i = 0; i < residuals.size(); ++i) residuals[i] = values[ordered.rows[i]] - residuals[i];
  const std::vector<int>& sources = ordered.samples.sites.sources;
  const double shared_deviation = sources.empty() ? 0 : std::sqrt(posterior.model().kernel.shared_sill());
  Matrix readings(ordered.size(), options.count);
  parallel_for(options.count, [&](std::size_t k) {
    Random random(options_.seed, {options.first + k, kSampleNoise});
    for (std::size_t i = 0; i < ordered.size(); ++i) {
      const Index row = ordered.rows[i];
      readings(row, k) = residuals[i] - drawn(k, i) - std::sqrt(std::max(noise[row], 0.0)) * random.normal();
      if (shared_deviation > 0 && sources[i] >= 0)
        readings(row, k) -= shared_deviation * Random(options_.seed, {options.first + k, kSharedError,
                                                                      static_cast<std::uint64_t>(sources[i])})
                                                   .normal();
    }
  });
  residuals_ = posterior.with_values(readings, *options.team);
}

Matrix ConditionalFields::correction(const Sites& targets) const {
  const std::vector<double> mean = posterior_.trend(targets);
  Matrix out = residuals_ ? residuals_->means(targets) : Matrix(options_.count, targets.size());
  parallel_chunks(out.panels(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t p = begin; p < end; ++p) {
      for (std::size_t k = 0; k < out.rows(); ++k) {
        for (std::size_t j = 0; j < out.width(p); ++j) out.panel(p, k)[j] += mean[p * Matrix::kPanel + j];
      }
    }
  });
  return out;
}

void ConditionalFields::add_prior(const Sites& targets, bool each_point, Matrix& out) const {
  if (coregionalised_) {
    return coregionalised_->add_structures(
        targets, each_point ? targets.discretisation().size() : 1,
        [&](std::span<const PriorField> fields, const Sites& sites, Matrix& drawn) {
          add_fields(fields, {}, sites, each_point, drawn);
        },
        out);
  }
  add_fields(fields_, {}, targets, each_point, out);
  if (!local_fields_.empty())
    add_fields(local_fields_, covariance_.scales_at(targets.places), targets, each_point, out);
}

void ConditionalFields::add_fields(std::span<const PriorField> fields, std::span<const double> scales,
                                   const Sites& targets, bool each_point, Matrix& out) const {
  const std::size_t count = targets.size();
  const auto scale = [&](std::size_t j) { return scales.empty() ? 1 : scales[j]; };
  if (!targets.discretisation().empty()) {
    const std::size_t each = targets.discretisation().size();
    return parallel_for(fields.size(), [&](std::size_t k) {
      const Matrix values = fields[k].at(targets.discretisation(), targets.places);
      for (std::size_t j = 0; j < count; ++j) {
        for (std::size_t i = 0; i < each; ++i)
          out(k, each_point ? j * each + i : j) +=
              scale(j) * values(i, j) / (each_point ? 1 : static_cast<double>(each));
      }
    });
  }
  // A gradient, or a site with its own support, is a weighted sum of values at points.
  const Layout layout = covariance_.lay_out(targets);
  for (std::size_t point = 0; point < layout.points; ++point) {
    Points places = targets.places;
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t axis = 0; axis < places.dims; ++axis)
        places[j][axis] = layout.coordinate(point, axis)[j];
    }
    const Lattice lattice(places);
    // Threads that each added a row would share cache lines (false sharing).
    const std::size_t group = 16 * static_cast<std::size_t>(thread_count());
    for (std::size_t first = 0; first < fields.size(); first += group) {
      std::vector<Matrix> values(std::min(group, fields.size() - first));
      parallel_for(values.size(),
                   [&](std::size_t k) { values[k] = fields[first + k].at(lattice.offsets, lattice.places); });
      parallel_chunks(count, 8 * Matrix::kPanel, [&](std::size_t begin, std::size_t end) {
        for (std::size_t k = 0; k < values.size(); ++k) {
          for (std::size_t j = begin; j < end; ++j) {
            const double weight = layout.weights.empty() ? 1 : layout.weights[point * layout.stride + j];
            out(first + k, j) += scale(j) * weight * values[k](lattice.rows[j], lattice.columns[j]);
          }
        }
      });
    }
  }
}

Matrix ConditionalFields::latent(const Sites& targets) const {
  if (targets.size() == 0) return {options_.count, 0};
  if (coregionalised_ && targets.variables.empty()) return latent(of_own_variable(targets));
  Matrix out = correction(targets);
  add_prior(targets, false, out);
  return out;
}

Matrix ConditionalFields::transformed_blocks(const Sites& blocks) const {
  require_one_discretisation(blocks);
  const std::size_t each = blocks.discretisation().size();
  const std::size_t step = std::max<std::size_t>(1, (std::size_t{1} << 23) / (each * options_.count));
  const std::vector<Index> rows = all_rows(blocks.size());
  Matrix out(options_.count, blocks.size());
  for (std::size_t first = 0; first < rows.size(); first += step) {
    const auto part = std::span(rows).subspan(first, std::min(step, rows.size() - first));
    const Sites points = points_of(blocks, part);
    Matrix gaussians = correction(points);
    add_prior(blocks.subset(part), true, gaussians);
    std::vector<double> nuggets = covariance_.variances(points, true);
    const std::vector<double> without = covariance_.variances(points, false);
    for (std::size_t i = 0; i < nuggets.size(); ++i) nuggets[i] -= without[i];
    parallel_for(options_.count, [&](std::size_t k) {
      std::vector<double> grades(points.size()), variances = nuggets;
      for (std::size_t i = 0; i < grades.size(); ++i) grades[i] = gaussians(k, i);
      posterior_.model().transform_at(blocks, 0).to_data_moments(grades, variances);
      for (std::size_t b = 0; b < part.size(); ++b)
        out(k, first + b) =
            std::isnan(gaussians(k, b * each)) ? NAN : mean_of(std::span(grades).subspan(b * each, each));
    });
  }
  return out;
}

Sites ConditionalFields::of_own_variable(Sites targets) const {
  targets.variables.assign(targets.size(), variable_);
  return targets;
}

Matrix ConditionalFields::coregionalised_values(const Sites& targets) const {
  if (!targets.supports.empty()) return transformed_blocks(of_own_variable(targets));
  const Model& model = posterior_.model();
  const std::size_t parts = model.co.total ? model.co.size() : 1;
  Sites all = parts > 1 ? for_each_variable(targets, parts) : of_own_variable(targets);
  all = posterior_.with_specimens(all).value_or(all);
  Matrix drawn = latent(all);
  coregionalised_->add_nuggets(all, drawn);
  Matrix out(options_.count, targets.size());
  parallel_chunks(targets.size(), 8 * Matrix::kPanel, [&](std::size_t begin, std::size_t end) {
    for (std::size_t j = begin; j < end; ++j) {
      for (std::size_t k = 0; k < out.rows(); ++k) {
        double sum = 0;
        for (std::size_t i = j * parts; i < (j + 1) * parts; ++i)
          sum += drawn(k, i) = model.transform_at(all, i).backward(drawn(k, i));
        out(k, j) = parts > 1
                        ? drawn(k, j * parts + static_cast<std::size_t>(variable_)) * *model.co.total / sum
                        : sum;
      }
    }
  });
  return out;
}

Matrix ConditionalFields::values(const Sites& targets) const {
  if (coregionalised_ && targets.size() > 0) return coregionalised_values(targets);
  Matrix out = restricted_values(targets);
  for (std::uint64_t item = 0; const WildValue& wild : posterior_.samples().wild) {
    ++item;
    for (const Index j : wild.within_reach(targets)) {
      for (std::size_t k = 0; k < out.rows(); ++k)
        out(k, j) =
            std::max(out(k, j) + wild.drawn_at(
                                     targets, j,
                                     Random(options_.seed, {options_.first + k, kWildReach, item}).uniform()),
                     posterior_.model().transform.floor.value_or(-HUGE_VAL));
    }
  }
  return out;
}

Matrix ConditionalFields::restricted_values(const Sites& targets) const {
  const Transform& transform = posterior_.model().transform;
  const bool is_transformed = transform.kind != Transform::Kind::kNone;
  if (!targets.supports.empty() && !averages_linearly(posterior_, targets))
    return transformed_blocks(targets);
  if (is_transformed && !targets.directions.empty())
    throw Error("Gradients cannot be simulated under the {} transform. Fit with --transform none.",
                name_of(transform.kind));
  Matrix out = latent(targets);
  const std::vector<double> total = covariance_.variances(targets, true);
  const std::vector<double> without = covariance_.variances(targets, false);
  parallel_chunks(targets.size(), 8 * Matrix::kPanel, [&](std::size_t begin, std::size_t end) {
    for (std::size_t j = begin; j < end; ++j) {
      if (targets.is_gradient(j)) continue;
      const double deviation = std::sqrt(total[j] - without[j]);
      const std::uint64_t stream = Random(options_.seed, {key_of(targets.places[j]), kTargetNoise}).bits();
      for (std::size_t k = 0; k < out.rows(); ++k) {
        const double noise = deviation > 0 ? deviation * Random(stream + options_.first + k).normal() : 0;
        out(k, j) = transform.backward(out(k, j) + noise);
      }
    }
  });
  return out;
}

}  // namespace krige
