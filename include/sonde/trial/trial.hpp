// One evaluation of the objective, and what came of it, in the user's units and sign.
#pragma once

#include <numeric>
#include <sonde/space/point.hpp>
#include <sonde/trial/note.hpp>
#include <sonde/trial/outcome.hpp>

namespace sonde {

// An intermediate value of a trial.
struct CurvePoint {
    double step = 0;
    double value = 0;  // NaN if it was not finite

    bool operator==(const CurvePoint&) const = default;
};

struct Trial {
    enum class Status { pending, done, failed, abandoned, retracted, stopped };
    enum class Mend { none, correction, amendment, retraction };

    std::int64_t id = 0;
    Point point{};
    double value = std::numeric_limits<double>::quiet_NaN();  // the first of `values`; NaN unless done
    std::vector<double> values{};                             // one an objective; empty unless done
    std::vector<double> constraints{};                        // the outcome's, then the excess over each limit's bounds
    std::string error{};                                      // why it failed
    Status status = Status::pending;
    bool added = false;                  // an earlier result, which cost no budget
    std::shared_ptr<const Note> note{};  // how the default search chose the point; null for any other
    double deviation = 0;
    std::vector<Limit> limits{};
    std::vector<Metric> metrics{};
    bool outside = false;  // of the bounds or the known constraints: the model learns from it, but it is never the best
    Mend mend = Mend::none;  // what its latest event did, unless that was its ask, tell or add
    Residuals residuals{};
    bool former_space = false;                   // it was handed out before the space last changed
    std::optional<double> cost{};                // as its outcome stated it, or else its last report
    std::vector<CurvePoint> curve{};             // what it reported, in order
    std::vector<std::string> given{};            // the parameters whose values its ask gave as conditions
    bool rejudged = false;                       // a limit has moved since its outcome, and has the new bounds here
    std::vector<std::string> computed_limits{};  // those whose bounds differ from the objective's first

    bool pending() const { return status == Status::pending; }
    bool done() const { return status == Status::done; }
    bool failed() const { return status == Status::failed; }
    bool abandoned() const { return status == Status::abandoned; }
    bool retracted() const { return status == Status::retracted; }
    bool stopped() const { return status == Status::stopped; }  // early, on its reports
    bool finished() const { return done() || failed() || stopped(); }
    bool counts() const { return !abandoned() && !retracted(); }
    // Whether only its measured constraints can keep it from being the best.
    bool eligible() const { return done() && !outside && point.full_fidelity(); }
    bool diverged() const { return stopped() && std::isnan(curve.back().value); }
    // What it takes of options.cost_limit once it has finished: its own cost, or else its last reported step.
    double charge() const { return added || !finished() ? 0 : cost.value_or(curve.empty() ? 0 : curve.back().step); }
    bool feasible() const {
        bool holds = eligible();
        for (const double excess : constraints) holds = holds && excess <= 0;
        return holds;
    }

