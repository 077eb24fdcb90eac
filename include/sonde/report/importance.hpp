// The section that ranks the parameters.
#pragma once

#include <sonde/report/section.hpp>

namespace sonde::detail::report {

inline std::string importance(const Study& study) {
    constexpr std::size_t limit = 12;
    if (study.result.task.space.size() == 1) return "";
    const auto bar = [](const std::string& name, double share) {
        return element("span", name) + element("b", share < 0.005 ? "&lt;1%" : percent(share)) +
               element("div", element("i style=\"width:" + percent(share) + '"', ""));
    };
    std::string bars;
    double rest = 0;
    for (std::size_t i = 0; const Importance& one : study.importances) {
        if (i++ < limit) {
            bars += bar(escaped(one.name, 40), one.share);
        } else {
            rest += one.share;
        }
    }
    if (study.importances.size() > limit) bars += bar(std::to_string(study.importances.size() - limit) + " more", rest);
    return section("Which parameters matter" + of_objective(study),
                   "Each one's share of how much the model's prediction varies over the whole space, interactions "
                   "included.",
                   bars, "bars");
}

}  // namespace sonde::detail::report
