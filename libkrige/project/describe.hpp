#pragma once

#include <string>

#include "libkrige/io/json.hpp"
#include "libkrige/io/locate.hpp"

namespace krige {

/// Adds `coordinates`, `input_crs`, `crs` (the working one) and `unit` to a JSON object.
void describe_frame(const Frame& frame, Json& json);

/// "x, y in EPSG:28992 (metre)"
std::string frame_text(const Frame& frame);

/// What follows a distance: " m", " foot", or "" with no CRS.
std::string length_unit(const Crs& crs);

/// For people to read: so many significant digits, with an exponent only at extreme sizes.
std::string rounded(double number, int digits = 4);

}  // namespace krige
