// The events that conclude or mend a trial, each made from what the user says and checked against the run.
#pragma once

#include <sonde/space/named.hpp>
#include <sonde/trial/history.hpp>
#include <sonde/trial/task.hpp>

namespace sonde::detail {

// Limits go into the order of `pattern`, so that each constraint means the same in every trial.
inline Trial told(const Trial& before, Outcome outcome, const Task& task, const std::vector<Limit>& pattern) {
    if (!outcome.residuals.empty() && task.directions != std::vector{minimize})
        refuse({"the outcome has residuals: they need a run with one objective, which is minimized"});
    auto placed = outcome.limits.begin();
    for (const Limit& wanted : pattern) {
        const auto found =
            std::find_if(placed, outcome.limits.end(), [&](const Limit& limit) { return limit.name == wanted.name; });
        if (found != outcome.limits.end()) std::iter_swap(placed++, found);
    }
    Trial trial = concluded(before, std::move(outcome));
    if (trial.deviation > 0 && task.noise.kind == Noise::Kind::absent)
        refuse({"the outcome's deviation is ", trial.deviation, ", but options.noise says that there is no noise"});
    if (task.cost_limit && before.pending() && trial.done() && !trial.cost && before.curve.empty())
        refuse({"the outcome has no cost: options.cost_limit needs Outcome::cost, or steps that are reported"});
    if (!trial.done() || trial.values.size() == task.directions.size()) return trial;
    refuse({"the outcome has ", trial.values.size(), " values: it needs ", task.directions.size(),
            ", one for each direction"});
}

// The first report of a trial that is evaluated `anew` may go back to an earlier step.
inline Trial reported(const Trial& before, CurvePoint point, std::optional<double> cost, bool anew) {
    if (!(point.step >= 0) || std::isinf(point.step))
        refuse({"trial ", before.id, " reports step ", point.step, ": a step must be finite and at least 0"});
    if (!anew && !before.curve.empty() && point.step <= before.curve.back().step) {
        refuse({"trial ", before.id, " reports step ", point.step, " after step ", before.curve.back().step,
                ": steps must increase"});
    }
    Trial event = with_status(before, Trial::Status::pending);
    event.curve = {{point.step, std::isfinite(point.value) ? point.value : std::nan("")}};
    event.cost = checked_cost(cost);
    return event;
}

// Of a trial that failed. If it has reported none and others have stated theirs, its steps are priced as theirs were.
inline std::optional<double> likely_cost(const Trial& trial, const History& history) {
    if (trial.cost || trial.curve.empty()) return trial.cost;
    double cost = 0, steps = 0;
    for (const Trial& other : history.trials()) {
        if (!other.cost || other.curve.empty()) continue;
        cost += *other.cost;
        steps += other.curve.back().step;
    }
    const double priced = cost / steps * trial.curve.back().step;
    return std::isfinite(priced) ? std::optional(priced) : std::nullopt;
}

inline Trial mended(Trial trial, Trial::Mend mend) {
    trial.mend = mend;
    return trial;
}

inline Trial retraction(const Trial& trial) {
    return mended(with_status(trial, Trial::Status::retracted), Trial::Mend::retraction);
}

// The point with these parameters changed, to any numbers but only to labels that they have.
inline Point changed(const Point& point, const std::vector<Setting>& changes) {
    const Space& space = point.space();
    if (space.huge())
        refuse({"a point of a huge space can't be amended: retract() its trial, and add() the right one"});
    const ByIndex given = by_index(changes, space);
    std::vector<Setting> named = named_values(point);
    std::erase_if(named, [&](const Setting& setting) { return given.contains(space.index(setting.name)); });
    named.insert(named.end(), changes.begin(), changes.end());
    Point made = named_point(named, space, {.other_labels = true});
    for (const auto& [i, value] : given) {
        if (made.active(i)) continue;
        refuse({"parameter ", in_quotes(space.name(i)), " doesn't exist at ", text(made), ": change ",
                in_quotes(space[i].parent()), " too"});
    }
    return made;
}

inline Trial amendment(const Trial& trial, Point point) {
    return mended(at_point(trial, std::move(point)), Trial::Mend::amendment);
}

}  // namespace sonde::detail
