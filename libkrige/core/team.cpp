#include "libkrige/core/team.hpp"

namespace krige {
namespace {

/// Items that each follower has in hand, so that it stays busy while the leader works and writes.
constexpr std::size_t kItemsInHand = 3;

/// An order is an item's number, or empty for the end. The answer is that number, then each piece's length,
/// then its numbers.
void follow_orders(Team& team, const ItemWork& work) {
  for (auto order = team.receive(true); order && !order->second.empty(); order = team.receive(true)) {
    Message answer = order->second;
    work(static_cast<std::size_t>(order->second[0]), [&](std::span<const double> piece) {
      answer.push_back(static_cast<double>(piece.size()));
      answer.insert(answer.end(), piece.begin(), piece.end());
    });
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
      // Towards the end each holds fewer, so that all finish together.
      for (std::size_t rank = 1; rank < team.size() && next < end && count - next > held * team.size() + 1;
           ++rank) {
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

}  // namespace krige
