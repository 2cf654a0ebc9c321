#pragma once

#include <optional>
#include <vector>

#include "libkrige/core/neighbours.hpp"

namespace krige {

/// For places in plan that were read along lines: each one's line, from 0, or -1 if it is on none. Lines may
/// bend and cross. Empty unless most places are on lines, and those are over two and a half steps apart.
std::vector<int> find_lines(const Points& places);

/// In radians from the first axis, if the places nearest to this one lie along a straight line, as they do
/// not at a crossing.
std::optional<double> heading_at(const NeighbourSearch& places, Index row);

/// Whether the two nearest places have the same value as this one.
bool is_level_at(const NeighbourSearch& places, std::span<const double> values, Index row);

/// Whether values in plan were read off contours: most lie along lines of one value, of which there are
/// several.
bool are_contours(const Points& places, std::span<const double> values);

}  // namespace krige
