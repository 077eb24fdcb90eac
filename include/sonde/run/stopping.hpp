// The rules that end a run.
#pragma once

#include <set>
#include <sonde/platform/stopwatch.hpp>
#include <sonde/run/convergence.hpp>
#include <sonde/run/options.hpp>

namespace sonde::detail {

class Stopping {
public:
    Stopping(const Task& task, const Options& options)
        : budget_(task.budget),
          cost_limit_(task.cost_limit),
          direction_(task.directions.front()),
          target_(options.target),
          time_limit_(options.time_limit),
          failure_limit_(options.failures_in_a_row) {
        if (options.tolerance) convergence_.emplace(task, *options.tolerance);
    }

    StopReason reason(const History& history) const {
        if (!on_target_.empty() && (halted_ == StopReason::none || target_came_first_)) return StopReason::target;
        if (halted_ != StopReason::none) return halted_;
        if (budget_ && history.spent() >= *budget_) return StopReason::budget;
        if (cost_limit_ && committed_cost(history) >= *cost_limit_) return StopReason::cost_limit;
        if (dry_ != StopReason::none) return dry_;
        if (time_limit_ && watch_.seconds() >= time_limit_->count()) return StopReason::time_limit;
        return convergence_ && convergence_->reached(history) ? StopReason::converged : StopReason::none;
    }
    std::string message(StopReason reason) const { return reason == halted_ ? message_ : ""; }
    bool has_tolerance() const { return convergence_.has_value(); }

    // The first reason stands.
    void halt(StopReason reason, std::string_view message = {}) {
        if (halted_ != StopReason::none) return;
        halted_ = reason;
        message_ = message;
        target_came_first_ = !on_target_.empty();
    }

    // There is no point to hand out, for now.
    void run_dry(StopReason reason) { dry_ = reason; }

    // Any event, replayed ones too.
    void notice(const Trial& event) {
        const bool mends = event.mend != Trial::Mend::none;
        if (mends || event.abandoned() || (event.added && dry_ == StopReason::no_point_found)) dry_ = StopReason::none;
        check_target(event);
        if (mends && convergence_) convergence_->forget();
        if (failures_.erase(event.id) > 0 && event.failed()) failures_.insert(event.id);
        if (halted_ == StopReason::failures && std::ssize(failures_) < failure_limit_) halted_ = StopReason::none;
    }

    // A limit has moved, so other trials may be feasible.
    void review(const History& history) {
        for (const Trial& trial : history.trials()) check_target(trial);
        if (convergence_) convergence_->forget();
    }

    // Only this program's own evaluations, so that a run can be resumed once the cause of its failures is mended.
    void count(const Trial& finished) {
        const bool failed = finished.failed() || finished.diverged();
        // That a cheap level works doesn't show that the real one does.
        if (!failed && !finished.point.full_fidelity() && finished.charge() > 0) return;
        // A cost limit alone would never end a run whose objective only throws.
        free_in_a_row_ = finished.charge() > 0 ? 0 : free_in_a_row_ + 1;
        if (cost_limit_ && !budget_ && free_in_a_row_ == Options::default_budget) {
            halt(failed ? StopReason::failures : StopReason::budget,
                 joined({free_in_a_row_, " trials in a row cost nothing"}));
        }
        if (!failure_limit_) return;
        if (failed) failures_.insert(finished.id);
        if (!failed && finished.point.full_fidelity() && halted_ == StopReason::none) failures_.clear();
        if (std::ssize(failures_) == failure_limit_) halt(StopReason::failures);
    }

private:
    void check_target(const Trial& trial) {
        const double factor = sign(direction_);
        on_target_.erase(trial.id);
        if (target_ && trial.feasible() && factor * trial.value <= factor * *target_) on_target_.insert(trial.id);
    }

    // A pending trial is taken to cost as much as the mean one, so that many workers overshoot no more than one does.
    static double committed_cost(const History& history) {
        constexpr double rounding = 1e-12;  // ten tenths make a whole
        const auto handed_out = static_cast<double>(history.spent());
        const double finished = handed_out - static_cast<double>(history.pending().size());
        return finished > 0 ? history.cost() * (1 + rounding) * handed_out / finished : 0;
    }

    std::optional<std::int64_t> budget_;
    std::optional<double> cost_limit_;
    Direction direction_;
    std::optional<double> target_;
    std::optional<std::chrono::duration<double>> time_limit_;
    std::optional<std::int64_t> failure_limit_;
    mutable std::optional<Convergence> convergence_;  // it remembers its last answer
    Stopwatch watch_;
    std::set<std::int64_t> on_target_, failures_;  // by id, so that mending a trial takes it back
    StopReason dry_ = StopReason::none;
    StopReason halted_ = StopReason::none;
    bool target_came_first_ = false;
    std::int64_t free_in_a_row_ = 0;
    std::string message_;
};

}  // namespace sonde::detail
