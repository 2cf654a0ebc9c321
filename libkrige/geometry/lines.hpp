#pragma once

#include <vector>

#include "libkrige/core/points.hpp"

namespace krige {

/// For places in plan that were read along lines: each one's line, from 0, or -1 if it is on none. Lines may
/// bend and cross. Empty unless most places are on lines, and those are over two and a half steps apart.
std::vector<int> find_lines(const Points& places);

}  // namespace krige
