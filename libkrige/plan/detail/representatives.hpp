#pragma once

#include "libkrige/plan/plan.hpp"

namespace krige {

struct Representative {
  const Mixture* element;
  double count;  ///< Of the elements that it stands for, with itself.
};

/// At most `kMostValuedElements`, starting with the first. The others join the one whose kriging variance
/// varies most like their own over the blocks, since those want holes in the same places.
std::vector<Representative> representatives_of(std::span<const Mixture* const> elements, const Sites& blocks);

}  // namespace krige
