#pragma once

#include <functional>
#include "libkrige/estimate/posterior.hpp"

namespace krige {

/// The model of one variable in one domain.
struct Component {
  static constexpr int kAny = -1;

  Model model;
  int domain = kAny;
  int variable = kAny;

  /// The sites that are in its domain and of its variable. Sites that name none are of the first.
  [[nodiscard]] std::vector<Index> rows_of(const Sites& sites) const;
};

/// The sites that get a prediction: those with every drift, and in some domain.
std::vector<Index> rows_with_a_model(const Sites& sites);

/// Lists with a number for each site.
using Columns = std::vector<std::vector<double>>;

/// Asks `answer` for `width` lists about each component's sites, and puts them together. A site of no
/// component gets NaN, as do those of a list that is left empty.
Columns by_component(std::span<const Component> components, const Sites& sites, std::size_t width,
                     const std::function<Columns(std::size_t component, const Sites&)>& answer);

/// A posterior for each of some components, from its own samples alone. Each site belongs wholly to one, so
/// the boundaries between domains are hard. Predictions, realisations, block models and plans all take one.
/// It is immutable, and threads may share it.
class Mixture {
 public:
  Mixture(const Posterior& only)
      : components_{{only.model()}}, posteriors_{only} {}  // NOLINT: a mixture of one
  /// Each component needs a sample.
  Mixture(std::vector<Component> components, const Samples& samples, const PosteriorOptions& options = {});

  [[nodiscard]] std::size_t size() const { return posteriors_.size(); }
  const Posterior& operator[](std::size_t component) const { return posteriors_[component]; }
  [[nodiscard]] std::span<const Posterior> posteriors() const { return posteriors_; }
  [[nodiscard]] std::span<const Component> components() const { return components_; }
  [[nodiscard]] std::vector<Index> rows_of(std::size_t component, const Sites& sites) const {
    return components_[component].rows_of(sites);
  }

  [[nodiscard]] bool is_exact() const;
  /// The largest jitter that a solve has needed beyond its model's own, or 0. Tell the user of it.
  [[nodiscard]] double added_jitter() const;

 private:
  std::vector<Component> components_;
  std::vector<Posterior> posteriors_;
};

/// Whether one component serves all the sites, so that they need not be split.
bool is_undivided(std::span<const Component> components, const Sites& sites);

}  // namespace krige
