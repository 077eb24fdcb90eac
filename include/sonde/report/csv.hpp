// One row a trial, for pandas and spreadsheets (RFC 4180).
#pragma once

#include <sonde/run/result.hpp>

namespace sonde {

// `parameters` names those to list. By default they all are but, of a large box, only those that mattered.
SONDE_ENTRY void write_csv(const Result& result, const std::string& path,
                           const std::vector<std::string>& parameters = {});

}  // namespace sonde

#if SONDE_DEFINES_ENTRIES
#include <set>
#include <sonde/csv/cells.hpp>
#include <sonde/csv/file.hpp>
#include <sonde/report/columns.hpp>

namespace sonde {
namespace detail::report {

inline std::string csv(const Result& result, const std::vector<std::int64_t>& parameters) {
    std::vector<Column> all = columns(result, parameters);
    std::set<std::string> names;
    for (const bool users : {false, true}) {
        for (Column& column : all)
            while (column.users == users && !names.insert(column.name).second) column.name += '_';
    }
    Cells fields;
    for (const Column& column : all) fields.push_back(csv_text(column.name));
    std::string file = csv_row(fields);
    for (const Trial& trial : result.trials) {
        fields.clear();
        for (const Column& column : all)
            fields.push_back(column.words ? csv_text(column.words(trial)) : csv_number(column.number(trial)));
        file += csv_row(fields);
    }
    return marked_as_utf8(file);
}

}  // namespace detail::report

void write_csv(const Result& result, const std::string& path, const std::vector<std::string>& parameters) {
    const Space& space = result.task.space;
    std::vector<std::int64_t> listed;
    for (const std::string& name : parameters) listed.push_back(space.index(name));
    if (listed.empty()) {
        const bool ranked = space.large_box() && result.feasible();
        listed = detail::report::listed_parameters(space, ranked ? result.importances() : std::vector<Importance>(),
                                                   space.large_box() ? Space::listed_limit : space.size());
    }
    detail::write_file(path, detail::report::csv(result, listed));
}

}  // namespace sonde
#endif
