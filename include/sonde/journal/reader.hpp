// Reads the text of a journal: forgives what an editor or a kill does to it, and refuses any other damage.
#pragma once

#include <sonde/journal/event.hpp>
#include <sonde/run/event_log.hpp>

namespace sonde::detail {

class JournalReader {
public:
    // With `expected`, the journal must be that run's, and the points belong to its space.
    JournalReader(const std::string& path, std::string_view text, const Task* expected) {
        // A power cut can leave zeros where the last write should be.
        constexpr std::string_view blank(" \t\r\n\0", 5);
        text = text.substr(0, text.find_last_not_of(blank) + 1);
        std::size_t start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
        for (std::int64_t number = 1; start < text.size(); ++number) {
            const std::size_t end = (std::min)(text.find('\n', start), text.size());
            const std::string_view line = text.substr(start, end - start);
            start = end + 1;
            if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
            const bool is_header = !task;
            try {
                if (!read_line(line, end == text.size())) return;
            } catch (const std::exception& error) {
                throw JournalError("the journal " + in_quotes(path) + " can't be read, at line " +
                                   std::to_string(number) + ": " + error.what());
            }
            if (is_header && expected) adopt(path, *expected);
            whole_size = end;
        }
    }

    std::optional<Task> task;  // empty if there is no header yet
    std::vector<Trial> events;
    History history;
    std::size_t whole_size = 0;  // up to the end of the last whole line, without its line break

private:
    // False if it is the last, and was cut short.
    bool read_line(std::string_view line, bool last) {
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
            events.push_back(read_event(json, *task, history));
            history.record(events.back());
        } else {
            task = read_header(json);
        }
        return true;
    }

    // Anything else is some other file, which must not be overwritten.
    static bool starts_like_a_header(std::string_view line) {
        const std::string opening = "{\"format\":" + in_quotes(journal_format);
        return line.starts_with(opening) || opening.starts_with(line);
    }

    void adopt(const std::string& path, const Task& expected) {
        if (const std::string reason = difference(*task, expected); !reason.empty()) {
            throw UsageError("the journal " + in_quotes(path) + " is from another run: " + reason +
                             ". Give this run a file of its own; warm_start() carries results over");
        }
        task = expected;
    }
};

}  // namespace sonde::detail
