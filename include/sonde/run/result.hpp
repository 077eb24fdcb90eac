// What a run found, and why it ended.
#pragma once

#include <sonde/model/least_squares.hpp>
#include <sonde/model/model.hpp>
#include <sonde/trial/conditions.hpp>
#include <sonde/trial/pareto.hpp>
#include <sonde/trial/readings.hpp>
#include <sonde/trial/task.hpp>
#include <sonde/trial/trial.hpp>

namespace sonde {

enum class StopReason {
    none,
    budget,
    target,
    time_limit,
    failures,
    callback,
    requested,
    used_up,
    unknown,
    no_point_found,
    converged,
    cost_limit,
    conditions_used_up
};

inline std::string describe(StopReason reason) {
    switch (reason) {
        case StopReason::none:
            break;
        case StopReason::budget:
            return "the budget is spent";
        case StopReason::target:
            return "the target is reached";
        case StopReason::time_limit:
            return "the time limit is reached";
        case StopReason::failures:
            return "too many trials failed in a row";
        case StopReason::callback:
            return "the callback said to stop";
        case StopReason::requested:
            return "a stop was requested";
        case StopReason::used_up:
            return "the space is used up";
        case StopReason::unknown:
            return "unknown, since the run was read from a journal";
        case StopReason::no_point_found:
            return "no new point that meets the known constraints was found, though some may exist";
        case StopReason::converged:
            return "no more than the tolerance is left to gain";
        case StopReason::cost_limit:
            return "the cost limit is reached";
        case StopReason::conditions_used_up:
            return "no new point is left under the given conditions";
    }
    return "not yet";
}

struct Result {
    Task task{};
    std::vector<Trial> trials{};  // in order of id, but optimize() leaves out those that never finished
    StopReason stop_reason = StopReason::none;
    std::string stop_message{};  // that of the Stop, if one was requested

    // The feasible trial with the best observed value, whatever its conditions; of equals, the first.
    Trial best() const {
        require_one_objective("best()");
        const double factor = sign(task.directions.front());
        const Trial* found = nullptr;
        for (const Trial& trial : trials) {
            if (trial.feasible() && (!found || factor * trial.value < factor * found->value)) found = &trial;
        }
        if (!found) throw std::runtime_error(detail::joined({"there is no best trial: ", why_none_is_feasible()}));
        return *found;
    }

    // What to use when values are noisy: the feasible trial that the model thinks best. Without noise, it is best().
    Recommendation recommended() const {
        const Trial observed = best();
        if (const detail::Conditions conditions(trials); conditions.vary()) {
            detail::refuse({"recommended() needs conditions, since the trials had different ones: call ",
                            conditions.call(), " for the latest"});
        }
        if (task.noise.kind == Noise::Kind::absent)
            return {observed.id, observed.point, observed.value, 0, observed.values, {0}};
        return model().leader();
    }

    // The model's best point, tried or not, with the parameters that can't be chosen given: recommended({{"air", 30}}).
    Recommendation recommended(const std::vector<Setting>& conditions) const {
        require_one_objective("recommended()");
        return conditions.empty() ? recommended() : model().best_given(conditions);
    }

    // What to use when several objectives are noisy: the front by the model's estimates, in pareto_front()'s order.
    std::vector<Recommendation> recommended_front() const {
        if (detail::Conditions(trials).vary()) {
            detail::refuse({"recommended_front() can't compare trials that had different conditions: ",
                            "call model(objective).best_given(conditions)"});
        }
        return feasible() ? model().front() : std::vector<Recommendation>();
    }

    // Fitted afresh by each call, so keep it for many questions.
    Model model(std::int64_t objective = 0) const { return {task, trials, objective}; }

    // Which parameters mattered, the most important first.
    std::vector<Importance> importances(std::int64_t objective = 0) const { return model(objective).importances(); }

    // The same two for the limit or metric with this name.
    Model model(std::string_view name) const {
        const auto [of_reading, readings] = detail::reading_as_objective(task, trials, name);
        return {of_reading, readings};
    }
    std::vector<Importance> importances(std::string_view name) const { return model(name).importances(); }

    // The standard errors and correlations of the best trial's parameters, where outcomes have residuals.
    LeastSquares least_squares() const { return detail::least_squares(task, trials, best()); }

    // Whether some trial is feasible, so that there is a best one or a front.
    bool feasible() const { return std::ranges::any_of(trials, std::mem_fn(&Trial::feasible)); }

    std::int64_t count(Trial::Status status) const {
        return std::ranges::count_if(trials, [&](const Trial& trial) { return trial.status == status; });
    }

    // Of all the trials, as options.cost_limit counts it.
    double cost() const { return detail::total_charge(trials); }

    // The feasible trials that no other dominates, from the best in the first objective to the worst.
    std::vector<Trial> pareto_front() const {
        std::vector<const Trial*> candidates;
        std::vector<std::vector<double>> points;
        for (const Trial& trial : trials) {
            if (!trial.feasible()) continue;
            candidates.push_back(&trial);
            points.push_back(minimized(trial.values));
        }
        std::vector<Trial> front;
        for (const std::size_t i : pareto_indices(points)) front.push_back(*candidates[i]);
        return front;
    }

    // The volume between the front and `reference`, the worst values of interest, in the user's units and signs.
    double hypervolume(const std::vector<double>& reference) const {
        const auto finite = [](double value) { return std::isfinite(value); };
        if (reference.size() != task.directions.size() || !std::ranges::all_of(reference, finite)) {
            detail::refuse({"the reference point has ", std::ranges::count_if(reference, finite),
                            " finite values: it needs ", task.directions.size(), ", one an objective, and no other"});
        }
        std::vector<std::vector<double>> points;
        for (const Trial& trial : pareto_front()) points.push_back(minimized(trial.values));
        return sonde::hypervolume(points, minimized(reference));
    }

private:
    void require_one_objective(const char* call) const {
        if (task.directions.size() == 1) return;
        detail::refuse(
            {call, " needs one objective, and the run has ", task.directions.size(), ": use pareto_front()"});
    }

    std::vector<double> minimized(std::vector<double> values) const {
        for (std::size_t k = 0; k < values.size(); ++k) values[k] *= sign(task.directions[k]);
        return values;
    }

    std::string why_none_is_feasible() const {
        if (detail::nearest_to_feasible(trials) != nullptr) return "none meets the measured constraints";
        for (const Trial& trial : trials) {
            if (trial.failed() && trial.point.full_fidelity() && !task.space.fidelities().empty())
                return detail::joined({"every trial at full fidelity failed, the first with: ", trial.error});
        }
        for (const Trial& trial : trials)
            if (trial.done() && !trial.outside) return "none has finished at full fidelity";
        if (count(Trial::Status::done) > 0) return "each that succeeded lies outside the space";
        if (count(Trial::Status::stopped) > 0) return "none that ran to its end succeeded";
        for (const Trial& trial : trials) {
            if (trial.failed()) return detail::joined({"every trial failed, the first with: ", trial.error});
        }
        return "none has finished";
    }
};

}  // namespace sonde
