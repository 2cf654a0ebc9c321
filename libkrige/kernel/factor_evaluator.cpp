#include "libkrige/kernel/factor_evaluator.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/kernel/axes.hpp"
#include "libkrige/kernel/matern.hpp"
#include "libkrige/simd/arrays.hpp"

namespace krige {
namespace {

/// The relative step for the two derivatives that have no closed form: a Bessel function's by its order, and
/// the range's by the exponent. Their error is about 1e-10.
constexpr double kExponentStep = 1e-5;

/// A table takes a millisecond to build, and a fit asks for the same one at every step.
std::shared_ptr<const simd::CurveTable> matern_table(double nu) {
  thread_local std::pair<double, std::shared_ptr<const simd::CurveTable>> last;
  if (last.first != nu) last = {nu, std::make_shared<simd::CurveTable>(Matern(nu))};
  return last.second;
}

}  // namespace

FactorEvaluator::FactorEvaluator(const Factor& factor, std::size_t dims, std::span<const Unknown> unknowns)
    : factor_(factor), dims_(dims), curve_(info(factor.shape).curve) {
  for (const Unknown& unknown : unknowns) derivatives_.push_back({unknown.role});
  const auto& [size, shares, own] = factor.cross;
  for (std::size_t v = 0; v <= size && size > 0; ++v) {
    for (std::size_t w = 0; w <= size; ++w)
      cross_table_.push_back(shares[(v > 0 ? v - 1 : own) * size + (w > 0 ? w - 1 : own)]);
  }
  if (info(factor.shape).argument == Argument::kNone) return;

  scaled_axes_ = length_metric(factor, dims).matrix;
  const std::vector<double>& scaled = scaled_axes_;
  const std::vector<double> lengths = factor.lengths();
  const double exponent = factor.exponent.number();
  const double above = exponent * std::exp(kExponentStep);
  const double below = exponent * std::exp(-kExponentStep);
  form_ = form_of(scaled, scaled);
  for (std::size_t p = 0; p < unknowns.size(); ++p) {
    const auto [unused, role, axis] = unknowns[p];
    std::vector<double> twice_change(dims * dims);
    if (role == Role::kScale && lengths.size() == 1) {
      derivatives_[p].multiple = -2;
    } else if (role == Role::kScale) {
      for (std::size_t k = axis * dims; k < (axis + 1) * dims; ++k) twice_change[k] = -2 * scaled[k];
    } else if (role == Role::kAngle) {
      twice_change = axes_derivative(factor, dims, axis);
      for (std::size_t k = 0; k < dims * dims; ++k) twice_change[k] *= 2 / lengths[k / dims];
    } else if (role == Role::kExponent && factor.by_range) {
      derivatives_[p].multiple =
          std::log(range_per_length(factor.shape, above) / range_per_length(factor.shape, below)) /
          kExponentStep;
    }
    derivatives_[p].form = form_of(scaled, twice_change);
  }

  if (factor.shape != Shape::kMatern) return;
  if (!unknowns.empty() && unknowns.back().role == Role::kExponent) {
    table_by_exponent_.emplace([&, smoother = Matern(above), rougher = Matern(below)](double s) {
      return (smoother(s) - rougher(s)) / (above - below);
    });
  }
  if (table_by_exponent_ || (exponent != 0.5 && exponent != 1.5 && exponent != 2.5)) {
    table_ = matern_table(exponent);
  } else if (exponent != 1.5) {
    curve_ = exponent == 0.5 ? simd::Curve::kExponential : simd::Curve::kMatern52;
  }
}

/// The symmetric part of leftᵀ right. Where u and v are the same, its two halves are taken together.
FactorEvaluator::Form FactorEvaluator::form_of(const std::vector<double>& left,
                                               const std::vector<double>& right) const {
  const bool folded = info(factor_.shape).argument != Argument::kDot;
  Form form;
  for (std::size_t row = 0; row < dims_; ++row) {
    // Past three dimensions there is no rotation, so only the diagonal is filled.
    const std::size_t end = dims_ > 3 ? row + 1 : dims_;
    for (std::size_t column = folded || dims_ > 3 ? row : 0; column < end; ++column) {
      double weight = 0;
      for (std::size_t k = 0; k < dims_ * dims_; k += dims_) {
        weight += left[k + row] * right[k + column] + left[k + column] * right[k + row];
      }
      if (weight != 0) form.push_back({folded && row != column ? weight : weight / 2, row, column});
    }
  }
  return form;
}

void FactorEvaluator::apply(const Form& form, Arrays u, Arrays v, std::size_t count, double* out) {
  thread_local std::vector<simd::Product> products;
  products.resize(form.size());
  std::transform(form.begin(), form.end(), products.begin(), [&](const Entry& entry) {
    return simd::Product{entry.weight, u[entry.row], v[entry.column]};
  });
  simd::sum_products(products, count, out);
}

void FactorEvaluator::curve(double scale, const double* s, std::size_t count,
                            const simd::CurveOutput& out) const {
  if (!table_) return simd::evaluate(curve_, factor_.exponent.number(), scale, s, count, out);
  table_->evaluate(scale, s, count, out);
  if (table_by_exponent_ && out.by_p != nullptr) table_by_exponent_->evaluate(scale, s, count, {out.by_p});
}

void FactorEvaluator::add_curve(double weight, Arrays u, Arrays v, std::size_t count, bool add,
                                const KernelOutput& out) const {
  thread_local Scratch scratch;
  const Arrays work = scratch.arrays(5, count);
  const bool differentiate = out.derivatives && !derivatives_.empty();
  double* s = work[0];
  double* change = work[1];
  const simd::CurveOutput result{
      add ? work[2] : out.values, differentiate ? work[3] : nullptr,
      differentiate && derivatives_.back().role == Role::kExponent ? work[4] : nullptr};
  // In 2D or 3D, one pass over the lags gives a form, and one more up to six for anisotropy.
  const bool in_one_pass = (dims_ == 2 || dims_ == 3) && info(factor_.shape).argument == Argument::kLag;
  const auto packed = [](const Form& form, double* to) {
    simd::QuadraticForm dense{{}, to};
    for (const auto& [entry, row, column] : form) dense.weights[column * (column + 1) / 2 + row] = entry;
    return dense;
  };
  if (in_one_pass) {
    simd::evaluate_form(u[0], u.stride, dims_, count, packed(form_, s));
  } else {
    apply(form_, u, v, count, s);
  }
  curve(weight * factor_.sill.number(), s, count, result);
  if (add) simd::sum_products({{1, out.values}, {1, result.value}}, count, out.values);

  std::array<simd::QuadraticForm, 6> forms;
  std::size_t form_count = 0;
  for (std::size_t p = 0; differentiate && p < derivatives_.size(); ++p) {
    const Derivative& derivative = derivatives_[p];
    if (in_one_pass && !derivative.form.empty()) {
      forms.at(form_count++) = packed(derivative.form, out.derivatives[p]);
      continue;
    }
    std::array<simd::Product, 3> terms{};
    std::size_t used = 0;
    if (add) terms[used++] = {1, out.derivatives[p]};
    if (derivative.role == Role::kSill) terms[used++] = {1, result.value};
    if (derivative.role == Role::kExponent) terms[used++] = {factor_.exponent.number(), result.by_p};
    if (derivative.multiple != 0) terms[used++] = {derivative.multiple, result.by_s, s};
    if (!derivative.form.empty()) {
      apply(derivative.form, u, v, count, change);
      terms[used++] = {1, result.by_s, change};
    }
    simd::sum_products(std::span(terms).first(used), count, out.derivatives[p]);
  }
  if (form_count > 0)
    simd::scaled_forms(u[0], u.stride, dims_, result.by_s, count, std::span(forms).first(form_count));
}

void FactorEvaluator::average_over_support(const Pairs& pairs, double* out) const {
  constexpr std::size_t kAtOnce = 2 * simd::kPanel;
  const std::size_t points = pairs.offsets.size() / dims_;
  thread_local Scratch lag_memory;
  thread_local Scratch value_memory;
  thread_local std::vector<double> offsets;
  thread_local std::vector<simd::Product> terms;
  const Arrays lags = lag_memory.arrays(dims_, pairs.count);
  offsets.assign(pairs.offsets.size(), 0);
  for (std::size_t axis = 0; axis < dims_; ++axis) {
    terms.clear();
    for (std::size_t k = 0; k < dims_; ++k) {
      const double weight = scaled_axes_[axis * dims_ + k];
      terms.push_back({weight, pairs.lags[k]});
      for (std::size_t q = 0; q < points; ++q)
        offsets[q * dims_ + axis] += weight * pairs.offsets[q * dims_ + k];
    }
    simd::sum_products(terms, pairs.count, lags[axis]);
  }
  double* values = value_memory.arrays(1, points * kAtOnce)[0];
  terms.resize(points);
  for (std::size_t first = 0; first < pairs.count; first += kAtOnce) {
    const std::size_t count = std::min(kAtOnce, pairs.count - first);
    simd::squared_distances(lags[0] + first, lags.stride, dims_, count, offsets, values);
    curve(factor_.sill.number() / static_cast<double>(points), values, points * count, {values});
    for (std::size_t q = 0; q < points; ++q) terms[q] = {1, values + q * count};
    simd::sum_products(terms, count, out + first);
  }
}

/// A new sample has a source of its own, so there the error adds to its nugget.
void FactorEvaluator::keep_within_sources(const Pairs& pairs, double* values) const {
  const std::size_t k = dims_ + static_cast<std::size_t>(Attribute::kSource);
  const double* sources = pairs.starts[k];
  const double* differences = pairs.lags[k];
  const double* shares = pairs.starts[dims_ + static_cast<std::size_t>(Attribute::kNuggetShare)];
  for (std::size_t i = 0; i < pairs.count; ++i)
    values[i] *=
        static_cast<double>(pairs.with_noise ? shares[i] > 0 : sources[i] >= 0 && differences[i] == 0);
}

void FactorEvaluator::share_among_variables(const Pairs& pairs, double* values) const {
  const std::size_t k = dims_ + static_cast<std::size_t>(Attribute::kVariable);
  const double* firsts = pairs.starts[k];
  const double* differences = pairs.lags[k];
  // The table has a first row and column for -1.
  const auto width = static_cast<double>(factor_.cross.size + 1);
  const double* table = cross_table_.data() + factor_.cross.size + 2;
  for (std::size_t i = 0; i < pairs.count; ++i)
    values[i] *= table[static_cast<int>(firsts[i] * (width + 1) - differences[i])];
}

void FactorEvaluator::evaluate(const Pairs& pairs, const KernelOutput& out) const {
  evaluate_unscaled(pairs, out);
  if (factor_.cross.size > 0) share_among_variables(pairs, out.values);
  if (factor_.local == 0) return;
  // s(x) s(x'), where s(x') is s(x) less their difference.
  thread_local Scratch scratch;
  double* both = scratch.arrays(1, pairs.count)[0];
  const std::size_t k = dims_ + static_cast<std::size_t>(Attribute::kLocalScale);
  simd::sum_products({{1, pairs.starts[k], pairs.starts[k]}, {-1, pairs.starts[k], pairs.lags[k]}},
                     pairs.count, both);
  simd::sum_products({{1, out.values, both}}, pairs.count, out.values);
  for (std::size_t p = 0; out.derivatives && p < derivatives_.size(); ++p)
    simd::sum_products({{1, out.derivatives[p], both}}, pairs.count, out.derivatives[p]);
}

void FactorEvaluator::evaluate_unscaled(const Pairs& pairs, const KernelOutput& out) const {
  const std::size_t count = pairs.count;
  const Argument argument = info(factor_.shape).argument;
  if (argument == Argument::kLag && !pairs.offsets.empty()) return average_over_support(pairs, out.values);
  if (argument == Argument::kLag) return add_curve(1, pairs.lags, pairs.lags, count, false, out);
  if (argument == Argument::kNone) {
    std::fill_n(out.values, count, factor_.sill.number());
    if (factor_.shape == Shape::kNugget && factor_.cross.size == 0) {
      const double* shares = pairs.starts[dims_ + static_cast<std::size_t>(Attribute::kNuggetShare)];
      simd::sum_products({{1, out.values, shares}}, count, out.values);
    }
    if (factor_.shape == Shape::kShared || (factor_.shape == Shape::kNugget && factor_.cross.size > 0))
      keep_within_sources(pairs, out.values);
    if (out.derivatives && !derivatives_.empty()) std::copy_n(out.values, count, out.derivatives[0]);
    return;
  }
  thread_local Scratch scratch;
  const Arrays from = scratch.arrays(2 * dims_, count);
  const Arrays to{from[dims_], from.stride};
  for (std::size_t k = 0; k < dims_; ++k) {
    std::fill_n(from[k], count, factor_.origin.empty() ? 0 : factor_.origin[k]);
    simd::sum_products({{1, pairs.starts[k]}, {-1, from[k]}}, count, from[k]);
    simd::sum_products({{1, from[k]}, {-1, pairs.lags[k]}}, count, to[k]);
  }
  if (argument == Argument::kDot) return add_curve(1, from, to, count, false, out);
  add_curve(0.5, from, from, count, false, out);
  add_curve(0.5, to, to, count, true, out);
  add_curve(-0.5, pairs.lags, pairs.lags, count, true, out);
}

}  // namespace krige
