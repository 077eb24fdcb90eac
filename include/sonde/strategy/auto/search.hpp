// The default search, as an optimizer calls it.
#pragma once

#include <sonde/model/learning_curves.hpp>
#include <sonde/strategy/auto/fidelity_step.hpp>

namespace sonde::detail {

class AutoSearch {
public:
    AutoSearch(const Task& task, const Tuning& tuning) : model_(task, tuning), curves_(task, tuning) {}

    // Forecasts change as the run goes on, so a run with stopped trials is read afresh for each step.
    std::optional<Proposal> operator()(const History& history, const Given& given) {
        const Task& task = model_.task();
        const bool levelled = given.empty() && !task.space.fidelities().empty();
        if (!history.has_stopped()) {
            if (levelled) return FidelitySuggestion(task, model_.tuning(), history.trials())();
            model_.read(history);
            return suggestion(model_, record_, history, given);
        }
        const std::vector<Trial> trials = completed(history.trials(), curves_, task.directions[0]);
        Tuning tuning = model_.tuning();
        tuning.replicate_weight = tuning.urgent_weight = 0;  // a forecast's error would pass for noise
        tuning.exact_nugget = tuning.forecast_nugget;
        tuning.optimism = tuning.forecast_optimism;
        if (levelled) return FidelitySuggestion(task, tuning, trials)();
        return LevelRun(task, tuning, trials, Given()).suggest(given);
    }

private:
    RunModel model_;
    TrackRecord record_;
    LearningCurves curves_;
};

inline NotedSearch auto_search(const Task& task, Tuning tuning) {
    tuning.fit_tolerance = tuning.step_fit_tolerance;
    return {[search = std::make_shared<AutoSearch>(task, tuning)](const History& history, const Given& given) {
        return (*search)(history, given);
    }};
}

}  // namespace sonde::detail
