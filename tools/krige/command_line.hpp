#pragma once

#include <span>
#include <string>

#include "tools/krige/verb.hpp"

namespace krige::cli {

/// Reads the arguments into the flags of the verb that they name, and returns that verb. Returns null after
/// printing help or the version. Throws UsageError.
Verb* parse_command_line(std::span<Verb> verbs, const std::vector<std::string>& arguments);

}  // namespace krige::cli
