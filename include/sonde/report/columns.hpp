// The columns of the list of trials, which the report's table and the CSV file share.
#pragma once

#include <sonde/csv/columns.hpp>
#include <sonde/embedding/embedding.hpp>
#include <sonde/model/chart.hpp>
#include <sonde/report/text.hpp>

namespace sonde::detail::report {

struct Column {
    std::string name{};
    std::function<double(const Trial&)> number{};      // NaN for an empty cell
    std::function<std::string(const Trial&)> words{};  // in place of `number`
    bool parameter = false;
    bool users = false;  // the user named it
};

inline std::string status_of(const Trial& trial) {
    if (trial.eligible()) return trial.feasible() ? "done" : "infeasible";
    if (trial.done()) return trial.outside ? "outside" : "cheap";
    if (trial.stopped()) return "stopped";
    if (trial.retracted()) return "retracted";
    return trial.failed() ? "failed" : trial.pending() ? "pending" : "abandoned";
}

inline Column parameter_column(const Space& space, std::int64_t i) {
    Column column{.name = space.name(i), .parameter = true, .users = true};
    if (space[i].unordered()) {
        column.words = [i](const Trial& trial) { return trial.point.active(i) ? trial.point.label(i) : ""; };
    } else {
        column.number = [i](const Trial& trial) { return trial.point.active(i) ? trial.point[i] : std::nan(""); };
    }
    return column;
}

// The index of a trial's embedding, then its y.
inline void add_embedding_columns(const Result& result, std::vector<Column>& all) {
    Index dimension = 0;
    for (const Trial& trial : result.trials)
        if (const auto* source = EmbeddedCoordinates::of(trial.point))
            dimension = (std::max)(dimension, source->y.size());
    for (Index d = -1; d < dimension && dimension > 0; ++d) {
        all.push_back({d < 0 ? "embedding" : 'y' + std::to_string(d), [d](const Trial& trial) {
                           const EmbeddedCoordinates* source = EmbeddedCoordinates::of(trial.point);
                           if (source == nullptr || d >= source->y.size()) return std::nan("");
                           return d < 0 ? static_cast<double>(source->embedding.index()) : source->y[d];
                       }});
    }
}

inline std::vector<Column> columns(const Result& result, const std::vector<std::int64_t>& parameters) {
    std::vector<Column> all{{"trial", [](const Trial& trial) { return static_cast<double>(trial.id); }},
                            {"status", {}, status_of}};
    const auto add_each = [&](const std::string& name, std::vector<double> Trial::* member, std::size_t count) {
        const std::vector<std::string> names = numbered(name, count);
        for (std::size_t k = 0; k < count; ++k) {
            all.push_back({names[k], [=](const Trial& trial) {
                               return k < (trial.*member).size() ? (trial.*member)[k] : std::nan("");
                           }});
        }
    };
    const auto done = std::ranges::find_if(result.trials, std::mem_fn(&Trial::done));
    add_each("value", &Trial::values, result.task.directions.size());
    add_each("constraint", &Trial::constraints, done == result.trials.end() ? 0 : unnamed_constraints(*done).size());
    if (std::ranges::any_of(result.trials, [](const Trial& trial) { return trial.deviation > 0; }))
        all.push_back(
            {"deviation", [](const Trial& trial) { return trial.deviation > 0 ? trial.deviation : std::nan(""); }});
    if (result.cost() > 0)
        all.push_back({"cost", [](const Trial& trial) { return trial.cost.value_or(trial.charge()); }});
    for (const std::string& name : reading_names(result.trials))
        all.push_back(
            {.name = name, .number = [name](const Trial& trial) { return trial.reading(name); }, .users = true});
    for (const std::int64_t i : parameters) all.push_back(parameter_column(result.task.space, i));
    add_embedding_columns(result, all);
    if (std::ranges::any_of(result.trials, std::mem_fn(&Trial::added)))
        all.push_back({"added", {}, [](const Trial& trial) { return trial.added ? "true" : "false"; }});
    all.push_back({"error", {}, [](const Trial& trial) { return trial.error; }});
    return all;
}

// Every parameter or, of more than `limit`, the most important, in the space's order. With no ranking, the first few.
inline std::vector<std::int64_t> listed_parameters(const Space& space, const std::vector<Importance>& importances,
                                                   std::int64_t limit) {
    if (space.size() <= limit) return first_axes(space.size());
    if (importances.empty()) return first_axes(std::min<std::int64_t>(limit, 8));
    std::vector<std::int64_t> chosen;
    for (const Importance& one : importances)
        if (std::ssize(chosen) < limit) chosen.push_back(one.index);
    std::ranges::sort(chosen);
    return chosen;
}

}  // namespace sonde::detail::report