    // Of the limit or metric with this name; NaN if the trial has none.
    double reading(std::string_view name) const {
        for (const Limit& limit : limits)
            if (limit.name == name) return limit.value;
        for (const Metric& metric : metrics)
            if (metric.name == name) return metric.value;
        return std::numeric_limits<double>::quiet_NaN();
    }
};

namespace detail {

// The same trial with no outcome.
inline Trial with_status(const Trial& trial, Trial::Status status) {
    return {.id = trial.id,
            .point = trial.point,
            .status = status,
            .added = trial.added,
            .note = trial.note,
            .outside = trial.outside,
            .former_space = trial.former_space};
}

inline Trial at_point(Trial trial, Point point) {
    trial.outside = !point.space().allows(point);
    trial.point = std::move(point);
    return trial;
}

inline Trial failed(const Trial& before, std::string_view error, std::optional<double> cost = {}) {
    Trial trial = with_status(before, Trial::Status::failed);
    trial.error = error;
    trial.cost = checked_cost(cost);
    return trial;
}

inline Trial stopped(const Trial& before, std::optional<double> cost) {
    Trial trial = with_status(before, Trial::Status::stopped);
    trial.cost = checked_cost(cost ? cost : before.cost);
    return trial;
}

// The trial with this outcome: done, or failed if a number that the search needs is not finite.
inline Trial concluded(const Trial& before, Outcome outcome) {
    // Mending an outcome doesn't undo what it cost.
    if (!outcome.cost) outcome.cost = before.cost;
    const auto failure = [&](std::string_view error) { return failed(before, error, outcome.cost); };
    if (const std::vector<double>& all = outcome.residuals; !all.empty()) {
        outcome.values = {std::inner_product(all.begin(), all.end(), all.begin(), 0.0)};
        if (!std::isfinite(outcome.values[0])) return failure("a residual is NaN, or its square is infinite");
    }
    if (outcome.values.empty()) outcome.values = {outcome.value};
    for (const double value : outcome.values) {
        if (std::isnan(value)) return failure("the objective returned NaN");
        if (std::isinf(value)) return failure(joined({"the objective returned ", value}));
    }
    for (const double excess : outcome.constraints) {
        if (!std::isfinite(excess)) return failure("a measured constraint is NaN or infinite");
    }
    check_outcome(outcome);
    for (const Limit& limit : outcome.limits) {
        if (!std::isfinite(limit.value))
            return failure(joined({"the reading of ", in_quotes(limit.name), " is NaN or infinite"}));
        for (const double excess : excesses(limit)) outcome.constraints.push_back(excess);
    }
    std::erase_if(outcome.metrics, [](const Metric& metric) { return !std::isfinite(metric.value); });
    Trial trial = with_status(before, Trial::Status::done);
    trial.value = outcome.values.front();
    trial.values = std::move(outcome.values);
    trial.constraints = std::move(outcome.constraints);
    trial.deviation = std::isnan(outcome.deviation) ? 0 : outcome.deviation;
    trial.limits = std::move(outcome.limits);
    trial.metrics = std::move(outcome.metrics);
    trial.residuals = Residuals(std::move(outcome.residuals));
    trial.cost = outcome.cost;
    return trial;
}

inline double total_charge(const std::vector<Trial>& trials) {
    double total = 0;
    for (const Trial& trial : trials) total += trial.charge();
    return total;
}

// The event of a report is the pending trial with only the new point of its curve.
inline bool is_report(const Trial& event) {
    return event.pending() && !event.curve.empty() && event.mend == Trial::Mend::none;
}

// Those that the outcome gave as numbers, and not as limits.
inline std::vector<double> unnamed_constraints(const Trial& trial) {
    std::size_t count = trial.constraints.size();
    for (const Limit& limit : trial.limits) count -= (std::min)(count, excesses(limit).size());
    return {trial.constraints.begin(), trial.constraints.begin() + static_cast<std::ptrdiff_t>(count)};
}

// The inverse of concluded().
inline Outcome outcome_of(const Trial& trial) {
    return {trial.value,     trial.values, unnamed_constraints(trial), trial.deviation, trial.limits, trial.metrics,
            trial.residuals, trial.cost};
}

// Whatever the bounds of their limits. Two failures are the same whatever their messages.
inline bool same_readings(const Trial& a, const Trial& b) {
    const auto same = [](const Limit& x, const Limit& y) { return x.name == y.name && x.value == y.value; };
    return a.status == b.status && a.values == b.values && unnamed_constraints(a) == unnamed_constraints(b) &&
           std::equal(a.limits.begin(), a.limits.end(), b.limits.begin(), b.limits.end(), same) &&
           a.deviation == b.deviation && a.metrics == b.metrics && a.residuals == b.residuals && a.cost == b.cost;
}

inline bool same_outcome(const Trial& a, const Trial& b) { return same_readings(a, b) && a.limits == b.limits; }

}  // namespace detail
}  // namespace sonde
