#include "libkrige/model/detail/selection.hpp"

#include <cmath>
#include <utility>

#include <fmt/ranges.h>
#include "libkrige/model/detail/transform_choice.hpp"
#include "libkrige/model/detail/window_choice.hpp"

namespace krige {
namespace {

/// With fewer samples for each of its parameters than this, a richer model is not tried.
constexpr std::size_t kSamplesPerParameter = 5;
/// To overrule the likelihood, a kernel must lower the CRPS of left-out holes by this share, and by two
/// standard errors.
constexpr double kLeastGainBetweenHoles = 0.01;

class Chooser {
 public:
  explicit Chooser(Trials& trials)
      : trials_(trials),
        validator_(trials),
        dims_(trials.ordered.dims()),
        mixed_units_(trials.options.has_mixed_units(dims_)) {
    if (!has_gradients()) smoothnesses_.insert(smoothnesses_.begin(), 0.5);
  }

  const Trial& choose(std::vector<std::string>& notes) {
    best_ = &first_trial(notes);
    dispersion_ = validator_.dispersion(*best_);
    for (const double nu : smoothnesses_) {
      if (nu != kFirstSmoothness) consider(structure(nu) + nugget());
    }
    const bool is_anisotropic = try_anisotropy(*best_);
    if (is_anisotropic) try_other_smoothnesses();
    if (!mixed_units_ && can_afford(6)) try_two_structures(is_anisotropic);
    if (is_drilled()) try_deposit_scale();
    try_trend(notes);
    if (!has_gradients()) consider(nugget());
    if (is_drilled()) check_between_holes(notes);
    if (!has_gradients() && !mixed_units_ && !std::getenv("KNOLOCAL")) try_local_variance(notes);
    if (!has_gradients() && !trials_.options.transform)
      best_ = &guard_metal(trials_, validator_, *best_, notes);
    if (std::getenv("KDEBUG"))
      for (const Trial& t : trials_.all()) {
        const auto b = validator_.bias(t);
        const Scores s = krige::score(validator_.outcomes(t));
        std::string k;
        for (const Factor* f : t.model.kernel.factors())
          k += fmt::format(" {}{:.3g}[{:.3g}]{}",
                           f->decays() ? fmt::format("m{}:", f->exponent.number()) : "n", f->sill.number(),
                           fmt::join(f->ranges(), ","), f->local > 0 ? fmt::format("L{:.0f}", f->local) : "");
        fmt::print(
            stderr,
            "{} {:6} {:4} ll {:9.1f} crps {:.4g} rmse {:.4g} cov {:.3f} bias {:+.3f} {:.3f} {:.3f} {}\n",
            &t == best_ ? '*' : ' ', name_of(t.model.transform.kind), t.model.transform.lambda, score(t),
            s.crps, s.rmse, s.coverage, b.overall, b.by_region, b.by_grade, k);
      }
    return *best_;
  }

  [[nodiscard]] double score(const Trial& trial) const { return trial.score(dispersion_); }

 private:
  static constexpr double kFirstSmoothness = 1.5;

  [[nodiscard]] bool has_gradients() const { return !trials_.ordered.samples.sites.directions.empty(); }
  [[nodiscard]] bool is_drilled() const { return dims_ == 3 && !mixed_units_ && trials_.ordered.has_holes; }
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

  const Trial& consider(Model model) {
    model.jitter = 0;
    const Trial& trial = trials_.add(model, score(*best_), best_);
    if (score(trial) > score(*best_)) best_ = &trial;
    return trial;
  }

  const Trial& consider(const Kernel& kernel) {
    return consider(Model{adapted(kernel), best_->model.trend, best_->model.transform});
  }

