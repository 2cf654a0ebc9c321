#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <vector>

namespace krige {

/// Hands on a piece of an item's result.
using Deliver = std::function<void(std::span<const double>)>;
using ItemWork = std::function<void(std::size_t item, const Deliver&)>;

/// Passes on the pieces of items 0, 1, 2, ... one at a time and in that order, whatever order they are made
/// in, so that a file's bytes do not depend on threads or processes. Threads may call it at once.
class InOrder {
 public:
  explicit InOrder(const Deliver& use) : use_(use) {}

  /// Does the item's work. Pieces that are early wait in memory.
  void run(std::size_t item, const ItemWork& work);
  /// The items that have been passed on whole.
  [[nodiscard]] std::size_t done() const;

 private:
  struct Waiting {
    std::vector<std::vector<double>> pieces;
    bool is_whole = false;
  };

  const Deliver& use_;
  mutable std::mutex mutex_;
  std::size_t done_ = 0;
  std::map<std::size_t, Waiting> waiting_;
};

}  // namespace krige
