#pragma once

#include <cstdint>
#include <vector>

#include "libkrige/io/store/samples.hpp"

namespace krige {

/// Applies the rule on samples that share a place, and says what it found in the samples' notes and warnings.
/// Of equal samples, the one with the least `content` hash stays, so that row order cannot matter.
/// `repeats_among` says which of some rows with one place and value repeat another; by default all but the
/// first do.
void resolve_repeats(
    LoadedSamples& samples, const std::vector<std::uint64_t>& content, std::vector<bool>& keep,
    const std::function<std::vector<bool>(std::span<const std::int64_t> ids)>& repeats_among = {});

/// Warns if over a fifth of the values are the same, but for zeros and those beyond a limit.
void warn_of_ties(LoadedSamples& samples);

}  // namespace krige
