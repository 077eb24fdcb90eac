// Keeps the program's SIGCHLD handler off a thread on which children depend.
#pragma once

#include <csignal>

namespace sonde::detail {

// A handler that blocks in wait() stops its thread until a child ends, and the children may be waiting for that thread.
// The signal goes to another thread, or comes on release. A program with no handler is left alone.
class ChildSignalHold {
public:
    ChildSignalHold(const ChildSignalHold&) = delete;
    ~ChildSignalHold() { release(); }

#ifdef _WIN32
    explicit ChildSignalHold(bool /*wanted*/ = true) {}
    void release() const {}
#else
    explicit ChildSignalHold(bool wanted = true) {
        struct sigaction action{};
        if (!wanted || sigaction(SIGCHLD, nullptr, &action) != 0) return;
        held_ = action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN && !mask(SIG_BLOCK);
    }

    void release() const {
        if (held_) mask(SIG_UNBLOCK);
    }

private:
    // Returns whether it was blocked before.
    static bool mask(int how) {
        sigset_t one, before;
        sigemptyset(&one);
        sigaddset(&one, SIGCHLD);
        pthread_sigmask(how, &one, &before);
        return sigismember(&before, SIGCHLD) == 1;
    }

    bool held_ = false;
#endif
};

}  // namespace sonde::detail
