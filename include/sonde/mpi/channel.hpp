// Starts and ends MPI, and passes messages between ranks.
#pragma once

// MPI's C++ bindings are long removed from the standard, and would need a library of their own.
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif
#include <mpi.h>

#include <sonde/platform/stopwatch.hpp>
#include <sonde/run/message.hpp>
#include <thread>

namespace sonde {
namespace mpi {

// Keeps MPI running for as long as it lives. A program that calls MPI_Init itself needs none.
class Environment {
public:
    Environment() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    }
    Environment(const Environment&) = delete;
    ~Environment() { MPI_Finalize(); }
};

}  // namespace mpi

namespace detail {

// Its own copy of a communicator keeps these messages apart from the program's. An MPI error ends the job.
class Channel {
public:
    explicit Channel(MPI_Comm communicator) {
        int started = 0;
        MPI_Initialized(&started);
        if (started == 0)
            throw UsageError("MPI is not running: make a sonde::mpi::Environment first, or call MPI_Init");
        MPI_Comm_dup(communicator, &communicator_);
        MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
        MPI_Comm_rank(communicator_, &rank_);
        MPI_Comm_size(communicator_, &size_);
    }
    Channel(const Channel&) = delete;
    ~Channel() { MPI_Comm_free(&communicator_); }

    int rank() const { return rank_; }
    int size() const { return size_; }

    void send(int to, const Message& message) const {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Isend(message.bytes().data(), static_cast<int>(message.bytes().size()), MPI_BYTE, to, 0, communicator_,
                  &request);
        sleep_until([&] {
            int sent = 0;
            MPI_Test(&request, &sent, MPI_STATUS_IGNORE);
            return sent != 0;
        });
    }

    bool has_mail(MPI_Status* status = MPI_STATUS_IGNORE) const {
        int waiting = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, communicator_, &waiting, status);
        return waiting != 0;
    }

    // Waits for the next message, and gives its sender too.
    std::pair<int, Message> receive() const {
        MPI_Status status;
        sleep_until([&] { return has_mail(&status); });
        int count = 0;
        MPI_Get_count(&status, MPI_BYTE, &count);
        std::string bytes(static_cast<std::size_t>(count), '\0');
        MPI_Recv(bytes.data(), count, MPI_BYTE, status.MPI_SOURCE, 0, communicator_, MPI_STATUS_IGNORE);
        return {status.MPI_SOURCE, Message(std::move(bytes))};
    }

private:
    // MPI's blocking calls spin. Each pause is a small share of the wait so far, so a prompt answer is not held up.
    template <class Condition>
    static void sleep_until(const Condition& holds) {
        constexpr double share = 1.0 / 16, longest_seconds = 0.002;
        for (const Stopwatch watch; !holds();)
            std::this_thread::sleep_for(
                std::chrono::duration<double>((std::min)(share * watch.seconds(), longest_seconds)));
    }

    MPI_Comm communicator_ = MPI_COMM_NULL;
    int rank_ = 0;
    int size_ = 0;
};

}  // namespace detail
}  // namespace sonde
