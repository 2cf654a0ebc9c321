#pragma once

#include <vector>

#include "libkrige/core/block_layout.hpp"
#include "libkrige/core/points.hpp"

namespace krige {

/// For each cell of one level of a lattice: the lowest level that a sample has reached in the columns within
/// `reach` of it in plan. Infinite where there is none.
std::vector<double> lowest_drilled_levels(const BlockLayout& layout, const Points& samples, double reach);

}  // namespace krige
