#pragma once

#include <string>
#include <vector>

#include "libkrige/estimate/prediction.hpp"
#include "libkrige/geometry/footprint.hpp"
#include "libkrige/io/raster/colours.hpp"

namespace krige {

/// Something that can be said of each target: a raster of `map`, or a column of `predict`.
struct Quantity {
  enum class Kind { mean, variance, sd, quantile, above, below, model_sd, distance };

  Kind kind;
  std::string name;   ///< Of its file or column.
  double number = 0;  ///< A quantile's probability, or a cut-off.

  [[nodiscard]] bool is_chance() const { return kind == Kind::above || kind == Kind::below; }
  /// `footprint` is needed only for a distance.
  [[nodiscard]] std::vector<double> at(const Sites& sites, const Prediction& prediction,
                                       const Footprint* footprint) const;
  [[nodiscard]] std::string description(const std::string& value) const;
  [[nodiscard]] Palette palette() const;
  /// From the unit of the values, and that of distances.
  [[nodiscard]] std::string unit(const std::string& of_values, const std::string& of_distances,
                                 const Transform& transform) const;
};

/// Each quantity at the sites.
Columns quantities_at(const Mixture& mixture, const Sites& sites, std::span<const Quantity> quantities,
                      const Footprint* footprint);

/// The mean, the variance, and those of --also: sd, median, pNN, above:C, below:C, model-sd and distance.
std::vector<Quantity> quantities_for(const std::vector<std::string>& also);

}  // namespace krige
