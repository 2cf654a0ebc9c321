#pragma once

#include "libkrige/io/locate.hpp"

/// Rows of an imported table whose places are likely to be slips.
namespace krige {

/// Leaves out, with a warning, the collars that cannot be where they are said to be.
void leave_out_strays(const Table& table, Located& located);

/// Leaves out, with a warning, the rows at exactly 0, 0 if that is far outside all the others, as it is for
/// a laboratory's standards and blanks. `points_crs` is what the points are in by now.
void leave_out_zeros(const Table& table, Located& located, const Crs& points_crs);

/// Names the few rows that lie very far from the rest. The points are in the working CRS.
void warn_of_strays(const Table& table, Located& located);

/// Refuses a table that lies wholly and very far from `layer`, the box around the rows that it would join.
void require_near_layer(const Table& table, const Located& located, const Extent& layer);

}  // namespace krige
