#include "libkrige/core/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "libkrige/core/box.hpp"
#include "libkrige/core/columns.hpp"
#include "libkrige/core/error.hpp"
#include "libkrige/core/random.hpp"

namespace krige {
namespace {

void check_length(const SiteColumn& column, std::size_t length, std::size_t rows, std::string_view of) {
  if (length != rows * column.width && (length > 0 || column.is_required))
    throw Error("The {} hold {} numbers, but {} {} need {}.", column.name, length, rows, of,
                rows * column.width);
}

auto picker(std::span<const Index> rows) {
  return
      [rows](const SiteColumn& column, const auto& from, auto& to) { to = pick(from, rows, column.width); };
}

/// Each site's position in `all`, to which its supports are added.
std::vector<int> support_ids_among(const Sites& sites, std::vector<Support>& all) {
  std::vector<int> positions;
  for (const Support& support : sites.supports) {
    positions.push_back(static_cast<int>(std::ranges::find(all, support) - all.begin()));
    if (positions.back() == std::ssize(all)) all.push_back(support);
  }
  std::vector<int> ids(sites.size(), -1);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (const Support* own = sites.support_of(i)) ids[i] = positions[own - sites.supports.data()];
  }
  return ids;
}

double stand_in(double lower, double upper) {
  if (std::isinf(upper)) return lower;
  return std::isinf(lower) ? std::min(upper, upper / 2) : std::midpoint(lower, upper);
}

void check_bounds(std::int64_t row, double lower, double upper) {
  if (lower > upper || lower == HUGE_VAL || upper == -HUGE_VAL) {
    throw Error("Row {} has a lower bound of {}, above its upper bound of {}. Correct it or leave it out.",
                row, lower, upper);
  }
}

[[noreturn]] void refuse_value(std::int64_t row, double value) {
  throw Error("Row {} has the value {}, which is outside its bounds. Correct it or leave it out.", row,
              value);
}

}  // namespace

const Points& Sites::discretisation() const {
  static const Points kNone;
  return !supports.empty() && support_ids.empty() && supports[0].weights.empty() ? supports[0].offsets
                                                                                 : kNone;
}

Sites Sites::subset(std::span<const Index> rows) const {
  Sites chosen{{dims(), {}}, {}, supports, std::vector<std::vector<double>>(drifts.size())};
  visit_site_columns(picker(rows), *this, chosen);
  return chosen;
}

void Sites::append(const Sites& others) {
  if (others.dims() != dims() || others.drifts.size() != drifts.size())
    throw Error("Places cannot be joined unless they have the same coordinates and drifts.");
  const bool are_alike = supports == others.supports && support_ids.empty() && others.support_ids.empty();
  std::vector<Support> all;
  std::vector<int> ids;
  if (!are_alike) {
    ids = support_ids_among(*this, all);
    std::ranges::copy(support_ids_among(others, all), std::back_inserter(ids));
  }
  const auto add = [own = size(), added = others.size()]<typename T>(
                       const SiteColumn& column, std::vector<T>& list, const std::vector<T>& more) {
    join(list, own * column.width, more, added * column.width, static_cast<T>(column.usual));
  };
  visit_site_columns(add, *this, others);
  if (are_alike) return;
  supports = std::move(all);
  support_ids = std::move(ids);
}

void Sites::check() const {
  if (dims() == 0) throw Error("Sites need at least one coordinate.");
  visit_site_columns(
      [&](const SiteColumn& column, const auto& list) { check_length(column, list.size(), size(), "sites"); },
      *this);
  for (const auto& [offsets, weights] : supports) {
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (offsets.dims != dims() || offsets.size() == 0 || offsets.coordinates.size() % dims() != 0 ||
        !is_finite_place(offsets.coordinates) ||
        (!weights.empty() && (weights.size() != offsets.size() || !(std::abs(sum - 1) < 1e-9))))
      throw Error(
          "A support needs offsets of {} finite coordinates and, if it has weights, one for each that sum to "
          "1.",
          dims());
  }
  for (const int id : support_ids) {
    if (id >= std::ssize(supports))
      throw Error("A site has support {}, but there are {}.", id, supports.size());
  }
}

