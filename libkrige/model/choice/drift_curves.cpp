#include "libkrige/model/choice/drift_curves.hpp"

#include <cmath>
#include <numbers>
#include <set>

#include "libkrige/core/normal.hpp"
#include "libkrige/core/statistics.hpp"

namespace krige {
namespace {

constexpr std::size_t kKnots = 49;
constexpr std::size_t kBends = 5;
constexpr std::size_t kMostCodes = 64;
/// A curve goes on past the samples for this share of the range of their middle nine tenths, and is flat
/// beyond.
constexpr double kOverhang = 0.2;

/// Columns of one drift that share a prior variance.
struct CurvePart {
  std::size_t drift;
  std::vector<DriftCurve> columns;
  std::size_t first = 0;  ///< Its position in the table.
  double variance = 0;    ///< Of each coefficient, as a share of the residual variance.
};

std::vector<CurvePart> parts_for(std::size_t drift, const std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  if (sorted.front() == sorted.back()) return {};
  const auto count = static_cast<double>(sorted.size());
  std::vector<double> knots;
  const double last_score = normal_quantile(1 - 0.5 / count);
  for (std::size_t k = 0; k < kKnots; ++k) {
    const double share = normal_cdf(last_score * (2 * static_cast<double>(k) / (kKnots - 1) - 1));
    const double knot = quantile_of_sorted(sorted, (share * count - 0.5) / (count - 1));
    if (knots.empty() || knot > knots.back() + 1e-9 * (sorted.back() - sorted.front())) knots.push_back(knot);
  }
  const auto rank_of = [&](double value) {
    const auto same = std::equal_range(sorted.begin(), sorted.end(), value);
    return std::clamp(static_cast<double>((same.first - sorted.begin()) + (same.second - sorted.begin())) / 2,
                      0.5, count - 0.5) /
           count;
  };
  const double overhang = kOverhang * (quantile_of_sorted(sorted, 0.95) - quantile_of_sorted(sorted, 0.05));
  if (overhang > 0) {
    knots.insert(knots.begin(),
                 std::max(knots.front() - overhang, knots.front() > 0 ? knots.front() / 2 : -HUGE_VAL));
    knots.push_back(knots.back() + overhang);
  }
  const auto column = [&](const auto& shape, double deviation = 1) {
    DriftCurve curve{knots};
    for (const double knot : knots) curve.effects.push_back(shape(knot));
    std::vector<double> seen;
    for (const double value : sorted) seen.push_back(curve.at(value));
    const double mean = mean_of(seen);
    const double scale = deviation / std::sqrt(variance_of(seen) + 1e-300);
    for (double& effect : curve.effects) effect = (effect - mean) * scale;
    return curve;
  };
  std::vector<CurvePart> parts{{drift, {column(std::identity())}}};
  if (std::set(sorted.begin(), sorted.end()).size() == 2) return parts;
  if (sorted.front() > 0) parts.push_back({drift, {column([](double value) { return std::log(value); })}});
  parts.push_back({drift, {column([&](double value) { return normal_quantile(rank_of(value)); })}});
  CurvePart& bends = parts.emplace_back(CurvePart{drift, {}});
  for (double turns = 1; turns <= kBends; ++turns) {
    const auto wave = [&](double value) {
      return std::cos(std::numbers::pi * turns * (normal_quantile(rank_of(value)) / last_score + 1) / 2);
    };
    bends.columns.push_back(column(wave, std::pow(turns, -1.5)));
  }
  if (!may_be_codes(values)) return parts;
  CurvePart& classes = parts.emplace_back(CurvePart{drift, {}});
  for (const double code : std::set(sorted.begin(), sorted.end()))
    classes.columns.push_back({.codes = {code}, .class_effects = {1}});
  return parts;
}

/// ZᵀC⁻¹Z for a table Z whose last column is the response, as columns join the covariance C or leave it.
struct SweptGram {
  std::size_t width;
  std::vector<double> entries;

