#pragma once

#include <vector>

#include "libkrige/estimate/evidence.hpp"

namespace krige {

/// The samples and anchors of one system that serves all these places, in rising order. Where they are too
/// many, those near the `focus` come first: one left out there would leave doubt that is long settled.
std::vector<Index> members_around(const Evidence& evidence, const Points& focus, const Points& others);

}  // namespace krige
