// Makes what a journal holds the record of this program's run, whose space may have changed.
#pragma once

#include <sonde/journal/reader.hpp>

namespace sonde::detail {

// The journal has filled that value in, and would pass over a new one without a word.
inline void require_same_past(const Space& recorded, const Space& ours) {
    for (std::int64_t i = 0; !recorded.large_box() && i < recorded.size(); ++i) {
        const Parameter& before = recorded[i];
        const std::optional<std::int64_t> now = before.former_value() ? ours.find(before.name()) : std::nullopt;
        if (!now || !ours[*now].former_value()) continue;
        const std::string was = before.text(*before.former_value()), is = ours[*now].text(*ours[*now].former_value());
        if (was == is) continue;
        refuse({"parameter ", in_quotes(before.name()), " was formerly ", was, " in the journal and ", is,
                " in this run: leave formerly() out, and amend() the trials that had another value"});
    }
}

// Moves the reader's events into the task's space. Returns the line that records a change of space, if there is one.
inline std::string adopt(JournalReader& reader, const std::string& path, const Task& task, bool adapt) {
    const Space& space = task.space;
    const std::string other_run = difference(*reader.task, task), other_space = difference(reader.task->space, space);
    if (!other_run.empty() || (!other_space.empty() && !adapt)) {
        refuse({"the journal ", in_quotes(path), " is from another run: ", other_run.empty() ? other_space : other_run,
                other_run.empty() ? ". To go on with it in the new space, set .adapt = true. Or else give" : ". Give",
                " this run a file of its own; warm_start() carries results over"});
    }
    std::vector<std::int64_t> outside;
    bool changed = !other_space.empty();
    try {
        require_same_past(reader.task->space, space);
        for (const Trial& trial : reader.history.trials()) {
            const bool allowed = space.allows(reader.carried(trial, space));
            if (!allowed) outside.push_back(trial.id);
            changed = changed || allowed == trial.outside;
            if (allowed || trial.outside || adapt) continue;
            JournalReader::refuse_line(path, reader.point_lines[static_cast<std::size_t>(trial.id)],
                                       joined({"the point ", text(trial.point), " breaks a known constraint. If that ",
                                               "is new, set .adapt = true"}));
        }
        for (Trial& event : reader.events) {
            event.point = reader.carried(event, space);
            event.former_space = event.former_space || changed;
            if (changed) event.note = without_fits(event.note, false);
        }
    } catch (const UsageError& error) {
        refuse({"the journal ", in_quotes(path), " can't go on in this space: ", error.what()});
    }
    return changed ? space_line(space, outside) : "";
}

}  // namespace sonde::detail
