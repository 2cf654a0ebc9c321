#include "libkrige/model/transform.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "libkrige/core/error.hpp"
#include "libkrige/core/normal.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/core/statistics.hpp"
#include "libkrige/simd/moments.hpp"

namespace krige {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kLastScore = 5;
constexpr std::size_t kScores = 321;

double score_step(const std::vector<double>& quantiles) {
  return 2 * kLastScore / static_cast<double>(quantiles.size() - 1);
}

/// The score at which the table reaches `value`, given the first entry that lies past it.
double score_at(const std::vector<double>& quantiles, std::vector<double>::const_iterator past,
                double value) {
  if (past == quantiles.begin()) return -kInfinity;
  if (past == quantiles.end()) return kInfinity;
  const double position =
      static_cast<double>(past - quantiles.begin()) - (*past - value) / (*past - *(past - 1));
  return position * score_step(quantiles) - kLastScore;
}

double last_score_of(const std::vector<double>& quantiles, double value) {
  return score_at(quantiles, std::upper_bound(quantiles.begin(), quantiles.end(), value), value);
}

bool is_log(const Transform& transform) {
  return transform.kind == Transform::Kind::kLog ||
         (transform.kind == Transform::Kind::kBoxCox && transform.lambda == 0);
}

double data_mean(const Transform& transform, double mean, double variance) {
  transform.to_data_moments({&mean, 1}, {&variance, 1});
  return mean;
}

double clipped(const Transform& transform, double value) {
  return std::min(std::max(value, transform.floor.value_or(-kInfinity)),
                  transform.ceiling.value_or(kInfinity));
}

/// The least Gaussian value that gives this much or more, and the greatest that gives this much or less.
double first_gaussian(const Transform& transform, double value) {
  if (transform.kind != Transform::Kind::kNormalScore) return transform.forward(value);
  const std::vector<double>& table = transform.quantiles;
  return score_at(table, std::lower_bound(table.begin(), table.end(), value), value);
}
double last_gaussian(const Transform& transform, double value) {
  return transform.kind == Transform::Kind::kNormalScore ? last_score_of(transform.quantiles, value)
                                                         : transform.forward(value);
}

/// With no transform or a logarithm: the parts past the limits, and the truncated distribution between them.
void closed_form_moments(const Transform& transform, Transform::Interval limits, double& mean,
                         double& variance) {
  constexpr double kOutOfReach = 8;
  const double deviation = std::sqrt(variance);
  const double a = (limits.low - mean) / deviation;
  const double b = (limits.high - mean) / deviation;
  const bool logs = is_log(transform);
  if (!(a > -kOutOfReach || b < kOutOfReach + (logs ? 2 * deviation : 0)) || !(deviation > 0)) {
    if (logs) {
      mean = std::exp(mean + variance / 2);
      variance = mean * mean * std::expm1(variance);
    }
    mean = clipped(transform, mean - transform.shift);
    return;
  }
  // Moments are taken about the median, so that a small variance does not cancel.
  const double median = transform.backward(mean);
  const double below = std::isinf(a) ? 0 : normal_cdf(a);
  const double above = std::isinf(b) ? 0 : normal_cdf(-b);
  const auto mass = [&](double tilt) {
    return a > tilt ? normal_cdf(tilt - a) - normal_cdf(tilt - b)
                    : normal_cdf(b - tilt) - normal_cdf(a - tilt);
  };
  const double between = a > 0 ? mass(0) : 1 - below - above;
  // The first two moments, between the limits, of the value less `origin`.
  const double origin = logs ? -transform.shift : mean;
  double first = 0;
  double second = 0;
  if (logs) {
    const double unlimited = std::exp(mean + variance / 2);
    first = unlimited * mass(deviation);
    second = unlimited * unlimited * std::exp(variance) * mass(2 * deviation);
  } else {
    const double at_low = normal_density(a);
    const double at_high = normal_density(b);
    first = deviation * (at_low - at_high);
    second = variance * (between + (at_low > 0 ? a * at_low : 0) - (at_high > 0 ? b * at_high : 0));
  }
  const double step = origin - median;
  const double to_floor = transform.floor.value_or(median) - median;
  const double to_ceiling = transform.ceiling.value_or(median) - median;
  second +=
      step * (2 * first + step * between) + below * to_floor * to_floor + above * to_ceiling * to_ceiling;
  first += step * between + below * to_floor + above * to_ceiling;
  mean = clipped(transform, median + first);
  variance = std::max(second - first * first, 0.0);
}

}  // namespace

