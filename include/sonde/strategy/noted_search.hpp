// A search that is a function of the history and its notes, and so resumes with no replay.
#pragma once

#include <sonde/space/given.hpp>
#include <sonde/strategy/strategy.hpp>

namespace sonde::detail {

struct Proposal {
    Point point{};
    std::shared_ptr<const Note> note{};
};

// An optimizer calls `propose`, and saves the note with the trial.
struct NotedSearch {
    std::function<std::optional<Proposal>(const History&, const Given&)> propose;
    std::vector<std::pair<std::int64_t, Proposal>> unsaved{};  // by trial id

    // As a plain Search, inside a user's own strategy, it is shown trials without their notes, so it keeps them itself.
    std::optional<Point> operator()(History history) {
        std::erase_if(unsaved, [&](const auto& entry) { return entry.first >= history.size(); });
        for (const auto& [id, proposal] : unsaved)
            if (history[id].point == proposal.point) history.annotate(id, proposal.note);
        const std::optional<Proposal> proposal = propose(history, Given());
        if (!proposal) return std::nullopt;
        return unsaved.emplace_back(history.size(), *proposal).second.point;
    }
};

}  // namespace sonde::detail
