#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "libkrige/plan/plan.hpp"
#include "libkrige/project/verbs/plan/open_site.hpp"
#include "libkrige/project/verbs/plan/rig_flags.hpp"

namespace krige {

struct RecommendOptions {
  ModelChoice model = {};
  GroundOptions ground = {};
  RigOptions rig = {};
  std::optional<std::size_t> count = {};  ///< By default 10, or as many as the budget buys.
  std::string criterion = {};
  Goal goal = {};
  std::optional<double> spacing = {};
  std::filesystem::path candidates = {};
  std::string pending = {};  ///< A plan in the project, or a file.
  PointOptions points = {};  ///< How to read `candidates` or, without those, `pending`.
  std::string cost = {};     ///< A number, a column of `candidates`, or a raster.
  std::optional<double> budget = {};
  /// Money for one unit of the value over one unit of area, or in 3D of volume.
  std::optional<double> price = {};
  /// For coordinates that are settings. Each is [NAME=]LOW:HIGH[:log][:int].
  std::vector<std::string> bounds = {};
  std::filesystem::path out = {};
  std::filesystem::path raster = {};        ///< For each candidate's score.
  std::string name = {};                    ///< Of the layer. By default that of `out`.
  std::vector<const Mixture*> others = {};  ///< As in `PlanOptions`.

  [[nodiscard]] PointOptions pending_points() const { return candidates.empty() ? points : PointOptions(); }
};

/// Whether candidates are whole holes: so for a 3D model whose samples lie in holes, or if the rig is
/// described.
bool plans_drilling(const RecommendOptions& options, const OpenModel& model);

/// What the flags ask of the planner. Refuses those that do not go together.
PlanOptions plan_options(const RecommendOptions& options, const Context& context, bool is_drilling = false);

/// Plans the next holes, and writes them to a layer and a file. Needs Access::write.
Result recommend(Job& job, const RecommendOptions& options);

/// The same with a model that is open already. Adds to `result`.
void recommend(Job& job, const RecommendOptions& options, const OpenModel& model, Result& result);

}  // namespace krige
