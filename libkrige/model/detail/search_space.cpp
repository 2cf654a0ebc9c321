#include "libkrige/model/detail/search_space.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/kernel/unknowns.hpp"

namespace krige {
namespace {

double usual_exponent(const Factor& factor) {
  return factor.exponent.value.value_or(info(factor.shape).exponent.usual);
}

/// The value of a scale at which the factor's range is `range`.
double scale_for(const Factor& factor, double range) {
  if (factor.by_range || !factor.decays()) return range;
  // A heavy tail puts the range far beyond the distances that matter.
  return range / std::min(range_per_length(factor.shape, usual_exponent(factor)), 6.0);
}

/// Roughly, the factor's variance over the samples when its sill is 1.
double unit_variance(const Factor& factor, const DataScales& scales) {
  if (factor.shape != Shape::kLinear && factor.shape != Shape::kBrownian) return 1;
  const double reach =
      scales.extent / 3 / (factor.scales[0].fixed ? factor.scales[0].number() : scales.extent);
  return factor.shape == Shape::kLinear ? reach * reach : reach;
}

bool can_scale(const Kernel& kernel) {
  if (kernel.kind == Kernel::Kind::kFactor)
    return !kernel.factor.sill.fixed || kernel.factor.sill.number() == 0;
  return kernel.kind == Kernel::Kind::kSum ? std::all_of(kernel.parts.begin(), kernel.parts.end(), can_scale)
                                           : std::any_of(kernel.parts.begin(), kernel.parts.end(), can_scale);
}

/// For each factor, the sill at which its term alone would have the given variance. In a product the first
/// part that can carries the variance, and the others' sills are about 1.
void add_whole_sills(const Kernel& kernel, double variance, const DataScales& scales,
                     std::vector<double>& sills) {
  if (kernel.kind == Kernel::Kind::kFactor)
    return sills.push_back(variance / unit_variance(kernel.factor, scales));
  const bool is_product = kernel.kind == Kernel::Kind::kProduct;
  const auto carrier = std::find_if(kernel.parts.begin(), kernel.parts.end(), can_scale);
  for (auto part = kernel.parts.begin(); part != kernel.parts.end() && is_product; ++part) {
    const Factor& first = *part->factors().front();
    if (part != carrier && first.sill.fixed && first.sill.number() > 0) {
      variance /= first.sill.number() * unit_variance(first, scales);
    }
  }
  for (auto part = kernel.parts.begin(); part != kernel.parts.end(); ++part) {
    add_whole_sills(*part, !is_product || part == carrier ? variance : 1, scales, sills);
  }
}

std::vector<double> whole_sills(const Kernel& kernel, const DataScales& scales) {
  std::vector<double> sills;
  add_whole_sills(kernel, scales.variance, scales, sills);
  return sills;
}

/// The shortest range that the samples can resolve, as a share of their extent.
double finest_share(const DataScales& scales) {
  return scales.mixed_units ? 0.1 : std::min(0.3, 2 * scales.spacing / scales.extent);
}

std::pair<double, double> value_bounds(const Unknown& unknown, const Factor& factor, double whole_sill,
                                       const DataScales& scales) {
  const ShapeInfo& shape = info(factor.shape);
  if (unknown.role == Role::kSill) return {whole_sill * 1e-8, whole_sill * 1e5};
  if (unknown.role == Role::kAngle) return {-3600, 3600};
  if (unknown.role == Role::kExponent) {
    const bool must_be_smooth = scales.has_gradients && factor.shape == Shape::kMatern;
    return {must_be_smooth ? 1.2 : shape.exponent.least, shape.exponent.most};
  }
  if (!factor.decays() && factor.scales[0].fixed) {
    return {factor.scales[0].number() * 1e-3, factor.scales[0].number() * 1e3};
  }
  const double extent = scales.extent_of(factor, unknown.axis);
  const double shortest = scales.mixed_units ? extent * 1e-3 : scales.close_spacing / 4;
  return {scale_for(factor, shortest), scale_for(factor, extent * (scales.mixed_units ? 1000 : 50))};
}

/// The typical range is somewhere between the spacing and the extent; axes differ by a factor of about e.
void add_scale_priors(const Factor& factor, const std::vector<std::pair<std::size_t, std::size_t>>& axes,
                      const DataScales& scales, std::vector<Prior>& priors) {
  const double finest = finest_share(scales);
  const double share = 1 / static_cast<double>(axes.size());
  const auto centre_of = [&](std::size_t axis) {
    return std::log(
        scale_for(factor, scales.extent_of(factor, axis) * (scales.mixed_units ? 1 : std::sqrt(finest))));
  };
  Prior typical{{}, 0, 0.5 - std::log(finest) / 3};
  for (const auto& [coordinate, axis] : axes) {
    typical.weights.emplace_back(coordinate, share);
    typical.centre += share * centre_of(axis);
  }
  priors.push_back(typical);
  for (std::size_t k = 0; k < axes.size() && axes.size() > 1; ++k) {
    Prior departure{typical.weights, typical.centre - centre_of(axes[k].second),
                    scales.mixed_units ? 1 : 0.7};
    departure.weights[k].second -= 1;
    priors.push_back(departure);
  }
}

/// `level`, from 0 to 1, runs from the finest range to the extent. Successive structures are `stagger` apart.
Kernel with_starts(Kernel kernel, const DataScales& scales, double level, double stagger,
                   double nugget_share) {
  const std::vector<double> sills = whole_sills(kernel, scales);
  const std::vector<Factor*> factors = kernel.factors();
  const auto structures = static_cast<double>(std::count_if(
      factors.begin(), factors.end(), [](const Factor* factor) { return !factor->is_error(); }));
  double share = std::pow(finest_share(scales), 1 - level) / std::pow(stagger, (structures - 1) / 2);
  for (std::size_t i = 0; i < factors.size(); ++i) {
    Factor& factor = *factors[i];
    const auto start = [](Parameter& parameter, double value) {
      if (parameter.stated && !parameter.value) parameter.value = value;
    };
    const bool is_nugget = factor.is_error();
    start(factor.sill, sills[i] * (is_nugget ? nugget_share : (1 - nugget_share) / structures));
    start(factor.exponent, usual_exponent(factor));
    for (Parameter& angle : factor.angles) start(angle, 0);
    for (std::size_t axis = 0; axis < factor.scales.size(); ++axis) {
      const double extent = scales.extent_of(factor, axis);
      start(factor.scales[axis], factor.decays()          ? scale_for(factor, extent * share)
                                 : factor.scales[0].fixed ? factor.scales[0].number()
                                                          : extent);
    }
    share *= is_nugget ? 1 : stagger;
  }
  return kernel;
}

}  // namespace

Bounds search_bounds(const Kernel& kernel, const DataScales& scales) {
  const std::vector<double> sills = whole_sills(kernel, scales);
  Bounds bounds;
  for (const Unknown& unknown : unknowns(kernel)) {
    auto [least, most] =
        value_bounds(unknown, *kernel.factors()[unknown.factor], sills[unknown.factor], scales);
    const Parameter& parameter = unknown.in(kernel);
    if (parameter.prior_factor != 0 && unknown.role != Role::kExponent) {
      least = std::min(least, parameter.prior_median / parameter.prior_factor);
      most = std::max(most, parameter.prior_median * parameter.prior_factor);
    }
    bounds.lower.push_back(unknown.to_search(least));
    bounds.upper.push_back(unknown.to_search(most));
  }
  return bounds;
}

void Prior::add_to(Evaluation& evaluation, const std::vector<double>& point) const {
  double distance = -centre;
  for (const auto& [k, weight] : weights) distance += weight * point[k];
  const double precision = 1 / (deviation * deviation);
  evaluation.value -= precision * distance * distance / 2;
  if (evaluation.gradient.empty()) return;
  for (const auto& [k, weight] : weights) {
    evaluation.gradient[k] -= precision * distance * weight;
    for (const auto& [l, other] : weights)
      evaluation.information[k * point.size() + l] += precision * weight * other;
  }
}

std::vector<Prior> priors_of(const Kernel& kernel, const DataScales& scales, bool defaults) {
  const std::vector<Unknown> all = unknowns(kernel);
  const std::vector<const Factor*> factors = kernel.factors();
  const std::vector<double> sills = whole_sills(kernel, scales);
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> axes(factors.size());
  std::vector<Prior> priors;
  for (std::size_t k = 0; k < all.size(); ++k) {
    const Parameter& parameter = all[k].in(kernel);
    const Factor& factor = *factors[all[k].factor];
    const auto add = [&](double median, double deviation) {
      priors.push_back({{{k, 1}}, std::log(median), deviation});
    };
    if (parameter.prior_factor != 0) {
      add(parameter.prior_median, std::log(parameter.prior_factor));
    } else if (defaults && all[k].role == Role::kSill) {
      factor.is_error() ? add(sills[all[k].factor] / 10, 2) : add(sills[all[k].factor] * 0.7, 1.5);
    } else if (defaults && all[k].role == Role::kExponent) {
      add(info(factor.shape).exponent.usual, 1);
    } else if (defaults && all[k].role == Role::kScale && factor.decays()) {
      axes[all[k].factor].emplace_back(k, all[k].axis);
    }
  }
  for (std::size_t i = 0; i < factors.size(); ++i) {
    if (!axes[i].empty()) add_scale_priors(*factors[i], axes[i], scales, priors);
  }
  return priors;
}

std::vector<Kernel> spread_of_starts(const Kernel& kernel, const DataScales& scales) {
  std::vector<Kernel> starts;
  for (const double level : {0.0, 0.3, 0.6, 0.9}) {
    for (const double stagger : {6.0, 1 / 6.0}) {
      for (const double nugget_share : {0.03, 0.4}) {
        Kernel start = with_starts(kernel, scales, level, stagger, nugget_share);
        if (std::find(starts.begin(), starts.end(), start) == starts.end())
          starts.push_back(std::move(start));
      }
    }
  }
  return starts;
}

std::vector<Kernel> stretched_starts(const Kernel& kernel, std::size_t factor, std::size_t dims) {
  // Azimuth, plunge and roll. In 3D the last axis is the short one, so these are layers lying in several
  // ways.
  const std::vector<std::array<double, 3>> orientations =
      dims == 2 ? std::vector<std::array<double, 3>>{{0, 0, 0}, {45, 0, 0}, {90, 0, 0}, {135, 0, 0}}
                : std::vector<std::array<double, 3>>{{0, 0, 0},    {90, 0, 0},   {0, 45, 0}, {90, 45, 0},
                                                     {180, 45, 0}, {270, 45, 0}, {0, 0, 90}, {45, 0, 90},
                                                     {90, 0, 90},  {135, 0, 90}, {0, 80, 0}, {90, 80, 0}};
  std::vector<Kernel> starts;
  for (const auto& orientation : orientations) {
    Kernel start = kernel;
    Factor& stretched = *start.factors()[factor];
    for (std::size_t k = 0; k < orientation.size(); ++k) {
      if (stretched.angles[k].stated && !stretched.angles[k].fixed)
        stretched.angles[k].value = orientation[k];
    }
    for (std::size_t axis = 0; axis < dims; ++axis) {
      Parameter& scale = stretched.scales[axis];
      if (!scale.fixed) scale.value = scale.number() * (axis == 0 ? 1.3 : axis + 1 == dims ? 1 / 1.3 : 1);
    }
    if (std::find(starts.begin(), starts.end(), start) == starts.end()) starts.push_back(std::move(start));
  }
  return starts;
}

bool scale_sills(Kernel& kernel, double ratio, bool fixed_too) {
  if (!fixed_too && !can_scale(kernel)) return false;
  if (kernel.kind == Kernel::Kind::kFactor) kernel.factor.sill.value = kernel.factor.sill.number() * ratio;
  for (Kernel& part : kernel.parts) {
    if (scale_sills(part, ratio, fixed_too) && kernel.kind == Kernel::Kind::kProduct) break;
  }
  return true;
}

}  // namespace krige
