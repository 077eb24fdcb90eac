// What the sections of a report share: the objective under study, the marks of trials, and their markup.
#pragma once

#include <sonde/embedding/moved.hpp>
#include <sonde/report/plot.hpp>

namespace sonde::detail::report {

// Objectives past this many get no model, and no place in the plots of the front.
inline constexpr std::size_t objective_limit = 5;

inline std::string objective_name(const Result& result, std::size_t k) {
    return result.task.directions.size() == 1 ? "value" : "objective " + std::to_string(k);
}

// NaN unless the trial is done.
inline double value_of(const Trial& trial, std::size_t k) { return trial.done() ? trial.values[k] : std::nan(""); }

inline Axis objective_axis(const Result& result, std::size_t k) {
    std::vector<double> values;
    for (const Trial& trial : result.trials) values.push_back(value_of(trial, k));
    return value_axis(objective_name(result, k), values, result.task.directions[k]);
}

// One objective of a run in which some trial is done, with its model.
struct Study {
    Study(const Result& run, std::size_t k)
        : result(run),
          objective(k),
          name(objective_name(run, k)),
          direction(run.task.directions[k]),
          model(run.model(static_cast<std::int64_t>(k))),
          importances(model.importances()),
          centre_(model.leader().point) {
        if (!centre_.in_bounds()) centre_ = nearest_point(run.task.space, centre_.values());
    }

    // The most important parameters that can be varied around the model's leader.
    [[nodiscard]] std::vector<std::int64_t> movable(std::size_t limit) const {
        std::vector<std::int64_t> chosen;
        for (const Importance& one : importances) {
            if (chosen.size() < limit && result.task.space[one.index].count() != 1 && centre().active(one.index))
                chosen.push_back(one.index);
        }
        return chosen;
    }

    [[nodiscard]] const Point& centre() const { return centre_; }
    [[nodiscard]] std::string centre_name() const { return model.noisy() ? "recommended" : "best"; }

    const Result& result;
    std::size_t objective;
    std::string name;
    Direction direction;
    Model model;
    std::vector<Importance> importances;

private:
    Point centre_;  // the leader, or the nearest point in bounds if every trial lies outside them
};

// The point with parameter `i` at another place in [0, 1], in O(1).
inline Point moved(const Point& point, std::int64_t i, double unit) {
    return MovedCoordinates::of(point, {{{i, i + 1}, Move::place, unit}});
}

// Whether the trial has a place on the axis of parameter `i`.
inline bool on_axis(const Trial& trial, std::int64_t i) {
    const Parameter& parameter = trial.point.space()[i];
    return trial.point.active(i) && trial.point[i] >= parameter.low() && trial.point[i] <= parameter.high();
}

// Over a model, only one trial in this many is drawn, or they would hide it.
inline std::int64_t trial_stride(const Result& result) { return 1 + (std::ssize(result.trials) - 1) / 400; }

// Marks each done or failed trial by how it went, unless `where` leaves it out.
inline void mark_trials(Plot& plot, const std::vector<Trial>& trials,
                        const std::function<std::optional<Spot>(const Trial&)>& where, const std::string& colour,
                        const std::string& legend = "trial") {
    Spots feasible, infeasible, outside, cheap, failed;
    for (const Trial& trial : trials) {
        const std::optional<Spot> spot = trial.done() || trial.failed() ? where(trial) : std::nullopt;
        if (!spot) continue;
        Spots& judged = trial.feasible() ? feasible : infeasible;
        Spots& kind = trial.failed() ? failed : trial.eligible() ? judged : trial.outside ? outside : cheap;
        kind.push_back({spot->x, spot->y, trial.id});
    }
    plot.marks(feasible, dot, colour, legend);
    plot.marks(infeasible, ring, "violet", "infeasible");
    plot.marks(outside, ring, "green", "outside the space");
    plot.marks(cheap, ring, "blue", "below full fidelity");
    plot.marks(failed, cross, "red", "failed");
}

inline std::string figure(const Plot& plot) { return element("figure", plot.svg()); }

// Nothing, if there is no content.
inline std::string section(const std::string& heading, const std::string& note, const std::string& content,
                           const std::string& layout = "plots") {
    if (content.empty()) return "";
    return element("section",
                   element("h2", heading) + element("p", note) + element("div class=\"" + layout + '"', content)) +
           '\n';
}

// For the heading of a section that comes once an objective.
inline std::string of_objective(const Study& study) {
    return study.result.task.directions.size() == 1 ? "" : " (" + study.name + ')';
}

}  // namespace sonde::detail::report
