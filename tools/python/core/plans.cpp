#include "libkrige/plan/plan.hpp"
#include "tools/krige/plan_flags.hpp"
#include "tools/python/core/bindings.hpp"

namespace krige::python {
namespace {

auto plan_candidates(const Posterior& posterior, const Sites& sites, std::optional<std::vector<double>> costs,
                     const Sites& blocks, std::vector<double> weights, const std::optional<Sites>& pending,
                     const Flags& flags, std::uint64_t seed) {
  cli::Verb verb("recommend", "", "");
  RecommendOptions request;
  cli::add_recommend_flags(verb, request);
  read_flags(verb, flags);
  if (costs) request.cost = "costs";
  PlanOptions options = plan_options(request, {.command = {}, .seed = seed, .progress = heed_signals});
  if (pending) options.pending.samples = *pending;
  Candidates candidates{sites};
  if (costs) candidates.costs = std::move(*costs);
  Plan plan = plan_holes(posterior, candidates, {blocks, std::move(weights)}, options);
  return std::tuple(std::string(plan.criterion->name), std::move(plan.holes), std::move(plan.warnings));
}

}  // namespace

void bind_plans(py::module_& module) {
  py::class_<PlannedHole>(module, "Hole")
      .def_readonly("candidate", &PlannedHole::candidate)
      .def_readonly("score", &PlannedHole::score)
      .def_readonly("cost", &PlannedHole::cost)
      .def_readonly("mean", &PlannedHole::mean)
      .def_readonly("variance", &PlannedHole::variance)
      .def_readonly("reason", &PlannedHole::reason);
  module.def("plan", plan_candidates, Work());
}

}  // namespace krige::python
