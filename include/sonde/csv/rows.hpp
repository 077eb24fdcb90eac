// Splits the text of a CSV file into rows of cells (RFC 4180), and forgives the ditto marks that people type.
#pragma once

#include <sonde/csv/cells.hpp>

namespace sonde::detail {

inline constexpr std::string_view ditto_mark = "\"";

// Gives the rows of a text in turn, with each cell trimmed.
class RowReader {
public:
    RowReader(std::string_view text, char separator) : rest_(text), ends_{separator, '\r', '\n'} {}

    [[nodiscard]] char separator() const { return ends_[0]; }
    // Of the last row, from 1, as a spreadsheet counts.
    [[nodiscard]] std::int64_t number() const { return number_; }
    // Whether that row opened a quote that nothing closed, or only a quote in the middle of a later line's cell.
    [[nodiscard]] bool unclosed() const { return unclosed_; }

    // `width` is the number of headings, once it is known. A quote that is alone in its cell is either a ditto mark, or
    // opens a text that starts with a separator or a line break. It is the latter unless that garbles the row.
    std::optional<Cells> next(std::size_t width = 0) {
        if (rest_.empty()) return std::nullopt;
        ++number_;
        const std::string_view start = rest_;
        Cells cells = row(false);
        const bool misfit = width > 0 && cells.size() != width;
        if (!swallowed_ && !(pairs_ > 0 && misfit) && !(pairs_ > 1 && spans_lines_)) return cells;
        rest_ = start;
        return row(true);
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

    Cells row(bool dittos) {
        unclosed_ = swallowed_ = spans_lines_ = false;
        pairs_ = 0;
        Cells cells{cell(0, dittos)};
        while (skip(separator())) cells.push_back(cell(std::ssize(cells), dittos));
        skip('\r');
        skip('\n');
        return cells;
    }

    std::string cell(std::ptrdiff_t column, bool dittos) {
        std::string text;
        while (skip(' ')) continue;
        if (rest_.starts_with('"') && !(dittos && ends_cell(0))) {
            const std::size_t close = closing_quote();
            if (ends_cell(0)) look_for_ditto_mark(close, column);
            unclosed_ = unclosed_ || close == npos || (!ends_cell(close) && rest_.find_first_of("\r\n") < close);
            const std::string_view quoted = take(close).substr(1);
            for (std::size_t i = 0; i < quoted.size(); i += quoted[i] == '"' ? 2U : 1U) text += quoted[i];
            skip('"');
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

    // Notes the signs that the lone quote which the rest starts with should not have opened a text.
    void look_for_ditto_mark(std::size_t close, std::ptrdiff_t column) {
        const std::string_view quoted = rest_.substr(0, close);
        const std::size_t last_break = quoted.find_last_of("\r\n");
        // The text would end in this very column of a later row.
        const bool in_column =
            last_break != npos && quoted.find(separator()) != npos &&
            std::count(quoted.data() + last_break, quoted.data() + quoted.size(), separator()) == column;
        swallowed_ = swallowed_ || close == npos || !ends_cell(close) || in_column;
        spans_lines_ = spans_lines_ || last_break != npos;
        if (ends_.find(quoted[quoted.find_last_not_of(' ')]) != npos) ++pairs_;
    }

    std::string_view rest_;
    std::string ends_;
    std::int64_t number_ = 0;
    bool unclosed_ = false;
    // Of the texts that lone quotes opened in this row: whether one ran on into other cells, whether one has a line
    // break, and how many were closed by another lone quote.
    bool swallowed_ = false, spans_lines_ = false;
    int pairs_ = 0;
};

}  // namespace sonde::detail
