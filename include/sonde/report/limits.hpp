// The section that gives one trial's limits and metrics: the best, or else the nearest to feasible.
#pragma once

#include <sonde/report/section.hpp>

namespace sonde::detail::report {

// Whether a trial with a better value breaks limit k.
inline bool blocks_better(const Result& result, const Trial& chosen, std::size_t k) {
    const double factor = sign(result.task.directions[0]);
    return std::ranges::any_of(result.trials, [&](const Trial& trial) {
        return trial.eligible() && factor * trial.value < factor * chosen.value && !all_limits(trial)[k].holds();
    });
}

inline std::string limits(const Result& result, const Trial& chosen) {
    // Of the spread of a limit's readings: so close it binds, and from further off if it has turned a better trial
    // away.
    constexpr double touching = 0.02, close = 0.25;
    constexpr std::size_t row_limit = 64;
    const std::vector<double> scales = limit_scales(result.trials);
    std::string rows;
    const auto add = [&](const std::string& name, double value, const std::string& bounds, const std::string& state) {
        rows += element("tr", element("th", escaped(name, 40)) + element("td", number(value)) + element("td", bounds) +
                                  element("td", state));
    };
    const std::vector<Limit> all = all_limits(chosen);
    for (std::size_t k = 0; k < all.size() && k < row_limit; ++k) {
        const double margin = slack(all[k]) / scales[k];
        const bool binds = margin <= touching || (margin <= close && blocks_better(result, chosen, k));
        add(all[k].name, all[k].value, bounds_text(all[k]),
            !all[k].holds() ? element("b class=\"red\"", "broken")
            : binds         ? element("b", "binds")
                            : number(slack(all[k]), 3) + " to spare");
    }
    for (std::size_t k = 0; k < chosen.metrics.size() && k < row_limit; ++k)
        add(chosen.metrics[k].name, chosen.metrics[k].value, "", "");
    if (rows.empty()) return "";
    const std::string note = !chosen.feasible() ? "No trial meets every limit. This one comes nearest."
                             : all.empty()      ? "These are reported, and not optimized."
                                                : "A limit that binds is what keeps the value from being better.";
    return section((all.empty() ? "Metrics of trial " : "Limits at trial ") + std::to_string(chosen.id), note,
                   element("table class=\"point\"", rows), "scroll");
}

// Of the best trial, and of the recommended one if that is another.
inline std::string limits_of_choices(const Study& study) {
    const Trial best = study.result.best();
    std::string all = limits(study.result, best);
    if (Conditions(study.result.trials).vary()) return all;
    for (const Trial& trial : study.result.trials)
        if (trial.id == study.model.leader().trial && trial.id != best.id) all += limits(study.result, trial);
    return all;
}

}  // namespace sonde::detail::report
