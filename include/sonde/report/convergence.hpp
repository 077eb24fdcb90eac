// The section that shows each trial's value, and the best so far.
#pragma once

#include <sonde/report/section.hpp>

namespace sonde::detail::report {

inline Axis trial_axis(const Result& result) {
    const auto last = static_cast<double>(std::max<std::int64_t>(result.trials.back().id, 1));
    return linear_axis("trial", 0, last, 0.03, 1);
}

// The feasible trials that beat all before them.
inline Spots records(const Result& result, std::size_t k) {
    const double factor = sign(result.task.directions[k]);
    Spots all;
    for (const Trial& trial : result.trials) {
        if (trial.feasible() && (all.empty() || factor * trial.values[k] < factor * all.back().y))
            all.push_back({static_cast<double>(trial.id), trial.values[k], trial.id});
    }
    return all;
}

// From each spot along to the next one's x, then to its y.
inline Spots staircase(const Spots& spots, double end) {
    Spots steps;
    for (std::size_t i = 0; i < spots.size(); ++i)
        steps.insert(steps.end(), {spots[i], {i + 1 < spots.size() ? spots[i + 1].x : end, spots[i].y}});
    return steps;
}

inline Plot values_plot(const Result& result, std::size_t k, const Spots& best) {
    Plot plot(result.task.directions[k] == minimize ? "Every trial: lower is better" : "Every trial: higher is better",
              trial_axis(result), objective_axis(result, k));
    const auto where = [&](const Trial& trial) { return Spot{static_cast<double>(trial.id), value_of(trial, k)}; };
    mark_trials(plot, result.trials, where, "blue");
    if (best.empty()) return plot;
    plot.line(staircase(best, static_cast<double>(result.trials.back().id)), "orange", "best so far");
    plot.marks({best.back()}, star, "orange", "best");
    return plot;
}

// Late gains are too small to see among the values, so they get a log scale of their own. Needs two records.
inline Plot gap_plot(const Result& result, Spots gaps) {
    const double best = gaps.back().y;
    for (Spot& gap : gaps) gap.y = std::min<double>(std::abs(gap.y - best), 1e300);
    Plot plot("How far the best so far was from the final one", trial_axis(result),
              log_axis("difference", gaps[gaps.size() - 2].y, gaps.front().y, 0.1));
    plot.line(staircase(gaps, gaps.back().x), "orange");
    gaps.pop_back();
    plot.marks(gaps, dot, "orange", "a new best");
    return plot;
}

// The latest curves, each thinned to a few points. Needs a trial with one.
inline Plot curves_plot(const Result& result) {
    constexpr std::size_t most_curves = 100, most_points = 50;
    std::vector<Spots> complete, stopped;
    std::vector<double> values;
    double last = 0;
    const auto spots_of = [&](const Trial& trial) {
        Spots spots;
        const std::size_t count = (std::min)(trial.curve.size(), most_points);
        for (std::size_t k = 0; k < count; ++k) {
            const CurvePoint& point = trial.curve[k * (trial.curve.size() - 1) / std::max<std::size_t>(count - 1, 1)];
            if (std::isnan(point.value)) continue;
            spots.push_back({point.step, point.value, trial.id});
            values.push_back(point.value);
            last = (std::max)(last, point.step);
        }
        return spots;
    };
    for (auto trial = result.trials.rbegin(); trial != result.trials.rend(); ++trial) {
        std::vector<Spots>& kind = trial->stopped() ? stopped : complete;
        if (trial->finished() && !trial->curve.empty() && kind.size() < most_curves) kind.push_back(spots_of(*trial));
    }
    const Spots best = result.feasible() ? spots_of(result.best()) : Spots();
    Plot plot("What the trials reported", linear_axis("step", 0, last > 0 ? last : 1, 0.03),
              value_axis("reported value", values, result.task.directions[0]));
    plot.lines(stopped, "violet faint", "stopped early");
    plot.lines(complete, "blue", "ran to its end");
    plot.line(best, "orange", "best");
    return plot;
}

inline std::string convergence(const Result& result) {
    if (result.trials.empty()) return "";
    std::string plots, note = "No trial is both successful and feasible.";
    for (std::size_t k = 0; k < result.task.directions.size(); ++k) {
        const Spots best = records(result, k);
        plots += figure(values_plot(result, k, best));
        if (best.empty()) continue;
        note = "Each objective on its own.";
        if (result.task.directions.size() > 1) continue;
        note = "The last gain came at trial " + std::to_string(best.back().trial) + "; the last trial is " +
               std::to_string(result.trials.back().id) + '.';
        if (best.size() > 2) plots += figure(gap_plot(result, best));
    }
    const auto reported = [](const Trial& trial) { return trial.finished() && !trial.curve.empty(); };
    if (std::ranges::any_of(result.trials, reported)) plots += figure(curves_plot(result));
    return section("Convergence", note, plots);
}

}  // namespace sonde::detail::report
