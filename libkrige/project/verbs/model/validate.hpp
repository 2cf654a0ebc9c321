#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libkrige/project/open_model.hpp"
#include "libkrige/project/verbs/model/describe_scores.hpp"

namespace krige {

/// The default is that of `ValidationOptions`.
struct ValidateOptions {
  ModelChoice model = {};
  std::vector<std::string> compare = {};  ///< Other models of the same column, or "all".
  std::string folds = {};                 ///< A number, loo or hole.
  bool spatial = false;                   ///< Folds are made of blocks of ground.
  std::optional<double> holdout = {};     ///< The share to test on.
  std::filesystem::path against = {};     ///< A table with the value column.
  PointOptions points = {};               ///< How to read it.
  bool refit = false;                     ///< Fit anew for each fold, as the model was first fitted.
  std::filesystem::path out = {};         ///< Also write the residuals here.
  bool stores_residuals = true;
};

/// Scores a model on samples that it did not see, and stores the residuals as a layer. Needs Access::record.
Result validate_model(Job& job, const ValidateOptions& options);

/// The same with a model that is already open.
Validated validate_model(Job& job, const ValidateOptions& options, const OpenModel& model, Result& result);

/// What the user calls each of the samples with these ids. Those of a table count its placed rows from 1.
std::vector<Field> own_names(const Store& store, const OpenModel& model, const std::optional<Targets>& table,
                             std::span<const double> ids);

/// Validates and describes samples that are in no project. `has_holes` is as for `describe_scheme`.
Outcomes validate_samples(std::span<const Component> components, const Samples& samples, bool has_holes,
                          const ValidationOptions& options, Result& result);

}  // namespace krige
