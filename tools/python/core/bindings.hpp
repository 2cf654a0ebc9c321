#pragma once

#include <string_view>
#include <vector>

#include "libkrige/core/progress.hpp"
#include "tools/python/core/casts.hpp"

namespace krige::python {

/// While one lives, other Python threads run, and Ctrl-C cancels this thread's work.
class Working {
 public:
  Working();
  Working(const Working&) = delete;
  Working& operator=(const Working&) = delete;
  ~Working();

 private:
  static inline thread_local int depth_ = 0;  ///< Work may call Python, which may start more.
  int threads_before_;
  py::gil_scoped_release released_;
};

using Work = py::call_guard<Working>;

/// Throws KeyboardInterrupt, or whatever else Python's signal handlers raise. Cheap enough for inner loops.
void check_signals();
inline void heed_signals(std::string_view /*stage*/, double /*done*/) { check_signals(); }

/// Long lists of codes cross as arrays of doubles, which is far quicker than as Python's lists.
template <typename Code>
std::vector<double> as_numbers(const std::vector<Code>& codes) {
  return {codes.begin(), codes.end()};
}

void bind_anomalies(py::module_& module);
void bind_blocks(py::module_& module);
void bind_holes(py::module_& module);
void bind_kernels(py::module_& module);
void bind_models(py::module_& module);
void bind_optimiser(py::module_& module);
void bind_plans(py::module_& module);
void bind_verbs(py::module_& module);

}  // namespace krige::python
