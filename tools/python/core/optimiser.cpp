#include "libkrige/plan/black_box.hpp"
#include "libkrige/project/model_record.hpp"
#include "tools/python/core/bindings.hpp"

namespace krige::python {
namespace {

/// The value, the gradient, and why the evaluation failed if it did.
using Answer = std::tuple<double, std::vector<double>, std::string>;

/// Carries Ctrl-C past `optimise`, which takes any standard exception for a failed evaluation.
struct Stopped {
  std::exception_ptr cause;
};

OptimiseOptions make_options(bool minimise, const std::string& search, const std::string& criterion,
                             std::optional<std::size_t> initial, std::size_t budget, std::uint64_t seed) {
  const auto kind =
      static_cast<Search>(position_of(search, {"kriging", "random", "grid", "response-surface"}));
  return {minimise, kind, criterion, initial, budget, seed, heed_signals};
}

BestFound optimise_function(const py::function& function, const std::vector<Bound>& bounds,
                            const OptimiseOptions& options) {
  const auto evaluate = [&](std::span<const double> place) {
    const py::gil_scoped_acquire held;
    Answer answer;
    try {
      answer = function(std::vector(place.begin(), place.end())).cast<Answer>();
    } catch (const py::error_already_set&) {
      throw Stopped{std::current_exception()};
    }
    const auto& [value, gradient, failure] = answer;
    if (!failure.empty()) throw std::runtime_error(failure);
    return Reading(value, gradient);
  };
  try {
    return optimise(evaluate, bounds, options.budget, options);
  } catch (const Stopped& stopped) {
    std::rethrow_exception(stopped.cause);
  }
}

void tell_answer(Optimiser& optimiser, const std::vector<double>& place, const Answer& answer) {
  const auto& [value, gradient, failure] = answer;
  optimiser.tell(place, {value, gradient}, failure);
}

}  // namespace

void bind_optimiser(py::module_& module) {
  py::class_<Bound>(module, "Bound").def(py::init<double, double, bool, bool, std::string>());
  py::class_<OptimiseOptions>(module, "OptimiseOptions").def(py::init(&make_options));
  py::class_<Experiment>(module, "Experiment")
      .def_readonly("place", &Experiment::place)
      .def_property_readonly("value", [](const Experiment& self) { return self.reading.value; })
      .def_readonly("failure", &Experiment::failure);
  py::class_<BestFound>(module, "BestFound")
      .def_readonly("place", &BestFound::place)
      .def_readonly("value", &BestFound::value)
      .def_readonly("evaluations", &BestFound::evaluations);
  py::class_<Optimiser>(module, "Optimiser")
      .def(py::init<std::vector<Bound>, OptimiseOptions>())
      .def("ask", &Optimiser::ask, Work())
      .def("tell", tell_answer)
      .def("best", &Optimiser::best, Work());
  module.def("optimise", optimise_function, Work());
}

}  // namespace krige::python
