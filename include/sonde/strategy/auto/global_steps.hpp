// The steps that ask the model of the whole space: for improvement, and for the flanks of a noisy optimum.
#pragma once

#include <sonde/model/beliefs.hpp>
#include <sonde/strategy/global.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

// A model is least sure at the walls, where few optima lie. So most steps keep to the middle of the domain and the
// incumbent's surroundings; after a user's own start, to the surroundings alone.
inline Domain likely_region(const Domain& domain, const Vector& incumbent, bool started, const Tuning& tuning) {
    Domain part = domain.around(incumbent, tuning.near_incumbent);
    if (started) return part;
    for (const Index d : domain.ordered_axes()) {
        part.box.low[d] = std::min<double>(part.box.low[d], tuning.wall_margin);
        part.box.high[d] = std::max<double>(part.box.high[d], 1 - tuning.wall_margin);
    }
    return part;
}

// The share of a point's coordinates that lie on a wall, shrunk towards none. It tells whether walls pay in this run.
inline double wall_share(const Domain& domain, const Vector& x, const Tuning& tuning) {
    const std::vector<Index> axes = domain.ordered_axes();
    const auto on_wall = [&](Index d) {
        return x[d] <= std::max<double>(tuning.wall_width, domain.snapped(d, 0)) ||
               x[d] >= std::min<double>(1 - tuning.wall_width, domain.snapped(d, 1));
    };
    return static_cast<double>(std::ranges::count_if(axes, on_wall)) / static_cast<double>(axes.size() + 1);
}

// One fit stands for all the hyperparameters that the trials allow, so it is too sure: the more so, the fewer the
// trials for each axis. Widening its deviations explores as averaging over them does, at no cost.
inline double optimism(double axes, double trials, const Tuning& tuning) {
    return 1 + tuning.optimism * std::sqrt(axes / trials);
}

inline std::optional<Choice> search_with(const AnyAcquisition& acquisition, const Beliefs& beliefs,
                                         const Domain& domain, Random& random) {
    Scorer scorer = beliefs.scorer(acquisition);
    return search_globally(scorer, domain, {beliefs.incumbents[0]}, random);
}

// The most expected improvement by more than a margin, times the chance of feasibility (Gardner et al., ICML 2014).
// Where readings come in steps, less than a step is no improvement.
inline std::optional<Choice> improvement_step(const Beliefs& beliefs, const Domain& domain,
                                              ImprovementBeyond improvement, const Tuning& tuning, Random& random) {
    improvement.margin = std::max<double>(improvement.margin, tuning.tie_margin * beliefs.tie_gaps[0]);
    return search_with(improvement, beliefs, domain, random);
}

// Readings at the optimum of a noisy bowl tell its depth; those on its flanks tell where it lies. This takes the most
// uncertain point that is worse than the incumbent by no more than a few deviations of the noise.
inline std::optional<Choice> flank_step(const Beliefs& beliefs, const Domain& domain, const Tuning& tuning,
                                        Random& random) {
    const auto flank = [rise = tuning.flank_rise * beliefs.noise](const Belief& belief) {
        const double z = std::min<double>(belief.gain, 0) / rise;
        return Merit{std::log(belief.deviation) - z * z / 2, -z / rise, 1 / belief.deviation};
    };
    return search_with(flank, beliefs, domain, random);
}

}  // namespace sonde::detail
