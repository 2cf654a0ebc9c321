#include "libkrige/core/team.hpp"

#include "libkrige/core/parallel.hpp"

namespace krige {
namespace {

/// Items that each follower has in hand, so that it stays busy while the leader works and writes.
constexpr std::size_t kItemsInHand = 3;

void append(std::span<const double> piece, Message& pieces) {
  pieces.push_back(static_cast<double>(piece.size()));
  pieces.insert(pieces.end(), piece.begin(), piece.end());
}

/// An order is an item's number, or empty for the end. The answer is that number, then each piece.
void follow_orders(Team& team, const ItemWork& work) {
  std::size_t last_size = 0;
  for (auto order = team.receive(true); order && !order->second.empty(); order = team.receive(true)) {
    Message answer = order->second;
    answer.reserve(last_size);
    work(static_cast<std::size_t>(order->second[0]),
         [&](std::span<const double> piece) { append(piece, answer); });
    last_size = answer.size();
    team.send(0, std::move(answer));
  }
}

void replay(std::span<const double> pieces, const Deliver& deliver) {
  while (!pieces.empty()) {
    const auto length = static_cast<std::size_t>(pieces[0]);
    deliver(pieces.subspan(1, length));
    pieces = pieces.subspan(1 + length);
  }
}

}  // namespace

Team& Team::alone() {
  static Team team;
  return team;
}

void share_out(Team& team, std::size_t count, const ItemWork& work, const Deliver& use,
               const Progress& progress, std::string_view stage) {
  if (!team.is_leader()) return follow_orders(team, work);
  InOrder results(use);
  std::vector<std::size_t> in_hand(team.size());
  for (std::size_t next = 0; results.done() < count;) {
    report(progress, stage, static_cast<double>(results.done()) / static_cast<double>(count));
    // This bounds the results that wait in memory, however slow one process is.
    const std::size_t end = std::min(count, results.done() + 2 * kItemsInHand * team.size());
    for (std::size_t held = 0; held < kItemsInHand; ++held) {
      // Towards the end the leader keeps as many as a follower has yet to begin, so that all finish together.
      const std::size_t kept = std::max<std::size_t>(held, 1);
      for (std::size_t rank = 1; rank < team.size() && next < end && count - next > kept; ++rank) {
        if (in_hand[rank] != held) continue;
        team.send(rank, {static_cast<double>(next++)});
        ++in_hand[rank];
      }
    }
    if (const auto answer = team.receive(next == end)) {
      --in_hand[answer->first];
      results.run(static_cast<std::size_t>(answer->second[0]),
                  [&](std::size_t /*item*/, const Deliver& deliver) {
                    replay(std::span(answer->second).subspan(1), deliver);
                  });
    } else {
      results.run(next++, work);
    }
  }
  for (std::size_t rank = 1; rank < team.size(); ++rank) team.send(rank, {});
}

void share_among_all(Team& team, std::size_t count, const std::function<Message(std::size_t item)>& work,
                     const Deliver& use, const Progress& progress, std::string_view stage) {
  // Rounds bound the results that wait in memory. A team's must not depend on threads, as its processes may
  // differ.
  const std::size_t round =
      team.size() > 1 ? 128 * team.size() : 16 * static_cast<std::size_t>(thread_count());
  for (std::size_t first = 0; first < count; first += round) {
    report(progress, stage, static_cast<double>(first) / static_cast<double>(count));
    const std::size_t items = std::min(round, count - first);
    const auto start_of = [&](std::size_t rank) { return first + items * rank / team.size(); };
    std::vector<Message> results(start_of(team.rank() + 1) - start_of(team.rank()));
    parallel_for(results.size(), [&](std::size_t k) { results[k] = work(start_of(team.rank()) + k); });
    Message own;
    for (const Message& result : results) append(result, own);
    for (const Message& each : team.exchange(std::move(own))) replay(each, use);
  }
}

}  // namespace krige
