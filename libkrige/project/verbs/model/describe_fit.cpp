#include "libkrige/project/verbs/model/describe_fit.hpp"

#include <cmath>

#include "libkrige/io/text.hpp"
#include "libkrige/kernel/expression.hpp"
#include "libkrige/project/describe.hpp"
#include "libkrige/project/model_record.hpp"

namespace krige {
namespace {

constexpr std::size_t kCoefficientsShown = 12;
constexpr std::size_t kLevelsShown = 50;

std::string kernel_in_words(const Kernel& kernel) {
  if (kernel.kind == Kernel::Kind::kFactor) {
    const ShapeInfo& shape = info(kernel.factor.shape);
    const std::string exponent =
        fmt::format(" ({} {:.3g})", shape.exponent.name, kernel.factor.exponent.number());
    return fmt::format("{}{}{}", kernel.factor.scales.size() > 1 ? "anisotropic " : "", shape.title,
                       shape.exponent.name.empty() ? "" : exponent);
  }
  std::string words;
  for (const Kernel& part : kernel.parts) {
    if (!words.empty()) words += kernel.kind == Kernel::Kind::kSum ? " + " : " x ";
    words += part.kind == Kernel::Kind::kSum ? '(' + kernel_in_words(part) + ')' : kernel_in_words(part);
  }
  return words;
}

std::string transform_in_words(const Transform& transform) {
  switch (transform.kind) {
    case Transform::Kind::kNone:
      return "no transform";
    case Transform::Kind::kLog:
      return "log transform";
    case Transform::Kind::kBoxCox:
      return fmt::format("Box-Cox transform (lambda {:.3g})", transform.lambda);
    case Transform::Kind::kNormalScore:
      break;
  }
  return "normal scores";
}

class ParameterTable {
 public:
  ParameterTable(const Fit& fit, const Frame& frame, bool mixed_units, Result& result)
      : fit_(fit), frame_(frame), mixed_units_(mixed_units), result_(result) {}

  void add_factor(std::size_t position, const Factor& factor) {
    const ShapeInfo& shape = info(factor.shape);
    term_ = shape.name;
    result_.say("  {}{}", shape.title,
                factor.shape == Shape::kNugget   ? ": scatter between samples at one place"
                : factor.shape == Shape::kShared ? ": of all samples of a line, hole or batch"
                                                 : "");
    add({position, Role::kSill}, "sill", factor.sill.number(), "");
    const std::vector<double> lengths = factor.lengths();
    const std::vector<double> ranges = factor.ranges();
    const std::string unit = mixed_units_ ? "" : length_unit(frame_.working);
    for (std::size_t k = 0; k < lengths.size(); ++k) {
      const std::string axis = lengths.size() == 1 ? ""
                               : mixed_units_      ? " along " + frame_.axes[k]
                                              : std::array{", major axis", ", minor axis", ", third axis"}[k];
      if (!ranges.empty()) add({position, Role::kScale, k}, "range" + axis, ranges[k], unit);
      add({position, Role::kScale, k}, "length" + axis, lengths[k], unit);
    }
    for (std::size_t k = 0; k < factor.angles.size() && lengths.size() > 1 && !mixed_units_; ++k) {
      if (!factor.angles[k].stated) continue;
      add({position, Role::kAngle, k}, std::array{"azimuth", "plunge", "roll"}[k], factor.angles[k].number(),
          " degrees");
    }
    if (factor.local > 0) result_.say("    {:<20} {}{}", "sill varies over", rounded(factor.local), unit);
    if (!shape.exponent.name.empty()) {
      add({position, Role::kExponent}, std::string(shape.exponent.name), factor.exponent.number(), "");
    }
  }

  Json json = Json::array();

