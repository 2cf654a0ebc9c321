#pragma once

#include "libkrige/model/fit.hpp"

namespace krige {

/// Makes the fit's kernel the weighted sum of its own and those of its runners-up, times its inflation. Their
/// errors merge with its own, and their structures follow them.
void average_and_inflate(Fit& fit);

}  // namespace krige
