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

void place_lowest_ties(Transform& transform, const std::vector<double>& sorted) {
  constexpr std::size_t kMostUsed = 10'000;
  if (sorted[sorted.size() / 20] != sorted.front() || sorted.size() < 20) return;
  const double wanted = mean_of(sorted);
  std::vector<double> scores(std::min(sorted.size(), kMostUsed));
  double low = 0.05;
  double high = 0.5;
  for (int halving = 0; halving < 10; ++halving) {
    transform.tie_position = (low + high) / 2;
    for (std::size_t i = 0; i < scores.size(); ++i)
      scores[i] = transform.forward(sorted[(2 * i + 1) * sorted.size() / (2 * scores.size())]);
    const bool is_short = data_mean(transform, mean_of(scores), variance_of(scores)) < 0.98 * wanted;
    (is_short ? high : low) = transform.tie_position;
  }
  // Where no position helps, as when the values have no long tail, the middle stands.
  if (low == 0.05) transform.tie_position = 0.5;
}

}  // namespace

Transform Transform::unclipped() const {
  Transform plain = *this;
  plain.floor = plain.ceiling = std::nullopt;
  return plain;
}

double Transform::forward(double value) const {
  if (kind == Kind::kNone) return value;
  if (kind == Kind::kNormalScore) {
    value = std::clamp(value, quantiles.front(), quantiles.back());
    const double first =
        score_at(quantiles, std::lower_bound(quantiles.begin(), quantiles.end(), value), value);
    const double last = last_score_of(quantiles, value);
    if (first == last) return first;
    return normal_quantile(
        std::lerp(normal_cdf(first), normal_cdf(last), first == -kInfinity ? tie_position : 0.5));
  }
  if (value + shift < 0) return -kInfinity;
  return is_log(*this) ? std::log(value + shift) : std::expm1(lambda * std::log(value + shift)) / lambda;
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

double Transform::log_slope(double value) const {
  if (kind == Kind::kNone || kind == Kind::kNormalScore || lambda == 1) return 0;
  return (lambda - 1) * std::log(value + shift);
}

/// The secant stays finite where the error is as large as the value, which the tangent of a log does not.
double Transform::error_variance(double value, double error) const {
  return std::pow(kind == Kind::kNone ? error : forward(value + error) - forward(value), 2);
}

void Transform::to_data_moments(std::span<double> mean, std::span<double> variance,
                                std::span<const double> shares) const {
  if (kind == Kind::kNone && !floor && !ceiling) return;
  parallel_chunks(mean.size(), 4096, [&](std::size_t begin, std::size_t end) {
    const auto means = mean.subspan(begin, end - begin);
    const auto variances = variance.subspan(begin, end - begin);
    const auto own_shares = shares.empty() ? shares : shares.subspan(begin, end - begin);
    if (is_log(*this)) {
      for (std::size_t i = 0; i < means.size(); ++i) {
        means[i] = std::exp(means[i] + variances[i] / 2);
        variances[i] = means[i] * means[i] * std::expm1(variances[i] * (shares.empty() ? 1 : own_shares[i]));
      }
    } else if (kind == Kind::kBoxCox) {
      simd::box_cox_moments(lambda, means, variances, own_shares);
    } else if (kind == Kind::kNormalScore) {
      simd::table_moments(-kLastScore, score_step(quantiles), quantiles, means, variances, own_shares);
    }
    for (double& value : means) value = clipped(*this, value - shift);
  });
}

double Transform::chance_above(double cutoff, double mean, double variance) const {
  if (floor && cutoff < *floor) return 1;
  if (ceiling && cutoff >= *ceiling) return 0;
  const double threshold = kind == Kind::kNormalScore ? last_score_of(quantiles, cutoff) : forward(cutoff);
  if (variance == 0) return mean > threshold ? 1 : 0;
  return normal_cdf((mean - threshold) / std::sqrt(variance));
}

double Transform::gaussian_mean(double wanted, double variance) const {
  if (kind == Kind::kNone) return wanted;
  const double median = forward(wanted);
  if (!std::isfinite(median))
    throw Error("A mean of {} has no {} transform. Give a positive --mean.", wanted, name_of(kind));
  double low = median - variance - 10 * std::sqrt(variance);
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

Transform normal_scores(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::sort(sorted.begin(), sorted.end());
  const auto count = static_cast<double>(sorted.size());
  Transform transform{.kind = Transform::Kind::kNormalScore, .quantiles = std::vector<double>(kScores)};
  for (std::size_t k = 0; k < kScores; ++k) {
    const double share = normal_cdf(static_cast<double>(k) * score_step(transform.quantiles) - kLastScore);
    transform.quantiles[k] = quantile_of_sorted(sorted, (share * count - 0.5) / (count - 1));
  }
  place_lowest_ties(transform, sorted);
  return transform;
}

}  // namespace krige
