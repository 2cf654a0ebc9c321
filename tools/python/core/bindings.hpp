#pragma once

#include <string>
#include <utility>
#include <vector>

#include "libkrige/core/progress.hpp"
#include "tools/krige/verb.hpp"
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
  int threads_before_;
  py::gil_scoped_release released_;
};

using Work = py::call_guard<Working>;

/// Throws KeyboardInterrupt, or whatever else Python's signal handlers raise. Cheap enough for inner loops.
void check_signals();
inline void heed_signals(std::string_view /*stage*/, double /*done*/) { check_signals(); }

/// Flags by their names in the command, each with its text.
using Flags = std::vector<std::pair<std::string, std::string>>;
void read_flags(const cli::Verb& verb, const Flags& flags);

void bind_kernels(py::module_& module);
void bind_models(py::module_& module);
void bind_optimiser(py::module_& module);
void bind_plans(py::module_& module);
void bind_verbs(py::module_& module);

}  // namespace krige::python
