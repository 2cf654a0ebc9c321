#include "libkrige/model/trend.hpp"

#include <cmath>
#include <set>

#include "libkrige/core/box.hpp"
#include "libkrige/core/error.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/geometry/faults.hpp"

namespace krige {
namespace {

/// A term is dropped if earlier ones explain all but this share of its sum of squares.
constexpr double kLeastNewShare = 1e-8;
/// Stricter for a linear term: across a line of samples it would be fitted to their coordinates' rounding.
constexpr double kLeastNewShareOfSlope = 1e-4;

/// Each throw adds a column to every system. Other faults still cut the covariance.
constexpr std::size_t kMostThrows = 200;
constexpr std::size_t kSamplesPerThrow = 4;

double lift_at(const Faults& faults, std::size_t fault, const Sites& sites, std::size_t i) {
  const auto at = [&](const double* offset, double times) {
    return faults.lift(fault, sites.places[i][0] + times * offset[0], sites.places[i][1] + times * offset[1]);
  };
  if (sites.is_gradient(i)) {
    const double* direction = &sites.directions[i * sites.dims()];
    const double step = 1e-4 * faults.traces()[fault].healing;
    return (at(direction, step) - at(direction, -step)) / (2 * step);
  }
  const Support* support = sites.support_of(i);
  if (support == nullptr) return faults.lift(fault, sites.places[i][0], sites.places[i][1]);
  double sum = 0;
  for (std::size_t p = 0; p < support->size(); ++p)
    sum += support->weight(p) * at(support->offsets[p].data(), 1);
  return sum;
}

double reciprocal_or_zero(double size) { return size > 0 ? 1 / size : 0; }

}  // namespace

double DriftCurve::at(double drift) const {
  if (std::isnan(drift)) return drift;
  const auto code = std::ranges::lower_bound(codes, drift);
  return (knots.empty() ? 0 : interpolate(knots, effects, drift)) +
         (code != codes.end() && *code == drift
              ? class_effects[static_cast<std::size_t>(code - codes.begin())]
              : 0);
}

TrendBasis::TrendBasis(const Trend& trend, const Sites& samples)
    : drifts_(samples.drifts.size()),
      curves_(trend.curves),
      reference_(trend.reference.value_or(-1)),
      faults_(trend.faults) {
  if (!curves_.empty() && curves_.size() != drifts_)
    throw Error("The model has {} drifts, but the samples have {}.", curves_.size(), drifts_);
  if (trend.reference && std::ranges::count(samples.batches, reference_) == 0)
    throw Error("No sample is in the --reference batch. Choose another, or leave it out.");
  if (trend.mean && (trend.degree > 0 || drifts_ > 0 || !samples.batches.empty())) {
    throw UsageError(
        "--mean says that the mean is known, so it cannot go with --trend, --drift or --offset-by.");
  }
  if (drifts_ > 0 && !samples.directions.empty()) {
    throw Error("A drift's slope is not known, so --drift cannot go with gradient observations.");
  }
  add_terms(trend, samples);
  if (size() > kMostTrendTerms) {
    throw Error(
        "The trend would have {} terms, and the limit is {}. Use a lower --trend, or fewer batches in "
        "--offset-by.",
        size(), kMostTrendTerms);
  }
  if (faults_ && !trend.mean) add_throws(samples);
  drop_dependent_terms(samples);
  // Two polygons that share an edge have one throw between them, which is no cause for a warning.
  std::erase_if(dropped_, [](const Term& term) { return term.kind == Kind::kThrow; });
}

void TrendBasis::add_throws(const Sites& samples) {
  if (samples.dims() < 2) throw Error("Faults are lines on a map, so they need an x and a y.");
  for (const Index fault :
       faults_->measured_by(samples.places, std::min(kMostThrows, samples.size() / kSamplesPerThrow)))
    terms_.push_back({Kind::kThrow, fault, faults_->traces()[fault].number});
}

void TrendBasis::add_terms(const Trend& trend, const Sites& samples) {
  const Box box = Box::around(samples.places);
  centre_ = box.centre();
  if (!trend.mean) terms_.push_back({Kind::kConstant});
  for (std::size_t k = 0; k < samples.dims() && trend.degree >= 1; ++k) {
    terms_.push_back({.kind = Kind::kLinear, .first = k, .scale = reciprocal_or_zero(box.side(k))});
  }
  for (std::size_t k = 0; k < samples.dims() && trend.degree >= 2; ++k) {
    for (std::size_t l = 0; l <= k; ++l) {
      terms_.push_back({Kind::kQuadratic, l, k, 0, reciprocal_or_zero(box.side(k) * box.side(l))});
    }
  }
  for (std::size_t k = 0; k < curves_.size(); ++k) {
    if (!curves_[k].is_flat()) terms_.push_back({Kind::kDrift, k});
  }
  for (std::size_t k = 0; k < drifts_ && curves_.empty(); ++k) {
    const auto [least, most] = std::minmax_element(samples.drifts[k].begin(), samples.drifts[k].end());
    terms_.push_back({Kind::kDrift, k, 0, mean_of(samples.drifts[k]), reciprocal_or_zero(*most - *least)});
  }
  for (const int variable : std::set(samples.variables.begin(), samples.variables.end())) {
    if (trend.variable && variable != *trend.variable)
      terms_.push_back({Kind::kVariable, static_cast<std::size_t>(variable)});
  }
  // The batches' levels sum to zero, so a site in no batch is at their average.
  std::set<std::size_t> batches;
  for (const int batch : samples.batches) {
    if (batch >= 0) batches.insert(static_cast<std::size_t>(batch));
  }
  for (const std::size_t batch : batches) {
    if (batch != *batches.begin()) terms_.push_back({Kind::kBatch, batch, *batches.begin()});
  }
}

void TrendBasis::drop_dependent_terms(const Sites& samples) {
  const std::size_t count = size();
  if (count == 1 && samples.directions.empty() && terms_[0].kind == Kind::kConstant) return;
  std::vector<double> gram(count * count);
  std::vector<double> row(count);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    evaluate(samples, i, row.data());
    for (std::size_t j = 0; j < count; ++j) {
      for (std::size_t k = j; k < count && row[j] != 0; ++k) gram[j * count + k] += row[j] * row[k];
    }
  }
  for (std::size_t j = 0; j < count; ++j) row[j] = gram[j * count + j];
  std::vector<Term> kept;
  for (std::size_t j = 0; j < count; ++j) {
    const double unexplained = gram[j * count + j];
    const bool is_new =
        unexplained > row[j] * (terms_[j].kind == Kind::kLinear ? kLeastNewShareOfSlope : kLeastNewShare);
    (is_new ? kept : dropped_).push_back(terms_[j]);
    for (std::size_t k = j + 1; k < count && is_new; ++k) {
      const double slope = gram[j * count + k] / unexplained;
      for (std::size_t l = k; l < count; ++l) gram[k * count + l] -= slope * gram[j * count + l];
    }
  }
  terms_ = std::move(kept);
}

