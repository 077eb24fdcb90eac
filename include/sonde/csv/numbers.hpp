// Numbers as spreadsheets write them, with a decimal point or a decimal comma.
#pragma once

#include <locale>
#include <optional>
#include <sstream>
#include <string>

namespace sonde::detail {

// Reads one way of writing numbers. The mark that is not the decimal one may group thousands.
class NumberReader {
public:
    explicit NumberReader(char decimal_mark) : group_mark_(decimal_mark == '.' ? ',' : '.') {
        stream_.imbue(std::locale(std::locale::classic(), new Marks(decimal_mark, group_mark_)));
    }

    std::optional<double> operator()(std::string cell) {
        if (cell.starts_with("\xE2\x88\x92")) cell.replace(0, 3, "-");  // a typographer's minus
        if (cell.find_first_not_of("0123456789+-.,eE") != std::string::npos) return std::nullopt;
        // The stream checks the sizes of the groups, but would take 0,125 for 125.
        const std::size_t first = cell.find_first_not_of("+-");
        if (cell.find(group_mark_) != std::string::npos && (cell[first] == '0' || cell[first] == group_mark_))
            return std::nullopt;
        stream_.clear();
        stream_.str(cell);
        double value = 0;
        return stream_ >> value && stream_.eof() ? std::optional(value) : std::nullopt;
    }

private:
    class Marks final : public std::numpunct<char> {
    public:
        Marks(char decimal, char group) : decimal_(decimal), group_(group) {}

    private:
        char do_decimal_point() const override { return decimal_; }
        char do_thousands_sep() const override { return group_; }
        std::string do_grouping() const override { return "\3"; }

        char decimal_, group_;
    };

    char group_mark_;
    std::istringstream stream_;
};

// Reads the numbers of one file. A cell such as 1,250 has two readings, and the rest of the file must say which.
class FileNumbers {
public:
    // `decimal_mark` is the user's word, or 0.
    FileNumbers(char separator, char decimal_mark) : separator_(separator), declared_(decimal_mark) {}

    // Takes note of a cell that can be read in only one way.
    void learn(const std::string& cell) {
        if (cell.find_first_of(".,") == std::string::npos) return;
        const bool point = by_point_(cell).has_value(), comma = by_comma_(cell).has_value();
        points_ = points_ || (point && !comma);
        commas_ = commas_ || (comma && !point);
    }

    // Empty if it is no number, or is ambiguous.
    std::optional<double> operator()(const std::string& cell) {
        if (declared_ != 0) return declared_ == '.' ? by_point_(cell) : by_comma_(cell);
        const std::optional<double> point = by_point_(cell), comma = by_comma_(cell);
        if (!point || !comma || point == comma) return point ? point : comma;
        // It is read as a fraction or not at all: to be wrong by a factor of 1,000 is worse than to ask.
        if (cell.find('.') != std::string::npos)
            return !commas_ && (points_ || separator_ != ';') ? point : std::nullopt;
        return !points_ && (commas_ || separator_ == ';') ? comma : std::nullopt;
    }

    bool ambiguous(const std::string& cell) { return declared_ == 0 && by_point_(cell) && by_comma_(cell); }

private:
    char separator_, declared_;
    NumberReader by_point_{'.'}, by_comma_{','};
    bool points_ = false, commas_ = false;
};

}  // namespace sonde::detail
