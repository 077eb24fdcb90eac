// Which columns of a spreadsheet hold the parts of an outcome.
#pragma once

#include <sonde/trial/outcome.hpp>

namespace sonde {

// A column of readings that must lie within bounds: {.name = "purity", .at_least = 98}.
struct LimitColumn {
    std::string name{};
    double at_least = -std::numeric_limits<double>::infinity();
    double at_most = std::numeric_limits<double>::infinity();
};

// Each is a heading. The parameters' columns have their own names.
struct Columns {
    std::vector<std::string> values{};       // one an objective; by default "value", or "value_0" and so on
    std::vector<std::string> constraints{};  // by default "constraint", or "constraint_0" and so on, if there are any
    std::string deviation{};
    std::vector<LimitColumn> limits{};
    std::vector<std::string> metrics{};
    char decimal_mark = 0;      // '.' or ',', for a file that leaves it in doubt
    bool other_labels = false;  // a label that its parameter doesn't have is no typo, but a trial outside the space
    std::string cost{};         // of each evaluation; under a cost limit, "cost" by default
};

namespace detail {

inline std::vector<std::string> outcome_headings(const Columns& columns) {
    std::vector<std::string> all = columns.values;
    all.insert(all.end(), columns.constraints.begin(), columns.constraints.end());
    if (!columns.deviation.empty()) all.push_back(columns.deviation);
    if (!columns.cost.empty()) all.push_back(columns.cost);
    for (const LimitColumn& limit : columns.limits) all.push_back(limit.name);
    all.insert(all.end(), columns.metrics.begin(), columns.metrics.end());
    return all;
}

}  // namespace detail
}  // namespace sonde
