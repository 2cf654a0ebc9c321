#include "libkrige/model/detail/leave_out.hpp"

#include <cmath>
#include <memory>
#include <numeric>

#include "libkrige/core/error.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/kernel/local_variance.hpp"
#include "libkrige/model/detail/exact_solver.hpp"
#include "libkrige/model/detail/settling.hpp"
#include "libkrige/model/detail/vecchia_solver.hpp"

namespace krige {
namespace {

constexpr std::size_t kNeighbours = 40;
/// Entries in the groups' blocks: this many in all (400 MB), or else this many for each sample.
constexpr std::size_t kMostBlockEntries = 50'000'000;
constexpr std::size_t kMostEntriesPerSample = 100;

}  // namespace

Method default_method(std::size_t samples) {
  return samples <= kMostFittedExactly ? Method::kExact : Method::kVecchia;
}

LeftOut predict_measurements(const Observations& observations, const Model& model,
                             const std::vector<Index>& rows, const std::vector<double>& buffers,
                             SampleKriging& near, const std::function<LeftOut()>& closed_form) {
  const Samples& all = observations.source->samples;
  // The closed form would know the shared error of a sample from the rest of its line.
  const bool is_closed = closed_form && model.kernel.shared_sill() == 0;
  LeftOut left =
      is_closed ? closed_form() : LeftOut{std::vector<double>(rows.size()), std::vector<double>(rows.size())};
  std::vector<Index> rest = all_rows(rows.size());
  std::erase_if(rest, [&](Index i) { return is_closed && (buffers.empty() || buffers[i] == 0); });
  if (!rest.empty()) {
    near.estimate_trend(observations, model);
    const LeftOut some = near.predict(observations, model, pick(rows, rest),
                                      SampleKriging::Without::kItsGroup, pick(buffers, rest));
    for (std::size_t k = 0; k < rest.size(); ++k)
      left.mean[rest[k]] = some.mean[k], left.variance[rest[k]] = some.variance[k];
  }
  // A group's own errors must not widen its intervals.
  std::vector<double> rescaling(observations.local ? all.size() : 0, 1);
  if (observations.local) {
    const std::vector<Index>& used = observations.local_rows;
    const std::vector<double> variances = observations.local->without_own_group(pick(all.groups, used));
    for (std::size_t k = 0; k < used.size(); ++k)
      rescaling[used[k]] = variances[k] / std::pow(observations.scales[used[k]], 2);
  }
  std::vector<double> errors = observations.noise;
  for (const auto& each : observations.censored) errors[each.row] = each.error;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    left.mean[i] += all.sites.is_gradient(rows[i]) ? NAN : observations.level;
    left.variance[i] = std::max(left.variance[i], 0.0) * (rescaling.empty() ? 1 : rescaling[rows[i]]) +
                       (errors.empty() ? 0 : errors[rows[i]]);
  }
  return left;
}

Outcomes leave_groups_out(const Samples& samples, const Model& model, Method method,
                          const std::vector<double>& buffers) {
  const OrderedSamples ordered(samples, model);
  const bool exact = method == Method::kExact;
  if (exact) require_exact_is_feasible(ordered.size());
  const Observations observations = settle(ordered, model, exact);
  SampleKriging near(ordered, neighbour_metric(model.kernel, ordered.dims(), ordered.spacing));
  const std::vector<Index> rows = all_rows(ordered.size());
  std::function<LeftOut()> closed_form = [&] {
    if (exact)
      return SampleKriging(ordered).predict(observations, model, rows, SampleKriging::Without::kItsGroup);
    VecchiaSolver solver(near.search(), rows, kNeighbours);
    return leave_out_in_closed_form(observations, model, solver, ordered.samples.groups);
  };
  if (!exact && (!observations.censored.empty() || !suits_closed_form(ordered))) closed_form = nullptr;
  std::vector<double> radii = buffers;
  radii.resize(buffers.empty() ? 0 : ordered.size());
  const LeftOut left =
      predict_measurements(observations, model, rows, pick(radii, ordered.rows), near, closed_form);
  std::vector<Index> given(rows.size());
  for (const Index i : rows) given[ordered.rows[i]] = i;
  given.resize(samples.size());
  return {model.transform, samples, pick(left.mean, given), pick(left.variance, given)};
}

bool suits_closed_form(const OrderedSamples& ordered) {
  std::vector<std::size_t> sizes(ordered.size());
  for (const int group : ordered.samples.groups) ++sizes[static_cast<std::size_t>(group)];
  return std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), std::size_t{0}) <=
         std::max(kMostBlockEntries, kMostEntriesPerSample * ordered.size());
}

}  // namespace krige
