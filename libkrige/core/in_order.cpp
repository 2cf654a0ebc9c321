#include "libkrige/core/in_order.hpp"

#include <utility>

namespace krige {

void InOrder::run(std::size_t item, const ItemWork& work) {
  work(item, [&](std::span<const double> piece) {
    const std::scoped_lock lock(mutex_);
    if (item == done_) return use_(piece);
    waiting_[item].pieces.emplace_back(piece.begin(), piece.end());
  });
  const std::scoped_lock lock(mutex_);
  waiting_[item].is_whole = true;
  while (waiting_[done_].is_whole) {
    waiting_.erase(done_++);
    for (const std::vector<double>& piece : std::exchange(waiting_[done_].pieces, {})) use_(piece);
  }
}

std::size_t InOrder::done() const {
  const std::scoped_lock lock(mutex_);
  return done_;
}

}  // namespace krige
