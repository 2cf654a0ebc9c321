#include "libkrige/core/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libkrige/core/error.hpp"
#include "libkrige/core/random.hpp"

namespace krige {

Sites Sites::subset(std::span<const Index> rows) const {
  Sites chosen{pick(places, rows), pick(directions, rows, dims()), stencil, {}, pick(batches, rows),
               pick(domains, rows)};
  for (const auto& drift : drifts) chosen.drifts.push_back(pick(drift, rows));
  return chosen;
}

void Sites::append(const Sites& others) {
  if (others.dims() != dims() || others.drifts.size() != drifts.size())
    throw Error("Places cannot be joined unless they have the same coordinates and drifts.");
  join(batches, size(), others.batches, others.size(), -1);
  join(domains, size(), others.domains, others.size(), -1);
  join(directions, size() * dims(), others.directions, others.size() * dims(), 0.0);
  for (std::size_t k = 0; k < drifts.size(); ++k)
    join(drifts[k], size(), others.drifts[k], others.size(), 0.0);
  places.push_back(others.places.coordinates);
}

Samples Samples::subset(std::span<const Index> rows) const {
  Samples chosen{sites.subset(rows), pick(values, rows), pick(errors, rows), pick(groups, rows)};
  chosen.ids.reserve(rows.size());
  for (const Index row : rows) chosen.ids.push_back(id(row));
  return chosen;
}

void Samples::check() const {
  const auto check_length = [&](const char* what, std::size_t length, std::size_t width) {
    if (length != size() * width) {
      throw Error("The {} hold {} numbers, but {} samples need {}.", what, length, size(), size() * width);
    }
  };
  const auto check_numbers = [&](const char* what, const std::vector<double>& list, std::size_t width) {
    check_length(what, list.size(), width);
    const auto bad = std::find_if(list.begin(), list.end(), [](double x) { return !std::isfinite(x); });
    if (bad != list.end()) {
      throw Error("Row {} has {} among its {}. Correct it or leave it out.",
                  id(static_cast<std::size_t>(bad - list.begin()) / width), *bad, what);
    }
  };
  if (sites.dims() == 0) throw Error("Samples need at least one coordinate.");
  check_numbers("coordinates", sites.places.coordinates, sites.dims());
  for (std::size_t i = 0; const double coordinate : sites.places.coordinates) {
    if (std::abs(coordinate) > kLargestCoordinate) {
      throw Error("Row {} has the coordinate {}, and the limit is {}. Correct it or leave it out.",
                  id(i / sites.dims()), coordinate, kLargestCoordinate);
    }
    ++i;
  }
  check_numbers("values", values, 1);
  for (const auto& drift : sites.drifts) check_numbers("drift values", drift, 1);
  if (!sites.directions.empty()) check_numbers("directions", sites.directions, sites.dims());
  if (!errors.empty()) check_numbers("errors", errors, 1);
  if (!sites.batches.empty()) check_length("batches", sites.batches.size(), 1);
  if (!groups.empty()) check_length("groups", groups.size(), 1);
  if (!ids.empty()) check_length("ids", ids.size(), 1);
  for (std::size_t i = 0; i < errors.size(); ++i) {
    if (errors[i] < 0) {
      throw Error("Row {} has an error of {}. An error is a standard deviation, so it cannot be negative.",
                  id(i), errors[i]);
    }
  }
}

std::vector<Index> all_rows(std::size_t count) {
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), Index{0});
  return rows;
}

std::vector<Index> shuffled_rows(std::size_t count, std::uint64_t seed) {
  std::vector<Index> rows = all_rows(count);
  Random random(seed);
  for (std::size_t i = count; i > 1; --i) std::swap(rows[i - 1], rows[random.below(i)]);
  return rows;
}

}  // namespace krige
