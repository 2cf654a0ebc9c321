#include "libkrige/model/observations.hpp"

#include <cmath>
#include <map>
#include <unordered_map>

#include "libkrige/core/error.hpp"
#include "libkrige/core/ordering.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/geometry/lines.hpp"
#include "libkrige/kernel/covariance.hpp"
#include "libkrige/model/coregionalisation.hpp"

namespace krige {
namespace {

constexpr int kCrowd = 10;

/// Distances to the next place, from up to 32 runs of places along the content order. Each run is compact, so
/// a place's nearest neighbour is nearly always in it.
std::vector<double> sampled_spacings(const OrderedSamples& ordered) {
  constexpr std::size_t kRuns = 32;
  constexpr std::size_t kRunLength = 128;
  const std::size_t places = ordered.place_count();
  std::vector<Index> chosen;
  for (Index i = 0; i < ordered.size(); ++i) {
    const bool in_run =
        static_cast<std::size_t>(ordered.places[i]) % std::max(places / kRuns, kRunLength) < kRunLength;
    if (in_run && (i == 0 || ordered.places[i] != ordered.places[i - 1])) chosen.push_back(i);
  }
  const NeighbourSearch search(pick(ordered.samples.sites.places, chosen));
  NeighbourQuery query{.count = 2};
  std::vector<double> spacings;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    search.find(search.points()[i], query);
    spacings.push_back(std::sqrt(query.squared_reach));
  }
  std::sort(spacings.begin(), spacings.end());
  return spacings;
}

/// A kernel with no nugget says that values at one place are equal. Where they are not, their scatter is
/// taken as their error. Says whether there were any such.
bool give_replicates_errors(Observations& observations) {
  const OrderedSamples& ordered = *observations.source;
  bool any = false;
  for (std::size_t begin = 0, end = 0; begin < ordered.size(); begin = end) {
    while (end < ordered.size() && ordered.places[end] == ordered.places[begin]) ++end;
    if (end - begin < 2) continue;
    std::vector<std::size_t> members;
    std::vector<double> values;
    for (std::size_t i = begin; i < end; ++i) {
      if (observations.noise_of(i) > 0 || observations.sites().is_gradient(i)) continue;
      members.push_back(i);
      values.push_back(observations.response(i));
    }
    if (members.size() < 2 || variance_of(values) == 0) continue;
    any = true;
    observations.noise.resize(ordered.size());
    const double scatter = sample_variance_of(values);
    for (const std::size_t i : members) observations.noise[i] = scatter;
  }
  return any;
}

void number_in_order(std::vector<int>& labels, bool keeps_negative) {
  std::unordered_map<int, int> numbers;
  for (int& label : labels)
    label = keeps_negative && label < 0 ? -1 : numbers.try_emplace(label, numbers.size()).first->second;
}

void add_censored(Observations& observations, const Model& model, std::span<const char> is_censored) {
  std::vector<Observations::Censored>& censored = observations.censored;
  const Sites& sites = observations.sites();
  std::array<std::size_t, 2> open{};
  for (Index i = 0; i < observations.size(); ++i) {
    if (is_censored[i] == 0) continue;
    const auto [low, high] = model.transform_at(sites, i).interval_of(observations.source->samples, i);
    censored.push_back({i, low - observations.level, high - observations.level, observations.noise_of(i)});
    open[0] += std::isinf(low) ? 1 : 0;
    open[1] += std::isinf(high) ? 1 : 0;
  }
  // Bounds on one side alone say nothing of how far past them the ground lies, so there the values stand.
  if (std::ranges::max(open) == observations.size()) censored.clear();
  if (censored.empty()) return;
  observations.noise.resize(observations.size());
  const auto variable_of = [&](std::size_t i) { return sites.variables.empty() ? 0 : sites.variables[i]; };
  std::map<int, std::vector<double>> responses;
  for (std::size_t i = 0; i < observations.size(); ++i)
    responses[variable_of(i)].push_back(observations.response(i));
  std::map<int, double> guesses;
  for (const auto& [variable, own] : responses) guesses[variable] = std::max(variance_of(own) / 4, 1e-100);
  for (const auto& each : censored)
    observations.noise[each.row] +=
        std::min(guesses[variable_of(each.row)], std::pow(each.high - each.low, 2) / 12);
}

}  // namespace

std::vector<int> group_into_holes(const Points& places, std::vector<int> named) {
  const bool has_names = !named.empty();
  if (!has_names && places.dims != 3) return {};
  const int first = has_names ? std::ranges::max(named) + 1 : 0;
  named.resize(places.size(), -1);
  std::map<std::pair<double, double>, int> collars;
  for (std::size_t i = 0; i < named.size(); ++i) {
    if (named[i] >= 0) continue;
    const int next = first + static_cast<int>(collars.size());
    named[i] = collars.try_emplace({places[i][0], places[i][places.dims > 1 ? 1 : 0]}, next).first->second;
  }
  if (!has_names && collars.size() == named.size()) return {};
  return named;
}

Samples with_groups_as_sources(Samples samples) {
  if (samples.sites.sources.empty()) samples.sites.sources = samples.groups;
  samples.groups.clear();
  return samples;
}

