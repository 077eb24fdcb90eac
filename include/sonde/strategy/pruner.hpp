// When to give up on a trial that reports its progress. It serves every strategy.
#pragma once

#include <sonde/model/learning_curves.hpp>

namespace sonde::detail {

// For a history in which no trial is mended.
class Pruner {
public:
    Pruner(const Task& task, const Tuning& tuning)
        : factor_(sign(task.directions[0])), tuning_(tuning), curves_(task, tuning) {}

    // Whether the pending trial is unlikely to end better than the best so far.
    bool hopeless(const History& history, const Trial& trial) {
        if (finished_ != history.finished().size()) curves_.read(history.trials());
        for (; finished_ < history.finished().size(); ++finished_) {
            const Trial& one = history[history.finished()[finished_]];
            if (one.feasible()) best_ = std::min<double>(best_, factor_ * one.value);
        }
        if (audited(trial.id) || !trial.point.full_fidelity() || trial.curve.back().step >= curves_.horizon())
            return false;
        const std::optional<LearningCurves::Forecast> forecast = curves_.forecast(trial);
        return forecast && forecast->mean - tuning_.prune_deviations * forecast->deviation > forecast->scale(best_);
    }

private:
    // Some trials run to their end however they start. Only so can the forecasts learn that slow starters do well.
    [[nodiscard]] bool audited(std::int64_t id) const {
        auto audit = static_cast<std::int64_t>(tuning_.first_audit);
        while (audit < id) audit += std::min<std::int64_t>(2 * audit, static_cast<std::int64_t>(tuning_.audit_period));
        return audit == id;
    }

    double factor_;
    Tuning tuning_;
    LearningCurves curves_;
    std::size_t finished_ = 0;
    double best_ = HUGE_VAL;
};

}  // namespace sonde::detail
