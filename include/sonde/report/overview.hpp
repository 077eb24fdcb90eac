// The top of a report: how the run went, and which point to use.
#pragma once

#include <map>
#include <sonde/report/columns.hpp>
#include <sonde/report/section.hpp>

namespace sonde::detail::report {

inline std::string fact(const std::string& name, const std::string& value) {
    return element("div", element("dt", name) + element("dd", value));
}

inline std::string count_fact(const std::string& name, std::int64_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return fact(name, digits);
}

inline std::string facts(const Result& result, const std::vector<Trial>& optimal) {
    const std::vector<Direction>& directions = result.task.directions;
    std::string all = directions.size() > 1 ? count_fact("on the front", std::ssize(optimal))
                                            : fact(directions[0] == minimize ? "lowest value" : "highest value",
                                                   optimal.empty() ? "none" : number(optimal[0].value, 8));
    all += count_fact("trials", std::ssize(result.trials));
    std::map<std::string, std::int64_t> counts;
    for (const Trial& trial : result.trials) {
        if (!trial.feasible()) ++counts[status_of(trial)];
        if (trial.added && trial.counts()) ++counts["earlier results"];
    }
    for (const auto& [name, count] : counts) all += count_fact(name, count);
    if (result.cost() > 0) all += fact("cost", number(result.cost()));
    all += count_fact("parameters", result.task.space.size());

    std::string note = result.stop_reason == StopReason::none ? "The run has not ended" : "Why it stopped: ";
    if (result.stop_reason != StopReason::none) note += describe(result.stop_reason);
    note += result.stop_message.empty() ? "." : " (" + escaped(result.stop_message) + ").";
    const auto failure = std::ranges::find_if(result.trials, std::mem_fn(&Trial::failed));
    if (failure != result.trials.end()) note += " The first failure: " + element("q", escaped(failure->error));
    return element("dl", all) + element("p", note) + '\n';
}

// Where a wider range might hold better points. Of two values, either is an end.
inline std::string bound_flag(const Point& point, std::int64_t i) {
    constexpr double touching = 1e-3;
    const Parameter& parameter = point.space()[i];
    if (!point.active(i) || parameter.unordered() || parameter.fidelity() || parameter.count() == 1 ||
        parameter.count() == 2)
        return "";
    const double margin = parameter.count() == 0 ? touching : 0;
    if (point.unit(i) <= parameter.to_unit(parameter.low()) + margin)
        return element("b class=\"orange\"", " on its lower bound");
    if (point.unit(i) >= parameter.to_unit(parameter.high()) - margin)
        return element("b class=\"orange\"", " on its upper bound");
    return "";
}

// Empty if the model expects no point to be feasible there.
inline std::optional<Recommendation> advice_under(const Conditions& conditions, const Model& model) try {
    return model.best_given(conditions.settings());
} catch (const std::runtime_error&) {
    return std::nullopt;
}

inline std::string conditions_note(const Conditions& conditions, bool advised) {
    return "The trials had different conditions, so the best observed may just have had the easiest. " +
           std::string(advised ? "The recommended point is the model's best" : "The model expects no feasible point") +
           " under the latest: " + escaped(conditions.text()) + ". For others, call recommended(conditions).";
}

// For one objective, and a run with a feasible trial.
inline std::string choice(const Study& study) {
    const Trial best = study.result.best();
    const Conditions conditions(study.result.trials);
    const std::optional<Recommendation> advice =
        conditions.vary() ? advice_under(conditions, study.model) : std::nullopt;
    const Recommendation& leader = advice ? *advice : study.model.leader();
    const bool both = conditions.vary() ? advice.has_value() : study.model.noisy();
    const auto row = [&](const std::string& tag, const std::string& name, const std::string& observed,
                         const std::string& recommended) {
        return element("tr", element("th", name) + element(tag, observed) + (both ? element(tag, recommended) : ""));
    };
    std::string rows = both ? row("th", "", "best observed", "recommended") : "";
    rows += row("td", "trial", std::to_string(best.id), advice ? "none" : std::to_string(leader.trial));
    rows += row("td", "value", number(best.value, 10), number(leader.value) + " &#177; " + number(leader.deviation, 2));
    const Space& space = study.result.task.space;
    const std::vector<std::int64_t> listed = listed_parameters(space, study.importances, shown_limit);
    bool on_bound = false;
    for (const std::int64_t i : listed) {
        const auto flag = [&](const Point& point) { return conditions.has(i) ? " (given)" : bound_flag(point, i); };
        const auto setting = [&](const Point& point) {
            if (!point.active(i)) return std::string("not used");
            return (space[i].count() == 0 ? number(point[i], 9) : escaped(point.label(i))) + flag(point);
        };
        on_bound = on_bound || (!conditions.has(i) && !bound_flag(leader.point, i).empty());
        rows += row("td", escaped(space.name(i)), setting(best.point), setting(leader.point));
    }
    std::string note = conditions.vary() ? conditions_note(conditions, both)
                       : both ? "The values have noise of about " + number(study.model.noise_deviation(), 2) +
                                    ", so the best one was partly luck. Use the recommended point: its value is the "
                                    "model's estimate, with one standard deviation."
                              : "The model sees no noise, so the best trial is also the recommended one.";
    if (on_bound) note += " Where a parameter is on a bound, a wider range may hold better points.";
    if (std::ssize(listed) < space.size()) note += " Only " + std::to_string(listed.size()) + " parameters are shown.";
    return section(both ? "The best and the recommended point" : "The best point", note,
                   element("table class=\"point\"", rows), "scroll");
}

}  // namespace sonde::detail::report
