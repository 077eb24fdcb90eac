// Chooses the next point: a starting point, else the strategy's if it may be evaluated, else a random one that may.
#pragma once

#include <sonde/run/options.hpp>
#include <sonde/strategy/random_search.hpp>

namespace sonde::detail {

class Proposer {
public:
    Proposer(Task task, const Options& options) : task_(std::move(task)), search_(options.strategy.start(task_)) {
        for (const Settings& settings : options.starting_points) starts_.push_back(settings.in(task_.space));
    }

    // The events of a resumed run. They are replayed at the first ask, so that a program that only tells is quick.
    void resume(std::vector<Trial> events) { backlog_ = std::move(events); }

    void notice(const Trial& event) {
        if (!backlog_.empty()) backlog_.push_back(event);
    }

    // Empty if the space is used up.
    std::optional<Point> next(const History& history) {
        if (!backlog_.empty()) replay();
        if (next_start(history)) return starts_[started_++];
        const std::optional<Point> point = search_(history);
        if (point && !point->space().matches(task_.space)) {
            refuse({"options.strategy proposed a point of another space: it must use the task's"});
        }
        return point && admissible(*point, task_, history) ? point : fresh_point(task_, history);
    }

private:
    // Passes over those that have been tried.
    const Point* next_start(const History& history) {
        while (started_ < starts_.size() && !admissible(starts_[started_], task_, history)) ++started_;
        return started_ < starts_.size() ? &starts_[started_] : nullptr;
    }

    void replay() {
        History history;
        for (Trial& event : std::exchange(backlog_, {})) {
            if (event.pending()) {
                const Point* const start = next_start(history);
                if (start && *start == event.point) {
                    ++started_;
                } else {
                    search_(history);
                }
            }
            history.record(std::move(event));
        }
    }

    Task task_;
    Search search_;
    std::vector<Point> starts_;
    std::size_t started_ = 0;
    std::vector<Trial> backlog_;
};

}  // namespace sonde::detail
