// Carries the results of one run over to another whose space differs.
#pragma once

#include <sonde/run/options.hpp>

namespace sonde {

// For options.earlier_results: every done or failed trial, as it was run. Those outside `space` only inform the model.
inline std::vector<EarlierResult> warm_start(const Result& earlier, const Space& space) {
    std::vector<EarlierResult> results;
    for (const Trial& trial : earlier.trials) {
        if (!trial.done() && !trial.failed()) continue;
        results.emplace_back(Settings::as_run(detail::carried_over(trial.point, space)), detail::outcome_of(trial));
        results.back().trial = trial.id;
    }
    return results;
}

}  // namespace sonde
