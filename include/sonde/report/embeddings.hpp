// The section that shows a REMBO run in the coordinates that it searched.
#pragma once

#include <map>
#include <sonde/embedding/embedding.hpp>
#include <sonde/report/surface.hpp>

namespace sonde::detail::report {

// The trials of each embedding, by its index, as a run over y.
inline std::map<std::int64_t, Result> embedded_runs(const Result& result) {
    std::map<std::int64_t, Result> runs;
    for (const Trial& trial : result.trials) {
        const EmbeddedCoordinates* source = EmbeddedCoordinates::of(trial.point);
        if (source == nullptr) continue;
        Result& run = runs[source->embedding.index()];
        if (run.trials.empty()) {
            std::vector<Parameter> axes;
            for (std::int64_t d = 0; d < source->embedding.dimension(); ++d)
                axes.push_back(real('y' + std::to_string(d), -source->embedding.radius(), source->embedding.radius()));
            run.task = {.space = axes, .directions = result.task.directions, .noise = result.task.noise};
        }
        // A resumed run may have changed its dimension.
        if (source->y.size() != run.task.space.size()) continue;
        std::vector<double> y;
        for (const double coordinate : source->y) y.push_back(run.task.space[0].nearest(coordinate));
        run.trials.push_back(trial);
        run.trials.back().point = Point(run.task.space, std::move(y));
    }
    return runs;
}

// Over the first two coordinates or, of one, against the value.
inline Plot embedding_plot(std::int64_t index, const Result& run) {
    const bool plane = run.task.space.size() > 1;
    const auto where = [&](const Trial& trial) {
        return Spot{trial.point[0], plane ? trial.point[1] : trial.value, trial.id};
    };
    Plot plot("Embedding " + std::to_string(index) + (run.feasible() ? ": " + number(run.best().value) : ""),
              parameter_axis(run.task.space, 0), plane ? parameter_axis(run.task.space, 1) : objective_axis(run, 0),
              {225, 240});
    mark_trials(plot, run.trials, where, "blue");
    if (run.feasible()) plot.marks({where(run.best())}, star, "orange", "its best");
    return plot;
}

inline std::string embeddings(const Result& result) {
    constexpr std::int64_t limit = 16;
    if (result.task.directions.size() > 1) return "";
    const std::map<std::int64_t, Result> runs = embedded_runs(result);
    const EmbeddedCoordinates* source = result.feasible() ? EmbeddedCoordinates::of(result.best().point) : nullptr;
    const std::int64_t winner = source != nullptr ? source->embedding.index() : -1;
    std::string plots;
    for (const auto& [index, run] : runs)
        if (index < limit || index == winner) plots += figure(embedding_plot(index, run));
    std::string all = section("Random embeddings",
                              "Each trial is a point y of a small box, which a random matrix spreads over every "
                              "parameter. Titles give each embedding's best value; one that is much worse than the "
                              "others has probably missed the optimum.",
                              plots, "plots tiny");
    if (winner < 0 || !runs.at(winner).feasible()) return all;
    return all + section("Inside embedding " + std::to_string(winner),
                         "It holds the best trial. This is a model of its trials alone, over the two coordinates of y "
                         "that matter most.",
                         surface_plots(Study(runs.at(winner), 0)));
}

}  // namespace sonde::detail::report
