#include "libkrige/model/choice/selection.hpp"

#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "libkrige/geometry/probes.hpp"
#include "libkrige/kernel/unknowns.hpp"
#include "libkrige/model/choice/calibration.hpp"
#include "libkrige/model/choice/transform_choice.hpp"
#include "libkrige/model/choice/window_choice.hpp"

namespace krige {
namespace {

/// With fewer samples for each of its parameters than this, a richer model is not tried.
constexpr std::size_t kSamplesPerParameter = 5;
/// To overrule the likelihood, a kernel must lower the CRPS of left-out samples by this share, and by two
/// standard errors.
constexpr double kLeastGainInGaps = 0.01;

/// A rival that is less likely than this, against the winner, has no part in the average.
constexpr double kLeastOdds = 0.2;
constexpr std::size_t kMostRivals = 2;
/// A local variance must lower the CRPS by this share.
constexpr double kLeastLocalCrpsGain = 0.003;

constexpr std::size_t kTestedOnMap = 4000;
constexpr std::size_t kTestedInGaps = 1500;
constexpr std::ptrdiff_t kFewestSources = 3;

class Chooser {
 public:
  explicit Chooser(Trials& trials)
      : trials_(trials),
        dims_(trials.ordered.dims()),
        mixed_units_(trials.options.has_mixed_units(dims_)),
        footprint_(mixed_units_ || has_gradients()
                       ? nullptr
                       : std::make_unique<Footprint>(trials.ordered.samples.sites.places)),
        validator_(trials, footprint_.get(),
                   footprint_ ? distances_of_cells(*footprint_) : std::vector<double>(), kTestedOnMap) {
    if (!has_gradients()) smoothnesses_.insert(smoothnesses_.begin(), 0.5);
  }

  const Trial& choose(std::vector<std::string>& notes) {
    best_ = &first_trial(notes);
    dispersion_ = validator_.dispersion(*best_);
    if (!is_drilled()) try_shared_error(notes);
    for (const double nu : smoothnesses_) {
      if (nu != kFirstSmoothness) consider(structure(nu) + errors_);
    }
    const bool is_anisotropic = try_anisotropy(*best_);
    if (is_anisotropic) try_other_smoothnesses();
    if (!mixed_units_ && can_afford(6)) try_two_structures(is_anisotropic);
    const bool is_crowded =
        is_drilled() || validator_.has_buffers() || !trials_.ordered.crowding_groups.empty();
    const std::vector<double> gaps = footprint_ ? distances_in_gaps(*footprint_) : std::vector<double>();
    if (is_crowded || !gaps.empty()) try_deposit_scale();
    if (!mixed_units_) try_very_smooth();
    try_trend(notes);
    if (!has_gradients()) consider(nugget());
    if (is_crowded) check_at_map_distances(notes);
    if (!gaps.empty()) check_in_gaps(gaps, notes);
    if (is_drilled()) try_shared_error(notes);
    likeliest_stationary_ = best_;
    if (!has_gradients() && !mixed_units_) try_local_variance(notes);
    if (!has_gradients() && !trials_.options.transform)
      best_ = &guard_metal(trials_, validator_, *best_, notes);
    return *best_;
  }

  [[nodiscard]] double score(const Trial& trial) const { return trial.score(dispersion_); }

  /// The factor on the winner's sills.
  double inflation() {
    if (mixed_units_ || has_gradients()) return 1;
    const auto is_used = [](const DriftCurve& curve) { return !curve.is_flat(); };
    const auto parameters =
        unknowns(best_->model.kernel).size() +
        static_cast<std::size_t>(std::ranges::count_if(best_->model.trend.curves, is_used)) +
        (best_->model.kernel.local_window() > 0 ? 2 : 0);
    return validator_.calibration(*best_) * doubt_factor(parameters, trials_.observations_of(*best_));
  }

  /// Gives the kernels that are nearly as likely as the winner their Akaike weights, unless left-out samples
  /// refute them.
  void weigh_rivals(std::vector<Candidate>& ranked, std::span<const Trial* const> trials) {
    const Model& winner = best_->model;
    if (trials_.ordered.size() > kMostFittedExactly || winner.kernel.is_noise() || mixed_units_) return;
    double total = 1;
    for (std::size_t k = 0, taken = 0; k < ranked.size() && taken < kMostRivals; ++k) {
      const Model& model = ranked[k].model;
      const double odds = std::exp(score(*trials[k]) - score(*likeliest_stationary_));
      if (odds < kLeastOdds || odds > 1 || trials[k] == likeliest_stationary_ || !is_comparable(*trials[k]) ||
          model.trend != winner.trend || model.kernel.local_window() > 0 ||
          validator_.is_clearly_better(*likeliest_stationary_, *trials[k], 0))
        continue;
      total += ranked[k].weight = odds;
      ++taken;
    }
    for (Candidate& each : ranked) each.weight /= total;
  }

