#include "libkrige/geometry/faults.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "libkrige/core/box.hpp"
#include "libkrige/core/error.hpp"

namespace krige {
namespace {

/// A fault with tips is felt to this many times its radius.
constexpr double kFaultReach = 2.5;
/// A throw is estimated if the samples on each side count for this many at the middle of the line.
constexpr double kLeastSamplesBeside = 1.5;

double plan_distance(std::span<const double> place, double x, double y) {
  return std::sqrt((place[0] - x) * (place[0] - x) + (place[1] - y) * (place[1] - y));
}

/// A parabola, from 0 at a tip to 1 at `reach`.
double rise_from_tip(double distance, double reach) {
  return distance < reach ? distance / reach * (2 - distance / reach) : 1;
}

}  // namespace

std::size_t Faults::Prepared::strip_of(double y) const {
  const double strip = (y - south) * rate;
  return strip > 0 ? static_cast<std::size_t>(std::min(strip, static_cast<double>(strips.size() - 1))) : 0;
}

Faults::Prepared Faults::prepare(const FaultTrace& trace) {
  const Points& corners = trace.corners;
  const bool is_through = trace.kind == FaultTrace::Kind::kThrough;
  if (corners.dims != 2 || corners.size() < (is_through ? 3 : 2) || !is_finite_place(corners.coordinates))
    throw Error("A fault needs at least two corners, each with a finite x and y.");
  const std::size_t last = corners.size() - 1;
  const std::vector<Index> rows = all_rows(corners.size());
  const Box box = Box::around(is_through ? pick(corners, std::span(rows).subspan(1, last - 1)) : corners);
  Prepared made;
  made.centre = {box.middle(0), box.middle(1)};
  made.radius = box.diagonal() / 2;
  made.fading = plan_distance(corners[0], corners[last][0], corners[last][1]) / 2;
  made.strips.resize(1 + last / 8);
  made.south = box.low[1];
  made.rate = box.side(1) > 0 ? static_cast<double>(made.strips.size()) / box.side(1) : 0;
  for (Index i = 0; i < last; ++i) {
    const std::size_t from = made.strip_of(corners[i][1]);
    const std::size_t to = made.strip_of(corners[i + 1][1]);
    for (std::size_t strip = std::min(from, to); strip <= std::max(from, to); ++strip)
      made.strips[strip].push_back(i);
  }
  return made;
}

Faults::Faults(std::vector<FaultTrace> traces) : traces_(std::move(traces)) {
  std::vector<PlanIndex::Rectangle> felt;
  for (const FaultTrace& trace : traces_) {
    const Prepared& own = prepared_.emplace_back(prepare(trace));
    const double reach = own.radius * (trace.kind == FaultTrace::Kind::kTips ? kFaultReach : 1);
    const auto [x, y] = own.centre;
    felt.push_back(trace.kind == FaultTrace::Kind::kThrough
                       ? PlanIndex::Rectangle{-HUGE_VAL, -HUGE_VAL, HUGE_VAL, HUGE_VAL}
                       : PlanIndex::Rectangle{x - reach, y - reach, x + reach, y + reach});
    if (trace.kind != FaultTrace::Kind::kThrough) continue;
    // The bearings of far ends are the same from everywhere, so only whole turns are left. This makes them 0
    // on the right.
    const Points& corners = trace.corners;
    const double east = corners[1][0] - corners[0][0];
    const double north = corners[1][1] - corners[0][1];
    prepared_.back().offset = winding(prepared_.size() - 1, corners[1][0] - 1e-4 * east + 1e-9 * north,
                                      corners[1][1] - 1e-4 * north - 1e-9 * east);
  }
  index_ = PlanIndex(felt);
}

/// The turn from the bearing of the first corner to that of the last, and a whole turn for each time that the
/// line passes due west, where bearings jump.
double Faults::winding(std::size_t fault, double x, double y) const {
  const Points& corners = traces_[fault].corners;
  const Prepared& own = prepared_[fault];
  double turns = -own.offset;
  for (const Index i : own.strips[own.strip_of(y)]) {
    const bool goes_south = corners[i][1] >= y;
    if (goes_south == (corners[i + 1][1] >= y)) continue;
    const auto low = corners[goes_south ? i + 1 : i];
    const auto high = corners[goes_south ? i : i + 1];
    if ((low[0] - x) * (high[1] - y) < (high[0] - x) * (low[1] - y)) turns += goes_south ? 1 : -1;
  }
  if (traces_[fault].kind == FaultTrace::Kind::kRing) return turns;
  const auto bearing = [&](std::size_t i) { return std::atan2(corners[i][1] - y, corners[i][0] - x); };
  return turns + (bearing(corners.size() - 1) - bearing(0)) / (2 * std::numbers::pi);
}

double Faults::tapered(std::size_t fault, double x, double y, double tip) const {
  if (traces_[fault].kind != FaultTrace::Kind::kTips) return std::round(winding(fault, x, y));
  const Points& corners = traces_[fault].corners;
  const Prepared& own = prepared_[fault];
  const double inside =
      std::min((kFaultReach - plan_distance(own.centre, x, y) / own.radius) / (kFaultReach - 1), 1.0);
  if (!(inside > 0)) return 0;
  return winding(fault, x, y) * inside * inside * (3 - 2 * inside) *
         rise_from_tip(plan_distance(corners[0], x, y), tip) *
         rise_from_tip(plan_distance(corners[corners.size() - 1], x, y), tip);
}

void Faults::add_sides(double x, double y, std::vector<Side>& sides) const {
  for (const Index fault : index_.near(x, y)) {
    const double value = tapered(fault, x, y, traces_[fault].healing);
    if (value == 0) continue;
    sides.push_back({fault, value, std::cos(std::numbers::pi * value), std::sin(std::numbers::pi * value)});
  }
}

double Faults::passage(std::span<const Side> a, std::span<const Side> b) {
  double product = 1;
  for (std::size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    double cosine = 0;
    if (j == b.size() || (i < a.size() && a[i].fault < b[j].fault)) {
      cosine = a[i++].cosine;
    } else if (i == a.size() || b[j].fault < a[i].fault) {
      cosine = b[j++].cosine;
    } else {
      cosine = a[i].cosine * b[j].cosine + a[i].sine * b[j].sine;
      ++i;
      ++j;
    }
    product *= (1 + cosine) / 2;
  }
  return product;
}

double Faults::lift(std::size_t fault, double x, double y) const {
  return tapered(fault, x, y, prepared_[fault].fading);
}

std::vector<Index> Faults::measured_by(const Points& places, std::size_t most) const {
  // The weight of the samples on the left, and on the right.
  std::vector<std::array<double, 2>> weights(traces_.size());
  const std::size_t count = places.size();
  for (std::size_t i = 0; i < count; ++i) {
    for (const Index fault : index_.near(places[i][0], places[i][1])) {
      const double value = lift(fault, places[i][0], places[i][1]);
      const bool has_tips = traces_[fault].kind == FaultTrace::Kind::kTips;
      weights[fault][has_tips && value < 0 ? 1 : 0] += std::min((has_tips ? 4 : 1) * value * value, 1.0);
    }
  }
  std::vector<double> support;
  for (std::size_t fault = 0; fault < traces_.size(); ++fault) {
    const auto [left, right] = weights[fault];
    // Even one sample tells the level of ground that is closed off.
    support.push_back(traces_[fault].kind == FaultTrace::Kind::kTips
                          ? std::min(left, right)
                          : kLeastSamplesBeside * std::min(left, static_cast<double>(count) - left));
  }
  std::vector<Index> faults = all_rows(traces_.size());
  std::erase_if(faults, [&](Index fault) { return support[fault] < kLeastSamplesBeside; });
  std::ranges::stable_sort(faults, std::greater(), [&](Index fault) { return support[fault]; });
  faults.resize(std::min(faults.size(), most));
  std::ranges::sort(faults);
  return faults;
}

}  // namespace krige
