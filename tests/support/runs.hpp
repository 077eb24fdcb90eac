// A plain problem, and ways to compare runs, for tests of the loop and its journal.
#pragma once

#include <sonde/sonde.hpp>

inline sonde::Space unit_square() { return {{0, 1}, {0, 1}}; }

inline double square_bowl(const sonde::Point& x) { return std::pow(x[0] - 0.3, 2) + std::pow(x[1] - 0.6, 2); }

// For tests that have nothing to do with the search.
inline sonde::Options random_options(std::optional<std::int64_t> budget = {}) {
    return {.budget = budget, .strategy = sonde::RandomSearch{}};
}

inline bool same_trials(const std::vector<sonde::Trial>& a, const std::vector<sonde::Trial>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const sonde::Trial& x, const sonde::Trial& y) {
        return x.id == y.id && x.point == y.point && x.status == y.status && x.values == y.values &&
               x.constraints == y.constraints && x.error == y.error && x.added == y.added &&
               x.deviation == y.deviation && x.limits == y.limits && x.metrics == y.metrics && x.outside == y.outside &&
               x.residuals == y.residuals && x.cost == y.cost && x.curve.size() == y.curve.size();
    });
}

inline bool all_distinct(const std::vector<sonde::Trial>& trials) {
    for (auto trial = trials.begin(); trial != trials.end(); ++trial) {
        const auto same = [&](const sonde::Trial& other) { return other.point == trial->point; };
        if (std::any_of(trials.begin(), trial, same)) return false;
    }
    return true;
}

// Each point depends on all that the search was ever shown, so any slip in a replay changes the run.
struct RememberingSearch {
    sonde::Search start(const sonde::Task& task) const {
        return [task, random = sonde::Random(task.seed)](const sonde::History& history) mutable {
            random = random.stream(history.size()).stream(std::ssize(history.pending()));
            for (const std::int64_t id : history.finished()) {
                random = random.stream(history[id].done() ? std::bit_cast<std::int64_t>(history[id].value) : id);
            }
            std::vector<double> unit(static_cast<std::size_t>(task.space.size()));
            for (double& u : unit) u = random.uniform();
            return sonde::point_at(task.space, unit);
        };
    }
};
