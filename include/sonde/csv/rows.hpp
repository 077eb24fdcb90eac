// Splits the text of a CSV file into rows of cells (RFC 4180), and notices quotes that may be stray ones.
#pragma once

#include <sonde/csv/cells.hpp>

namespace sonde::detail {

// Gives the rows of a text in turn, with each cell trimmed.
class RowReader {
public:
    RowReader(std::string_view text, char separator) : rest_(text), ends_{separator, '\r', '\n'} {}

    [[nodiscard]] char separator() const { return ends_[0]; }
    // Of the last row, from 1, as a spreadsheet counts.
    [[nodiscard]] std::int64_t number() const { return number_; }

    std::optional<Cells> next() {
        if (rest_.empty()) return std::nullopt;
        ++number_;
        quotes_ = {};
        const std::string_view start = row_ = rest_;
        Cells cells{cell()};
        while (skip(separator())) cells.push_back(cell());
        row_ = start.substr(0, start.size() - rest_.size());
        size_ = cells.size();
        skip('\r');
        skip('\n');
        return cells;
    }

    // Why the last row can't be trusted, if so: two quotes typed as ditto or inch marks make one cell of all that lies
    // between them. The table has `width` headings, and it takes `needed` cells to give a trial.
    [[nodiscard]] std::string_view doubt(std::size_t width, std::size_t needed) const {
        if (quotes_.unclosed) return "a quote opens a cell, and none closes it at its end";
        const std::size_t in_a_row = (std::max)(needed, std::size_t{2}) - 1;
        if ((quotes_.most_separators >= in_a_row || size_ != width) && has_later_line_with(in_a_row))
            return "a cell in quotes runs on into a line that looks like a row of its own";
        if (quotes_.lone && size_ < width) return "a lone quote seems to join several cells into one";
        return {};
    }

    // A line of the last row, as it would read if the quotes around its line breaks were stray ones.
    struct Line {
        Cells cells;
        std::vector<bool> quoted;  // whether each lies between those quotes
    };

    // Empty unless a cell spans lines.
    [[nodiscard]] std::vector<Line> lines() const {
        std::vector<Line> all;
        if (quotes_.spanning.empty()) return all;
        std::string text(row_);
        for (const std::size_t position : quotes_.spanning)
            if (position < text.size()) text[position] = '\0';  // which no table holds
        RowReader reader(text, separator());
        for (bool inside = false; std::optional<Cells> cells = reader.next();) {
            Line& line = all.emplace_back(Line{std::move(*cells), {}});
            for (const std::string& one : line.cells) {
                const bool is_quote = one.find('\0') != npos;
                line.quoted.push_back(inside && !is_quote);
                inside = inside != is_quote;
            }
        }
        return all;
    }

private:
    static constexpr std::size_t npos = std::string_view::npos;

    bool skip(char c) {
        const bool found = rest_.starts_with(c);
        if (found) rest_.remove_prefix(1);
        return found;
    }

    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string cell() {
        std::string text;
        while (skip(' ')) continue;
        if (rest_.starts_with('"')) {
            const std::size_t close = closing_quote();
            const bool at_end = close != npos && ends_cell(close);
            const std::string_view quoted = take(close).substr(1);
            // What follows the quotes in `"x" y` is kept, since they hide no end of a cell.
            if (!skip('"') || (!at_end && quoted.find_first_of(ends_) != npos)) quotes_.unclosed = true;
            note(quoted);
            for (std::size_t i = 0; i < quoted.size(); i += quoted[i] == '"' ? 2U : 1U) text += quoted[i];
        }
        text += take(rest_.find_first_of(ends_));
        return std::string(trimmed(text));
    }

    // Of the quote that the rest starts with. Two in a row stand for one, and close nothing.
    [[nodiscard]] std::size_t closing_quote() const {
        std::size_t close = rest_.find('"', 1);
        while (close != npos && rest_.substr(close + 1).starts_with('"')) close = rest_.find('"', close + 2);
        return close;
    }

    [[nodiscard]] bool ends_cell(std::size_t position) const {
        const std::size_t after = rest_.find_first_not_of(' ', position + 1);
        return after == npos || ends_.find(rest_[after]) != npos;
    }

    [[nodiscard]] std::size_t separators_in(std::string_view text) const {
        return static_cast<std::size_t>(std::ranges::count(text, separator()));
    }

    void note(std::string_view quoted) {
        if (quoted.find_first_of("\r\n") != npos) {
            quotes_.most_separators = (std::max)(quotes_.most_separators, separators_in(quoted));
            const auto start = static_cast<std::size_t>(quoted.data() - row_.data());
            quotes_.spanning.insert(quotes_.spanning.end(), {start - 1, start + quoted.size()});
        }
        const std::size_t first = quoted.find_first_not_of(' '), last = quoted.find_last_not_of(' ');
        if (first != npos && (quoted[first] == separator() || quoted[last] == separator())) quotes_.lone = true;
    }

    [[nodiscard]] bool has_later_line_with(std::size_t separators) const {
        for (std::size_t end = row_.find_first_of("\r\n"); end != npos;) {
            const std::size_t start = end + 1;
            end = row_.find_first_of("\r\n", start);
            if (separators_in(row_.substr(start, end - start)) >= separators) return true;
        }
        return false;
    }

    struct Quotes {
        bool unclosed = false;
        bool lone = false;                    // one has a separator on its inner side, as a ditto mark would
        std::size_t most_separators = 0;      // in a cell that spans lines
        std::vector<std::size_t> spanning{};  // where in the row such cells open and close
    };

    std::string_view rest_;
    std::string ends_;
    std::int64_t number_ = 0;
    // Of the last row: its text, its number of cells, and what its quotes were like.
    std::string_view row_;
    std::size_t size_ = 0;
    Quotes quotes_;
};

}  // namespace sonde::detail
