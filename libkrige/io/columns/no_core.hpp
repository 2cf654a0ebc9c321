#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace krige {

/// The positions of the logged codes that mean lost core or a void, and so no rock: the usual ones, and those
/// `given`. "none" among those stops the usual ones counting.
std::vector<std::uint32_t> no_core_among(std::span<const std::string> labels,
                                         std::span<const std::string> given = {});

}  // namespace krige
