#pragma once

#include <cstdint>

#include "libkrige/geometry/faults.hpp"
#include "libkrige/simd/matrix.hpp"
#include "libkrige/simd/waves.hpp"

namespace krige {

/// The sum of waves at each of `offsets` (rows) from each of `places` (columns), with their covariance cut by
/// faults. Each fault's side function is one more coordinate, along which a wave has a frequency of 0, 0, π
/// or -π: the spectrum of cos²(πs/2). Which, depends only on the wave and the fault.
Matrix faulted_waves(const simd::Waves& waves, const Faults& faults, const Points& offsets,
                     const Points& places);

}  // namespace krige
