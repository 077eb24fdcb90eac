// Evaluates an objective in a child process (POSIX), so that a crash or a hang fails one trial and not the run.
#pragma once

#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <sonde/run/message.hpp>
#include <sonde/run/stopping.hpp>
#include <system_error>

namespace sonde {
namespace detail {

// One evaluation, in a process group of two. The evaluator runs the objective. The guard kills the group, with whatever
// the objective started, when time is up or this program dies: even a SIGKILL here leaves nothing running.
class ProcessGroup {
public:
    ProcessGroup() {
        void* const memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "can't map memory");
        shared_ = new (memory) Shared;
    }
    ProcessGroup(const ProcessGroup&) = delete;

    ~ProcessGroup() {
        if (guard_ > 0) {
            kill(-guard_, SIGKILL);
            wait_for(guard_);
        }
        munmap(shared_, sizeof(Shared));
    }

    Evaluation run(const Objective& objective, const Trial& trial, const Reporter& report, double time_limit) {
        std::fflush(nullptr);  // or the child would print this program's buffered output again
        guard_ = forked();
        if (guard_ == 0) keep_guard(time_limit);
        setpgid(guard_, guard_);
        const pid_t evaluator = forked();
        if (evaluator == 0) answer(objective, trial);

        int status = 0;
        while (status = wait_for(evaluator, WUNTRACED), WIFSTOPPED(status)) {
            if (!shared_->asking) continue;
            shared_->verdict = report(shared_->report.step, shared_->report.value);
            shared_->asking = false;
            kill(evaluator, SIGCONT);
        }
        if (shared_->size > 0) return Message(std::string(shared_->bytes.data(), shared_->size)).evaluation();
        return {.kind = Evaluation::Kind::failed, .message = "the objective " + cause_of_death(status, time_limit)};
    }

private:
    struct Shared {
        std::atomic<bool> started = false;
        std::atomic<bool> timed_out = false;
        std::atomic<bool> asking = false;  // for a verdict on the report
        CurvePoint report;
        Verdict verdict = Verdict::proceed;
        std::atomic<std::size_t> size = 0;
        std::array<char, 1 << 20> bytes;  // left as mapped, so that only the pages used cost anything
    };

    static pid_t forked() {
        const pid_t process = fork();
        if (process < 0) throw std::system_error(errno, std::generic_category(), "can't start a process");
        return process;
    }

    static int wait_for(pid_t process, int flags = 0) {
        int status = 0;
        while (waitpid(process, &status, flags) < 0 && errno == EINTR) continue;
        return status;
    }

    [[noreturn]] void keep_guard(double time_limit) const {
        if (setpgid(0, 0) != 0) _exit(1);
        const Stopwatch watch;
        // Until the evaluator has joined the group, a kill would miss it.
        while (getppid() == parent_ && !(shared_->started && watch.seconds() >= time_limit)) poll(nullptr, 0, 10);
        shared_->timed_out = true;
        kill(0, SIGKILL);
        _exit(1);
    }

    // The evaluator stops itself, which wakes the parent. A pipe would be inherited by every other worker's child too.
    Verdict ask_parent(double step, double value) const {
        shared_->report = {step, value};
        shared_->asking = true;
        while (shared_->asking) raise(SIGSTOP);
        return shared_->verdict;
    }

    [[noreturn]] void answer(const Objective& objective, const Trial& trial) const noexcept {
        if (setpgid(0, guard_) != 0 || getppid() != parent_) _exit(1);
        shared_->started = true;
        // The program's own crash handlers, such as MPI's, would take this crash for the end of the run.
        for (const int crash : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL}) std::signal(crash, SIG_DFL);
        Evaluation evaluation =
            evaluate(objective, trial, [this](double step, double value) { return ask_parent(step, value); });
        evaluation.message = evaluation.message.substr(0, shared_->bytes.size() / 2);
        Message message = Message::of(evaluation);
        if (message.bytes().size() > shared_->bytes.size()) {
            message = Message::of({.kind = Evaluation::Kind::misused, .message = "an isolated outcome may take 1 MiB"});
        }
        shared_->size = message.bytes().copy(shared_->bytes.data(), shared_->bytes.size());
        std::fflush(nullptr);
        _exit(0);
    }

    std::string cause_of_death(int status, double time_limit) const {
        if (shared_->timed_out) return "ran past its time limit of " + text(time_limit) + " s";
        if (!WIFSIGNALED(status)) return "exited with status " + std::to_string(WEXITSTATUS(status));
        return "was killed by signal " + std::to_string(WTERMSIG(status)) + " (" + strsignal(WTERMSIG(status)) + ")";
    }

    Shared* shared_ = nullptr;
    pid_t parent_ = getpid();
    pid_t guard_ = 0;
};

inline Outcome evaluate_isolated(const Objective& objective, const Trial& trial, const Reporter& report,
                                 double time_limit) {
    const Evaluation evaluation = ProcessGroup().run(objective, trial, report, time_limit);
    if (evaluation.kind == Evaluation::Kind::stopped) throw Stop(evaluation.message);
    if (evaluation.kind == Evaluation::Kind::misused) throw UsageError(evaluation.message);
    if (evaluation.kind == Evaluation::Kind::failed) throw std::runtime_error(evaluation.message);
    return evaluation.outcome;
}

}  // namespace detail

// An objective that takes a Trial, and a Reporter if `objective` does, and calls a copy of `objective` in a fresh child
// process. Only the outcome comes back: what the objective changes in memory is lost with the child.
template <class Function>
auto isolated(Function objective, std::optional<std::chrono::duration<double>> time_limit = {}) {
    const double seconds = time_limit ? time_limit->count() : std::numeric_limits<double>::infinity();
    if (!(seconds > 0)) {
        detail::refuse({"the time limit of isolated() is ", seconds, " s: it must be above 0"});
    }
    const auto reporting = [held = std::make_shared<Function>(std::move(objective)), seconds](const Trial& trial,
                                                                                              const Reporter& report) {
        return detail::evaluate_isolated(detail::erased(*held), trial, report, seconds);
    };
    if constexpr (detail::TakesPoint<Function>) {
        return [reporting](const Trial& trial) { return reporting(trial, {}); };
    } else {
        return reporting;
    }
}

}  // namespace sonde
