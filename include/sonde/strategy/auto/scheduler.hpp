// Which kind of step is next. Each gets a share of the trials in proportion to its weight, as in stride scheduling.
//
// The steps that ask the model share a weight of 1, by how they have fared. The others test what the model takes for
// granted. They always have a share, and it grows when the search stalls.
#pragma once

#include <sonde/model/selection.hpp>
#include <sonde/strategy/auto/track_record.hpp>

namespace sonde::detail {

// What the model says that bears on the choice.
struct Outlook {
    std::optional<Note::Step> refinement{};  // `local`, or `flank` under noise; empty if there is nothing to refine yet
    double noise_odds = 0;                   // in the output where that is least settled
    bool noise_urgent = false;               // the answer hangs on settling it
    bool has_idle = false;                   // some parameters are left out of the search
    double patience = 0;                     // of a descent by residuals, in misses; 0 if there are none to model
};

inline ByStep<double> weights(const Standings& standings, const Outlook& outlook, const Tuning& tuning) {
    constexpr double least_promise = 1e-30;
    const auto misses = [&](Note::Step step) {
        return 1 + std::min<double>(standings[step].misses, tuning.most_misses);
    };
    ByStep<double> weight;
    if (outlook.refinement == Note::Step::flank) weight[Note::Step::flank] = tuning.flank_share;
    if (outlook.refinement == Note::Step::local) {
        const double odds = tuning.local_odds * misses(Note::Step::global) / misses(Note::Step::local) *
                            std::pow(standings[Note::Step::local].promise + least_promise, tuning.promise_power);
        weight[Note::Step::local] = odds / (1 + odds);
    }
    weight[Note::Step::global] = 1 - weight[Note::Step::local] - weight[Note::Step::flank];
    if (outlook.patience > 0) {
        const double promise =
            std::min<double>(standings[Note::Step::gauss_newton].promise / tuning.gauss_newton_promise, 1);
        const double odds = std::sqrt(promise) / (1 / tuning.gauss_newton_odds +
                                                  std::pow(misses(Note::Step::gauss_newton) / outlook.patience, 4));
        for (double& share : weight.all) share *= (1 - tuning.restart_share) / (1 + odds);
        weight[Note::Step::restart] = tuning.restart_share / (1 + odds);
        weight[Note::Step::gauss_newton] = odds / (1 + odds);
    }

    const double doubt = std::min<double>(1 + std::pow(standings.stall / tuning.stall_trials, 2), tuning.most_doubt);
    // Under noise a new best reading is luck, so going without one is no sign that the model is wrong.
    // Restarts begin blindly already.
    const double blind = outlook.refinement == Note::Step::flank || outlook.patience > 0 ? 1 : doubt;
    weight[Note::Step::uniform] = blind * tuning.uniform_weight;
    weight[Note::Step::mutation] = blind * tuning.mutation_weight;
    if (outlook.has_idle) weight[Note::Step::probe] = doubt * tuning.recheck_weight;
    if (!standings[Note::Step::replicate].pending) {
        weight[Note::Step::replicate] =
            std::sqrt(outlook.noise_odds) *
            std::max<double>(doubt * tuning.replicate_weight, outlook.noise_urgent ? tuning.urgent_weight : 0);
    }
    return weight;
}

// The kinds to try, the most overdue first.
inline std::vector<Note::Step> schedule(const Standings& standings, const Outlook& outlook, const Tuning& tuning) {
    const ByStep<double> weight = weights(standings, outlook, tuning);
    Ranking ranking;
    for (std::size_t i = 0; i < weight.all.size(); ++i)
        if (weight.all[i] > 0) ranking.emplace_back(-weight.all[i] * static_cast<double>(standings.all[i].waited), i);
    keep_least(ranking, ranking.size());
    std::vector<Note::Step> order;
    for (const auto& [priority, i] : ranking) order.push_back(static_cast<Note::Step>(i));
    return order;
}

}  // namespace sonde::detail
