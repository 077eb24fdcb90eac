// The two ways in which tests of search quality run a search.
#pragma once

#include <sonde/sonde.hpp>

namespace searches {

// Whether random points often repeat the result's trials, as in a small finite space.
inline bool crowded(const sonde::Result& result) {
    const sonde::Search random =
        sonde::RandomSearch{}.start({.space = result.task.space, .noise = sonde::Noise::present()});
    sonde::History draws;
    int repeats = 0;
    while (draws.size() < 50) {
        draws.record({.id = draws.size(), .point = random(draws).value()});
        const auto same = [&](const sonde::Trial& trial) { return trial.point == draws.trials().back().point; };
        repeats += std::ranges::any_of(result.trials, same) ? 1 : 0;
    }
    return repeats > 5;
}

// The optimizer puts a random point in place of an unusable proposal, which would hide a broken strategy.
inline sonde::Result unreplaced(sonde::Result result) {
    const auto replaced = std::ranges::find_if(result.trials, [](const sonde::Trial& trial) {
        return trial.note && trial.note->step == sonde::Note::Step::replacement;
    });
    if (replaced == result.trials.end() || crowded(result)) return result;
    throw std::logic_error("trial " + std::to_string(replaced->id) + " replaced an unusable proposal");
}

template <class Objective>
sonde::Result run(Objective&& objective, const sonde::Space& space, const sonde::Directions& directions,
                  const sonde::Options& options) {
    return unreplaced(sonde::optimize(objective, space, directions, options));
}

// Asks for a whole batch, then tells all of it. The objective takes a Point, and the options must end the run.
template <class Objective>
sonde::Result run_in_batches(Objective&& objective, const sonde::Space& space, const sonde::Directions& directions,
                             const sonde::Options& options, std::int64_t batch_size) {
    sonde::Optimizer optimizer(space, directions, options);
    for (auto batch = optimizer.ask(batch_size); !batch.empty(); batch = optimizer.ask(batch_size)) {
        for (const sonde::Trial& trial : batch) optimizer.tell(trial, objective(trial.point));
    }
    return unreplaced(optimizer.result());
}

}  // namespace searches
