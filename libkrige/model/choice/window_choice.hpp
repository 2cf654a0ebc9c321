#pragma once

#include "libkrige/model/choice/trials.hpp"

namespace krige {

/// The window of local variance that best foretells the size of each sample's error from those of other holes
/// or places. It is 0 if none does clearly better than one variance.
double choose_window(Trials& trials, const Trial& trial);

}  // namespace krige
