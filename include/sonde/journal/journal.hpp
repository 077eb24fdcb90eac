// A run's events in a JSON Lines file, from which the same program resumes.
#pragma once

#include <sonde/journal/file.hpp>
#include <sonde/journal/reader.hpp>

namespace sonde {
namespace detail {

class JournalLog final : public EventLog {
public:
    JournalLog(const std::string& path, bool wait, const Task& task) : file_(path, O_RDWR | O_CREAT) {
        file_.lock(wait);
        const std::string text = file_.read_all();
        JournalReader reader(path, text, &task);
        events_ = std::move(reader.events);
        size_ = reader.whole_size;
        if (size_ > 0 && size_ < text.size() && text[size_] == '\r') ++size_;
        if (size_ > 0 && size_ < text.size() && text[size_] == '\n') ++size_;
        unterminated_ = size_ > 0 && text[size_ - 1] != '\n';
        ragged_ = size_ < text.size();
        if (reader.task) return;
        append(header_line(task), true);
        file_.sync_folder();
    }

    std::vector<Trial> read() override { return std::move(events_); }

    void write(std::span<const Trial> events) override {
        std::string lines = unterminated_ ? "\n" : "";
        for (const Trial& event : events) lines += event_line(event);
        // A written ask outlives a kill as it is, and one that a power cut takes costs no result.
        append(lines, !std::all_of(events.begin(), events.end(), std::mem_fn(&Trial::pending)));
        unterminated_ = false;
    }

private:
    void append(const std::string& lines, bool sync) {
        if (ragged_) file_.truncate(size_);
        ragged_ = true;
        file_.write_at(size_, lines);
        if (sync) file_.sync();
        ragged_ = false;
        size_ += lines.size();
    }

    JournalFile file_;
    std::vector<Trial> events_;
    std::size_t size_ = 0;       // of the part that stands
    bool ragged_ = false;        // something may follow it: a cut line, or part of a failed write
    bool unterminated_ = false;  // it lacks its last line break
};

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

// For options.journal. The file is made if it is missing, and is locked for as long as the optimizer lives.
struct Journal {
    std::string path{};
    bool wait = false;  // for another run that has the file, and not be refused

    std::unique_ptr<EventLog> operator()(const Task& task) const {
        detail::require_utf8(task.space);
        return std::make_unique<detail::JournalLog>(path, wait, task);
    }
};

// Every trial in the file, pending ones too. It takes no lock and changes nothing, so the run may be going on.
inline Result load_journal(const std::string& path) {
    const detail::JournalFile file(path, O_RDONLY);
    const detail::JournalReader reader(path, file.read_all(), nullptr);
    if (!reader.task) file.refuse("is empty");
    return {.task = *reader.task, .trials = reader.history.trials(), .stop_reason = StopReason::unknown};
}

}  // namespace sonde
