// When to give up on a trial that reports its progress. It serves every strategy.
#pragma once

#include <sonde/model/learning_curves.hpp>

namespace sonde::detail {

// For a history in which no trial is mended.
class Pruner {
public:
    Pruner(const Task& task, const Tuning& tuning)
        : factor_(sign(task.directions[0])),
          axes_(std::min<std::int64_t>(task.space.size(), static_cast<std::int64_t>(tuning.curve_axes))),
          tuning_(tuning),
          curves_(task, tuning) {}

    // Whether the pending trial is unlikely to end better than the best so far.
    bool hopeless(const History& history, const Trial& trial) {
        read(history);
        const double step = trial.curve.back().step;
        if (!best_ || !trial.point.full_fidelity() || step >= curves_.horizon()) return false;
        const std::optional<LearningCurves::Forecast> forecast = curves_.forecast(trial, step);
        if (!forecast || audited(history, trial.point, forecast->value())) return false;
        // Under noise the best value was partly luck, which no forecast can match. Its own forecast had less.
        const Trial& best = history[*best_];
        const auto own =
            !best.curve.empty() && best.curve.back().step >= step ? curves_.forecast(best, step) : std::nullopt;
        const double bar = std::max<double>(forecast->scale(factor_ * best.value), own ? own->mean : -HUGE_VAL);
        return forecast->mean - tuning_.prune_deviations * forecast->deviation > bar;
    }

private:
    // A label, or a third of a parameter's range.
    using Region = std::pair<std::int64_t, std::int64_t>;

    struct Tally {
        double stopped = 0, others = 0;
        std::int64_t last_stopped = 0;
    };

    static Region region(const Point& point, std::int64_t i) {
        if (!point.active(i)) return {i, -1};
        return {i, static_cast<std::int64_t>(point.space()[i].unordered() ? point[i]
                                                                          : std::clamp(3 * point.unit(i), 0.0, 2.0))};
    }

    void read(const History& history) {
        if (finished_ != history.finished().size()) curves_.read(history.trials());
        for (; finished_ < history.finished().size(); ++finished_) {
            const Trial& one = history[history.finished()[finished_]];
            if (one.feasible() && (!best_ || factor_ * one.value < factor_ * history[*best_].value)) best_ = one.id;
            for (std::int64_t i = 0; i < axes_ && !one.curve.empty() && !one.diverged(); ++i) {
                Tally& tally = tallies_[region(one.point, i)];
                ++(one.stopped() ? tally.stopped : tally.others);
                if (one.stopped()) tally.last_stopped = one.id;
            }
        }
    }

    // Where many trials were stopped and few ran on, one runs to its end however it starts. Only so can the forecasts
    // learn that slow starters there do well. A poor one would show little, so it must look no worse than the last
    // that was stopped there.
    [[nodiscard]] bool audited(const History& history, const Point& point, double forecast) const {
        for (std::int64_t i = 0; i < axes_; ++i) {
            const auto found = tallies_.find(region(point, i));
            if (found == tallies_.end()) continue;
            const double stops = point.space()[i].unordered() ? tuning_.label_audit_stops : tuning_.audit_stops;
            if (found->second.stopped < stops * std::pow(1 + found->second.others, 2)) continue;
            const Trial& last = history[found->second.last_stopped];
            const std::optional<LearningCurves::Forecast> rival = curves_.forecast(last, last.curve.back().step);
            if (!rival || forecast <= rival->value()) return true;
        }
        return false;
    }

    double factor_;
    std::int64_t axes_;
    Tuning tuning_;
    LearningCurves curves_;
    std::map<Region, Tally> tallies_;
    std::size_t finished_ = 0;
    std::optional<std::int64_t> best_;
};

}  // namespace sonde::detail
