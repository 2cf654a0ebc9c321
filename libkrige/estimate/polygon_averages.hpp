#pragma once

#include <functional>

#include "libkrige/estimate/mixture.hpp"
#include "libkrige/geometry/polygon_cells.hpp"

namespace krige {

struct PolygonOptions {
  std::vector<double> probabilities{};  ///< Of the quantiles that are wanted.
  std::vector<double> cutoffs{};        ///< For the chance that the average is above each.
  /// Gives places their drifts and domains, if the model has any. Threads may call it at once.
  std::function<Sites(Points)> sites_at{};
  Progress progress{};
};

/// The average of the ground over each polygon, in the data's units, from the joint posterior of a 2D model.
/// The nugget averages out. Ground with no drift or domain is left out, and a polygon with no other gets NaN.
/// A polygon's answer does not depend on the others.
struct PolygonAverages {
  PolygonAverages(const Mixture& mixture, std::span<const Polygon> polygons,
                  const PolygonOptions& options = {});

  std::vector<double> area;
  std::vector<double> covered;  ///< The share of the area that has a model. A total is over that part.
  std::vector<double> mean, variance;
  Columns quantiles;      ///< A list for each of the probabilities.
  Columns chances_above;  ///< A list for each of the cut-offs.
};

}  // namespace krige
