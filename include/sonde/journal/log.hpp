// Appends a run's events to its journal.
#pragma once

#include <sonde/journal/adopt.hpp>
#include <sonde/journal/file.hpp>

namespace sonde::detail {

class JournalLog final : public EventLog {
public:
    JournalLog(const std::string& path, bool wait, bool adapt, const Task& task,
               std::int64_t size_limit = JournalFile::size_limit)
        : file_(path, Access::write, wait), size_limit_(size_limit) {
        const std::string text = file_.read_all();
        JournalReader reader(path, text);
        const std::string change = reader.task ? adopt(reader, path, task, adapt) : "";
        version_ = reader.task ? reader.version : version_needed(task.space);
        events_ = std::move(reader.events);
        size_ = reader.whole_size;
        if (size_ > 0 && size_ < text.size() && text[size_] == '\r') ++size_;
        if (size_ > 0 && size_ < text.size() && text[size_] == '\n') ++size_;
        unterminated_ = size_ > 0 && text[size_ - 1] != '\n';
        ragged_ = size_ < text.size();
        if (!change.empty()) append(change, std::max<std::int64_t>(version_needed(task.space), 2), true);
        if (reader.task) return;
        append(header_line(task), version_, true);
        file_.sync_folder();
    }

    std::vector<Trial> read() override { return std::move(events_); }

    void write(std::span<const Trial> events) override {
        std::string lines;
        std::int64_t version = 1;
        for (const Trial& event : events) {
            lines += event_line(event);
            version = (std::max)(version, version_needed(event));
        }
        // A written ask or report outlives a kill as it is, and one that a power cut takes costs no result.
        const auto is_ask = [](const Trial& event) { return event.pending() && event.mend == Trial::Mend::none; };
        const bool asks = std::ranges::all_of(events, is_ask);
        // Asks end early, which leaves room for the results of those that are pending.
        const auto room = static_cast<std::size_t>(size_limit_ / 16 * (asks ? 15 : 16) - 100);
        if (size_ + lines.size() > room)
            file_.refuse(
                "has reached its limit of 4 GiB: go on in a new one, with warm_start() of the trials that matter");
        append(std::move(lines), version, !asks);
    }

private:
    // A reader of an earlier version ignores the keys that it doesn't know, but refuses the event that raises the
    // version.
    void append(std::string lines, std::int64_t version, bool sync) {
        if (version > version_)
            lines.insert(0, JsonObject().add("event", "version").add("version", version).text() + '\n');
        if (unterminated_) lines.insert(0, "\n");
        file_.require_untouched(size_, ragged_ ? std::string::npos : size_);
        if (ragged_) file_.truncate(size_);
        ragged_ = true;
        file_.write_at(size_, lines);
        if (sync) file_.sync();
        file_.require_untouched(size_ + lines.size(), size_ + lines.size());
        ragged_ = unterminated_ = false;
        size_ += lines.size();
        version_ = (std::max)(version_, version);
    }

    JournalFile file_;
    std::int64_t size_limit_;
    std::vector<Trial> events_;
    std::int64_t version_ = 1;
    std::size_t size_ = 0;       // of the part that stands
    bool ragged_ = false;        // something may follow it: a cut line, or part of a failed write
    bool unterminated_ = false;  // it lacks its last line break
};

}  // namespace sonde::detail
