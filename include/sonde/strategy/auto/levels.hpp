// The levels of fidelity: which cheap one to use, and a run as it looks at one level.
#pragma once

#include <sonde/strategy/auto/suggestion.hpp>
#include <sonde/trial/excerpt.hpp>

namespace sonde::detail {

// Each fidelity parameter `height` of the way up its range, rounded down. Costs grow as a power, so the way is
// geometric where it can be.
inline Given level_at(const Space& space, double height) {
    ByIndex values;
    for (const std::int64_t i : space.fidelities()) {
        const Parameter& parameter = space[i];
        const double low = parameter.low(), high = parameter.high();
        const double wanted = low > 0 ? low * std::pow(high / low, height) : std::lerp(low, high, height);
        values[i] = height == 1 ? high : parameter.nearest(wanted);
        if (height < 1 && values[i] > wanted) values[i] = parameter.value_at(parameter.index_of(wanted) - 1);
    }
    return {space, std::move(values)};
}

// The lowest level at which trials succeed. If that costs next to nothing, a more faithful one that still costs little.
inline Given cheap_level(const Space& space, const std::vector<Trial>& trials, const Tuning& tuning) {
    const auto first_done = [&](const Given& level) {
        return std::ranges::find_if(trials,
                                    [&](const Trial& trial) { return trial.done() && level.met_by(trial.point); });
    };
    const auto full = first_done(level_at(space, 1));
    const auto fails = [&](const Given& level) {
        if (!level.imposed_on(full->point)) return true;  // a known constraint forbids it
        const auto failed = [&](const Trial& trial) { return trial.failed() && level.met_by(trial.point); };
        return first_done(level) == trials.end() &&
               static_cast<double>(std::ranges::count_if(trials, failed)) >= tuning.level_failures;
    };
    double height = 0;
    while (full != trials.end() && height + tuning.level_rise < 1 && fails(level_at(space, height)))
        height += tuning.level_rise;
    const auto cheap = first_done(level_at(space, height));
    const auto by_power = [&](std::int64_t i) { return space[i].low() > 0; };
    if (full == trials.end() || cheap == trials.end() || !(cheap->cost > 0) || !full->cost ||
        !(*cheap->cost < tuning.negligible_level * *full->cost) || !std::ranges::all_of(space.fidelities(), by_power)) {
        return level_at(space, height);
    }
    return level_at(space, 1 - (1 - height) * std::log(tuning.negligible_level) / std::log(*cheap->cost / *full->cost));
}

// The trials at one level as a run of their own, in a space that has only that level. With no level, all of them.
class LevelRun {
public:
    LevelRun(const Task& task, const Tuning& tuning, const std::vector<Trial>& trials, Given level)
        : space_(task.space), level_(std::move(level)), excerpt_(own(trials)), model_(narrowed(task, trials), tuning) {
        model_.read(history());
    }

    [[nodiscard]] const History& history() const { return excerpt_.history(); }
    [[nodiscard]] RunModel& model() { return model_; }

    // The default search's next trial at this level.
    std::optional<Proposal> suggest(const Given& given = {}) {
        TrackRecord record;
        const std::optional<Proposal> proposal = suggestion(model_, record, history(), given);
        if (!proposal) return std::nullopt;
        return Proposal{level_.empty() ? proposal->point : Point(space_, proposal->point.values()),
                        excerpt_.note_in_run(proposal->note)};
    }

    // A point of any level, moved to this one, in the run's space. Empty if it may not be evaluated there.
    [[nodiscard]] std::optional<Point> fresh(const Point& point) const {
        const Point moved = nearest_point(level_.pinned_space(), point.values());
        if (!admissible(moved, model_.task(), history())) return std::nullopt;
        return Point(space_, moved.values());
    }

    // The trial at this level that has the point's other parameters, or null.
    [[nodiscard]] const Trial* twin(const Point& point) const {
        return history().find(nearest_point(level_.pinned_space(), point.values()));
    }

    // Empty if no trial has stated one.
    [[nodiscard]] std::optional<double> mean_cost() const {
        double total = 0, count = 0;
        for (const Trial& trial : history().trials()) {
            total += trial.done() ? trial.cost.value_or(trial.charge()) : 0;
            count += trial.done() && (trial.cost || !trial.curve.empty()) ? 1 : 0;
        }
        return count > 0 ? std::optional(total / count) : std::nullopt;
    }

private:
    [[nodiscard]] std::vector<Trial> own(const std::vector<Trial>& trials) const {
        std::vector<Trial> kept;
        for (const Trial& trial : trials) {
            if (!level_.met_by(trial.point)) continue;
            kept.push_back(trial);
            if (!level_.empty()) kept.back().point = carried_over(trial.point, level_.pinned_space());
        }
        return kept;
    }

    [[nodiscard]] Task narrowed(Task task, const std::vector<Trial>& trials) const {
        if (!level_.empty()) task.space = level_.pinned_space();
        const auto elsewhere = [&](const Trial& one) {
            return one.counts() && !one.added && !level_.met_by(one.point);
        };
        if (task.budget) *task.budget -= std::ranges::count_if(trials, elsewhere);
        return task;
    }

    Space space_;
    Given level_;
    Excerpt excerpt_;
    RunModel model_;
};

}  // namespace sonde::detail
