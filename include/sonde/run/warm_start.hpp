// Carries the results of one run over to another whose bounds, labels or known constraints differ.
#pragma once

#include <sonde/run/options.hpp>

namespace sonde {

// For options.earlier_results: the finished trials that `space` holds. The others are left out, never clipped.
inline std::vector<EarlierResult> warm_start(const Result& earlier, const Space& space) {
    const Space& before = earlier.task.space;
    if (before.size() != space.size() || (space.huge() && !space.matches(before))) {
        detail::refuse({"warm_start() is given spaces of ", before.size(), " and ", space.size(),
                        " parameters: they need the same ones and, if huge, the same bounds"});
    }
    for (std::int64_t i = 0; i < (space.huge() ? 0 : space.size()); ++i) space.index(before.name(i));

    std::vector<EarlierResult> results;
    for (const Trial& trial : earlier.trials) {
        if (!trial.done() && !trial.failed()) continue;
        try {
            results.emplace_back(Settings(trial.point).in(space),
                                 Outcome{trial.value, trial.values, trial.constraints});
        } catch (const UsageError&) {
            continue;  // the names agree, so the point lies outside
        }
    }
    return results;
}

}  // namespace sonde
