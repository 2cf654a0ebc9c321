#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libkrige/domain/nearest_domain.hpp"
#include "libkrige/geometry/footprint.hpp"
#include "libkrige/io/raster/raster_reader.hpp"
#include "libkrige/io/table/targets.hpp"
#include "libkrige/project/model_record.hpp"

namespace krige {

/// Which model a verb uses, and how.
struct ModelChoice {
  std::string model = {};  ///< By default the last fitted: on `layer`, if that is given and has any.
  std::string layer = {};  ///< By default the model's own.
  bool exact = false;
  std::vector<std::string> drifts = {};  ///< Each COL=RASTER, in place of the stored raster.
  std::string domain = {};               ///< Use only this one of the model's domains.
};

/// A stored model with its layer's current rows: the one way in which a verb opens "the model".
class OpenModel {
 public:
  /// Says in `result` which model, layer, column and rules are used, and whether a refit is due.
  OpenModel(Job& job, const ModelChoice& choice, Result& result);

  std::string name;
  ModelRecord record;
  LoadedSamples loaded;
  Samples samples;  ///< Their `sites.domains`, like those of targets, are positions in `record.parts`.

  /// With domains, that of the largest.
  [[nodiscard]] const Model& model() const { return record.parts.front().model; }
  [[nodiscard]] const Frame& frame() const { return loaded.layer.frame; }
  /// Whether the coordinates are settings, between which a distance means nothing.
  [[nodiscard]] bool has_mixed_units() const { return record.request.has_mixed_units(frame().dims()); }

  [[nodiscard]] bool is_from_holes() const {
    return loaded.layer.kind == LayerKind::composites || loaded.layer.kind == LayerKind::holes;
  }
  /// The coordinates' unit, or 0 if it is unknown.
  [[nodiscard]] double metres() const;
  /// Its name after a space, or "".
  [[nodiscard]] std::string distance_unit() const;
  [[nodiscard]] bool has_domains() const { return !record.columns.domain.empty(); }
  [[nodiscard]] std::vector<std::string> domain_names() const;
  /// The names of `Sites::domains`, as a column.
  [[nodiscard]] Field domain_field(std::span<const int> domains) const;

  /// Solved on first use, so that a verb can check its flags and claim its outputs first.
  [[nodiscard]] const Mixture& mixture() const { return solve(Team::alone()); }
  /// Solves it now, with the work shared among the job's team, all of which must call this.
  void solve_together() const { solve(*job_.context().team); }
  [[nodiscard]] bool is_exact() const { return mixture().is_exact(); }
  /// The only one. Refuses a model of several domains.
  [[nodiscard]] const Posterior& posterior() const;
  /// Throws, naming `--domain`, if several are open.
  void require_one_domain() const;
  /// With mixed units, `max_distance` defaults to no limit.
  [[nodiscard]] Footprint footprint(std::optional<double> max_distance = {}) const;

  /// Targets with each drift read from its raster: NaN where that has no data. Refuses a drift with none.
  /// Each has the domain that was logged nearest to it.
  [[nodiscard]] Sites sites(Points places) const;
  [[nodiscard]] std::function<Sites(Points)> sites_at() const {
    return [this](Points places) { return sites(std::move(places)); };
  }
  /// The same, but a column of the table goes before a raster or the logs.
  [[nodiscard]] Sites sites(const Targets& targets) const;

  /// Call it after the work: it warns of any jitter that a solve needed.
  void warn_of_jitter(Result& result) const;
  /// Warns if a mean is far above every sample, as a trend under a transform can make it.
  void warn_of_runaway(double largest_mean, Result& result) const;

 private:
  const Mixture& solve(Team& team) const;
  [[nodiscard]] NearestDomain logged_domains() const;
  void keep_domains(const std::string& only, Result& result);
  [[nodiscard]] std::vector<int> domains_at(const Points& places) const;
  [[nodiscard]] std::vector<double> drift_at(std::size_t drift, const Points& places) const;

  Job& job_;
  bool exact_;
  mutable std::optional<Mixture> mixture_;
  mutable std::optional<NearestDomain> nearest_domain_;
  mutable std::vector<std::optional<Raster>> rasters_;
};

/// How many of the sites lack a drift, and so get no prediction.
std::size_t count_without_drift(const Sites& sites);

}  // namespace krige
