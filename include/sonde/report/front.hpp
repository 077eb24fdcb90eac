// The section that shows the trade-off between several objectives.
#pragma once

#include <sonde/report/convergence.hpp>

namespace sonde::detail::report {

inline Plot front_plot(const Result& result, const std::vector<Trial>& optimal, std::size_t across, std::size_t up) {
    const std::vector<Direction>& directions = result.task.directions;
    Plot plot(std::string("Better is ") + (directions[up] == minimize ? "down" : "up") + " and to the " +
                  (directions[across] == minimize ? "left" : "right"),
              objective_axis(result, across), objective_axis(result, up), {.height = 350});
    const auto where = [&](const Trial& trial) {
        const bool shown = trial.done() && plot.x().holds(trial.values[across]);
        return shown ? std::optional(Spot{trial.values[across], trial.values[up]}) : std::nullopt;
    };
    mark_trials(plot, result.trials, where, "blue faint", "dominated");
    Spots spots;
    for (const Trial& trial : optimal) spots.push_back({trial.values[across], trial.values[up], trial.id});
    if (directions.size() == 2) plot.line(staircase(spots, spots.back().x), "orange faint");
    plot.marks(spots, dot, "orange", "on the front");
    return plot;
}

// `optimal` is the result's Pareto front.
inline std::string front(const Result& result, const std::vector<Trial>& optimal) {
    const std::size_t count = (std::min)(result.task.directions.size(), objective_limit);
    std::string plots;
    for (std::size_t across = 0; across < count && !optimal.empty(); ++across)
        for (std::size_t up = across + 1; up < count; ++up) plots += figure(front_plot(result, optimal, across, up));
    return section("Pareto front",
                   "No feasible trial beats one on the front in an objective without losing in another. The table "
                   "of trials marks them.",
                   plots);
}

}  // namespace sonde::detail::report
