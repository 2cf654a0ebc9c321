#pragma once

#include <string>

#include "libkrige/io/area/area.hpp"
#include "libkrige/project/job.hpp"

namespace krige {

/// Splits FILE:LAYER. The layer may be empty.
std::pair<std::string, std::string> file_and_layer(const std::string& given);

/// Reads the FILE or FILE:LAYER of a flag, and says in `result` what was left out. A file of the whole name
/// wins.
Area read_area(Job& job, const std::string& given, const Frame& frame, Result& result,
               AreaOptions options = {});

}  // namespace krige
