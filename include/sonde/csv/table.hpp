// A CSV file as a table whose columns are found by name, however it was saved.
#pragma once

#include <map>
#include <sonde/csv/file.hpp>
#include <sonde/csv/numbers.hpp>
#include <sonde/csv/rows.hpp>

namespace sonde::detail {

class Table {
public:
    struct Row {
        std::int64_t number = 0;
        Cells cells{};
    };
    using Column = std::optional<std::size_t>;  // empty if the file has none such

    // The heading row, and the separator, are those that give the most of the `expected` names.
    Table(std::string path, const std::vector<std::string>& expected, char decimal_mark)
        : path_(std::move(path)), numbers_(',', decimal_mark) {
        const std::string file = read_file(path_);
        if (file.find('\0') != std::string::npos) refuse_file({"is not CSV in UTF-8: save it as that"});
        const std::string_view text = std::string_view(file).substr(file.starts_with(byte_order_mark) ? 3 : 0);
        RowReader reader = after_headings(text, expected);
        numbers_ = FileNumbers(reader.separator(), decimal_mark);
        for (std::size_t k = 0; k < headings_.size(); ++k) by_name_.emplace(folded(unguarded(headings_[k])), k);
        check_quotes(reader);
        while (std::optional<Cells> cells = reader.next()) {
            check_quotes(reader);
            Row row{reader.number(), std::move(*cells)};
            while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
            if (row.cells.size() > headings_.size()) {
                refuse_row(row, {"it has ", row.cells.size(), " cells, under ", headings_.size(), " headings. ",
                                 "A cell with the separator in it, such as a decimal comma, needs quotes"});
            }
            if (!row.cells.empty()) rows_.push_back(std::move(row));
        }
    }

    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

    // Letter case counts only where it tells two columns apart.
    [[nodiscard]] Column find(const std::string& name) const {
        std::vector<std::size_t> alike, exact;
        for (auto [entry, end] = by_name_.equal_range(folded(name)); entry != end; ++entry) {
            alike.push_back(entry->second);
            if (unguarded(headings_[entry->second]) == name) exact.push_back(entry->second);
        }
        const std::vector<std::size_t>& found = exact.empty() ? alike : exact;
        if (found.size() > 1) {
            refuse_file({"has two columns named ", in_quotes(name), ", numbers ", found[0] + 1, " and ", found[1] + 1,
                         ": rename one"});
        }
        return found.empty() ? Column() : found[0];
    }

    [[noreturn]] void refuse_missing(const std::string& name, std::string_view advice) const {
        const auto heading = [&](std::int64_t k) { return shown(headings_[static_cast<std::size_t>(k)]); };
        refuse_file({"has no column ", in_quotes(name), advice, ". Its headings, in row ", heading_row_, ", are ",
                     listing(std::ssize(headings_), heading)});
    }

    // Empty if there is no such column, or the row ends before it.
    static const std::string& cell(const Row& row, Column column) {
        static const std::string none;
        return column && *column < row.cells.size() ? row.cells[*column] : none;
    }

    // The same, for a cell whose words count. A ditto mark would pass for a word of its own.
    [[nodiscard]] const std::string& words(const Row& row, Column column) const {
        if (cell(row, column) == "\"") refuse_cell(row, column, {"it is a ditto mark: write out what it means"});
        return cell(row, column);
    }

    // Call it for every column of numbers before any is read.
    void expect_numbers(Column column) {
        for (const Row& row : rows_) numbers_.learn(cell(row, column));
    }

    std::optional<double> number_if_any(const std::string& text) { return numbers_(text); }

    double number(const Row& row, Column column) {
        const std::string& text = words(row, column);
        if (const std::optional<double> value = numbers_(text)) return *value;
        if (text.empty()) refuse_cell(row, column, {"the cell is empty: it needs a number"});
        refuse_cell(row, column,
                    {shown(text), numbers_.ambiguous(text)
                                      ? " may be a fraction, or thousands: set decimal_mark in the Columns to say which"
                                      : " is not a number"});
    }