Samples Samples::subset(std::span<const Index> rows) const {
  Samples chosen{sites.subset(rows), {}};
  visit_measurements(picker(rows), *this, chosen);
  if (!ids.empty()) return chosen;
  chosen.ids.reserve(rows.size());
  for (const Index row : rows) chosen.ids.push_back(id(row));
  return chosen;
}

void Samples::settle_bounds() {
  if (lower.empty() && upper.empty()) return;
  check_length({"lower bounds"}, lower.size(), size(), "samples");
  check_length({"upper bounds"}, upper.size(), size(), "samples");
  lower.resize(size(), NAN);
  upper.resize(size(), NAN);
  bool are_values_exact = false;
  for (std::size_t i = 0; i < size(); ++i) {
    lower[i] = std::fmax(lower[i], -HUGE_VAL);
    upper[i] = std::fmin(upper[i], HUGE_VAL);
    check_bounds(id(i), lower[i], upper[i]);
    are_values_exact |= std::isnan(values[i]) && (std::isfinite(lower[i]) || std::isfinite(upper[i]));
  }
  bool is_any_bounded = false;
  for (std::size_t i = 0; i < size(); ++i) {
    const int ends = (std::isfinite(lower[i]) ? 1 : 0) + (std::isfinite(upper[i]) ? 1 : 0);
    const bool is_outside = values[i] < lower[i] || values[i] > upper[i];
    if (is_outside && ends == 2) refuse_value(id(i), values[i]);
    const bool bounds_count = ends > 0 && (std::isnan(values[i]) || !(are_values_exact || is_outside));
    if (bounds_count) values[i] = stand_in(lower[i], upper[i]);
    if (!bounds_count || lower[i] == upper[i]) lower[i] = upper[i] = NAN;
    is_any_bounded |= !std::isnan(lower[i]);
  }
  if (!is_any_bounded) lower = upper = {};
}

bool Samples::has_detected_value() const {
  for (std::size_t i = 0; i < size(); ++i) {
    const bool has_lower = !lower.empty() && std::isfinite(lower[i]);
    const bool has_upper = !upper.empty() && std::isfinite(upper[i]);
    if (!sites.is_gradient(i) && has_lower == has_upper && !(has_lower && lower[i] == 0)) return true;
  }
  return false;
}

void Samples::check() const {
  visit_sample_columns([&](const SiteColumn& column,
                           const auto& list) { check_length(column, list.size(), size(), "samples"); },
                       *this);
  sites.check();
  const auto check_finite = [&](const SiteColumn& column, const auto& list) {
    const auto bad = std::ranges::find_if(list, [](auto x) { return !std::isfinite(x); });
    if (bad != list.end() && !std::isnan(column.usual)) {
      throw Error("Row {} has {} among its {}. Correct it or leave it out.",
                  id(static_cast<std::size_t>(bad - list.begin()) / column.width), *bad, column.name);
    }
  };
  visit_sample_columns(check_finite, *this);
  for (std::size_t i = 0; const double coordinate : sites.places.coordinates) {
    if (std::abs(coordinate) > kLargestCoordinate) {
      throw Error("Row {} has the coordinate {}, and the limit is {}. Correct it or leave it out.",
                  id(i / sites.dims()), coordinate, kLargestCoordinate);
    }
    ++i;
  }
  for (std::size_t i = 0; i < size(); ++i) {
    if (!errors.empty() && errors[i] < 0) {
      throw Error("Row {} has an error of {}. An error is a standard deviation, so it cannot be negative.",
                  id(i), errors[i]);
    }
    if (!sites.lengths.empty() && sites.lengths[i] <= 0)
      throw Error("Row {} has a length of {}. Correct it or leave it out.", id(i), sites.lengths[i]);
    if (!lower.empty() && !upper.empty()) check_bounds(id(i), lower[i], upper[i]);
    if ((!lower.empty() && values[i] < lower[i]) || (!upper.empty() && values[i] > upper[i]))
      refuse_value(id(i), values[i]);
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
