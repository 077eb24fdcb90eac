// Descents by residuals: where each goes on from, and when a fresh one starts.
#pragma once

#include <sonde/strategy/auto/blind_steps.hpp>
#include <sonde/strategy/auto/gauss_newton_step.hpp>
#include <sonde/strategy/auto/situation.hpp>

namespace sonde::detail {

// The misses after which a descent gives way.
inline double descent_patience(const Situation& now) { return now.tuning.residual_patience + now.model.axes(); }

// Empty if it promises less than that share of the centre's sum.
inline std::optional<Vector> descent_from(const Sample& centre, double least_promise, Situation& now) {
    const Observations& observations = now.model.observations();
    const auto residuals = ResidualModel::around(centre, observations, now.history, now.domain,
                                                 now.model.noises()[0].certain(), now.tuning);
    const bool limited =
        now.model.noises().size() > 1 || std::ranges::any_of(observations.samples, std::mem_fn(&Sample::failed));
    if (!residuals) return std::nullopt;
    const std::optional<double> least = residuals->await(observations.pending, now.domain);
    if (!least) return std::nullopt;
    Domain region = now.domain;
    if (limited)
        region.accepts = [&](const Vector& x) { return !now.surrogates().near_failure(x) && now.domain.accepts(x); };
    std::optional<Choice> choice =
        gauss_newton_step(residuals, centre.violation > 0 ? effort::infeasible_log_ratio : *least,
                          limited ? now.beliefs().limits : std::vector<Beliefs::Limit>(), region, now.random);
    if (!choice || std::exp(choice->score) < least_promise) return std::nullopt;
    now.note.log_gain = noted_logarithm(choice->score);
    return choice->x;
}

// The trial from which a descent from a fresh start goes on: the best of the latest such descent. Null if that has
// stalled, or promised little, or there is none.
inline const Sample* restart_centre(const Observations& observations, const History& history, double patience,
                                    const Tuning& tuning) {
    const Sample* best = nullptr;
    double steps = 0, since_best = 0;
    for (auto sample = observations.samples.rbegin(); sample != observations.samples.rend(); ++sample) {
        const Note* note = history[sample->id].note.get();
        if (note == nullptr || note->step != Note::Step::restart) continue;
        if (best == nullptr || sample->beats(*best)) best = &*sample, since_best = steps;
        if (!note->log_gain) break;  // its fresh start
        if (++steps > tuning.restart_length * patience) return nullptr;
    }
    return best != nullptr && !best->failed() && since_best < patience ? best : nullptr;
}

inline std::optional<Vector> restart_step(Situation& now) {
    const Sample* centre = restart_centre(now.model.observations(), now.history, descent_patience(now), now.tuning);
    if (centre != nullptr && centre != now.model.best())
        if (std::optional<Vector> x = descent_from(*centre, now.tuning.restart_promise, now)) return x;
    return uniform_step(now.model.observations(), now.domain, now.random);
}

}  // namespace sonde::detail
