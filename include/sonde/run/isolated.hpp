// Evaluates an objective in a child process (POSIX), so that a crash or a hang fails one trial and not the run.
#pragma once

#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <sonde/platform/child.hpp>
#include <sonde/platform/child_signal.hpp>
#include <sonde/platform/stopwatch.hpp>
#include <sonde/run/message.hpp>
#include <system_error>
#include <thread>

namespace sonde {
namespace detail {

// One evaluation, in a process group of two. The evaluator runs the objective. The guard kills the group, with whatever
// the objective started, when time is up, the evaluator is gone or this program dies: even a SIGKILL here leaves
// nothing running.
class ProcessGroup {
public:
    explicit ProcessGroup(double time_limit) : time_limit_(time_limit) {}
    ProcessGroup(const ProcessGroup&) = delete;

    ~ProcessGroup() {
        if (guard_ > 0) {
            kill(-guard_, SIGKILL);
            // The guard is reaped last, so that a handler that was held back finds a child to reap.
            siginfo_t ended{};
            while (waitid(P_PID, static_cast<id_t>(guard_), &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR) continue;
            hold_.release();
            while (waitpid(guard_, nullptr, 0) < 0 && errno == EINTR) continue;
        }
        if (shared_ != nullptr) munmap(shared_, sizeof(Shared));
    }

    // The system's reason, if it has no memory or process to spare.
    std::error_code start(const Objective& objective, const Trial& trial) {
        const auto refusal = [] { return std::error_code(errno, std::generic_category()); };
        void* const memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) return refusal();
        shared_ = new (memory) Shared;
        if (!start_guard()) return refusal();
        std::fflush(stdout);  // so that what the child prints comes after it
        evaluator_ = fork();
        if (evaluator_ == 0) answer(objective, trial);
        return evaluator_ < 0 ? refusal() : std::error_code();
    }

    Evaluation finish(const Reporter& report) {
        int status = 0;
        pid_t ended = 0;
        for (Stopwatch idle; (ended = waitpid(evaluator_, &status, WNOHANG)) == 0; doze(idle)) {
            if (!shared_->asking) continue;
            shared_->verdict = report(shared_->report.step, shared_->report.value);
            shared_->asking = false;
            idle = {};
        }
        if (shared_->size > 0) return Message(std::string(shared_->bytes.data(), shared_->size)).evaluation();
        // There is no status if the evaluator was reaped elsewhere, as it is when the program ignores SIGCHLD.
        const std::string cause = cause_of_death(ended > 0 ? std::optional(status) : std::nullopt);
        return {.kind = Evaluation::Kind::failed, .message = "the objective " + cause};
    }

private:
    struct Shared {
        std::atomic<pid_t> evaluator = 0;  // once it has joined the group
        std::atomic<bool> timed_out = false;
        std::atomic<bool> asking = false;  // for a verdict on the report
        std::atomic<std::size_t> reports = 0;
        CurvePoint report;
        Verdict verdict = Verdict::proceed;
        std::atomic<std::size_t> size = 0;
        std::array<char, 1 << 20> bytes;  // left as mapped, so that only the pages used cost anything
    };

    // For a small share of the wait so far, so that a short wait stays short and a long one costs little.
    static void doze(const Stopwatch& wait) {
        std::this_thread::sleep_for(std::chrono::duration<double>(std::clamp(wait.seconds() / 32, 50e-6, 10e-3)));
    }

    // It is born with every signal blocked, so that none that is sent to the group stops or ends it.
    bool start_guard() {
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        guard_ = fork();
        if (guard_ == 0) keep_guard();
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
        if (guard_ > 0) setpgid(guard_, guard_);
        return guard_ > 0;
    }

    [[noreturn]] void keep_guard() const {
        if (setpgid(0, 0) != 0) _exit(1);
        double used = 0;
        // It ends with the evaluator, or a SIGCHLD handler that calls wait() would wait for it for ever.
        while (getppid() == parent_ && !shared_->timed_out && !evaluator_gone()) {
            const Stopwatch tick;
            const std::size_t reports = shared_->reports;
            poll(nullptr, 0, 10);
            // Only a long wait for one verdict is free, so that an endless loop of reports still runs out of time.
            if (!shared_->asking || shared_->reports != reports) used += tick.seconds();
            // Until the evaluator has joined the group, a kill would miss it.
            shared_->timed_out = shared_->evaluator != 0 && used >= time_limit_ && !evaluator_gone();
        }
        kill(0, SIGKILL);
        _exit(1);
    }

    bool evaluator_gone() const {
        return shared_->evaluator != 0 && kill(shared_->evaluator, 0) != 0 && errno == ESRCH;
    }

    // Both sides poll. A signal would reach the program's handlers, and a pipe every other worker's child.
    Verdict ask_parent(double step, double value) const {
        shared_->report = {step, value};
        ++shared_->reports;
        shared_->asking = true;
        for (const Stopwatch wait; shared_->asking;) doze(wait);
        return shared_->verdict;
    }

    [[noreturn]] void answer(const Objective& objective, const Trial& trial) const noexcept {
        if (setpgid(0, guard_) != 0 || getppid() != parent_) _exit(1);
        shared_->evaluator = getpid();
        reset_inherited_signals();
        hold_.release();
        discard_inherited_output();
        skip_inherited_exit_handlers();
        Evaluation evaluation =
            evaluate(objective, trial, [this](double step, double value) { return ask_parent(step, value); });
        evaluation.message = evaluation.message.substr(0, shared_->bytes.size() / 2);
        Message message = Message::of(evaluation);
        if (message.bytes().size() > shared_->bytes.size()) {
            message = Message::of({.kind = Evaluation::Kind::misused, .message = "an isolated outcome may take 1 MiB"});
        }
        shared_->size = message.bytes().copy(shared_->bytes.data(), shared_->bytes.size());
        leave_child(0);
    }

    std::string cause_of_death(std::optional<int> status) const {
        if (shared_->timed_out) return "ran past its time limit of " + text(time_limit_) + " s";
        if (!status) return "died of an unknown cause, since this program ignores SIGCHLD or reaps every child";
        if (!WIFSIGNALED(*status)) return "exited with status " + std::to_string(WEXITSTATUS(*status));
        return "was killed by signal " + std::to_string(WTERMSIG(*status)) + " (" + strsignal(WTERMSIG(*status)) + ")";
    }

    ChildSignalHold hold_;
    double time_limit_;
    Shared* shared_ = nullptr;
    pid_t parent_ = getpid();
    pid_t guard_ = 0;
    pid_t evaluator_ = 0;
};

// A lack of processes is not the point's fault. If it lasts, the run stops, and the trial stays pending.
inline Evaluation evaluate_in_child(const Objective& objective, const Trial& trial, const Reporter& report,
                                    double time_limit) {
    constexpr int longest_pause = 1280;  // milliseconds; the pauses add up to twice that
    for (int pause = 10;; poll(nullptr, 0, pause), pause *= 2) {
        ProcessGroup group(time_limit);
        const std::error_code refusal = group.start(objective, trial);
        if (!refusal) return group.finish(report);
        if (pause > longest_pause) throw Stop("no process can be started for the objective: " + refusal.message());
    }
}

inline Outcome evaluate_isolated(const Objective& objective, const Trial& trial, const Reporter& report,
                                 double time_limit) {
    const Evaluation evaluation = evaluate_in_child(objective, trial, report, time_limit);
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
    auto reporting = [held = std::make_shared<Function>(std::move(objective)), seconds](const Trial& trial,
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
