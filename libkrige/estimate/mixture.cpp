#include "libkrige/estimate/mixture.hpp"

#include <algorithm>
#include <cmath>

namespace krige {
namespace {

bool takes_all(int wanted, const std::vector<int>& given) {
  return wanted == Component::kAny || (wanted == 0 && given.empty());
}

bool overlap(int a, int b) { return a == b || a == Component::kAny || b == Component::kAny; }

}  // namespace

bool is_undivided(std::span<const Component> components, const Sites& sites) {
  return components.size() == 1 && takes_all(components[0].domain, sites.domains) &&
         takes_all(components[0].variable, sites.variables);
}

std::vector<Index> Component::rows_of(const Sites& sites) const {
  sites.check();
  std::vector<Index> rows = all_rows(sites.size());
  const auto keep = [&](int wanted, const std::vector<int>& given, const char* what) {
    if (takes_all(wanted, given) || rows.empty()) return;
    if (given.empty()) throw Error("The model has several {}, so each site needs one.", what);
    std::erase_if(rows, [&](Index i) { return given[i] != wanted; });
  };
  keep(domain, sites.domains, "domains");
  keep(variable, sites.variables, "variables");
  return rows;
}

std::vector<Index> rows_with_a_model(const Sites& sites) {
  sites.check();
  std::vector<Index> rows = all_rows(sites.size());
  if (!sites.domains.empty()) std::erase_if(rows, [&](Index row) { return sites.domains[row] < 0; });
  for (const auto& drift : sites.drifts)
    std::erase_if(rows, [&](Index row) { return std::isnan(drift[row]); });
  return rows;
}

Columns by_component(std::span<const Component> components, const Sites& sites, std::size_t width,
                     const std::function<Columns(std::size_t component, const Sites&)>& answer) {
  if (is_undivided(components, sites)) return answer(0, sites);
  Columns all(width, std::vector<double>(sites.size(), NAN));
  for (std::size_t c = 0; c < components.size(); ++c) {
    const std::vector<Index> rows = components[c].rows_of(sites);
    if (rows.empty()) continue;
    const Columns some = answer(c, sites.subset(rows));
    for (std::size_t k = 0; k < width; ++k) {
      for (std::size_t i = 0; i < some[k].size(); ++i) all[k][rows[i]] = some[k][i];
    }
  }
  return all;
}

Mixture::Mixture(std::vector<Component> components, const Samples& samples, const PosteriorOptions& options)
    : components_(std::move(components)) {
  if (components_.empty()) throw Error("A mixture needs at least one component.");
  if (is_undivided(components_, samples.sites)) {
    posteriors_.emplace_back(components_[0].model, samples, options);
    return;
  }
  samples.check();
  for (const Component& component : components_) {
    const auto is_same = [&](const Component& other) {
      return overlap(other.domain, component.domain) && overlap(other.variable, component.variable);
    };
    if (std::ranges::count_if(components_, is_same) > 1)
      throw Error("Two components share a domain and a variable. Give each its own.");
    posteriors_.emplace_back(component.model, samples.subset(component.rows_of(samples.sites)), options);
  }
}

bool Mixture::is_exact() const { return std::ranges::all_of(posteriors_, &Posterior::is_exact); }

double Mixture::added_jitter() const {
  double jitter = 0;
  for (const Posterior& each : posteriors_)
    jitter = std::max(jitter, each.jitter() > each.model().jitter ? each.jitter() : 0);
  return jitter;
}

}  // namespace krige
