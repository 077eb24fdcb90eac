// One row a trial, for pandas and spreadsheets (RFC 4180).
#pragma once

#include <set>
#include <sonde/report/columns.hpp>

namespace sonde {
namespace detail::report {

// A spreadsheet would run what starts like a formula, even in quotes, so that gets an apostrophe in front.
inline std::string csv_text(const std::string& raw) {
    const std::size_t first = raw.find_first_not_of(" \t\r\n");
    const bool formula = first != std::string::npos && std::string_view("=+-@'").find(raw[first]) != std::string::npos;
    std::string field = formula ? "'" : "";
    for (const char c : legible(raw)) field.append(c == '"' ? 2 : 1, c);
    return field.find_first_of("\",;\t\r\n") == std::string::npos ? field : '"' + field + '"';
}

inline std::string csv_number(double value) {
    if (std::isnan(value)) return "";
    return value == std::floor(value) && std::abs(value) < 1e15 ? std::to_string(std::llround(value)) : text(value);
}

inline std::string csv(const Result& result, const std::vector<std::int64_t>& parameters) {
    std::vector<Column> all = columns(result, parameters);
    std::set<std::string> names;
    for (const bool users : {false, true}) {
        for (Column& column : all)
            while (column.parameter == users && !names.insert(column.name).second) column.name += '_';
    }
    std::string file;
    for (const Column& column : all) file += csv_text(column.name) + (&column == &all.back() ? "\r\n" : ",");
    for (const Trial& trial : result.trials) {
        for (const Column& column : all) {
            file += column.words ? csv_text(column.words(trial)) : csv_number(column.number(trial));
            file += &column == &all.back() ? "\r\n" : ",";
        }
    }
    // Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    const bool ascii = std::none_of(file.begin(), file.end(), [](char c) { return (c & 0x80) != 0; });
    return ascii ? file : "\xEF\xBB\xBF" + file;
}

}  // namespace detail::report

// `parameters` names those to list. By default they all are but, of a large box, only those that mattered.
inline void write_csv(const Result& result, const std::string& path, const std::vector<std::string>& parameters = {}) {
    const Space& space = result.task.space;
    std::vector<std::int64_t> listed;
    for (const std::string& name : parameters) listed.push_back(space.index(name));
    if (listed.empty()) {
        const bool ranked = space.large_box() && result.feasible();
        listed = detail::report::listed_parameters(space, ranked ? result.importances() : std::vector<Importance>(),
                                                   space.large_box() ? Space::listed_limit : space.size());
    }
    detail::report::write_file(path, detail::report::csv(result, listed));
}

}  // namespace sonde
