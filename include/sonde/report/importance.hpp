// The sections that rank the parameters.
#pragma once

#include <sonde/report/section.hpp>

namespace sonde::detail::report {

inline std::string importance_bars(const std::vector<Importance>& importances, std::size_t limit) {
    const auto bar = [](const std::string& name, double share) {
        return element("span", name) + element("b", share < 0.005 ? "&lt;1%" : percent(share)) +
               element("div", element("i style=\"width:" + percent(share) + '"', ""));
    };
    std::string bars;
    double rest = 0;
    for (std::size_t i = 0; const Importance& one : importances) {
        if (i++ < limit) {
            bars += bar(escaped(one.name, 40), one.share);
        } else {
            rest += one.share;
        }
    }
    if (importances.size() > limit) bars += bar(std::to_string(importances.size() - limit) + " more", rest);
    return bars;
}

inline std::string importance(const Study& study) {
    if (study.result.task.space.size() == 1) return "";
    return section("Which parameters matter" + of_objective(study),
                   "Each one's share of how much the model's prediction varies over the whole space, interactions "
                   "included.",
                   importance_bars(study.importances, 12), "bars");
}

// Each has a model of its own, so only the first few are ranked.
inline std::string reading_importances(const Result& result) {
    constexpr std::size_t limit = 8;
    std::vector<std::string> names = reading_names(result.trials);
    const std::string note = names.size() > limit ? " Only the first " + std::to_string(limit) + " are shown." : "";
    names.resize(result.task.space.size() == 1 ? 0 : (std::min)(names.size(), limit));
    std::string all;
    for (const std::string& name : names) {
        const std::string bars = importance_bars(result.importances(name), 5);
        if (!bars.empty()) all += element("div", element("b", escaped(name, 40)) + element("div class=\"bars\"", bars));
    }
    return section("Which parameters matter to the limits and metrics", "By a model of each reading alone." + note, all,
                   "plots small");
}

}  // namespace sonde::detail::report
