// A run's events in a JSON Lines file, from which the same program resumes.
#pragma once

#include <sonde/run/event_log.hpp>

// CMake defines this where sonde::compiled can't find nlohmann/json, which a program that links it may still have.
#ifdef SONDE_INLINE_JOURNAL
#define SONDE_JOURNAL_ENTRY inline
#else
#define SONDE_JOURNAL_ENTRY SONDE_ENTRY
#endif

namespace sonde {

// For options.journal. The file is made if it is missing, and is locked for as long as the optimizer lives.
struct Journal {
    std::string path{};
    bool wait = false;   // for another run that has the file, and not be refused
    bool adapt = false;  // to a space that has changed, and not be refused

    SONDE_JOURNAL_ENTRY std::unique_ptr<EventLog> operator()(const Task& task) const;
};

// Every trial in the file, pending ones too. It takes no lock and changes nothing, so the run may be going on.
SONDE_JOURNAL_ENTRY Result load_journal(const std::string& path);

}  // namespace sonde

#if SONDE_DEFINES_ENTRIES || defined(SONDE_INLINE_JOURNAL)
#include <sonde/journal/log.hpp>

namespace sonde {
namespace detail {

// JSON holds only Unicode, and a name that was mended on the way out would not be found again.
inline void require_utf8(const Space& space) {
    for (std::int64_t i = 0; i < (space.large_box() ? 0 : space.size()); ++i) {
        const Json texts{space[i].name(), space[i].labels()};
        if (Json::parse(dumped(texts)) == texts) continue;
        throw UsageError("parameter " + dumped(space[i].name()) +
                         " has a name or label that is not UTF-8: a journal needs that");
    }
}

}  // namespace detail

std::unique_ptr<EventLog> Journal::operator()(const Task& task) const {
    detail::require_utf8(task.space);
    return std::make_unique<detail::JournalLog>(path, wait, adapt, task);
}

Result load_journal(const std::string& path) {
    const detail::JournalFile file(path, detail::Access::read);
    const detail::JournalReader reader(path, file.read_all());
    if (!reader.task) file.refuse("is empty");
    detail::LimitBounds bounds;
    for (const Trial& event : reader.events) bounds.notice(event);
    std::vector<Trial> trials = reader.history.trials();
    for (Trial& trial : trials) bounds.judge(trial);
    return {.task = *reader.task, .trials = std::move(trials), .stop_reason = StopReason::unknown};
}

}  // namespace sonde
#endif
