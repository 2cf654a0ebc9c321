#pragma once

#include <vector>

#include "libkrige/geometry/footprint.hpp"

namespace krige {

/// For each of a footprint's samples, its share of the area by polygons of influence (Voronoi), clipped at
/// the footprint's reach and half a spacing beyond the samples' hull. Samples at one place split their share.
/// In 3D it is the share of the footprint's volume that is nearest to the sample. A few places are counted
/// for each, so a hole's weight is close and one sample's is rough. For up to three coordinates, and a finite
/// reach.
std::vector<double> declustering_weights(const Footprint& footprint);

}  // namespace krige
