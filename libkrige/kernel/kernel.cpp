#include "libkrige/kernel/kernel.hpp"

#include <algorithm>
#include <cmath>

#include "libkrige/core/error.hpp"

namespace krige {
namespace {

template <typename AnyKernel, typename AnyFactor>
void collect(AnyKernel& kernel, std::vector<AnyFactor*>& factors) {
  if (kernel.kind == Kernel::Kind::kFactor) factors.push_back(&kernel.factor);
  for (auto& part : kernel.parts) collect(part, factors);
}

Kernel join(Kernel::Kind kind, Kernel left, Kernel right) {
  Kernel joined{.kind = kind};
  for (Kernel* side : {&left, &right}) {
    if (side->kind != kind) {
      joined.parts.push_back(std::move(*side));
    } else {
      std::move(side->parts.begin(), side->parts.end(), std::back_inserter(joined.parts));
    }
  }
  return joined;
}

void check_within(const Parameter& parameter, std::string_view name, double least, double most) {
  if (parameter.value && !(*parameter.value >= least && *parameter.value <= most)) {
    throw UsageError("{} must be from {:g} to {:g}, not {:g}", name, least, most, *parameter.value);
  }
  if (parameter.prior_factor != 0 && !(parameter.prior_factor > 1 && parameter.prior_median > 0)) {
    throw UsageError("a prior on {} needs a positive centre and a factor above 1, as in ?500~2", name);
  }
}

Parameter exponent_of(const ShapeInfo& shape, const Arguments& given) {
  Parameter exponent;
  for (const auto& [name, parameter] : {std::pair{"nu", given.nu}, std::pair{"gamma", given.gamma},
                                        std::pair{"alpha", given.alpha}, std::pair{"degree", given.degree}}) {
    if (!parameter.stated) continue;
    if (name != shape.exponent.name) throw UsageError("{}() has no {}", shape.name, name);
    check_within(parameter, name, shape.exponent.least, shape.exponent.most);
    exponent = parameter;
  }
  if (given.degree.stated && (!exponent.fixed || exponent.number() != std::floor(exponent.number()))) {
    throw UsageError("degree must be a whole number");
  }
  return exponent;
}

void check_geometry(const ShapeInfo& shape, const Factor& factor) {
  const bool has_angle = std::any_of(factor.angles.begin(), factor.angles.end(),
                                     [](const Parameter& angle) { return angle.stated; });
  if (shape.argument == Argument::kNone && (has_angle || factor.anisotropic || !factor.scales.empty())) {
    throw UsageError("{}() takes only a sill", shape.name);
  }
  if (factor.by_range && !factor.decays()) {
    throw UsageError("{}() does not decay, so it has no range; give a length", shape.name);
  }
  if (!factor.origin.empty() && (factor.decays() || shape.argument == Argument::kNone)) {
    throw UsageError("{}() has no origin", shape.name);
  }
  if (factor.local != 0 && !(factor.local > 0 && (factor.decays() || factor.shape == Shape::kNugget)))
    throw UsageError("local is a distance above 0, for a nugget or a shape that has a range");
  if (has_angle && factor.scales.size() == 1 && !factor.anisotropic) {
    throw UsageError("an angle needs a range for each axis, as in range=[300,120], or the word anisotropic");
  }
  for (const Parameter& scale : factor.scales)
    check_within(scale, factor.by_range ? "range" : "length", 1e-30, 1e30);
  for (const Parameter& angle : factor.angles) {
    if (angle.prior_factor != 0) throw UsageError("an angle takes no prior");
    check_within(angle, "an angle", -360, 360);
  }
}

void check_local(const Kernel& kernel, double window, std::size_t dims) {
  if (dims > 3) throw Error("A local variance needs three coordinates or fewer. Leave out local.");
  for (const Kernel& part : kernel.parts) {
    const double own = part.local_window();
    if (own > 0 && (own != window || kernel.kind != Kernel::Kind::kSum || part.kind != Kernel::Kind::kFactor))
      throw UsageError("Terms with a local variance share one distance for it, and cannot be in a product.");
  }
}

void complete_axes(Factor& factor, std::size_t dims) {
  const ShapeInfo& shape = info(factor.shape);
  const std::size_t angles = dims == 2 ? 1 : dims == 3 ? 3 : 0;
  bool has_axes = factor.anisotropic;
  for (std::size_t k = 0; k < factor.angles.size(); ++k) {
    Parameter& angle = factor.angles[k];
    if (angle.stated && k >= angles) {
      throw Error("{}() has {}, which data with {} coordinates do not have. Leave it out.", shape.name,
                  std::array{"an azimuth", "a plunge", "a roll"}[k], dims);
    }
    has_axes = has_axes || angle.stated;
    if (!angle.stated) angle.fixed = k >= angles || !factor.anisotropic;
    angle.stated = angle.stated || !angle.fixed;
  }
  if (factor.scales.empty()) {
    // Stretching these two is the same as changing their sill.
    const bool redundant = factor.shape == Shape::kLinear || factor.shape == Shape::kBrownian;
    factor.scales.push_back(redundant ? Parameter(1) : fitted());
    factor.by_range = shape.compact;
  }
  if (has_axes && factor.scales.size() == 1) {
    factor.scales.resize(dims, factor.scales[0].fixed ? fitted() : Parameter(factor.scales[0]));
  }
  if (factor.scales.size() != 1 && factor.scales.size() != dims) {
    throw Error("{}() lists {} axes, but the data have {} coordinates. Give one number, or {}.", shape.name,
                factor.scales.size(), dims, dims);
  }
  factor.anisotropic = false;
}

}  // namespace

Parameter fitted(std::optional<double> start, double prior_factor) {
  Parameter parameter;
  parameter.value = start;
  parameter.stated = true;
  parameter.prior_factor = prior_factor;
  parameter.prior_median = prior_factor != 0 ? start.value_or(0) : 0;
  return parameter;
}

std::vector<double> Factor::lengths() const {
  const double divisor = by_range ? range_per_length(shape, exponent.number()) : 1;
  std::vector<double> numbers;
  for (const Parameter& scale : scales) numbers.push_back(scale.number() / divisor);
  return numbers;
}

std::vector<double> Factor::ranges() const {
  if (!decays()) return {};
  const double multiplier = by_range ? 1 : range_per_length(shape, exponent.number());
  std::vector<double> numbers;
  for (const Parameter& scale : scales) numbers.push_back(scale.number() * multiplier);
  return numbers;
}

std::vector<Factor*> Kernel::factors() {
  std::vector<Factor*> found;
  collect(*this, found);
  return found;
}

std::vector<const Factor*> Kernel::factors() const {
  std::vector<const Factor*> found;
  collect(*this, found);
  return found;
}

bool Kernel::is_noise() const {
  if (kind == Kind::kFactor) return factor.traits().draw == Draw::kNoise && factor.cross.size == 0;
  const auto noise =
      std::count_if(parts.begin(), parts.end(), [](const Kernel& part) { return part.is_noise(); });
  return kind == Kind::kProduct ? noise > 0 : noise == std::ssize(parts);
}

bool Kernel::has_noise() const {
  const auto all = factors();
  return std::any_of(all.begin(), all.end(), [](const Factor* one) {
    return one->shape == Shape::kNugget && !(one->sill.fixed && one->sill.number() == 0);
  });
}

double Kernel::shared_sill() const {
  double sill = 0;
  for (const Factor* one : factors()) sill += one->shape == Shape::kShared ? one->sill.value.value_or(1) : 0;
  return sill;
}

double Kernel::local_window() const {
  double window = 0;
  for (const Factor* one : factors()) window = std::max(window, one->local);
  return window;
}

Kernel make_kernel(Shape shape, const Arguments& given) {
  if (!given.length.empty() && !given.range.empty()) throw UsageError("give a length or a range, not both");
  check_within(given.sill, "sill", given.sill.fixed ? 0 : 1e-100, 1e100);
  const Factor factor{.shape = shape,
                      .sill = given.sill,
                      .scales = given.range.empty() ? given.length : given.range,
                      .by_range = !given.range.empty(),
                      .angles = {given.azimuth, given.plunge, given.roll},
                      .exponent = exponent_of(info(shape), given),
                      .anisotropic = given.anisotropic,
                      .origin = given.origin,
                      .local = given.local};
  check_geometry(info(shape), factor);
  return {.factor = factor};
}

Kernel operator+(Kernel left, Kernel right) {
  return join(Kernel::Kind::kSum, std::move(left), std::move(right));
}

Kernel operator*(Kernel left, Kernel right) {
  if (left.shared_sill() + right.shared_sill() > 0) throw UsageError("shared() cannot be in a product");
  Parameter& sill = right.factors().front()->sill;
  if (!sill.stated) sill = 1;
  return join(Kernel::Kind::kProduct, std::move(left), std::move(right));
}

Kernel complete(Kernel kernel, std::size_t dims) {
  if (const double window = kernel.local_window(); window > 0) check_local(kernel, window, dims);
  for (Factor* factor : kernel.factors()) {
    const ShapeInfo& shape = info(factor->shape);
    if (shape.compact && dims > 3) {
      throw Error("{}() is not a valid kernel in {} dimensions, only up to 3. Use matern() or sqexp().",
                  shape.name, dims);
    }
    if (!factor->origin.empty() && factor->origin.size() != dims) {
      throw Error("The origin of {}() needs {} numbers, one for each coordinate.", shape.name, dims);
    }
    factor->sill.stated = true;
    if (!factor->exponent.stated && !shape.exponent.name.empty()) {
      factor->exponent = shape.exponent.fitted_by_default ? fitted() : Parameter(shape.exponent.usual);
    }
    if (shape.argument != Argument::kNone) complete_axes(*factor, dims);
  }
  return kernel;
}

Kernel freeze(Kernel kernel) {
  const auto fix = [](Parameter& parameter) {
    parameter = parameter.stated ? parameter.number() : Parameter();
  };
  for (Factor* factor : kernel.factors()) {
    fix(factor->sill);
    fix(factor->exponent);
    std::for_each(factor->scales.begin(), factor->scales.end(), fix);
    std::for_each(factor->angles.begin(), factor->angles.end(), fix);
  }
  return kernel;
}

void require_slopes(const Kernel& kernel) {
  if (kernel.local_window() > 0)
    throw Error("A kernel with a local variance has no gradients. Fit one with --kernel, and without local.");
  if (kernel.is_noise()) return;
  for (const Kernel& part : kernel.parts) require_slopes(part);
  if (kernel.kind != Kernel::Kind::kFactor) return;
  const ShapeInfo& shape = info(kernel.factor.shape);
  const Parameter& exponent = kernel.factor.exponent;
  // Fitting keeps a free Matérn smoothness above the limit.
  const bool can_be_smooth = exponent.stated && !exponent.fixed && shape.shape == Shape::kMatern;
  if (!can_be_smooth && !(exponent.number() > shape.smooth_above)) {
    throw Error(
        "The term {}({}) is too rough to have gradients. Use matern() with nu above 1, sqexp(), cubic() or "
        "ratquad().",
        shape.name, exponent.fixed ? fmt::format("{}={:g}", shape.exponent.name, exponent.number()) : "");
  }
}

}  // namespace krige