Transform Transform::without_limits() const {
  Transform plain = *this;
  plain.floor = plain.ceiling = std::nullopt;
  return plain;
}

double Transform::forward(double value) const {
  if (kind == Kind::kNone) return value;
  if (kind == Kind::kNormalScore) {
    value = std::clamp(value, quantiles.front(), quantiles.back());
    const double first = first_gaussian(*this, value);
    const double last = last_gaussian(*this, value);
    return first == last ? first : normal_quantile((normal_cdf(first) + normal_cdf(last)) / 2);
  }
  if (value + shift < 0) return -kInfinity;
  return is_log(*this) ? std::log(value + shift) : std::expm1(lambda * std::log(value + shift)) / lambda;
}

Transform::Interval Transform::interval_of(const Samples& samples, std::size_t i) const {
  const auto [least, most] = samples.bounds_of(i);
  const bool is_open_below = least <= floor.value_or(-kInfinity);
  const bool is_open_above = most >= ceiling.value_or(kInfinity);
  if ((least < most || is_open_below || is_open_above) && !samples.sites.is_gradient(i)) {
    // A table ends at the samples that it was made from, but a later bound may lie past them.
    const double far = kind == Kind::kNormalScore ? kLastScore - 1 : kInfinity;
    const Interval allowed{
        is_open_below ? -kInfinity : std::min(first_gaussian(*this, clipped(*this, least)), far),
        is_open_above ? kInfinity : std::max(last_gaussian(*this, clipped(*this, most)), -far)};
    if (allowed.low < allowed.high) return allowed;
  }
  const double gaussian = forward(samples.values[i]);
  return {gaussian, gaussian};
}

double Transform::backward(double gaussian) const {
  double value = gaussian;
  if (is_log(*this)) {
    value = std::exp(gaussian) - shift;
  } else if (kind == Kind::kBoxCox) {
    value = std::pow(std::max(1 + lambda * gaussian, 0.0), 1 / lambda) - shift;
  } else if (kind == Kind::kNormalScore && !std::isnan(gaussian)) {
    value = quantile_of_sorted(quantiles, (gaussian + kLastScore) / (2 * kLastScore));
  }
  return clipped(*this, value);
}

double Transform::log_slope(const Samples& samples, std::size_t i) const {
  if (kind == Kind::kNone || kind == Kind::kNormalScore || lambda == 1 || !interval_of(samples, i).is_point())
    return 0;
  return (lambda - 1) * std::log(samples.values[i] + shift);
}

/// The secant stays finite where the error is as large as the value, which the tangent of a log does not.
double Transform::error_variance(double value, double error) const {
  return std::pow(kind == Kind::kNone ? error : forward(value + error) - forward(value), 2);
}

void Transform::to_data_moments(std::span<double> mean, std::span<double> variance,
                                std::span<const double> shares) const {
  if (is_identity()) return;
  const Interval limits{floor ? forward(*floor) : -kInfinity, ceiling ? forward(*ceiling) : kInfinity};
  const bool has_limits = std::isfinite(limits.low) || std::isfinite(limits.high);
  std::vector<double> table = quantiles;
  for (double& value : table) value = clipped(*this, value);
  const simd::Power power{kind == Kind::kNone ? std::nullopt : std::optional(is_log(*this) ? 0 : lambda),
                          floor.value_or(-kInfinity) + shift, ceiling.value_or(kInfinity) + shift};
  parallel_chunks(mean.size(), 4096, [&](std::size_t begin, std::size_t end) {
    const auto means = mean.subspan(begin, end - begin);
    const auto variances = variance.subspan(begin, end - begin);
    const auto own_shares = shares.empty() ? shares : shares.subspan(begin, end - begin);
    if ((is_log(*this) || kind == Kind::kNone) && (shares.empty() || !has_limits)) {
      for (std::size_t i = 0; i < means.size(); ++i) {
        const double share = shares.empty() ? 1 : own_shares[i];
        means[i] += is_log(*this) ? variances[i] * (1 - share) / 2 : 0;
        closed_form_moments(*this, limits, means[i], variances[i] *= share);
      }
      return;
    }
    if (kind == Kind::kNormalScore) {
      simd::table_moments(-kLastScore, score_step(table), table, means, variances, own_shares);
    } else {
      simd::power_moments(power, means, variances, own_shares);
    }
    for (double& value : means) value = clipped(*this, value - shift);
  });
}

