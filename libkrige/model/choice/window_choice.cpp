#include "libkrige/model/choice/window_choice.hpp"

#include <cmath>
#include "libkrige/core/statistics.hpp"
#include "libkrige/geometry/footprint.hpp"
#include "libkrige/kernel/axes.hpp"
#include "libkrige/kernel/local_variance.hpp"
#include "libkrige/model/detail/settling.hpp"

namespace krige {
namespace {

constexpr std::size_t kFewestForLocalVariance = 50;
/// In log-likelihood: this much in all, and this much more for each sample, as neighbours' errors are alike
/// in size even under one variance.
constexpr double kLeastLocalGain = 3;
constexpr double kLeastLocalGainEach = 0.01;
}  // namespace

double choose_window(Trials& trials, const Trial& trial) {
  const OrderedSamples& ordered = trials.ordered;
  const Kernel& kernel = trial.model.kernel;
  if (ordered.place_count() < kFewestForLocalVariance) return 0;
  const SquaredErrors errors(
      trials.observations_of(trial), trial.model,
      trials.fitter.kriging_in(neighbour_metric(kernel, ordered.dims(), ordered.spacing)));
  if (errors.rows.size() < kFewestForLocalVariance) return 0;
  const std::vector<int> groups = pick(ordered.samples.groups, errors.rows);
  const double spacing = Footprint(pick(ordered.samples.sites.places, errors.rows)).spacing();
  double best = 0;
  double most = kLeastLocalGain + kLeastLocalGainEach * static_cast<double>(errors.rows.size());
  for (const double spacings : {0.5, 1.0, 2.0, 4.0, 8.0}) {
    const double unit = power_of_ten_below(spacings * spacing, -2);
    // Dividing by a whole power of ten gives the number that its three digits stand for.
    const double digits = std::round(spacings * spacing / unit);
    const double window = unit < 1 ? digits / std::round(1 / unit) : digits * unit;
    if (!(window > 0)) break;
    const auto field = errors.field(ordered, kernel, window);
    const std::vector<double> variances = field->without_own_group(groups);
    double gain = 0;
    for (std::size_t i = 0; i < variances.size(); ++i)
      gain += (field->squares()[i] * (1 - 1 / variances[i]) - std::log(variances[i])) / 2;
    if (gain > most) best = window;
    most = std::max(most, gain);
  }
  return best;
}

}  // namespace krige
