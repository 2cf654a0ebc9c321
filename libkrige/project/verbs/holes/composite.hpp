#pragma once

#include <string>
#include <vector>

#include "libkrige/project/job.hpp"

namespace krige {

struct CompositeOptions {
  double length = 0;  ///< In the depths' unit.
  std::string domain;
  std::vector<std::string> unassayed;  ///< Each [COL=]omit or [COL=]VALUE.
  std::vector<std::string> caps;       ///< Each COL=V or COL:DOMAIN=V.
  std::vector<std::string> no_core;    ///< As `no_core_among` takes them.
  ValueRules rules;
  std::string name = "composites";
};

/// Averages the project's assays into a layer, which becomes the default. Needs Access::write.
Result make_composites(Job& job, const CompositeOptions& options);

/// Claims the layers that `composite_again` will replace.
void claim_composites(Job& job);

/// Makes each layer of composites anew from the current holes, by its own rules. Sets `composited`.
void composite_again(Job& job, Result& result);

/// The `no_core` that a layer of composites was made with. Empty for any other layer.
std::vector<std::string> no_core_codes_of(const Store& store, const Layer& layer);

/// If over a tenth of the core behind a layer's column was never assayed, and the user has not said what it
/// counts as: a sentence that asks. Otherwise "".
std::string open_unassayed_question(const Store& store, const std::string& layer, const std::string& column);

}  // namespace krige
