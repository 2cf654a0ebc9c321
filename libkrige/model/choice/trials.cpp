#include "libkrige/model/choice/trials.hpp"

#include <cmath>

#include "libkrige/core/statistics.hpp"
#include "libkrige/kernel/unknowns.hpp"
#include "libkrige/model/choice/drift_curves.hpp"
#include "libkrige/model/detail/settling.hpp"

namespace krige {

namespace {

/// As the prior on axes has it. Among few samples, a thin enough ellipse can join any two high values.
double penalty_for_stretch(const Kernel& kernel) {
  double sum = 0;
  for (const Factor* factor : kernel.factors()) {
    std::vector<double> logs;
    for (const Parameter& scale : factor->scales) logs.push_back(std::log(scale.number()));
    sum += logs.size() > 1 ? variance_of(logs) * static_cast<double>(logs.size()) : 0;
  }
  return sum;
}

}  // namespace

double penalty_for(std::size_t parameters, std::size_t samples) {
  const auto k = static_cast<double>(parameters);
  const auto n = static_cast<double>(samples);
  return std::max(1.0, std::log(std::log(n))) * k * n / std::max(n - k - 1, n / 4);
}

Trend screening_trend(const FitOptions& options) {
  const bool is_plain =
      options.transform ? options.transform == Transform::Kind::kNone : options.kernel.has_value();
  return {.degree = options.trend_degree.value_or(0),
          .mean = is_plain ? options.mean : std::nullopt,
          .reference = options.reference,
          .faults = options.faults};
}

bool Trials::bends_drifts() const {
  return !ordered.samples.sites.drifts.empty() && options.bends_drifts.value_or(!options.kernel);
}

const Trial& Trials::add(Model model, double score_to_beat, const Trial* like) {
  if (bends_drifts() && model.trend.curves.empty()) {
    // First as if the samples were independent, and then under the kernel that this leaves.
    model.trend.curves = fit_drift_curves(
        ordered, {complete(nugget({.sill = 1}), ordered.dims()), model.trend, model.transform}, fitter);
    model.trend.curves = fit_drift_curves(ordered, fitter.screen(model).model, fitter);
  }
  constexpr double kUsualTrials = 18;
  const auto done = static_cast<double>(trials_.size());
  report(options.progress, "Choosing a model", done / std::max(kUsualTrials, done + 1));
  double jacobian = 0;
  for (const Index row : fitter.screening_rows()) jacobian += model.transform.log_slope(ordered.samples, row);
  const std::size_t rows = fitter.screening_rows().size();
  const std::size_t in_kernel = unknowns(model.kernel).size();
  const std::size_t others = fitter.observe(model).observations.basis.size() +
                             (model.transform.kind == Transform::Kind::kNone ? 0 : 1);
  const double penalty = penalty_for(in_kernel + others, rows);
  const KernelFit fit = fitter.screen(model, score_to_beat + penalty - jacobian,
                                      like != nullptr ? like->settled.get() : nullptr);
  const double stretch = options.has_mixed_units(ordered.dims()) ? 0 : penalty_for_stretch(fit.model.kernel);
  const Observations& seen = fitter.observe(model).observations;
  return trials_.emplace_back(
      Trial{fit.model, fit.log_likelihood + jacobian, penalty + stretch,
            penalty_for(std::max<std::size_t>(in_kernel, 3) - 3, rows) + stretch,
            needs_settling(seen, model) ? std::make_shared<Observations>(seen) : nullptr});
}

}  // namespace krige
