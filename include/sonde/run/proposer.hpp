// Chooses the next point: a starting point, else the strategy's if it may be evaluated, else a random one that may.
#pragma once

#include <sonde/run/options.hpp>
#include <sonde/strategy/noted_search.hpp>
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

    // Empty if no new point can be found.
    std::optional<Proposal> next(const History& history) {
        if (!backlog_.empty()) replay();
        if (next_start(history)) return Proposal{starts_[started_++]};
        std::optional<Proposal> proposal = ask_strategy(history);
        if (proposal && !proposal->point.space().matches(task_.space)) {
            refuse({"options.strategy proposed a point of another space: it must use the task's"});
        }
        if (proposal && admissible(proposal->point, task_, history)) return proposal;
        const std::optional<Point> point = fresh_point(task_, history);
        if (!point) return std::nullopt;
        return Proposal{*point, std::make_shared<const Note>(Note{.step = Note::Step::replacement})};
    }

private:
    // Null for a search that keeps its state to itself, and so must be replayed.
    const NotedSearch* noted() const { return search_.target<NotedSearch>(); }

    std::optional<Proposal> ask_strategy(const History& history) {
        if (noted()) return noted()->propose(history);
        const std::optional<Point> point = search_(history);
        return point ? std::optional(Proposal{*point}) : std::nullopt;
    }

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
                } else if (!noted()) {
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
