#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>
#include "libkrige/core/metric.hpp"
#include "libkrige/core/ordering.hpp"
#include "libkrige/model/detail/closed_form.hpp"
#include "libkrige/model/detail/conditionals.hpp"
#include "libkrige/model/detail/exact_solver.hpp"
#include "libkrige/model/detail/likelihood.hpp"
#include "libkrige/model/detail/vecchia_solver.hpp"

namespace krige {

/// Kriges samples from one another: exactly, or each from its neighbours. Vecchia's closed form would not do,
/// as its error swamps the variance of a sample that has a large error of its own.
class SampleKriging {
 public:
  /// Exact.
  explicit SampleKriging(const OrderedSamples& ordered) : ordered_(ordered) {}
  /// From the neighbours in this metric.
  SampleKriging(const OrderedSamples& ordered, const Metric& metric);

  [[nodiscard]] bool is_exact() const { return !search_; }
  [[nodiscard]] const OrderedSearch& search() const { return *search_; }
  /// Whether it finds about the neighbours that this metric would.
  [[nodiscard]] bool serves(const Metric& metric) const { return is_exact() || metric.is_like(metric_); }

  enum class Without { kItself, kItsGroup };

  /// The trend for the calls of `predict` that follow.
  void estimate_trend(const Observations& observations, const Model& model);
  /// An answer for each of `rows`. Their neighbours are remembered. `buffers` may give each a radius in which
  /// all is left out. A sample that is left out with its group has an unknown shared error.
  LeftOut predict(const Observations& observations, const Model& model, const std::vector<Index>& rows,
                  Without without, const std::vector<double>& buffers = {});

 private:
  struct Neighbourhoods {
    std::vector<Index> rows;
    Without without;
    std::vector<double> buffers;
    std::size_t count;
    std::vector<Index> neighbours;
  };
  const Neighbourhoods& neighbourhoods(const std::vector<Index>& rows, Without without,
                                       const std::vector<double>& buffers);
  [[nodiscard]] bool solve(Conditionals conditionals, const Observations& observations,
                           const Neighbourhoods& found, std::size_t begin, std::size_t end,
                           LeftOut& out) const;

  const OrderedSamples& ordered_;
  ExactSolver exact_;
  Metric metric_;
  std::optional<OrderedSearch> search_;
  std::optional<VecchiaSolver> trend_solver_;
  TrendFit trend_;
  std::deque<Neighbourhoods> known_;
};

/// About `count` rows. The coarsest constrain long ranges, and a share of the rest constrains short ones.
std::vector<Index> coarse_and_fine_rows(const OrderedSearch& search, std::size_t count);
/// About `count` of so many rows, or all, at random but always the same.
std::vector<Index> some_rows(std::size_t size, std::size_t count);

}  // namespace krige