double Transform::chance_above(double cutoff, double mean, double variance) const {
  if (floor && cutoff < *floor) return 1;
  if (ceiling && cutoff >= *ceiling) return 0;
  const double threshold = last_gaussian(*this, cutoff);
  if (variance == 0) return mean > threshold ? 1 : 0;
  return normal_cdf((mean - threshold) / std::sqrt(variance));
}

double Transform::gaussian_mean(double wanted, double variance) const {
  if (is_identity()) return wanted;
  const double median = forward(wanted);
  if (!std::isfinite(median))
    throw Error("A mean of {} has no {} transform. Give a positive --mean.", wanted, name_of(kind));
  double low = median - (kind == Kind::kNone ? 0 : variance) - 10 * std::sqrt(variance);
  double high = median + 10 * std::sqrt(variance);
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = (low + high) / 2;
    (data_mean(*this, middle, variance) < wanted ? low : high) = middle;
  }
  return high;
}

void Transform::check(const Samples& samples) const {
  for (std::size_t i = 0; i < samples.size() && kind != Kind::kNone; ++i) {
    if (samples.sites.is_gradient(i)) {
      throw Error("Row {} is a gradient, which cannot be transformed. Use --transform none.", samples.id(i));
    }
    const double shifted = samples.values[i] + shift;
    if (kind != Kind::kNormalScore && (shifted < 0 || (shifted == 0 && lambda != 1))) {
      throw Error(
          "Row {} has the value {}, but the {} transform needs values above {}. Fit again {}, "
          "or leave such rows out with --where.",
          samples.id(i), samples.values[i], name_of(kind), 0 - shift,
          samples.values[i] < 0 ? "with --transform nscore or none"
                                : "with no --shift, which finds one that suits zeros");
    }
  }
}

std::string_view name_of(Transform::Kind kind) { return kTransformNames[static_cast<std::size_t>(kind)]; }

double shift_for(std::span<const double> values) {
  std::vector<double> positive;
  std::copy_if(values.begin(), values.end(), std::back_inserter(positive),
               [](double value) { return value > 0; });
  const bool has_negative = std::any_of(values.begin(), values.end(), [](double value) { return value < 0; });
  if (positive.size() == values.size() || positive.empty() || has_negative) return 0;
  std::sort(positive.begin(), positive.end());
  const double lower = quantile_of_sorted(positive, 0.25);
  return lower * lower / quantile_of_sorted(positive, 0.75);
}

Transform normal_scores(std::span<const double> values, std::span<const double> weights,
                        std::optional<double> floor, std::optional<double> ceiling) {
  std::vector<std::pair<double, double>> sorted;
  double total = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    total += sorted
                 .emplace_back(std::clamp(values[i], floor.value_or(-kInfinity), ceiling.value_or(kInfinity)),
                               weights.empty() ? 1 : weights[i])
                 .second;
  std::ranges::sort(sorted);
  // Each value stands at the middle of its weight, but one on a limit at the inner end of it.
  std::vector<double> levels, shares;
  double passed = 0;
  for (auto run = sorted.begin(), end = run; run != sorted.end(); run = end) {
    double share = 0;
    for (; end != sorted.end() && end->first == run->first; ++end) share += end->second / total;
    if (share < 1e-9) continue;
    levels.push_back(run->first);
    shares.push_back(passed + share * (run->first == floor ? 1 : run->first == ceiling ? 0 : 0.5));
    passed += share;
  }
  const auto within = [&](double score) { return interpolate(shares, levels, normal_cdf(score)); };
  const double first = normal_quantile(std::clamp(shares.front(), 1e-9, 1 - 1e-9));
  const double last = normal_quantile(std::clamp(shares.back(), 1e-9, 1 - 1e-9));
  Transform transform{.kind = Transform::Kind::kNormalScore,
                      .quantiles = std::vector<double>(kScores),
                      .floor = floor,
                      .ceiling = ceiling};
  for (std::size_t k = 0; k < kScores; ++k) {
    const double score = static_cast<double>(k) * score_step(transform.quantiles) - kLastScore;
    // The ground has values beyond the samples', so each tail goes on for a standard deviation. Its slope
    // comes from farther in, where no one sample sets it.
    const double tail = std::clamp(score - first, -1.0, 0.0) * (within(first + 2) - within(first + 1)) +
                        std::clamp(score - last, 0.0, 1.0) * (within(last - 1) - within(last - 2));
    transform.quantiles[k] = within(score) + tail;
  }
  return transform;
}

}  // namespace krige