 private:
  static constexpr double kFirstSmoothness = 1.5;

  [[nodiscard]] bool has_gradients() const { return !trials_.ordered.samples.sites.directions.empty(); }
  [[nodiscard]] bool is_drilled() const { return dims_ == 3 && !mixed_units_ && trials_.ordered.has_holes; }
  /// Without a shared error, a model would predict that of a left-out sample from the rest of its line.
  [[nodiscard]] bool is_comparable(const Trial& trial) const {
    return trial.model.transform == best_->model.transform &&
           (trial.model.kernel.shared_sill() > 0) == (best_->model.kernel.shared_sill() > 0);
  }
  [[nodiscard]] Kernel structure(double nu) const { return matern({.nu = nu, .anisotropic = mixed_units_}); }
  [[nodiscard]] bool can_afford(std::size_t parameters) const {
    return trials_.ordered.place_count() >= kSamplesPerParameter * parameters;
  }
  [[nodiscard]] Kernel adapted(const Kernel& kernel) const {
    std::vector<std::string> unused;
    return adapt_kernel(kernel, trials_.ordered, mixed_units_, unused);
  }

  const Trial& first_trial(std::vector<std::string>& notes) {
    const FitOptions& options = trials_.options;
    const Samples& samples = trials_.ordered.samples;
    const Model model{adapted(structure(kFirstSmoothness) + nugget()), screening_trend(options),
                      make_transform(options.transform.value_or(Transform::Kind::kNone), samples, options)};
    if (options.transform || has_gradients()) return fit_transform(trials_, model);
    return choose_transform(trials_, validator_, model, notes);
  }

  const Trial& consider(Model model, bool must_beat = true) {
    model.jitter = 0;
    const Trial& trial = trials_.add(model, must_beat ? score(*best_) : -HUGE_VAL, best_);
    if (score(trial) > score(*best_)) best_ = &trial;
    return trial;
  }

  const Trial& consider(const Kernel& kernel, bool must_beat = true) {
    return consider(Model{adapted(kernel), best_->model.trend, best_->model.transform}, must_beat);
  }

  /// Frees the axes of a trial's structures. Says whether that made a new best.
  bool try_anisotropy(const Trial& from) {
    Kernel kernel = from.model.kernel;
    std::vector<Factor*> factors = kernel.factors();
    std::erase_if(factors, [](const Factor* factor) { return factor->is_error(); });
    const std::size_t each = dims_ == 2 ? 4 : 7;
    if (mixed_units_ || dims_ == 1 || !can_afford(factors.size() * each + 2)) return false;
    for (Factor* factor : factors) factor->anisotropic = true;
    const Trial& trial = consider(kernel);
    return &trial == best_;
  }

  void try_other_smoothnesses() {
    const Model from = best_->model;
    const double current = from.kernel.factors()[0]->exponent.number();
    for (const double nu : smoothnesses_) {
      if (std::abs(nu - current) != 1) continue;
      Model model = from;
      model.kernel.factors()[0]->exponent = nu;
      consider(model);
    }
  }

  /// Ground that is measured all but exactly, as a horizon is, can show that it is smoother than the usual
  /// kernels allow. That matters most where it is extrapolated, as it is up to a fault or a domain's edge.
  void try_very_smooth() {
    constexpr double kVerySmooth = 5;
    constexpr double kMostNuggetShare = 1e-4;
    const std::vector<const Factor*> factors = best_->model.kernel.factors();
    if (factors[0]->shape != Shape::kMatern || factors[0]->exponent.number() != smoothnesses_.back() ||
        factors.back()->sill.number() > kMostNuggetShare * factors[0]->sill.number() ||
        !trials_.ordered.crowding_groups.empty())
      return;
    consider(structure(kVerySmooth) + errors_);
  }

  /// A second structure is often needed by, or stands in for, anisotropy; so the best pair is also tried with
  /// it.
  void try_two_structures(bool is_anisotropic) {
    const Trial* pair = nullptr;
    for (const auto& [first, second] : {std::pair{0.5, 1.5}, std::pair{1.5, 1.5}, std::pair{0.5, 0.5}}) {
      if (first < smoothnesses_.front()) continue;
      const Trial& trial = consider(structure(first) + structure(second) + errors_);
      if (pair == nullptr || score(trial) > score(*pair)) pair = &trial;
    }
    if (is_anisotropic || pair == best_) try_anisotropy(*pair);
    if (!is_drilled() || !can_afford(13)) return;
    // A structure shorter than the holes' spacing is seen only along them, which says little of its axes.
    Kernel kernel = pair->model.kernel;
    const std::vector<Factor*> factors = kernel.factors();
    factors[factors[0]->ranges()[0] > factors[1]->ranges()[0] ? 0 : 1]->anisotropic = true;
    consider(kernel);
  }

