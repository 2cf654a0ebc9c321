#pragma once

#include "libkrige/project/job.hpp"

namespace krige {

/// Lists the layers, models and outputs, what made each, and what is stale. Needs Access::read.
Result project_info(Job& job);

}  // namespace krige
