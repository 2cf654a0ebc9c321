#pragma once

#include <optional>
#include <stdexcept>
#include <vector>

#include "libkrige/core/in_order.hpp"
#include "libkrige/core/progress.hpp"

namespace krige {

using Message = std::vector<double>;

/// Processes that run the same command and share its longest loops. The first, the leader, alone writes. This
/// class is a team of one; the command has another, on MPI. Use a team from one thread.
class Team {
 public:
  static Team& alone();

  virtual ~Team() = default;

  [[nodiscard]] virtual std::size_t size() const { return 1; }
  [[nodiscard]] virtual std::size_t rank() const { return 0; }
  [[nodiscard]] bool is_leader() const { return rank() == 0; }

  /// Waits for all to call it, and gives each one's message by rank.
  virtual std::vector<Message> exchange(Message mine) {
    std::vector<Message> all;
    all.push_back(std::move(mine));
    return all;
  }
  /// Does not wait.
  virtual void send(std::size_t /*to*/, Message&& /*message*/) {
    throw std::logic_error("no one to send to");
  }
  /// The next message sent to this process, and its sender. Empty if there is none yet and `wait` is false.
  virtual std::optional<std::pair<std::size_t, Message>> receive(bool /*wait*/) { return std::nullopt; }
  /// Waits for all to call it, and leaves a team of one.
  virtual void disband() {}
};

/// Calls `work` for each item below `count`, on whichever process is free, and on the leader `use` for each
/// piece that it delivers, one at a time and in the items' order.
void share_out(Team& team, std::size_t count, const ItemWork& work, const Deliver& use,
               const Progress& progress, std::string_view stage);

/// Calls `work` for each item below `count`, among the team's processes and their threads, and on every
/// process `use` for each result, in the items' order.
void share_among_all(Team& team, std::size_t count, const std::function<Message(std::size_t item)>& work,
                     const Deliver& use, const Progress& progress, std::string_view stage);

}  // namespace krige
