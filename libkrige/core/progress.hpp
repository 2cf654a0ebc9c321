#pragma once

#include <functional>
#include <string_view>

namespace krige {

/// Told the stage and the share of it that is done (0 to 1), on the thread that started the work.
/// It may throw to cancel.
using Progress = std::function<void(std::string_view stage, double done)>;

inline void report(const Progress& progress, std::string_view stage, double done) {
  if (progress) progress(stage, done);
}

}  // namespace krige