  [[nodiscard]] double at(std::size_t i, std::size_t j) const { return entries[i * width + j]; }
  /// Adds `variance` times a column's outer product to C, and gives the rise in its log-determinant.
  double sweep(std::size_t column, double variance) {
    const std::vector<double> pivot(&entries[column * width], &entries[column * width] + width);
    const double growth = 1 + variance * pivot[column];
    for (std::size_t i = 0; i < width; ++i) {
      for (std::size_t j = 0; j < width; ++j)
        entries[i * width + j] -= variance / growth * pivot[i] * pivot[j];
    }
    return std::log(growth);
  }
  /// A part's columns and the response.
  [[nodiscard]] SweptGram block_of(const CurvePart& part) const {
    SweptGram block{part.columns.size() + 1, {}};
    const auto position = [&](std::size_t k) { return k + 1 < block.width ? part.first + k : width - 1; };
    for (std::size_t k = 0; k < block.width * block.width; ++k)
      block.entries.push_back(at(position(k / block.width), position(k % block.width)));
    return block;
  }
};

struct Change {
  double gain = 0;
  CurvePart* part = nullptr;
  double variance = 0;
};

/// The part's best variance, where having any costs `penalty`. The residual variance is profiled out.
Change best_change(CurvePart& part, const SweptGram& gram, double count, double penalty) {
  const SweptGram now = gram.block_of(part);
  double size = 0;
  SweptGram without = now;
  for (std::size_t k = 0; k < part.columns.size(); ++k) without.sweep(k, -part.variance);
  for (std::size_t k = 0; k < part.columns.size(); ++k) size = std::max(size, without.at(k, k));
  Change best;
  for (int step = 0; step < 18 && size > 1e-9; ++step) {
    const double variance = step == 0 ? 0 : std::pow(2.5, step - 2) / size;
    SweptGram changed = now;
    double gain = (part.variance > 0 ? penalty : 0) - (variance > 0 ? penalty : 0);
    for (std::size_t k = 0; k < part.columns.size(); ++k)
      gain -= changed.sweep(k, variance - part.variance) / 2;
    gain -= count / 2 * std::log(changed.entries.back() / now.entries.back());
    if (gain > best.gain && std::isfinite(gain)) best = {gain, &part, variance};
  }
  return best;
}

void choose_variances(std::vector<CurvePart>& parts, std::size_t drifts, double count, SweptGram& gram) {
  for (std::size_t round = 0; round < 10 * parts.size(); ++round) {
    std::vector<int> used(drifts);
    for (const CurvePart& part : parts) used[part.drift] += part.variance > 0 ? 1 : 0;
    const auto unused = static_cast<double>(std::ranges::count(used, 0));
    // Among many drifts that add nothing, some seem to by chance.
    const double for_first =
        1.5 + std::log(std::max(1.0, unused / (static_cast<double>(drifts) - unused + 1)));
    Change best{0.05};
    for (CurvePart& part : parts) {
      const Change change =
          best_change(part, gram, count, used[part.drift] > (part.variance > 0 ? 1 : 0) ? 0.5 : for_first);
      if (change.gain > best.gain) best = change;
    }
    if (best.part == nullptr) return;
    for (std::size_t k = 0; k < best.part->columns.size(); ++k)
      gram.sweep(best.part->first + k, best.variance - best.part->variance);
    best.part->variance = best.variance;
  }
}

void add_column(DriftCurve& sum, const DriftCurve& column, double coefficient) {
  if (!column.codes.empty()) {
    sum.codes.push_back(column.codes[0]);
    return sum.class_effects.push_back(coefficient);
  }
  sum.knots = column.knots;
  sum.effects.resize(sum.knots.size());
  for (std::size_t k = 0; k < sum.knots.size(); ++k) sum.effects[k] += coefficient * column.effects[k];
}

}  // namespace

bool may_be_codes(std::span<const double> values) {
  std::set<double> codes;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    if (value != std::round(value) || codes.size() > kMostCodes) return false;
    codes.insert(value);
  }
  return codes.size() <= kMostCodes && 4 * codes.size() <= values.size();
}

std::vector<DriftCurve> fit_drift_curves(const OrderedSamples& ordered, const Model& model,
                                         KernelFitter& fitter) {
  const std::vector<std::vector<double>>& drifts = ordered.samples.sites.drifts;
  Model plain = model;
  plain.trend.curves.assign(drifts.size(), {});
  const Observations narrow(ordered, plain);
  const std::size_t terms = narrow.basis.size();
  std::vector<CurvePart> parts;
  for (std::size_t k = 0; k < drifts.size(); ++k)
    std::ranges::move(parts_for(k, drifts[k]), std::back_inserter(parts));
  Observations wide = narrow;
  for (CurvePart& part : parts) {
    part.first = wide.width() - 1;
    wide.responses += part.columns.size();
  }
  wide.table.clear();
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    wide.table.insert(wide.table.end(), narrow.row(i), narrow.row(i) + terms);
    for (const CurvePart& part : parts) {
      for (const DriftCurve& column : part.columns) wide.table.push_back(column.at(drifts[part.drift][i]));
    }
    wide.table.push_back(narrow.response(i));
  }
  Sums sums = fitter.screening_sums(wide, model);
  SweptGram gram{wide.width(), std::move(sums.gram)};
  for (std::size_t k = 0; k < terms; ++k) gram.sweep(k, gram.at(k, k) > 0 ? 1e9 / gram.at(k, k) : 0);
  choose_variances(parts, drifts.size(), static_cast<double>(sums.count - terms), gram);
  for (const CurvePart& part : parts) {
    for (std::size_t k = 0; k < part.columns.size() && part.variance > 0; ++k)
      add_column(plain.trend.curves[part.drift], part.columns[k],
                 part.variance * gram.at(part.first + k, gram.width - 1));
  }
  return plain.trend.curves;
}

}  // namespace krige
