// Which parameters of a large space a model of a run looks at.
#pragma once

#include <sonde/model/range_chart.hpp>

namespace sonde::detail {

struct Focus {
    static constexpr std::int64_t parameter_limit = 512, sample_size = 32;

    std::vector<std::int64_t> axes;
    bool sampled = false;             // they only stand for others, so their importances mean nothing
    std::optional<RangeChart> chart;  // if there is one, trials off it differ in parameters that are not seen
};

// The ranges that most of the latest trials share; null if most have none. Probes each have their own.
inline const GroupedCoordinates* usual_ranges(const std::vector<Trial>& trials) {
    const auto first = trials.end() - std::min<std::ptrdiff_t>(std::ssize(trials), 16);
    const GroupedCoordinates* usual = nullptr;
    std::ptrdiff_t most = 1;
    for (auto trial = first; trial != trials.end(); ++trial) {
        if (trial->point.coordinates()->recipe().kind == UniformCoordinates::kind) continue;
        const GroupedCoordinates* source = GroupedCoordinates::of(trial->point);
        const std::ptrdiff_t count = std::count_if(first, trials.end(), [&](const Trial& other) {
            const GroupedCoordinates* theirs = GroupedCoordinates::of(other.point);
            return source != nullptr && theirs != nullptr ? source->ranges == theirs->ranges : source == theirs;
        });
        if (count < std::max<std::ptrdiff_t>(most, 2)) continue;
        usual = source;
        most = count;
    }
    return usual;
}

// The parameters that the search singled out; or else all of them; or else a sample.
inline Focus focus_of(const Space& space, const std::vector<Trial>& trials) {
    Focus focus;
    const bool many = space.size() > Focus::parameter_limit;
    if (const GroupedCoordinates* usual = usual_ranges(trials); usual != nullptr && !usual->ranges.empty()) {
        focus.chart.emplace(space, usual->seed, usual->ranges);
        for (std::size_t k = 0; k < usual->ranges.size(); ++k) {
            focus.axes.push_back(
                std::min<std::int64_t>(focus.chart->representative(static_cast<Index>(k)), space.size() - 1));
            focus.sampled = focus.sampled || usual->ranges[k].size() != 1;
        }
        if (many || !focus.sampled) return focus;
    }
    return {first_axes(many ? Focus::sample_size : space.size()), many, std::nullopt};
}

}  // namespace sonde::detail
