// The half of optimize() that threads and MPI ranks share: which trial goes out next, and what its evaluation means.
#pragma once

#include <exception>
#include <sonde/platform/child_signal.hpp>
#include <sonde/run/objective.hpp>
#include <sonde/run/optimizer.hpp>
#include <sonde/run/progress.hpp>

namespace sonde::detail {

// An error ends the handing out, and is held until close(), so that the evaluations under way are not lost.
class Dispatcher {
public:
    Dispatcher(const Space& space, const Directions& directions, Options options)
        : parallel_(options.workers > 1),
          progress_(directions, with_an_end(options)),
          optimizer_(space, directions, with_progress(options)) {
        optimizer_.bounds_.expect_one_objective();
        const Result before = optimizer_.result();
        for (const Trial& trial : before.trials) progress_.inherit(trial);
        // The objective never sees a point that the space, as it is now, doesn't hold.
        for (const Trial& trial : optimizer_.pending())
            if (trial.outside || !trial.point.on_grid()) optimizer_.abandon(trial);
        in_flight_ = optimizer_.pending();
        std::ranges::reverse(in_flight_);
    }
    Dispatcher(const Dispatcher&) = delete;

    // First the trials that an earlier program left in flight. Once empty, it stays so.
    std::optional<Trial> next() {
        std::optional<Trial> trial;
        guarded([&] {
            trial = next_in_flight();
            if (!trial) trial = optimizer_.ask();
        });
        return trial;
    }

    // A trial that is told to stop ends when its objective returns, since only then is its cost known. After an error
    // it goes on, so that its result is not lost.
    Verdict report(const Trial& trial, const CurvePoint& point) {
        Verdict verdict = Verdict::proceed;
        guarded([&] { verdict = optimizer_.judge(trial, point); });
        const std::lock_guard lock(mutex_);
        if (verdict == Verdict::stop || told_to_stop_.contains(trial.id)) ++told_to_stop_[trial.id];
        return verdict;
    }

    // A trial that ends the run stays pending, so that a resumed run evaluates it again.
    void finish(const Trial& trial, const Evaluation& evaluation) {
        guarded([&] {
            const bool cut_short = heeded_stop(trial);
            switch (evaluation.kind) {
                case Evaluation::Kind::returned:
                    if (cut_short) return optimizer_.end_early(trial, evaluation.outcome.cost);
                    return optimizer_.tell(trial, evaluation.outcome);
                case Evaluation::Kind::failed:
                    if (cut_short) return optimizer_.end_early(trial, {});
                    return optimizer_.fail(trial, evaluation.message);
                case Evaluation::Kind::stopped:
                    return optimizer_.stop(evaluation.message);
                case Evaluation::Kind::misused:
                    throw UsageError(evaluation.message);
            }
        });
    }

    void work(const Objective& objective) {
        while (const std::optional<Trial> trial = next()) {
            const auto reporter = [&](double step, double value) { return report(*trial, {step, value}); };
            finish(*trial, evaluate(objective, *trial, reporter));
        }
    }

    template <class Action>
    void guarded(const Action& action) {
        const ChildSignalHold hold(parallel_);  // another worker's child may need the optimizer for a verdict
        try {
            action();
        } catch (...) {
            hold_error();
        }
    }

    // The one that is being handled.
    void hold_error() {
        optimizer_.stop("an error ended the run");
        const std::lock_guard lock(mutex_);
        if (!error_) error_ = std::current_exception();
    }

    // After the last evaluation.
    Result close() {
        progress_.close();
        Result result = optimizer_.result();
        std::erase_if(result.trials, [](const Trial& trial) { return trial.pending() || trial.abandoned(); });
        try {
            if (error_) std::rethrow_exception(error_);
        } catch (const JournalError& error) {
            throw JournalError(error.what(), std::move(result));
        }
        return result;
    }

private:
    static const Options& with_an_end(Options& options) {
        if (!options.budget && !options.target && !options.tolerance && !options.time_limit && !options.cost_limit &&
            !options.callback.decides()) {
            options.budget = Options::default_budget;
        }
        return options;
    }

    const Options& with_progress(Options& options) {
        options.callback = [this, own = std::move(options.callback)](const Trial& trial) {
            if (std::exchange(judgements_, optimizer_.judgements_) != optimizer_.judgements_)
                progress_.review(optimizer_.history_.trials());
            progress_.advance(trial);
            return own(trial);
        };
        return options;
    }

    // An objective that reports on has passed over the verdict, and its result is kept.
    bool heeded_stop(const Trial& trial) {
        const std::lock_guard lock(mutex_);
        const auto entry = told_to_stop_.extract(trial.id);
        return entry && entry.mapped() == 1;
    }

    std::optional<Trial> next_in_flight() {
        const std::lock_guard lock(mutex_);
        if (in_flight_.empty()) return std::nullopt;
        // They were paid for when they were handed out, so no budget, cost limit or tolerance drops them.
        const StopReason reason = optimizer_.stop_reason();
        if (reason != StopReason::none && reason != StopReason::budget && reason != StopReason::cost_limit &&
            reason != StopReason::converged) {
            return std::nullopt;
        }
        Trial trial = std::move(in_flight_.back());
        in_flight_.pop_back();
        return trial;
    }

    bool parallel_;
    ProgressLine progress_;
    std::int64_t judgements_ = 0;  // the optimizer's, when the progress line last looked
    Optimizer optimizer_;
    std::mutex mutex_;                                   // of the three below
    std::map<std::int64_t, std::int64_t> told_to_stop_;  // by trial, its reports from that one on
    std::vector<Trial> in_flight_;
    std::exception_ptr error_;
};

}  // namespace sonde::detail
