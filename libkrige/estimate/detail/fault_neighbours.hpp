#pragma once

#include "libkrige/estimate/detail/conditioning_data.hpp"

namespace krige {

/// Near a fault, the nearest samples may all be on one side of it. This adds to the `found` of a query more
/// of those on the place's own side and of those beyond, so that neither is short. The place is in the search
/// metric, and `first` is the position of the search's first point among `data.sites`.
void fill_both_sides(const ConditioningData& data, const NeighbourSearch& search, Index first,
                     std::span<const double> place, NeighbourQuery& query);

}  // namespace krige
