// The text of one cell of a CSV file (RFC 4180), and of a row that is written.
#pragma once

#include <sonde/numerics/utf8.hpp>
#include <sonde/space/parameter.hpp>

namespace sonde::detail {

using Cells = std::vector<std::string>;

inline bool starts_formula(char c) { return std::string_view("=+-@'").find(c) != std::string_view::npos; }

// A spreadsheet would run what starts like a formula, even in quotes, so that gets an apostrophe in front.
inline std::string csv_text(const std::string& raw) {
    const std::size_t first = raw.find_first_not_of(" \t\r\n");
    const bool formula = first != std::string::npos && starts_formula(raw[first]);
    std::string field = formula ? "'" : "";
    for (const char c : legible(raw)) field.append(c == '"' ? 2 : 1, c);
    return field.find_first_of("\",;\t\r\n") == std::string::npos ? field : '"' + field + '"';
}

inline std::string csv_number(double value) {
    if (std::isnan(value)) return "";
    return value == std::floor(value) && std::abs(value) < 1e15 ? std::to_string(std::llround(value)) : text(value);
}

inline std::string csv_row(const Cells& fields) {
    std::string row;
    for (const std::string& field : fields) row += field + (&field == &fields.back() ? "\r\n" : ",");
    return row;
}

// Excel takes a file for UTF-8 only if it starts with a byte-order mark.
inline std::string marked_as_utf8(const std::string& file) {
    const bool ascii = std::ranges::none_of(file, [](char c) { return (c & 0x80) != 0; });
    return ascii ? file : joined({byte_order_mark, file});
}

// Without white space at either end, no-break spaces included.
inline std::string_view trimmed(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view space : {" ", "\t", "\r", "\n", "\xC2\xA0"}) {
            if (text.starts_with(space)) text.remove_prefix(space.size());
            if (text.ends_with(space)) text.remove_suffix(space.size());
        }
    }
    return text;
}

// The inverse of csv_text()'s apostrophe.
inline std::string_view unguarded(std::string_view cell) {
    const std::string_view rest = cell.starts_with('\'') ? trimmed(cell.substr(1)) : "";
    return !rest.empty() && starts_formula(rest[0]) ? rest : cell;
}

// The same for two names that differ only in the case of their ASCII letters, or in the spaces around them.
inline std::string folded(std::string_view name) {
    std::string lower(trimmed(name));
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

}  // namespace sonde::detail
