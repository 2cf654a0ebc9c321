#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace krige::cli {

/// Shows long work on stderr, with the time left: as one changing line on a terminal, and now and then in a
/// log. KRIGE_PROGRESS_SECONDS sets how often, for a program that shows its own bar.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::string_view stage, double done);

 private:
  using Clock = std::chrono::steady_clock;
  bool is_terminal_;
  Clock::duration interval_;
  bool needs_clearing_ = false;
  std::string stage_;
  Clock::time_point stage_start_, next_showing_;
  double done_at_start_ = 0;
};

}  // namespace krige::cli