void TrendBasis::check(const Sites& sites) const {
  if (sites.dims() != centre_.size()) {
    throw Error("The targets have {} coordinates, but the samples have {}.", sites.dims(), centre_.size());
  }
  if (sites.drifts.size() != drifts_) {
    throw Error("The model has {} drifts, and the targets need a value of each, but they have {}.", drifts_,
                sites.drifts.size());
  }
  sites.check();
  if (drifts_ > 0 && !sites.directions.empty()) throw Error("A model with a drift cannot predict gradients.");
}

double TrendBasis::evaluate(const Term& term, const Sites& sites, std::size_t i) const {
  const bool is_gradient = sites.is_gradient(i);
  const auto position = [&](std::size_t axis) { return sites.places[i][axis] - centre_[axis]; };
  const auto direction = [&](std::size_t axis) { return sites.directions[i * sites.dims() + axis]; };
  const auto average = [&](auto at_offset) {
    const Support* support = sites.support_of(i);
    if (support == nullptr) return at_offset(0.0, 0.0);
    double sum = 0;
    for (std::size_t p = 0; p < support->size(); ++p)
      sum +=
          support->weight(p) * at_offset(support->offsets[p][term.first], support->offsets[p][term.second]);
    return sum;
  };
  if (term.kind == Kind::kThrow) return lift_at(*faults_, term.first, sites, i);
  switch (term.kind) {
    case Kind::kConstant:
      return is_gradient ? 0 : 1;
    case Kind::kLinear:
      if (is_gradient) return direction(term.first);
      return average([&](double offset, double /*unused*/) { return position(term.first) + offset; });
    case Kind::kQuadratic:
      if (is_gradient)
        return direction(term.first) * position(term.second) + position(term.first) * direction(term.second);
      return average(
          [&](double a, double b) { return (position(term.first) + a) * (position(term.second) + b); });
    case Kind::kDrift:
      return curves_.empty() ? sites.drifts[term.first][i] - term.centre
                             : curves_[term.first].at(sites.drifts[term.first][i]);
    case Kind::kVariable:
      return !sites.variables.empty() && static_cast<std::size_t>(sites.variables[i]) == term.first ? 1 : 0;
    case Kind::kThrow:
    case Kind::kBatch:
      break;
  }
  if (is_gradient) return 0;
  const auto batch =
      static_cast<std::size_t>(sites.batches.empty() || sites.batches[i] < 0 ? reference_ : sites.batches[i]);
  return batch == term.first ? 1 : batch == term.second ? -1 : 0;
}

void TrendBasis::evaluate(const Sites& sites, std::size_t i, double* out) const {
  // A site that lacks a drift has no estimate, even where that drift adds nothing.
  double blank = 0;
  for (std::size_t k = 0; k < curves_.size(); ++k) blank += 0 * sites.drifts[k][i];
  for (const Term& term : terms_) *out++ = term.scale * evaluate(term, sites, i) + blank;
}

std::string name_of(const TrendBasis::Term& term, const Names& names) {
  const auto listed = [](const std::vector<std::string>& list, std::size_t k, std::string_view kind) {
    return k < list.size() ? list[k] : fmt::format("{} {}", kind, k + 1);
  };
  const auto coordinate = [&](std::size_t k) {
    return names.coordinates.empty() && k < 3 ? std::string(1, "xyz"[k])
                                              : listed(names.coordinates, k, "coordinate");
  };
  switch (term.kind) {
    case TrendBasis::Kind::kConstant:
      return "constant";
    case TrendBasis::Kind::kLinear:
      return coordinate(term.first);
    case TrendBasis::Kind::kQuadratic:
      return coordinate(term.first) + "*" + coordinate(term.second);
    case TrendBasis::Kind::kDrift:
      return listed(names.drifts, term.first, "drift");
    case TrendBasis::Kind::kVariable:
      return listed({}, term.first, "variable");
    case TrendBasis::Kind::kThrow:
      return fmt::format("throw of fault {}", term.second);
    case TrendBasis::Kind::kBatch:
      break;
  }
  return listed(names.batches, term.first, "batch");
}

}  // namespace krige
