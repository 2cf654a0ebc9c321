#include "libkrige/model/detail/sample_kriging.hpp"

#include <atomic>
#include <numeric>
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/random.hpp"

namespace krige {
namespace {

constexpr std::size_t kNeighboursOfSample = 24;
constexpr std::size_t kNeighboursOfGroup = 48;
/// For each of the trend's terms.
constexpr std::size_t kRowsForTrend = 600;
constexpr std::size_t kRowsInRun = 64;

}  // namespace

std::vector<Index> coarse_and_fine_rows(const OrderedSearch& search, std::size_t count) {
  const std::size_t coarse = count / 4;
  std::vector<Index> rows = all_rows(search.ranks().size());
  std::erase_if(rows, [&, size = rows.size()](Index i) {
    const Index rank = search.ranks()[i];
    return rank >= coarse && Random(rank).below(size - coarse) >= count - coarse;
  });
  return rows;
}

std::vector<Index> some_rows(std::size_t size, std::size_t count) {
  std::vector<Index> rows;
  for (Index i = 0; i < size; ++i) {
    if (Random(i).below(size) < count) rows.push_back(i);
  }
  return rows;
}

SampleKriging::SampleKriging(const OrderedSamples& ordered, const Metric& metric)
    : ordered_(ordered),
      metric_(metric),
      search_(std::in_place, metric.apply(ordered.samples.sites.places), ordered.crowding_groups) {}

void SampleKriging::estimate_trend(const Observations& observations, const Model& model) {
  if (is_exact()) return;
  const std::size_t terms = observations.basis.size();
  if (!trend_solver_)
    trend_solver_.emplace(*search_, coarse_and_fine_rows(*search_, kRowsForTrend * (terms + 1)),
                          kNeighboursOfSample);
  const Covariance covariance(model.kernel, ordered_.dims(), false, observations.local, model.trend.faults);
  for (const double jitter : jitters_from(model.jitter)) {
    const std::optional<Sums> sums = trend_solver_->sums(observations, covariance, jitter);
    if (!sums) continue;
    trend_ = fit_trend(sums->gram, terms);
    return;
  }
  fail_as_singular();
}

const SampleKriging::Neighbourhoods& SampleKriging::neighbourhoods(const std::vector<Index>& rows,
                                                                   Without without,
                                                                   const std::vector<double>& buffers) {
  for (const Neighbourhoods& each : known_) {
    if (each.without == without && each.rows == rows && each.buffers == buffers) return each;
  }
  const bool by_group = without == Without::kItsGroup;
  const std::size_t count = std::min(by_group ? kNeighboursOfGroup : kNeighboursOfSample,
                                     std::max<std::size_t>(ordered_.size(), 2) - 1);
  std::vector<Index> neighbours(rows.size() * count);
  parallel_chunks(rows.size(), 4 * kRowsInRun, [&](std::size_t begin, std::size_t end) {
    std::ranges::copy(search_->neighbours_around(std::span(rows).subspan(begin, end - begin), count,
                                                 by_group ? ordered_.samples.groups : std::span<const int>()),
                      &neighbours[begin * count]);
    const Samples& samples = ordered_.samples;
    for (std::size_t i = begin; i < end && !buffers.empty(); ++i) {
      if (buffers[i] == 0) continue;
      const auto is_beyond = [&, row = rows[i]](Index other) {
        return samples.groups[other] != samples.groups[row] &&
               squared_distance(samples.sites.places[other], samples.sites.places[row]) >
                   buffers[i] * buffers[i];
      };
      const std::span own(&neighbours[i * count], count);
      std::ranges::fill(own, kNoIndex);
      search_->neighbours_beyond(rows[i], is_beyond, own);
    }
  });
  return known_.emplace_back(Neighbourhoods{rows, without, buffers, count, std::move(neighbours)});
}

bool SampleKriging::solve(Conditionals conditionals, const Observations& observations,
                          const Neighbourhoods& found, std::size_t begin, std::size_t end,
                          LeftOut& out) const {
  const std::size_t terms = observations.basis.size();
  const std::vector<double> residual = trend_.residual_weights();
  WhiteningRows part;
  if (!whitening_rows(std::move(conditionals), std::span(found.rows).subspan(begin, end - begin),
                      std::span(found.neighbours).subspan(begin * found.count, (end - begin) * found.count),
                      part))
    return false;
  for (std::size_t i = begin; i < end; ++i) {
    const double* row = &part.table[(i - begin) * (terms + 1)];
    const double deviation = 1 / part.weights[(i - begin + 1) * part.size - 1];
    double doubt = 0;  // Of the trend.
    for (std::size_t k = 0; k < terms; ++k)
      doubt += row[k] * std::inner_product(row, row + terms, &trend_.covariance[k * terms], 0.0);
    out.mean[i] = observations.response(found.rows[i]) -
                  deviation * std::inner_product(residual.begin(), residual.end(), row, 0.0);
    out.variance[i] = deviation * deviation * (1 + doubt) - observations.noise_of(found.rows[i]);
  }
  return true;
}

LeftOut SampleKriging::predict(const Observations& observations, const Model& model,
                               const std::vector<Index>& rows, Without without,
                               const std::vector<double>& buffers) {
  if (is_exact()) {
    const LeftOut all = leave_out_in_closed_form(
        observations, model, exact_,
        without == Without::kItsGroup ? ordered_.samples.groups : std::span<const int>());
    return {pick(all.mean, rows), pick(all.variance, rows)};
  }
  const Neighbourhoods& found = neighbourhoods(rows, without, buffers);
  const Covariance covariance(model.kernel, ordered_.dims(), false, observations.local, model.trend.faults);
  LeftOut out{std::vector<double>(rows.size()), std::vector<double>(rows.size())};
  const std::vector<double> jitters = jitters_from(model.jitter);
  parallel_chunks(rows.size(), kRowsInRun, [&](std::size_t begin, std::size_t end) {
    if (std::ranges::none_of(jitters, [&](double jitter) {
          return solve({observations, covariance, jitter, without == Without::kItsGroup}, observations, found,
                       begin, end, out);
        }))
      fail_as_singular();
  });
  return out;
}

}  // namespace krige
