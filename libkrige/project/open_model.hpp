#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libkrige/estimate/footprint.hpp"
#include "libkrige/estimate/posterior.hpp"
#include "libkrige/io/raster_reader.hpp"
#include "libkrige/project/model_record.hpp"

namespace krige {

/// Which model a verb uses, and how.
struct ModelChoice {
  std::string model = {};  ///< By default the last fitted: on `layer`, if that is given and has any.
  std::string layer = {};  ///< By default the model's own.
  bool exact = false;
  std::vector<std::string> drifts = {};  ///< Each COL=RASTER, in place of the stored raster.
};

/// A stored model with its layer's current rows: the one way in which a verb opens "the model".
class OpenModel {
 public:
  /// Says in `result` which model, layer, column and rules are used, and whether a refit is due.
  OpenModel(Job& job, const ModelChoice& choice, Result& result);

  std::string name;
  ModelRecord record;
  LoadedSamples loaded;
  Samples samples;

  [[nodiscard]] const Model& model() const { return record.parts.front().model; }
  [[nodiscard]] const Frame& frame() const { return loaded.layer.frame; }
  /// Whether the coordinates are settings, between which a distance means nothing.
  [[nodiscard]] bool has_mixed_units() const { return record.request.has_mixed_units(frame().dims()); }

  /// Solved on first use, so that a verb can check its flags and claim its outputs first.
  [[nodiscard]] const Posterior& posterior() const;
  /// `max_distance` defaults to three spacings or, with mixed units, to no limit.
  [[nodiscard]] Footprint footprint(std::optional<double> max_distance = {}) const;

  /// Targets with each drift read from its raster: NaN where that has no data. Refuses a drift with none.
  [[nodiscard]] Sites sites(Points places) const;
  /// The same, but a column of the table goes before a raster.
  [[nodiscard]] Sites sites(const Targets& targets) const;

  /// Call it after the work: it warns of any jitter that a solve needed.
  void warn_of_jitter(Result& result) const;

 private:
  [[nodiscard]] std::vector<double> drift_at(std::size_t drift, const Points& places) const;

  Job& job_;
  bool exact_;
  mutable std::optional<Posterior> posterior_;
  mutable std::vector<std::optional<Raster>> rasters_;
};

/// How many of the sites lack a drift, and so get no prediction.
std::size_t count_without_drift(const Sites& sites);

}  // namespace krige