    static std::string shown(std::string_view text) { return in_quotes(legible(text, 60)); }

    [[noreturn]] void refuse_file(Pieces cause) const { refuse({"the file ", in_quotes(path_), " ", joined(cause)}); }
    [[noreturn]] void refuse_row(const Row& row, Pieces cause) const {
        refuse_file({"can't be read, at row ", row.number, ": ", joined(cause)});
    }
    [[noreturn]] void refuse_cell(const Row& row, Column column, Pieces cause) const {
        refuse_file({"can't be read, at row ", row.number, ", column ", shown(headings_.at(column.value())), ": ",
                     joined(cause)});
    }

    // Two stray quotes make one cell of the rows between them, however short those are. Prose seldom has the right
    // kind of text under two columns. `fits(column, text)` says whether it is; it is empty for a column that is not
    // read.
    template <class Fits>
    void require_no_swallowed_row(const Fits& fits) const {
        for (const auto& [number, line] : lines_) {
            std::int64_t right = 0, wrong = 0;
            bool swallowed = false;
            for (std::size_t k = 0; k < line.cells.size(); ++k) {
                const std::optional<bool> fit = line.cells[k].empty() ? std::nullopt : fits(k, line.cells[k]);
                if (fit) ++(*fit ? right : wrong);
                swallowed = swallowed || (fit.value_or(false) && line.quoted[k]);
            }
            if (swallowed && right >= 2 && right > wrong)
                refuse_quotes(number, "a cell in quotes spans lines, and takes in what look like the cells of a trial");
        }
    }

    // How many of the expected headings the file has.
    [[nodiscard]] std::size_t known_headings() const { return known_headings_; }

    [[nodiscard]] bool is_number(const std::string& text) { return numbers_(text) || numbers_.ambiguous(text); }

private:
    [[noreturn]] void refuse_quotes(std::int64_t row, std::string_view doubt) const {
        refuse_row({.number = row}, {doubt, ". Remove a quote that is a ditto mark or was left open. ",
                                     "If the cell is as it was meant, take the line breaks and separators out of it"});
    }

    void check_quotes(const RowReader& reader) {
        const std::string_view doubt = reader.doubt(headings_.size(), known_headings_);
        if (!doubt.empty()) refuse_quotes(reader.number(), doubt);
        for (RowReader::Line& line : reader.lines()) lines_.emplace_back(reader.number(), std::move(line));
    }

    RowReader after_headings(std::string_view text, const std::vector<std::string>& expected) {
        constexpr std::int64_t rows_searched = 100;
        std::map<std::string, std::int64_t> wanted;  // the last row that had each
        for (const std::string& name : expected) wanted[folded(name)] = -1;
        std::optional<RowReader> best;
        std::int64_t most = -1, serial = 0;
        for (const char separator : {',', ';', '\t', '|'}) {
            for (RowReader reader(text, separator); reader.number() < rows_searched; ++serial) {
                std::optional<Cells> row = reader.next();
                if (!row) break;
                std::int64_t found = 0;
                for (const std::string& heading : *row) {
                    const auto entry = wanted.find(folded(unguarded(heading)));
                    if (entry != wanted.end() && std::exchange(entry->second, serial) != serial) ++found;
                }
                if (found <= most || *row == Cells{""}) continue;
                most = found;
                best = reader;
                headings_ = std::move(*row);
            }
        }
        if (!best) refuse_file({"is empty: it needs a row of headings"});
        heading_row_ = best->number();
        known_headings_ = static_cast<std::size_t>(most);
        return *best;
    }

    std::string path_;
    FileNumbers numbers_;
    Cells headings_;
    std::int64_t heading_row_ = 0;
    std::size_t known_headings_ = 0;  // how many of them were expected
    std::multimap<std::string, std::size_t> by_name_;
    std::vector<Row> rows_;
    std::vector<std::pair<std::int64_t, RowReader::Line>> lines_;  // of the rows that span several, with their numbers
};

}  // namespace sonde::detail
