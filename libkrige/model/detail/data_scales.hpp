#pragma once

#include <string>
#include <vector>

#include "libkrige/core/box.hpp"
#include "libkrige/model/observations.hpp"

namespace krige {

/// Twice the greatest distance from the places' centre, so it does not turn with them.
double extent_about_centre(const Points& places);

/// The sizes that starts, bounds and priors are set from, so that none depends on the data's units.
struct DataScales {
  DataScales(const Observations& observations, bool has_mixed_units);

  Box box;
  double extent;
  double spacing;
  double close_spacing;
  double variance;   ///< Of the transformed values about their least-squares trend.
  bool mixed_units;  ///< The coordinates are not all lengths, so each is measured by its own span.
  bool has_gradients;

  [[nodiscard]] std::size_t dims() const { return box.low.size(); }
  /// The extent that applies to one of a factor's scales.
  [[nodiscard]] double extent_of(const Factor& factor, std::size_t axis) const;
};

/// Whether the places spread less than a tenth as far in some direction as along their widest coordinate.
bool is_thin(const Points& places);

/// Completes a kernel for these samples: stores origins, and drops anisotropy that they cannot show, with a
/// note.
Kernel adapt_kernel(const Kernel& kernel, const OrderedSamples& ordered, bool mixed_units,
                    std::vector<std::string>& notes);

}  // namespace krige
