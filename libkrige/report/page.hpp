#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "libkrige/io/json.hpp"

namespace krige {

/// Writes the self-contained page that shows `report`. The scripts in report/page say what that holds.
/// `gist` is what readers see if their viewer runs no scripts, as in the preview of a mail program.
void write_page(const std::filesystem::path& file, const Json& report, const std::vector<std::string>& gist);

}  // namespace krige
