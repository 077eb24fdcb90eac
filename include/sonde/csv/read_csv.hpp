// Old results from a spreadsheet.
#pragma once

#include <sonde/csv/columns.hpp>
#include <sonde/run/options.hpp>

namespace sonde {

// For options.earlier_results: each row that has a result, as it was run. It reads the whole file, or throws
// UsageError.
SONDE_ENTRY std::vector<EarlierResult> read_csv(const std::string& path, const Space& space,
                                                const Columns& columns = {});

// The same, with the heading of the one objective's column.
std::vector<EarlierResult> read_csv(const std::string& path, const Space& space,
                                    const std::convertible_to<std::string_view> auto& value_column) {
    return read_csv(path, space, Columns{.values = {std::string(value_column)}});
}

}  // namespace sonde

#if SONDE_DEFINES_ENTRIES
#include <sonde/csv/trial_table.hpp>

namespace sonde {

std::vector<EarlierResult> read_csv(const std::string& path, const Space& space, const Columns& columns) {
    detail::TrialTable table(path, space, columns);
    std::vector<EarlierResult> results;
    const detail::Table::Column ids = table.unclaimed("trial");
    for (const detail::Table::Row& row : table.rows()) {
        const std::optional<Outcome> outcome = table.outcome(row);
        if (!outcome) continue;
        results.emplace_back(Settings::as_run(table.point(row, table.settings(row))), *outcome);
        // In a user's own file, a column of this name may hold anything.
        if (std::int64_t id = 0; ids && std::istringstream(detail::Table::cell(row, ids)) >> id)
            results.back().trial = id;
    }
    return results;
}

}  // namespace sonde
#endif