  /// Frees the axes of a trial's structures. Says whether that made a new best.
  bool try_anisotropy(const Trial& from) {
    Kernel kernel = from.model.kernel;
    const std::vector<Factor*> factors = kernel.factors();
    const std::size_t each = dims_ == 2 ? 4 : 7;
    if (mixed_units_ || dims_ == 1 || !can_afford((factors.size() - 1) * each + 2)) return false;
    for (std::size_t i = 0; i + 1 < factors.size(); ++i) factors[i]->anisotropic = true;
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

  /// A second structure is often needed by, or stands in for, anisotropy; so the best pair is also tried with
  /// it.
  void try_two_structures(bool is_anisotropic) {
    const Trial* pair = nullptr;
    for (const auto& [first, second] : {std::pair{0.5, 1.5}, std::pair{1.5, 1.5}, std::pair{0.5, 0.5}}) {
      if (first < smoothnesses_.front()) continue;
      const Trial& trial = consider(structure(first) + structure(second) + nugget());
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
    kernel.parts.insert(kernel.parts.end() - 1, std::move(structure));
    return kernel;
  }

  /// Short composites can use up both structures on what is seen along the holes.
  void try_deposit_scale() {
    const Kernel kernel = best_->model.kernel;
    const auto is_wide = [&](const Factor* factor) { return longest_range(*factor) > extent_ / 2; };
    if (!can_afford(15) || std::ranges::any_of(kernel.factors(), is_wide)) return;
    consider(with_structure(kernel, regional_structure(kernel)));
  }

  /// The longest structure keeps one sill, since it stands for the local mean.
  void try_local_variance(std::vector<std::string>& notes) {
    if (best_->model.kernel.is_noise()) return;
    const double window = choose_window(trials_, *best_);
    if (window == 0) return;
    Model model = best_->model;
    if (model.kernel.parts.size() == 2)
      model.kernel = adapted(with_structure(model.kernel, regional_structure(model.kernel)));
    const std::vector<Factor*> factors = model.kernel.factors();
    const Factor* longest =
        std::ranges::max(factors, {}, [](const Factor* factor) { return longest_range(*factor); });
    for (Factor* factor : factors) factor->local = factor == longest && !std::getenv("KALL") ? 0 : window;
    // Its likelihood flatters it, as each sample helps to set its own variance.
    const Trial& trial = trials_.add(model, -HUGE_VAL, best_);
    if (validator_.is_clearly_better(*best_, trial, 0)) return;
    best_ = &trial;
    notes.push_back(
        fmt::format("The ground is calmer in some parts than in others, so the sill and nugget follow it, "
                    "over distances of about {:.3g}.",
                    window));
  }

  /// The likelihood is dominated by downhole pairs, and can mistake a few rich holes in one direction for
  /// anisotropy. Blocks lie between holes, so the choice is the likeliest kernel that none beats there.
  void check_between_holes(std::vector<std::string>& notes) {
    std::vector<const Trial*> rivals;
    for (const Trial& trial : trials_.all()) {
      if (trial.model.transform == best_->model.transform) rivals.push_back(&trial);
    }
    const Trial& sharpest =
        **std::ranges::min_element(rivals, {}, [&](const Trial* trial) { return validator_.crps(*trial); });
    const auto is_beaten = [&](const Trial* trial) {
      return validator_.is_clearly_better(sharpest, *trial, kLeastGainBetweenHoles);
    };
    if (!is_beaten(best_)) return;
    std::erase_if(rivals, is_beaten);
    const Trial* likeliest = std::exchange(
        best_, *std::ranges::max_element(rivals, {}, [&](const Trial* trial) { return score(*trial); }));
    notes.push_back(fmt::format(
        "A likelier kernel was passed over: with whole holes left out, its error (CRPS) was {:.0f}% higher.",
        100 * (validator_.crps(*likeliest) / validator_.crps(*best_) - 1)));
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
  CrossValidator validator_;
  double dispersion_ = 1;
  std::size_t dims_;
  bool mixed_units_;
  double extent_ = extent_about_centre(trials_.ordered.samples.sites.places);
  std::vector<double> smoothnesses_{1.5, 2.5};
  const Trial* best_ = nullptr;
};

}  // namespace

Selection choose_model(Trials& trials, std::vector<std::string>& notes) {
  Chooser chooser(trials);
  const Trial& best = chooser.choose(notes);
  const auto is_scores = [](const Trial& trial) {
    return trial.model.transform.kind == Transform::Kind::kNormalScore;
  };
  std::vector<Candidate> ranked;
  for (const Trial& trial : trials.all()) {
    // One that scored higher was overruled by cross-validation.
    const double shortfall = chooser.score(best) - chooser.score(trial);
    if (&trial == &best || is_scores(trial) != is_scores(best) || shortfall < 0) continue;
    ranked.push_back({trial.model, shortfall});
    ranked.back().model.kernel = freeze(trial.model.kernel);
  }
  std::ranges::stable_sort(ranked, {}, &Candidate::shortfall);
  return {&best, ranked};
}

}  // namespace krige
