#include <pthread.h>

#include <atomic>
#include <chrono>

#include "libkrige/core/error.hpp"
#include "libkrige/core/parallel.hpp"
#include "libkrige/io/limits.hpp"
#include "libkrige/resource/block_model.hpp"
#include "libkrige/simulate/simulation.hpp"
#include "tools/krige/common_flags.hpp"
#include "tools/python/core/bindings.hpp"

namespace krige::python {
namespace {

std::atomic<int> chosen_threads = 0;

void choose_threads(std::optional<int> threads) {
  const Working working;
  cli::CommonFlags{.context = {}, .threads = threads}.apply({});
  chosen_threads = threads.value_or(0);
}

void bind_errors(py::module_& module) {
  static const py::handle error = py::exception<Error>(module, "Error", PyExc_ValueError).release();
  static const py::handle usage_error = py::exception<UsageError>(module, "UsageError", error).release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const UsageError& failure) {
      PyErr_SetObject(usage_error.ptr(), to_text(failure.what()).ptr());
    } catch (const Error& failure) {
      PyErr_SetObject(error.ptr(), to_text(failure.what()).ptr());
    }
  });
}

py::buffer_info buffer_of(Numbers& numbers) {
  numbers.values.reserve(1);  // A buffer needs an address, even if it is empty.
  std::vector<py::ssize_t> strides{sizeof(double)};
  if (numbers.shape.size() == 2) strides.insert(strides.begin(), numbers.shape[1] * strides[0]);
  return {numbers.values.data(), numbers.shape, strides};
}

}  // namespace

Working::Working() : threads_before_(thread_count()) {
  if (const int threads = chosen_threads; threads > 0) set_thread_count(threads);
  ++depth_;
  set_checkpoint(check_signals);
}

Working::~Working() {
  if (--depth_ == 0) set_checkpoint(nullptr);
  set_thread_count(threads_before_);
}

void check_signals() {
  // Taking the GIL from a busy Python thread costs 5 ms, so it is taken seldom.
  using Clock = std::chrono::steady_clock;
  thread_local Clock::time_point next;
  const Clock::time_point now = Clock::now();
  if (now < next) return;
  next = now + std::chrono::milliseconds(100);
  const py::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

}  // namespace krige::python

PYBIND11_MODULE(_core, module) {
  using namespace krige::python;
  module.attr("VERSION") = KRIGE_VERSION;
  module.attr("MOST_COORDINATES") = krige::limits::kCoordinates;
  module.attr("LARGEST_COORDINATE") = krige::kLargestCoordinate;
  module.attr("MOST_BLOCK_POINTS") = krige::BlockModel::kMostPoints;
  module.attr("MOST_REALISATIONS") = krige::kMostRealisations;
  module.attr("MOST_SHARE_ABOVE_SURFACE") = krige::Topography::kMostShareAbove;
  pthread_atfork(krige::release_threads, nullptr, nullptr);
  module.def("set_threads", choose_threads);
  py::class_<Numbers>(module, "Numbers", py::buffer_protocol()).def_buffer(buffer_of);
  bind_errors(module);
  bind_kernels(module);
  bind_models(module);
  bind_holes(module);
  bind_blocks(module);
  bind_optimiser(module);
  bind_plans(module);
  bind_anomalies(module);
  bind_verbs(module);
}