OrderedSamples::OrderedSamples(const Samples& given) : has_holes(!given.groups.empty()) {
  given.check();
  if (given.size() == 0) throw Error("There are no samples with a value.");
  ContentOrder order = order_by_content(given);
  samples = given.subset(order.rows);
  rows = std::move(order.rows);
  places = std::move(order.places);
  number_in_order(samples.groups, false);
  number_in_order(samples.sites.sources, true);
  if (samples.groups.empty()) samples.groups = places;
  std::vector<int> members(size());
  for (const int group : samples.groups) {
    if (++members[static_cast<std::size_t>(group)] > kCrowd && crowding_groups.empty())
      crowding_groups = samples.groups;
  }
  const std::vector<double> spacings = sampled_spacings(*this);
  spacing = quantile_of_sorted(spacings, 0.5);
  close_spacing = quantile_of_sorted(spacings, 0.05);
}

OrderedSamples::OrderedSamples(const Samples& given, const Model& model)
    : OrderedSamples(model.co.size() > 0 ? OrderedSamples(with_other_variables(given, model))
                                         : OrderedSamples(given)) {
  if (model.co.size() > 0) pair_specimens();
  if (model.kernel.shared_sill() > 0) find_sources();
  if (model.restricts_wild) wild = restrict_wild_values(samples);
}

void OrderedSamples::pair_specimens() {
  std::vector<int>& specimens = samples.sites.sources;
  specimens.resize(size());
  std::map<int, int> replicates;
  for (std::size_t i = 0, first = 0; i < size(); ++i) {
    if (places[i] != places[first]) first = i, replicates.clear();
    specimens[i] = static_cast<int>(first) + replicates[samples.sites.variables[i]]++;
  }
  if (!has_holes) crowding_groups.clear();
}

std::vector<double> OrderedSamples::values_of(const Model& model) const {
  return model.co.size() > 0
             ? samples_of_variable(samples, static_cast<std::size_t>(model.trend.variable.value_or(0))).values
             : samples.values;
}

void OrderedSamples::group_by_value() {
  std::map<double, int> levels;
  for (std::size_t i = 0; i < size(); ++i)
    samples.groups[i] = levels.try_emplace(samples.values[i], levels.size()).first->second;
  crowding_groups = samples.groups;
}

void OrderedSamples::find_sources() {
  std::vector<int>& sources = samples.sites.sources;
  if (sources.empty()) sources = has_holes ? samples.groups : find_lines(samples.sites.places);
}

Observations::Observations(const OrderedSamples& ordered, const Model& model)
    : source(&ordered),
      basis(model.trend, ordered.samples.sites),
      table(size() * width()),
      noise(ordered.samples.errors) {
  const Samples& samples = ordered.samples;
  const std::vector<int>& variables = samples.sites.variables;
  if (model.co.size() == 0 && std::ranges::adjacent_find(variables, std::not_equal_to()) != variables.end())
    throw Error(
        "A model is of one variable, and these samples are of several. Give each a component of a Mixture, "
        "or use co-kriging.");
  if (model.co.size() == 0) model.transform.check(samples);
  for (std::size_t v = 0; v < model.co.size(); ++v)
    model.co.transforms[v].check(samples_of_variable(samples, v));
  std::vector<char> is_censored(size());
  parallel_chunks(size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      basis.evaluate(samples.sites, i, &table[i * width()]);
      const Transform& transform = model.transform_at(samples.sites, i);
      const Transform::Interval allowed = transform.interval_of(samples, i);
      is_censored[i] = static_cast<char>(!allowed.is_point());
      response(i) = allowed.is_point()
                        ? allowed.low
                        : std::clamp(transform.forward(samples.values[i]), allowed.low, allowed.high);
      if (!noise.empty()) noise[i] = transform.error_variance(samples.values[i], noise[i]);
    }
  });

  if (model.trend.mean) {
    const bool needs_variance = !model.transform.is_identity();
    level = model.transform.gaussian_mean(
        *model.trend.mean,
        needs_variance ? mean_of(Covariance(model.kernel, ordered.dims()).variances(samples.sites, true))
                       : 0);
  } else {
    double sum = 0;
    std::size_t count = 0;
    for (std::size_t i = 0; i < size(); ++i) {
      if (samples.sites.is_gradient(i)) continue;
      sum += response(i);
      ++count;
    }
    level = count > 0 ? sum / static_cast<double>(count) : 0;
  }
  for (std::size_t i = 0; i < size(); ++i)
    table[i * width() + basis.size()] -= samples.sites.is_gradient(i) ? 0 : level;
  add_censored(*this, model, is_censored);
  replicates_have_errors = model.co.size() == 0 && !model.kernel.has_noise() && give_replicates_errors(*this);
}

std::vector<double> plain_gram(const Observations& observations, double slope_weight) {
  const std::size_t width = observations.width();
  std::vector<double> gram(width * width);
  for (std::size_t i = 0; i < observations.size(); ++i) {
    const double weight = observations.sites().is_gradient(i) ? slope_weight : 1;
    const double* row = observations.row(i);
    for (std::size_t j = 0; j < width; ++j) {
      for (std::size_t k = 0; k < width && row[j] != 0; ++k) gram[j * width + k] += weight * row[j] * row[k];
    }
  }
  return gram;
}

}  // namespace krige
