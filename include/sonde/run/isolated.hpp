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
#include <cstring>
#include <sonde/platform/child.hpp>
#include <sonde/platform/stopwatch.hpp>
#include <sonde/run/message.hpp>
#include <system_error>

namespace sonde {
namespace detail {

// One evaluation, in a process group of two. The evaluator runs the objective. The guard kills the group, with whatever
// the objective started, when time is up or this program dies: even a SIGKILL here leaves nothing running.
class ProcessGroup {
public:
    explicit ProcessGroup(double time_limit) : time_limit_(time_limit) {}
    ProcessGroup(const ProcessGroup&) = delete;

    ~ProcessGroup() {
        if (guard_ > 0) {
            kill(-guard_, SIGKILL);
            wait_for(guard_);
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
        std::optional<int> status;
        while (status = wait_for(evaluator_, WUNTRACED), status && WIFSTOPPED(*status)) {
            if (!shared_->asking) continue;
            shared_->verdict = report(shared_->report.step, shared_->report.value);
            shared_->asking = false;
            kill(evaluator_, SIGCONT);
        }
        if (shared_->size > 0) return Message(std::string(shared_->bytes.data(), shared_->size)).evaluation();
        return {.kind = Evaluation::Kind::failed, .message = "the objective " + cause_of_death(status)};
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

    // Empty if the process was reaped elsewhere, as it is when the program ignores SIGCHLD.
    static std::optional<int> wait_for(pid_t process, int flags = 0) {
        int status = 0;
        while (waitpid(process, &status, flags) < 0)
            if (errno != EINTR) return std::nullopt;
        return status;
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
        const Stopwatch watch;
        // Until the evaluator has joined the group, a kill would miss it.
        while (getppid() == parent_ && !(shared_->started && watch.seconds() >= time_limit_)) poll(nullptr, 0, 10);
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
        reset_inherited_signals();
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