 private:
  void add(const Unknown& unknown, const std::string& name, double value, const std::string& unit) {
    const auto estimate = std::ranges::find_if(fit_.estimates, [&](const Estimate& each) {
      return each.unknown.factor == unknown.factor && each.unknown.role == unknown.role &&
             each.unknown.axis == unknown.axis;
    });
    const bool is_fitted = estimate != fit_.estimates.end();
    const bool at_bound = is_fitted && estimate->at_bound;
    double error = is_fitted && !at_bound ? estimate->standard_error : kNoNumber;
    // A range and its length are in proportion, so their errors are too.
    if (is_fitted && unknown.role == Role::kScale) error *= value / estimate->value;
    const bool is_known = error < (unknown.role == Role::kAngle ? 90 : 10 * value);
    result_.say("    {:<20} {}{}{}", name, rounded(value), is_known ? " ± " + rounded(error, 2) : "",
                unit + (!is_fitted ? (fit_.runners_up.empty() && fit_.model.co.size() == 0 ? " (fixed)" : "")
                        : at_bound ? " (on its bound)"
                        : is_known ? ""
                                   : " (the data say little)"));
    json.push(Json::object({{"factor", unknown.factor},
                            {"shape", term_},
                            {"name", name},
                            {"value", value},
                            {"fitted", is_fitted},
                            {"standard_error", error},
                            {"at_bound", at_bound}}));
  }

