#pragma once

#include "tools/krige/verb.hpp"

namespace krige::cli {

/// The flags that every verb takes.
struct CommonFlags {
  Context context;
  bool json = false;
  bool quiet = false;
  std::optional<int> threads;

  void add_to(Verb& verb);
  /// Once the flags are read: sets this thread's thread count, and records the command from its words.
  void apply(const std::vector<std::string>& arguments);
};

}  // namespace krige::cli
