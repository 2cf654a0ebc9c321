#pragma once

#include "libkrige/core/points.hpp"

namespace krige {

/// A line in plan whose last corner joins its first.
struct Ring {
  Points corners;
  bool is_hole = false;
};

}  // namespace krige
