#pragma once

#include <functional>

#include "libkrige/model/coregionalisation.hpp"
#include "libkrige/simulate/detail/prior_field.hpp"
#include "libkrige/simulate/simulation.hpp"

namespace krige {

/// Unconditional realisations of several variables. Each structure has an independent field for each
/// variable, and the square root of its matrix mixes those.
class CoregionalisedFields {
 public:
  CoregionalisedFields(const Kernel& kernel, std::size_t dims, const SimulationOptions& options);

  using AddFields = std::function<void(std::span<const PriorField>, const Sites&, Matrix&)>;
  /// `out` has a row for each realisation and `width` columns for each site, as `add_fields` gives them. The
  /// sites name their variables.
  void add_structures(const Sites& sites, std::size_t width, const AddFields& add_fields, Matrix& out) const;
  /// Those of one specimen, or else of one place, are correlated.
  void add_nuggets(const Sites& sites, Matrix& out) const;

 private:
  struct Structure {
    CrossMatrix root;
    std::vector<std::vector<PriorField>> fields;  ///< None for a nugget.
  };

  SimulationOptions options_;
  std::size_t variables_;
  std::vector<Structure> structures_;
};

}  // namespace krige
