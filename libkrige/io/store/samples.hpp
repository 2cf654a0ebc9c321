#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "libkrige/core/points.hpp"
#include "libkrige/io/columns/value_rules.hpp"
#include "libkrige/io/store/layers.hpp"

namespace krige {

/// Which rows and columns of a layer to load.
struct SampleQuery {
  std::string layer;  ///< Empty for the default layer.
  std::string value;  ///< Empty to load only places and the other columns, with no rules.
  std::string where = {};
  ValueRules rules = {};
  std::vector<std::string> numbers = {};   ///< Such as an error or a drift. A row that lacks one is left out.
  std::vector<std::string> labels = {};    ///< Such as a hole, a domain or a survey. Blank is a label too.
  std::vector<std::string> readings = {};  ///< Such as a dip, which a row may have with or without a value.
  std::string lower = {}, upper = {};      ///< Columns of bounds. Composites have their own by default.
  /// If the value is derived, and so only a name. Loading takes this out of a value such as ratio=Cu/Zn.
  std::string formula = {};
};

/// A column of labels.
struct Labels {
  std::vector<std::string> names;    ///< Distinct, and sorted.
  std::vector<std::uint32_t> codes;  ///< For each sample, its position in `names`.
};

/// The rows that have a place and any of a query's readings.
struct Readings {
  Points points;
  std::vector<std::int64_t> ids;
  std::vector<std::vector<double>> columns;  ///< In the order of the query, with NaN for a blank.
};

/// Samples that are ready for the numerics, in the order of their ids. There may be none.
struct LoadedSamples {
  SampleQuery query;  ///< With the layer and columns spelt as the project has them.
  Layer layer;
  Points points;
  std::vector<double> values;
  std::vector<std::int64_t> ids;
  std::vector<double> lower, upper;          ///< As in `Samples`.
  std::vector<double> lengths;               ///< As in `Sites`, for composites and assay intervals.
  std::vector<bool> is_censored;             ///< Beyond a limit, whether taken as a bound or not.
  std::vector<std::vector<double>> numbers;  ///< In the order of the query.
  std::vector<Labels> labels;
  Readings readings;

  std::size_t rows = 0;  ///< That `where` picked, before any rule.
  RuleCounts counts;
  std::size_t incomplete = 0;      ///< Left out for lack of a place, or of one of `numbers`.
  std::size_t duplicates = 0;      ///< Left out as repeats.
  std::size_t replicates = 0;      ///< Kept, at a place that an earlier sample has.
  std::vector<std::string> notes;  ///< A sentence for each rule that applied.
  std::vector<std::string> warnings;
  std::string fingerprint;  ///< Of the content, whatever the order of the rows and their ids.
};

LoadedSamples load_samples(const Store& store, const SampleQuery& query);

}  // namespace krige