  /// A structure as wide as the deposit. Through it the mean follows the ground, where it would return to
  /// that of all holes.
  [[nodiscard]] Kernel regional_structure(const Kernel& beside) const {
    double sill = 0;
    for (const Factor* factor : beside.factors()) sill += factor->sill.number();
    return matern({.sill = fitted(sill / 4), .range = {fitted(extent_ / 2, 2)}, .nu = 0.5});
  }
  [[nodiscard]] static double longest_range(const Factor& factor) {
    return factor.decays() ? std::ranges::max(factor.ranges()) : 0;
  }
  [[nodiscard]] static Kernel with_structure(Kernel kernel, Kernel structure) {
    if (kernel.parts.empty()) return std::move(structure) + kernel;
    kernel.parts.insert(
        std::ranges::find_if(kernel.parts, [](const Kernel& part) { return part.factor.is_error(); }),
        std::move(structure));
    return kernel;
  }

  /// A contour has one value by design, and that is no error.
  void try_shared_error(std::vector<std::string>& notes) {
    const Samples& samples = trials_.ordered.samples;
    std::map<int, std::set<double>> values;
    for (std::size_t i = 0; i < samples.sites.sources.size(); ++i) {
      if (samples.sites.sources[i] >= 0) values[samples.sites.sources[i]].insert(samples.values[i]);
    }
    const auto varied =
        std::ranges::count_if(values, [](const auto& source) { return source.second.size() > 3; });
    if (varied < kFewestSources || (!is_drilled() && 4 * varied < 3 * std::ssize(values)) ||
        best_->model.kernel.is_noise())
      return;
    const Trial* without = best_;
    const Trial& with = consider(with_structure(best_->model.kernel, shared()), is_drilled());
    // Lines seldom level exactly, so there the term stays unless the data speak against it. A hole's own
    // level is more often geology.
    const bool stays = is_drilled() ? best_ == &with && validator_.is_clearly_better(with, *without, 0)
                                    : with.log_likelihood > without->log_likelihood - 1;
    best_ = stays ? &with : without;
    if (!stays) return;
    errors_ = shared() + nugget();
    notes.emplace_back(
        "The samples of each line, hole or batch share an error, which the estimates leave out.");
  }

  /// Short composites and dense lines can use up both structures on what is seen along them.
  void try_deposit_scale() {
    const Kernel kernel = best_->model.kernel;
    const auto is_wide = [&](const Factor* factor) { return longest_range(*factor) > extent_ / 2; };
    if (!can_afford(15) || kernel.is_noise() || std::ranges::any_of(kernel.factors(), is_wide)) return;
    consider(with_structure(kernel, regional_structure(kernel)));
  }

  /// The longest structure keeps one sill, since it stands for the local mean.
  void try_local_variance(std::vector<std::string>& notes) {
    if (best_->model.kernel.is_noise()) return;
    const double window = choose_window(trials_, *best_);
    if (window == 0) return;
    Model model = best_->model;
    const bool has_several = std::ranges::count_if(model.kernel.factors(), &Factor::decays) > 1;
    if (!has_several) model.kernel = adapted(with_structure(model.kernel, regional_structure(model.kernel)));
    const std::vector<Factor*> factors = model.kernel.factors();
    const Factor* longest =
        std::ranges::max(factors, {}, [](const Factor* factor) { return longest_range(*factor); });
    for (Factor* factor : factors)
      factor->local = factor == longest || factor->shape == Shape::kShared ? 0 : window;
    // Fitted again, it could be no rougher than the calmest ground.
    for (Kernel& part : model.kernel.parts)
      part = &part.factor == longest && has_several ? freeze(part) : part;
    // Its likelihood flatters it, as each sample helps to set its own variance.
    const Trial& trial = trials_.add(model, -HUGE_VAL, best_);
    if (validator_.crps(trial) > (1 - kLeastLocalCrpsGain) * validator_.crps(*best_)) return;
    best_ = &trial;
    notes.push_back(
        fmt::format("The ground is calmer in some parts than in others, so the sill and nugget follow it, "
                    "over distances of about {:.3g}.",
                    window));
  }

