#pragma once

#include <cmath>
#include <string_view>
#include "libkrige/core/samples.hpp"

/// The one list of the columns of `Sites` and `Samples`. A column that is added here is subset, joined,
/// checked and sorted by.
namespace krige {

/// How to treat one list of `Sites` or `Samples`.
struct SiteColumn {
  std::string_view name;
  std::size_t width = 1;  ///< Items in a row.
  double usual = 0;       ///< What an empty list stands for.
  bool is_required = false;
  bool is_content = true;  ///< False for a label, whose number must not affect any result.
};

// Each calls `visit(column, list...)` with the same list of all its arguments, which must have as many
// drifts.

void visit_geometry(const auto& visit, auto& first, auto&... others) {
  visit(SiteColumn{"coordinates", first.dims(), 0, true}, first.places.coordinates,
        others.places.coordinates...);
  visit(SiteColumn{"directions", first.dims()}, first.directions, others.directions...);
}

void visit_attributes(const auto& visit, auto& first, auto&... others) {
  for (std::size_t k = 0; k < first.drifts.size(); ++k)
    visit(SiteColumn{"drift values", 1, 0, true}, first.drifts[k], others.drifts[k]...);
  visit(SiteColumn{"batches", 1, -1}, first.batches, others.batches...);
  visit(SiteColumn{"domains", 1, -1}, first.domains, others.domains...);
  visit(SiteColumn{"variables"}, first.variables, others.variables...);
  visit(SiteColumn{"support ids", 1, -1}, first.support_ids, others.support_ids...);
  visit(SiteColumn{"lengths", 1, 1}, first.lengths, others.lengths...);
  visit(SiteColumn{"sources", 1, -1, false, false}, first.sources, others.sources...);
}

void visit_measurements(const auto& visit, auto&... samples) {
  visit(SiteColumn{"values", 1, 0, true}, samples.values...);
  visit(SiteColumn{"errors"}, samples.errors...);
  visit(SiteColumn{"lower bounds", 1, NAN}, samples.lower...);
  visit(SiteColumn{"upper bounds", 1, NAN}, samples.upper...);
  visit(SiteColumn{.name = "groups", .is_content = false}, samples.groups...);
  visit(SiteColumn{.name = "ids", .is_content = false}, samples.ids...);
}

void visit_site_columns(const auto& visit, auto&... sites) {
  visit_geometry(visit, sites...);
  visit_attributes(visit, sites...);
}

/// In the order by which samples at one place are sorted.
void visit_sample_columns(const auto& visit, auto&... samples) {
  visit_geometry(visit, samples.sites...);
  visit_measurements(visit, samples...);
  visit_attributes(visit, samples.sites...);
}

}  // namespace krige
