// The team on Open MPI. It is a module of its own, which the command loads only under mpirun.
#include <mpi.h>

#include <algorithm>
#include <list>

#include "libkrige/core/team.hpp"

namespace {

using krige::Message;

/// MPI's own errors are fatal to the whole job, as they should be, so none is checked here.
class MpiTeam : public krige::Team {
 public:
  MpiTeam() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  }

  [[nodiscard]] std::size_t size() const override { return static_cast<std::size_t>(size_); }
  [[nodiscard]] std::size_t rank() const override { return static_cast<std::size_t>(rank_); }

  std::vector<Message> exchange(Message mine) override {
    const int length = static_cast<int>(mine.size());
    std::vector<int> lengths(size());
    MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::vector<int> starts{0};
    for (const int each : lengths) starts.push_back(starts.back() + each);
    Message joined(static_cast<std::size_t>(starts.back()));
    MPI_Allgatherv(mine.data(), length, MPI_DOUBLE, joined.data(), lengths.data(), starts.data(), MPI_DOUBLE,
                   MPI_COMM_WORLD);
    std::vector<Message> all;
    for (std::size_t k = 0; k < size(); ++k)
      all.emplace_back(joined.begin() + starts[k], joined.begin() + starts[k + 1]);
    return all;
  }

  void send(std::size_t to, Message&& message) override {
    sending_.remove_if([](Sending& earlier) {
      int has_arrived = 0;
      MPI_Test(&earlier.request, &has_arrived, MPI_STATUS_IGNORE);
      return has_arrived != 0;
    });
    Sending& next = sending_.emplace_back(Sending{std::move(message)});
    MPI_Isend(next.message.data(), static_cast<int>(next.message.size()), MPI_DOUBLE, static_cast<int>(to), 0,
              MPI_COMM_WORLD, &next.request);
  }

  std::optional<std::pair<std::size_t, Message>> receive(bool wait) override {
    MPI_Status status;
    int has_come = 0;
    // The first look only lets Open MPI take in what has arrived.
    for (int look = 0; has_come == 0 && (wait || look < 2); look = std::min(look + 1, 2)) {
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_come, &status);
    }
    if (has_come == 0) return std::nullopt;
    int length = 0;
    MPI_Get_count(&status, MPI_DOUBLE, &length);
    Message message(static_cast<std::size_t>(length));
    MPI_Recv(message.data(), length, MPI_DOUBLE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return std::pair{static_cast<std::size_t>(status.MPI_SOURCE), std::move(message)};
  }

  /// A process that fails never gets here, and mpirun then ends the others.
  void disband() override {
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (has_ended != 0) return;
    for (Sending& earlier : sending_) MPI_Wait(&earlier.request, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    size_ = 1;
  }

 private:
  struct Sending {
    Message message;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  int size_ = 1;
  int rank_ = 0;
  std::list<Sending> sending_;
};

}  // namespace

extern "C" krige::Team* krige_mpi_team() {
  static MpiTeam team;
  return &team;
}