  /// The likelihood hears mostly pairs along a hole or a line, or within a cluster. Cells lie between those,
  /// so the choice is the likeliest kernel that none beats there.
  void check_at_map_distances(std::vector<std::string>& notes) {
    keep_unbeaten(
        validator_, [](const Trial& /*any*/) { return true; }, "at the distances of a map", notes);
  }

  /// The same across wide gaps, among the kernels that map about as well as the best.
  void check_in_gaps(std::span<const double> gaps, std::vector<std::string>& notes) {
    constexpr double kNearInLikelihood = 0.01;  // For each sample.
    CrossValidator in_gaps(trials_, footprint_.get(), gaps, kTestedInGaps);
    const double least =
        score(*best_) - kNearInLikelihood * static_cast<double>(trials_.fitter.screening_rows().size());
    keep_unbeaten(
        in_gaps,
        [&](const Trial& trial) {
          return score(trial) >= least &&
                 validator_.crps(trial) <= (1 + kLeastGainInGaps) * validator_.crps(*best_);
        },
        "across the wide gaps", notes);
  }

  void keep_unbeaten(CrossValidator& validator, const std::function<bool(const Trial&)>& may_serve,
                     std::string_view where, std::vector<std::string>& notes) {
    std::vector<const Trial*> rivals;
    for (const Trial& trial : trials_.all()) {
      if (&trial == best_ || (is_comparable(trial) && may_serve(trial))) rivals.push_back(&trial);
    }
    if (rivals.size() == 1) return;
    const Trial& sharpest =
        **std::ranges::min_element(rivals, {}, [&](const Trial* trial) { return validator.crps(*trial); });
    const auto is_beaten = [&](const Trial* trial) {
      return validator.is_clearly_better(sharpest, *trial, kLeastGainInGaps);
    };
    if (!is_beaten(best_)) return;
    std::erase_if(rivals, is_beaten);
    const Trial* likeliest = std::exchange(
        best_, *std::ranges::max_element(rivals, {}, [&](const Trial* trial) { return score(*trial); }));
    notes.push_back(fmt::format("A likelier kernel was passed over: {}, its error (CRPS) was {:.0f}% higher.",
                                where, 100 * (validator.crps(*likeliest) / validator.crps(*best_) - 1)));
  }

  /// A trend extrapolates badly if it is quadratic, is under a transform, or slopes across a thin strip of
  /// samples or down holes. There a long range serves instead.
  void try_trend(std::vector<std::string>& notes) {
    if (is_drilled() && !trials_.options.trend_degree && !trials_.options.mean)
      return notes.push_back("For drillholes the mean is taken as constant (--trend).");
    const bool is_plain = best_->model.transform.kind == Transform::Kind::kNone;
    if (!is_plain || is_thin(trials_.ordered.samples.sites.places)) return;
    if (trials_.options.trend_degree || trials_.options.mean || mixed_units_ || !can_afford(dims_ + 4))
      return;
    Model model = best_->model;
    model.trend.degree = 1;
    consider(model);
  }

  Trials& trials_;
  std::size_t dims_;
  bool mixed_units_;
  std::unique_ptr<Footprint> footprint_;  ///< Null where distances mean nothing.
  CrossValidator validator_;
  double dispersion_ = 1;
  double extent_ = extent_about_centre(trials_.ordered.samples.sites.places);
  std::vector<double> smoothnesses_{1.5, 2.5};
  Kernel errors_ = nugget();
  const Trial* best_ = nullptr;
  const Trial* likeliest_stationary_ = nullptr;
};

}  // namespace

Selection choose_model(Trials& trials, std::vector<std::string>& notes) {
  Chooser chooser(trials);
  const Trial& best = chooser.choose(notes);
  const auto is_scores = [](const Trial& trial) {
    return trial.model.transform.kind == Transform::Kind::kNormalScore;
  };
  std::vector<const Trial*> others;
  for (const Trial& trial : trials.all()) {
    // One that scored higher was overruled by cross-validation.
    if (&trial != &best && is_scores(trial) == is_scores(best) && chooser.score(trial) <= chooser.score(best))
      others.push_back(&trial);
  }
  std::ranges::stable_sort(others, std::greater(), [&](const Trial* trial) { return chooser.score(*trial); });
  std::vector<Candidate> ranked;
  for (const Trial* trial : others) {
    ranked.push_back({trial->model, chooser.score(best) - chooser.score(*trial)});
    ranked.back().model.kernel = freeze(trial->model.kernel);
  }
  chooser.weigh_rivals(ranked, others);
  return {&best, ranked, chooser.inflation()};
}

}  // namespace krige
