#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "libkrige/core/samples.hpp"
#include "libkrige/io/raster/raster_reader.hpp"
#include "libkrige/project/job.hpp"

/// From a layer's rows to the samples that the numerics take.
namespace krige {

class DomainMap;

/// A file whose shapes a model keeps.
struct MappedFile {
  std::string path = {};  ///< A stored path. Empty if there is none.
  std::string layer = {};
  std::string fingerprint = {};
};

struct Drift {
  std::string name;
  std::string raster = {};   ///< A stored path. Empty if only tables of points can give this drift.
  bool is_column = true;     ///< Otherwise the samples, too, take it from the raster.
  bool has_classes = false;  ///< Its raster holds codes, which must not be interpolated.

  [[nodiscard]] Sampling sampling() const { return has_classes ? Sampling::nearest : Sampling::bilinear; }
};

/// Columns that hold slopes of the value, for each unit of distance. A row may have any, with or without a
/// value.
struct SlopeColumns {
  std::vector<std::string> gradient = {};   ///< One along each coordinate.
  std::string slope = {};                   ///< Along `direction`.
  std::vector<std::string> direction = {};  ///< An azimuth in degrees, or a vector's part along each axis.
  std::string dip = {};            ///< Degrees below horizontal, of a surface whose height is the value.
  std::string dip_direction = {};  ///< Degrees clockwise from grid north.
  double error = 0;                ///< The standard deviation of every slope.
};

struct VariableColumn {
  std::string layer, value;
  std::string fingerprint = {};  ///< Of its samples, when the model was fitted.
};

/// What a model reads besides the value. Any may be empty.
struct ModelColumns {
  std::string error = {};
  std::vector<Drift> drifts = {};
  std::string offset_by = {};
  std::string reference = {};  ///< The label in `offset_by` at whose level estimates are.
  std::string shared_by = {};  ///< The line or batch, or "none".
  std::string hole = {};
  std::string domain = {};
  SlopeColumns slopes = {};
  std::vector<VariableColumn> variables =
      {};                                 ///< Under co-kriging, all of them in order, with the model's own.
  std::vector<std::string> no_core = {};  ///< As `no_core_among` takes them, for the labels of `domain`.
  std::shared_ptr<const DomainMap> domain_map = {};  ///< If given, `domain` is an attribute of its polygons.
  MappedFile domain_file = {}, fault_file = {};

  /// Adds them to a query, and refuses those that do not go together.
  void add_to(SampleQuery& query, std::size_t dims) const;
};

/// One of the columns of labels that were loaded.
const Labels& labels_of(const LoadedSamples& loaded, const std::string& name);

/// The samples' domains, from their column or from the polygons.
Labels domain_labels(const LoadedSamples& loaded, const ModelColumns& columns);

/// From COL or COL=RASTER.
Drift parse_drift(const Store& store, const std::string& text);

/// Refuses a drift's raster that, at the samples, is in another unit or at another level than their column.
void check_raster_against_column(const Raster& raster, const Drift& drift, const LoadedSamples& loaded);

/// The column that a 3D layer's names suggest for its holes, or "".
std::string hole_column(const Layer& layer);

/// The column that its names suggest for lines, or else for laboratory batches, or "".
std::string source_column(const Layer& layer);

/// Values come first, then slopes. Without a hole column, 3D samples above one another form a hole.
/// `loaded` must come from a query that `columns` were added to.
Samples to_samples(Job& job, const LoadedSamples& loaded, const ModelColumns& columns, Result& result);

/// For each label, its position in `names`, or -1.
std::vector<int> positions_among(const std::vector<std::string>& labels,
                                 const std::vector<std::string>& names);

/// Gives each sample the position of its domain in `names`, or -1. It does nothing for a model without
/// domains.
void assign_domains(Samples& samples, const LoadedSamples& loaded, const ModelColumns& columns,
                    const std::vector<std::string>& names);

/// The batches' names, in the order of `Sites::batches`.
std::vector<std::string> batch_names(const LoadedSamples& loaded, const ModelColumns& columns);

/// The column's unit, from the table's row of units; or "".
std::string value_unit(const LoadedSamples& loaded);

}  // namespace krige
