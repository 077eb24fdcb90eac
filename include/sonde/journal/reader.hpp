// Reads the text of a journal: forgives what an editor or a kill does to it, and refuses any other damage.
#pragma once

#include <sonde/journal/event.hpp>
#include <sonde/journal/header.hpp>
#include <sonde/run/event_log.hpp>

namespace sonde::detail {

class JournalReader {
public:
    JournalReader(const std::string& path, std::string_view text) {
        // A power cut can leave zeros where the last write should be.
        constexpr std::string_view blank(" \t\r\n\0", 5);
        text = text.substr(0, text.find_last_not_of(blank) + 1);
        std::size_t start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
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
        // The parser would take a zero for the end, and pass over whatever follows.
        if (line.find('\0') != std::string_view::npos)
            throw std::runtime_error("it has a zero byte: a journal is UTF-8 text");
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
        const std::string opening = "{\"format\":" + in_quotes(journal_format);
        return line.starts_with(opening) || opening.starts_with(line);
    }

    std::map<std::int64_t, std::vector<Setting>> dormant_;  // by id
};

}  // namespace sonde::detail
