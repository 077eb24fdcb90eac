// Chooses the next point: a starting point, else the strategy's if it may be evaluated, else a random one that may.
#pragma once

#include <list>
#include <set>
#include <sonde/run/options.hpp>
#include <sonde/strategy/given.hpp>
#include <sonde/strategy/noted_search.hpp>
#include <sonde/strategy/random_search.hpp>
#include <sonde/trial/events.hpp>

namespace sonde::detail {

class Proposer {
public:
    Proposer(Task task, const Options& options)
        : task_(std::move(task)), strategy_(options.strategy), search_(strategy_.start(task_)) {
        for (const Settings& settings : options.starting_points) starts_.push_back(settings.in(task_.space));
        waiting_.assign(starts_.begin(), starts_.end());
    }

    // The events so far came from a journal. They are replayed at the next ask, so a program that only tells is quick.
    void resume() { behind_ = !turns_.empty(); }

    // What the search has seen no longer stands.
    void start_afresh() { behind_ = mended_ = true; }

    // An event, and whether its trial was pending before it.
    void notice(const Trial& event, bool was_pending) {
        if (event.mend != Trial::Mend::none) start_afresh();
        if (was_pending ? !event.pending() : event.mend == Trial::Mend::none)
            turns_.push_back({event.id, event.pending()});
    }

    // Empty if no new point can be found.
    std::optional<Proposal> next(const History& history, const Given& given) {
        if (behind_) catch_up(history);
        if (const auto start = next_start(history, [&](const Point& point) { return given.met_by(point); }))
            return Proposal{*start};
        // Only the default search knows what to make of a cheap level, and only where it may choose every parameter.
        const Given full = given.at_full_fidelity();
        const Given& imposed = noted() && given.empty() ? given : full;
        std::optional<Proposal> proposal = ask_strategy(history, imposed);
        if (proposal && !proposal->point.space().matches(task_.space)) {
            refuse({"options.strategy proposed a point of another space: it must use the task's"});
        }
        std::optional<Point> point = proposal ? imposed.imposed_on(proposal->point) : std::nullopt;
        if (point && admissible(*point, task_, history)) return Proposal{*point, proposal->note};
        point = fresh_point(task_, history, full);
        if (!point && history.size() == 0 && given.empty())
            refuse(
                {"no point at full fidelity meets the known constraints: loosen them, or lower the fidelity's bound"});
        if (!point) return std::nullopt;
        return Proposal{*point, std::make_shared<const Note>(Note{.step = Note::Step::replacement})};
    }

private:
    // A trial was handed out, or came to its end.
    struct Turn {
        std::int64_t id;
        bool ask;
    };

    // Null for a search that keeps its state to itself, and so must be replayed.
    const NotedSearch* noted() const { return search_.target<NotedSearch>(); }

    std::optional<Proposal> ask_strategy(const History& history, const Given& given) {
        if (noted()) return noted()->propose(history, given);
        const std::optional<Point> point = search_(history);
        return point ? std::optional(Proposal{*point}) : std::nullopt;
    }

    // Takes the first starting point that is `wanted`, and drops those before it that have been tried.
    template <class Wanted>
    std::optional<Point> next_start(const History& history, const Wanted& wanted) {
        for (auto start = waiting_.begin(); start != waiting_.end();) {
            const bool untried = admissible(*start, task_, history), taken = untried && wanted(*start);
            Point point = *start;
            start = untried && !taken ? std::next(start) : waiting_.erase(start);
            if (taken) return point;
        }
        return std::nullopt;
    }

    // Goes through the run again as if each trial had always been what it is now, so that nothing that a search has
    // inferred from a mended one survives. A starting point whose trial was retracted gets another turn.
    void catch_up(const History& present) {
        if (mended_) search_ = strategy_.start(task_);
        waiting_.assign(starts_.begin(), starts_.end());
        mended_ = true;  // a replay that throws must start afresh too
        History history;
        std::set<std::int64_t> started;
        for (std::size_t k = 0; k < turns_.size() && (!noted() || !starts_.empty()); ++k) {
            const auto [id, ask] = turns_[k];
            const Point& asked = present.superseded(id).empty() ? present[id].point : present.superseded(id)[0].point;
            if (ask && next_start(history, [&](const Point& start) { return start == asked; })) {
                started.insert(id);
            } else if (ask && !noted()) {
                search_(history);
            }
            if (!ask && present[id].retracted() && started.contains(id)) waiting_.push_back(asked);
            history.record(ask ? with_status(present[id], Trial::Status::pending)
                               : mended(present[id], Trial::Mend::none));
        }
        behind_ = mended_ = false;
    }

    Task task_;
    Strategy strategy_;
    Search search_;
    std::vector<Point> starts_;
    std::list<Point> waiting_;  // those of them that have yet to be handed out
    std::vector<Turn> turns_;
    bool behind_ = false;  // the search has not been shown the run as it stands
    bool mended_ = false;  // and may have seen what no longer does
};

}  // namespace sonde::detail
