#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libkrige/core/samples.hpp"

namespace krige {

class Faults;

constexpr std::size_t kMostTrendTerms = 500;

/// The shape of a drift's effect on the mean, in the transform's units. Its size is a coefficient of the
/// trend.
struct DriftCurve {
  /// Linear between the knots, and constant beyond them. Both are empty if the drift adds nothing.
  std::vector<double> knots{}, effects{};
  /// Where its values are codes of classes: what each adds. They rise, and any other code adds nothing.
  std::vector<double> codes{}, class_effects{};

  bool operator==(const DriftCurve&) const = default;
  [[nodiscard]] bool is_flat() const { return knots.empty() && codes.empty(); }
  [[nodiscard]] double at(double drift) const;
};

/// The random field's mean. The samples' drifts and batches always add terms to it.
struct Trend {
  int degree = 0;  ///< 0 for a constant (ordinary kriging), 1 for linear, 2 for quadratic.
  /// Known, in the data's units: simple kriging.
  std::optional<double> mean{};
  std::vector<DriftCurve> curves{};  ///< One for each drift. With none, they enter linearly.
  /// The batch at whose level sites with no batch are predicted. By default it is the batches' average.
  std::optional<int> reference{};
  /// Under co-kriging, the variable of a site that names none. Each other variable has a mean of its own.
  std::optional<int> variable{};
  /// The mean steps across each by its own throw, and the covariance is cut there too.
  std::shared_ptr<const Faults> faults{};

  bool operator==(const Trend&) const = default;
};

/// The trend's terms for one set of samples: centred, scaled, and without any that the rest already explain.
class TrendBasis {
 public:
  enum class Kind { kConstant, kLinear, kQuadratic, kDrift, kVariable, kBatch, kThrow };
  struct Term {
    Kind kind;
    std::size_t first = 0;   ///< A coordinate, drift or batch.
    std::size_t second = 0;  ///< A quadratic term's other coordinate; the batch that a batch is set against.
    double centre = 0;       ///< Of a drift.
    double scale = 1;
  };

  TrendBasis(const Trend& trend, const Sites& samples);

  [[nodiscard]] std::size_t size() const { return terms_.size(); }
  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  [[nodiscard]] const std::vector<Term>& dropped() const { return dropped_; }

  /// Throws unless the sites are sound, and have the samples' coordinates and drifts.
  void check(const Sites& sites) const;
  /// Each term at site `i`: its value, gradient or block average.
  void evaluate(const Sites& sites, std::size_t i, double* out) const;

 private:
  void add_terms(const Trend& trend, const Sites& samples);
  void add_throws(const Sites& samples);
  void drop_dependent_terms(const Sites& samples);
  [[nodiscard]] double evaluate(const Term& term, const Sites& sites, std::size_t i) const;

  std::vector<double> centre_;
  std::size_t drifts_;
  std::vector<DriftCurve> curves_;
  int reference_;
  std::shared_ptr<const Faults> faults_;
  std::vector<Term> terms_;
  std::vector<Term> dropped_;
};

/// What to call things in sentences. Any list may be empty.
struct Names {
  std::string value = "the value";
  std::vector<std::string> coordinates{};
  std::vector<std::string> drifts{};
  std::vector<std::string> batches{};
};

std::string name_of(const TrendBasis::Term& term, const Names& names);

}  // namespace krige
