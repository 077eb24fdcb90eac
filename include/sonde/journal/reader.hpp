// Reads the text of a journal: forgives what an editor, a kill or a power cut does to it, and refuses any other damage.
#pragma once

#include <sonde/journal/event.hpp>
#include <sonde/journal/header.hpp>
#include <sonde/numerics/utf8.hpp>
#include <sonde/run/event_log.hpp>

namespace sonde::detail {

class JournalReader {
public:
    JournalReader(const std::string& path, std::string_view text) {
        // A power cut can leave zeros anywhere in what was not yet synced. The journal then ends at the first.
        text = without_blank_end(text);
        const std::string_view readable = without_blank_end(text.substr(0, text.find('\0')));
        read_lines(path, readable);
        if (readable.size() == text.size() || (task && !shows_a_sync(text.substr(whole_size)))) return;
        refuse_line(path, 1 + std::ranges::count(text.substr(0, text.find('\0')), '\n'),
                    task ? "it has a zero byte, and results that may have been saved follow it"
                         : "it has a zero byte: a journal is UTF-8 text");
    }

    [[noreturn]] static void refuse_line(const std::string& path, std::int64_t number, const std::string& cause) {
        throw JournalError(joined({"the journal ", in_quotes(path), " can't be read, at line ", number, ": ", cause}));
    }

    // Takes every event over to a space that has changed. Notes speak of the old one's coordinates, so they go.
    void change_space(const Space& space, const std::vector<std::int64_t>& outside) {
        const std::set<std::int64_t> listed(outside.begin(), outside.end());
        task->space = space;
        const History before = std::exchange(history, History());
        for (Trial& event : events) {
            event.point = carried(event, space);
            event.outside = listed.contains(event.id) || !space.allows(event.point);
            event.note = without_fits(event.note, false);
            event.former_space = true;
            history.record(event);
        }
        for (const Trial& trial : before.trials()) remember_dormant(trial, history[trial.id].point);
    }

    // The event's point in another space, with the values that an earlier change had no place for.
    [[nodiscard]] Point carried(const Trial& event, const Space& space) const {
        const auto found = dormant_.find(event.id);
        return found == dormant_.end() ? carried_over(event.point, space)
                                       : carried_over(event.point, space, found->second);
    }

    std::optional<Task> task;   // with the latest space; empty if there is no header yet
    std::vector<Trial> events;  // all in that space
    History history;
    std::vector<std::int64_t> point_lines;  // by id, the line that last set each trial's point
    std::int64_t version = 1;
    std::size_t whole_size = 0;  // up to the end of the last whole line, without its line break

private:
    static std::string_view without_blank_end(std::string_view text) {
        return text.substr(0, text.find_last_not_of(std::string_view(" \t\r\n\0", 5)) + 1);
    }

    // A result is synced before the next write begins. So if anything follows one, no power cut made the zeros here.
    static bool shows_a_sync(std::string_view tail) {
        constexpr std::string_view opening = "{\"event\"", line_ends("\n\0", 2);
        bool result = false;
        for (std::size_t start = 0, end = 0; start < tail.size(); start = end + 1) {
            end = (std::min)(tail.find_first_of(line_ends, start), tail.size());
            const std::string_view piece = tail.substr(start, end - start);
            if (result && (tail[start - 1] == '\n' || piece.starts_with(opening))) return true;
            if (piece.starts_with(opening) && !unsynced_kind(piece.substr(opening.size()))) result = true;
        }
        return false;
    }

    // Of a line from its first colon on, which may be cut short.
    static bool unsynced_kind(std::string_view rest) {
        return agree(rest, ":\"ask\"") || agree(rest, ":\"report\"") || agree(rest, ":\"version\"");
    }

    static bool agree(std::string_view a, std::string_view b) { return a.starts_with(b) || b.starts_with(a); }

    void read_lines(const std::string& path, std::string_view text) {
        std::size_t start = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
        for (std::int64_t number = 1; start < text.size(); ++number) {
            const std::size_t end = (std::min)(text.find('\n', start), text.size());
            const std::string_view line = text.substr(start, end - start);
            start = end + 1;
            if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
            try {
                if (!read_line(line, number, end == text.size())) return;
            } catch (const std::exception& error) {
                refuse_line(path, number, error.what());
            }
            whole_size = end;
        }
    }

    void remember_dormant(const Trial& before, const Point& now) {
        const auto placed = [&](const Setting& one) { return now.space().find(one.name) && now.active(one.name); };
        if (now.space().huge()) return;
        std::vector<Setting>& dormant = dormant_[before.id];
        for (const Setting& setting : named_values(before.point)) {
            std::erase_if(dormant, [&](const Setting& one) { return one.name == setting.name; });
            if (!placed(setting)) dormant.push_back(setting);
        }
        std::erase_if(dormant, placed);
    }

    // False if it is the last, and was cut short.
    bool read_line(std::string_view line, std::int64_t number, bool last) {
        Json json;
        try {
            json = Json::parse(line);
        } catch (const Json::parse_error& error) {
            if (last && error.byte > line.size() && (task || starts_like_a_header(line))) return false;
            throw std::runtime_error("it is not JSON in UTF-8, at byte " + std::to_string(error.byte));
        }
        if (task) {
            read_after_header(json, number);
        } else {
            task = read_header(json);
            version = read_version(json);
        }
        return true;
    }

    void read_after_header(const Json& json, std::int64_t number) {
        const Event event = event_names.parse(field<std::string>(json, "event"));
        if (event == Event::version) {
            version = read_version(json);
        } else if (event == Event::space) {
            change_space(read_space(json), optional_field<std::vector<std::int64_t>>(json, "outside_ids"));
        } else {
            events.push_back(read_event(event, json, *task, history, version));
            history.record(events.back());
            point_lines.resize(history.trials().size(), number);
            if (event == Event::amend) point_lines[static_cast<std::size_t>(events.back().id)] = number;
        }
    }

    // Anything else is some other file, which must not be overwritten.
    static bool starts_like_a_header(std::string_view line) {
        return agree(line, "{\"format\":" + in_quotes(journal_format));
    }

    std::map<std::int64_t, std::vector<Setting>> dormant_;  // by id
};

}  // namespace sonde::detail
