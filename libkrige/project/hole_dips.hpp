#pragma once

#include <span>
#include <string>

#include "libkrige/project/hole_store.hpp"

namespace krige {

/// Turns the dips of a file's rows into plunges, and gives its sign of a downward dip: "positive" or
/// "negative". Unless that is `given`, it is the sign of three holes in four, and refused if there is none.
std::string settle_dips(std::span<HoleRow> rows, const std::string& given, const std::string& file_name);

struct DipSign {
  std::string down;    ///< "positive" or "negative"
  std::string reason;  ///< For a sentence; empty if the user gave it.
};

/// The same for rows that join a project. A stored plan's holes are negative downward, and a sign that was
/// given holds for later files. A few holes that may well go up cannot reverse the project's sign.
DipSign settle_imported_dips(Store& store, const StoredHoles& stored, std::span<HoleRow> rows,
                             const std::string& given, const std::string& file_name);

}  // namespace krige
