#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "libkrige/io/store/records.hpp"
#include "libkrige/project/result.hpp"

/// Whether what lies behind a model's samples has changed: its drift rasters, and the holes of its
/// composites.
namespace krige {

/// Notes what the model's drift rasters now hold.
void keep_drift_fingerprints(Store& store, const StoredModel& model);

/// How a command's use of a model departs from its fit.
struct ModelUse {
  std::string layer = {};                 ///< Empty for the model's own.
  std::vector<std::string> rasters = {};  ///< Stored paths of the drifts that it was given.
  std::string domain = {};                ///< Empty for all. It is no part of a basis.
};

/// Notes which layer and rasters gave a basis, so that outputs can be checked against them.
void keep_use(Store& store, const std::string& basis, const ModelUse& use);
std::optional<ModelUse> find_use(const Store& store, const std::string& basis);

struct Standing {
  std::string basis;  ///< As `basis_of` gives it, but it also changes with any drift raster.
  std::vector<std::string> changed_rasters;  ///< Of those that gave the samples their drift.
};
Standing standing_of(const Store& store, const StoredModel& model, const LoadedSamples& samples,
                     std::span<const std::string> given_rasters = {});

/// Whether a model was fitted as if samples were exact which a fit would now take as bounds: those beyond a
/// limit, and those on its floor or ceiling.
bool was_fitted_without_bounds(const StoredModel& model, const LoadedSamples& samples);

/// What composites of these grades are made from, to be kept under `sources` in their record.
Json composite_sources(const Store& store, const std::string& domain, std::span<const std::string> grades);

/// Whether those columns of a layer of composites would now come out otherwise. False for other layers.
bool holes_were_edited(const Store& store, const Layer& layer, std::vector<std::string> columns);
bool holes_were_edited(const Store& store, const LoadedSamples& samples);

/// Whether these are composites of assays beyond a limit, from a version that kept no bounds.
bool were_composited_without_bounds(const Store& store, const LoadedSamples& samples);

/// Of either.
void warn_of_edited_holes(const Store& store, const LoadedSamples& samples, Result& result);

}  // namespace krige
