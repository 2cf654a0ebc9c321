#pragma once

#include <vector>

#include <memory>
#include "libkrige/core/samples.hpp"
#include "libkrige/model/model.hpp"
#include "libkrige/model/wild_values.hpp"

namespace krige {

class LocalVariance;

/// A hole for each sample: its own in `named`, or if that is negative, one with the others at its x and y.
/// With no `named` at all, there are holes only in 3D, and only if some samples are above one another.
std::vector<int> group_into_holes(const Points& places, std::vector<int> named = {});

/// Without their groups, which become their sources unless they have those.
Samples with_groups_as_sources(Samples samples);

/// Checked samples in an order that depends only on their content, so that the order of rows cannot matter.
struct OrderedSamples {
  explicit OrderedSamples(const Samples& given);
  /// As this model takes them: with sources if it has a shared error, and with wild values restricted if it
  /// does so. Under co-kriging its other variables follow the given samples.
  OrderedSamples(const Samples& given, const Model& model);

  /// Gives the samples sources, if they have none: their holes, or else the lines of their layout, if any.
  void find_sources();
  /// Makes a group of each contour level. Between two points of one contour any model is right, so only
  /// leaving it all out tests one.
  void group_by_value();
  /// Gives one source to the variables at each place, and another to each further replicate.
  void pair_specimens();
  /// Those of the model's own variable.
  [[nodiscard]] std::vector<double> values_of(const Model& model) const;

  Samples samples;          ///< With a group for each: its hole, or else its place, numbered from 0.
  std::vector<Index> rows;  ///< Where each was among those given.
  std::vector<int> places;  ///< Numbered from 0, rising.
  bool has_holes;           ///< Whether the groups were given.
  /// The groups, if any is large enough to crowd out other neighbours. Otherwise empty.
  std::vector<int> crowding_groups;
  /// The median distance from a place to the next, and a small one: the fifth percentile.
  double spacing = 0;
  double close_spacing = 0;
  std::vector<WildValue> wild;  ///< Those whose entries in `samples` were cut back.

  [[nodiscard]] std::size_t size() const { return samples.size(); }
  [[nodiscard]] std::size_t dims() const { return samples.sites.dims(); }
  [[nodiscard]] std::size_t place_count() const { return static_cast<std::size_t>(places.back()) + 1; }
};

/// Ordered samples as a model sees them: the numbers that every solver whitens.
struct Observations {
  /// The kernel's numbers are used only to transform a known mean.
  Observations(const OrderedSamples& ordered, const Model& model);

  const OrderedSamples* source;
  TrendBasis basis;
  double level = 0;  ///< Taken off the values: the known mean, or their average to keep sums accurate.
  std::size_t responses = 1;
  /// A row for each sample: the trend's terms, then the transformed value less `level`.
  std::vector<double> table;
  /// The known variance of each measurement, in the transform's units. May be empty.
  std::vector<double> noise;
  /// A sample whose Gaussian value is known only to lie in an interval. Its entries in `table` and `noise`
  /// are a pseudo-observation that stands for that. They start as a guess, which `settle` improves.
  struct Censored {
    Index row;
    double low, high;  ///< Less `level`.
    double error;      ///< Its own part of `noise`.
    /// The interval's log-probability less the pseudo-observation's log-density, given the other samples.
    double log_correction = 0;
  };
  std::vector<Censored> censored;
  /// For a kernel with a local variance, once that is settled: the field, the samples that it was made from,
  /// and its scale at every sample.
  std::shared_ptr<const LocalVariance> local;
  std::vector<Index> local_rows;
  std::vector<double> scales;
  /// Whether replicates that disagree under a kernel with no nugget were given their own scatter as an error.
  bool replicates_have_errors = false;

  [[nodiscard]] const Sites& sites() const { return source->samples.sites; }
  [[nodiscard]] std::size_t size() const { return source->size(); }
  [[nodiscard]] std::size_t width() const { return basis.size() + responses; }
  [[nodiscard]] const double* row(std::size_t i) const { return table.data() + i * width(); }
  [[nodiscard]] double response(std::size_t i) const { return row(i)[basis.size()]; }
  double& response(std::size_t i) { return table[i * width() + basis.size()]; }
  [[nodiscard]] double noise_of(std::size_t i) const { return noise.empty() ? 0 : noise[i]; }
};

/// The table's Gram matrix, for ordinary least squares. A gradient's row has this weight, and a value's has
/// 1.
std::vector<double> plain_gram(const Observations& observations, double slope_weight);

}  // namespace krige
