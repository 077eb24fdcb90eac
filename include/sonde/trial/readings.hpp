// What the trials of a run say of their limits and metrics.
#pragma once

#include <sonde/trial/task.hpp>
#include <sonde/trial/trial.hpp>

namespace sonde::detail {

// Of the limits and then the metrics, in the order in which they first came.
inline std::vector<std::string> reading_names(const std::vector<Trial>& trials) {
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    for (const Trial& trial : trials) {
        for (const Limit& limit : trial.limits)
            if (seen.insert(limit.name).second) names.push_back(limit.name);
        for (const Metric& metric : trial.metrics)
            if (seen.insert(metric.name).second) names.push_back(metric.name);
    }
    return names;
}

// The run as if this reading had been its one objective, so that a model of it needs nothing new. The notes are left
// out: they tell what mattered to the real objective.
inline std::pair<Task, std::vector<Trial>> reading_as_objective(Task task, const std::vector<Trial>& trials,
                                                                std::string_view name) {
    task.directions = {minimize};
    if (task.noise.kind != Noise::Kind::absent) task.noise = Noise::inferred();
    std::vector<Trial> readings;
    for (const Trial& trial : trials) {
        if (std::isnan(trial.reading(name))) continue;
        readings.push_back(concluded(trial, {.value = trial.reading(name)}));
        readings.back().note = nullptr;
    }
    if (!readings.empty()) return {std::move(task), std::move(readings)};
    const std::vector<std::string> names = reading_names(trials);
    refuse({"no trial has a limit or metric ", in_quotes(name), names.empty() ? "" : ": the names are ",
            listing(std::ssize(names), [&](std::int64_t k) { return in_quotes(names[static_cast<std::size_t>(k)]); })});
}

// Every measured constraint of a trial as a limit. Those without a name are called as the CSV's columns are.
inline std::vector<Limit> all_limits(const Trial& trial) {
    const std::vector<double> unnamed = unnamed_constraints(trial);
    std::vector<Limit> all;
    for (const std::string& name : numbered("constraint", unnamed.size()))
        all.push_back(at_most(name, unnamed[all.size()], 0));
    all.insert(all.end(), trial.limits.begin(), trial.limits.end());
    return all;
}

// How far inside its bounds a reading is; below 0 if it is outside.
inline double slack(const Limit& limit) { return (std::min)(limit.value - limit.low, limit.high - limit.value); }

// For each of all_limits(), half the range of the bulk of its readings. Limits in different units compare by
// it. It is above 0.
inline std::vector<double> limit_scales(const std::vector<Trial>& trials) {
    std::vector<std::vector<double>> readings;
    for (const Trial& trial : trials) {
        const std::vector<Limit> limits = all_limits(trial);
        if (limits.size() > readings.size()) readings.resize(limits.size());
        for (std::size_t k = 0; k < limits.size(); ++k) readings[k].push_back(limits[k].value);
    }
    std::vector<double> scales;
    for (std::vector<double>& values : readings) {
        std::ranges::sort(values);
        // A search crowds its trials near the best, so the quartiles would say little of the rest of the space.
        const std::size_t tail = values.size() / 10;
        const double spread = values[values.size() - 1 - tail] / 2 - values[tail] / 2;
        scales.push_back(spread > 0 ? spread : (std::max)(std::abs(values[tail]), 1e-300));
    }
    return scales;
}

// The eligible trial that breaks its limits by the least; null if there is none.
inline const Trial* nearest_to_feasible(const std::vector<Trial>& trials) {
    const std::vector<double> scales = limit_scales(trials);
    const Trial* nearest = nullptr;
    double least = 0;
    for (const Trial& trial : trials) {
        if (!trial.eligible()) continue;
        double violation = 0;
        for (std::size_t k = 0; const Limit& limit : all_limits(trial))
            violation += (std::max)(-slack(limit), 0.0) / scales[k++];
        if (nearest != nullptr && violation >= least) continue;
        nearest = &trial;
        least = violation;
    }
    return nearest;
}

}  // namespace sonde::detail
