// The rules that end a run.
#pragma once

#include <sonde/run/options.hpp>

namespace sonde::detail {

class Stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class Stopping {
public:
    Stopping(const Task& task, const Options& options)
        : budget_(task.budget),
          direction_(task.directions.front()),
          target_(options.target),
          time_limit_(options.time_limit),
          failure_limit_(options.failures_in_a_row) {}

    StopReason reason(const History& history) const {
        if (halted_ != StopReason::none) return halted_;
        if (budget_ && history.spent() >= *budget_) return StopReason::budget;
        if (dry_ != StopReason::none) return dry_;
        return time_limit_ && watch_.seconds() >= time_limit_->count() ? StopReason::time_limit : StopReason::none;
    }
    const std::string& message() const { return message_; }

    // For good: the first reason stands.
    void halt(StopReason reason, std::string_view message = {}) {
        if (halted_ != StopReason::none) return;
        halted_ = reason;
        message_ = message;
    }

    // There is no point to hand out, for now.
    void run_dry(StopReason reason) { dry_ = reason; }

    // Any event, replayed ones too.
    void notice(const Trial& event) {
        if (event.abandoned() || (event.added && dry_ == StopReason::no_point_found)) dry_ = StopReason::none;
        const double factor = sign(direction_);
        if (target_ && event.feasible() && factor * event.value <= factor * *target_) halt(StopReason::target);
    }

    // Only this program's own evaluations, so that a run can be resumed once the cause of its failures is mended.
    void count_failures(const Trial& finished) {
        failures_ = finished.failed() ? failures_ + 1 : 0;
        if (failures_ == failure_limit_) halt(StopReason::failures);
    }

private:
    std::optional<std::int64_t> budget_;
    Direction direction_;
    std::optional<double> target_;
    std::optional<std::chrono::duration<double>> time_limit_;
    std::optional<std::int64_t> failure_limit_;
    Stopwatch watch_;
    std::int64_t failures_ = 0;
    StopReason dry_ = StopReason::none;
    StopReason halted_ = StopReason::none;
    std::string message_;
};

}  // namespace sonde::detail