  const Fit& fit_;
  const Frame& frame_;
  bool mixed_units_;
  Result& result_;
  std::string_view term_;
};

void describe_trend(const Fit& fit, Result& result) {
  Json all = Json::array();
  // Batches come last, and have a table of their own.
  const std::size_t count =
      fit.coefficients.size() -
      std::min(fit.coefficients.size() - 1, std::max<std::size_t>(fit.levels.size(), 1) - 1);
  if (!fit.coefficients.empty()) result.say("  Trend{}", count > 1 ? ", about the samples' centre" : "");
  for (std::size_t k = 0; const auto& [name, value, error] : fit.coefficients) {
    all.push(Json::object({{"name", name}, {"value", value}, {"standard_error", error}}));
    if (k++ < std::min(count, kCoefficientsShown))
      result.say("    {:<20} {} ± {}", name, rounded(value), rounded(error, 2));
  }
  if (count > kCoefficientsShown)
    result.say("    and {} more, which --json lists", count - kCoefficientsShown);
  result.json.set("coefficients", all);
}

void describe_levels(const Fit& fit, const FitOptions& options, Result& result) {
  Json all = Json::array();
  if (!fit.levels.empty())
    result.say("  Levels, in the data's units, above {}",
               options.reference ? "the reference" : "their average");
  for (std::size_t k = 0; const auto& [name, value, error, is_confounded] : fit.levels) {
    all.push(Json::object(
        {{"name", name}, {"value", value}, {"standard_error", error}, {"confounded", is_confounded}}));
    if (k++ < kLevelsShown)
      result.say("    {:<20} {} ± {}{}", name, rounded(value), rounded(error, 2),
                 is_confounded ? " (cannot be told from geology)" : "");
  }
  if (fit.levels.size() > kLevelsShown)
    result.say("    and {} more, which --json lists", fit.levels.size() - kLevelsShown);
  result.json.set("levels", all);
}

void describe_choice(const Fit& fit, Result& result) {
  Json others = Json::array();
  for (const auto& [model, shortfall, weight] : fit.runners_up) {
    others.push(Json::object({{"description", model_in_words(model)},
                              {"kernel", to_string(model.kernel)},
                              {"trend", word_for(model.trend.degree, kTrendNames)},
                              {"transform", name_of(model.transform.kind)},
                              {"shortfall", shortfall},
                              {"weight", weight}}));
    if (weight > 0)
      result.say("A near rival has {:.0f}% of the weight, and its terms are listed after the nugget: {}.",
                 100 * weight, kernel_in_words(model.kernel));
  }
  Json outliers = Json::array();
  for (const auto& [id, value, deviations] : fit.outliers) {
    outliers.push(Json::object({{"row", id}, {"value", value}, {"deviations", deviations}}));
  }
  result.json.set("runners_up", others).set("pure_noise", fit.pure_noise).set("outliers", outliers);
  if (fit.pure_noise)
    result.say("No spatial structure was found: the values are pure noise at this spacing.");
  result.json.set("inflation", fit.inflation);
  if (std::abs(fit.inflation - 1) >= 0.05)
    result.say(
        "The sills are {:.2f} times the likeliest, so that intervals hold left-out samples and allow for "
        "doubt about the parameters.",
        fit.inflation);
  if (fit.runners_up.empty() || fit.runners_up.front().weight > 0) return;
  const Candidate& second = fit.runners_up.front();
  result.say("Second best: {}; {:.1f} lower in penalised log-likelihood, so {}.",
             model_in_words(second.model), second.shortfall,
             second.shortfall < 2 ? "about as good" : "clearly worse");
}

}  // namespace

std::string model_in_words(const Model& model) {
  const std::string trend = model.trend.mean          ? "known mean of " + rounded(*model.trend.mean)
                            : model.trend.degree == 0 ? "constant mean"
                                                      : word_for(model.trend.degree, kTrendNames) + " trend";
  return fmt::format("{}{}{}, {}, {}", model.co.size() > 0 ? "co-kriging under " : "",
                     kernel_in_words(model.kernel),
                     model.kernel.local_window() > 0 ? " with a local variance" : "", trend,
                     transform_in_words(model.transform));
}

void describe_fit(const Fit& fit, const FitOptions& options, const Frame& frame, Result& result) {
  const Model& model = fit.model;
  const Transform& transform = model.transform;
  result.json.set("kernel", to_string(model.kernel))
      .set("description", model_in_words(model))
      .set("chosen", !options.kernel)
      .set("samples", fit.samples)
      .set("places", fit.places)
      .set("method", word_for(fit.method, kMethodNames))
      .set("likelihood", word_for(fit.likelihood, kLikelihoodNames))
      .set("priors", fit.used_priors)
      .set("trend", word_for(model.trend.degree, kTrendNames))
      .set("mean", model.trend.mean)
      .set("transform", name_of(transform.kind))
      .set("lambda", transform.kind == Transform::Kind::kBoxCox ? Json(transform.lambda) : Json())
      .set("shift", transform.shift)
      .set("floor", transform.floor)
      .set("ceiling", transform.ceiling)
      .set("jitter", model.jitter)
      .set("log_likelihood", fit.log_likelihood)
      .set("converged", fit.converged);
  result.say("{}: {}.", options.kernel ? "Fitted" : "Chosen from the data", model_in_words(model));
  ParameterTable table(fit, frame, options.has_mixed_units(frame.dims()), result);
  for (std::size_t position = 0; const Factor* factor : model.kernel.factors())
    table.add_factor(position++, *factor);
  result.json.set("parameters", table.json);
  describe_trend(fit, result);
  describe_levels(fit, options, result);
  result.say(
      "A sill is its term's variance{}. Samples a range apart are all but unrelated. ± is one standard "
      "error.",
      transform.kind == Transform::Kind::kNone ? "" : ", after the transform");
  if (model.co.size() == 0)
    result.say("Log-likelihood {:.2f} ({}, {}{}).", fit.log_likelihood,
               fit.likelihood == Likelihood::kMaximum ? "maximum likelihood" : "REML",
               fit.method == Method::kExact ? "exact"
                                            : fmt::format("Vecchia with {} neighbours", options.neighbours),
               fit.used_priors ? ", weak priors" : "");
  if (transform.floor) result.say("No estimate is given below {} (--floor).", rounded(*transform.floor));
  if (transform.ceiling)
    result.say("No estimate is given above {} (--ceiling).", rounded(*transform.ceiling));
  describe_choice(fit, result);
  result.say_each(fit.notes);
  result.json.set("notes", fit.notes);
  result.warn(fit.warnings);
}

}  // namespace krige
