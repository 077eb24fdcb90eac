// The steps that ask the model of the whole space: for improvement, for a better front, and for the flanks of a noisy
// optimum.
#pragma once

#include <sonde/acquisition/hypervolume.hpp>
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

inline std::optional<Choice> search_with(const AnyAcquisition& acquisition, const Beliefs& beliefs,
                                         const Domain& domain, Random& random) {
    Scorer scorer = beliefs.scorer(acquisition);
    return search_globally(scorer, domain, {beliefs.incumbents[0]}, random, scorer.constrained() ? 2 : 1);
}

// The most expected improvement by more than `margin`, times the chance of feasibility (Gardner et al., ICML 2014).
// Where readings come in steps, less than a step is no improvement.
inline std::optional<Choice> improvement_step(const Beliefs& beliefs, const Domain& domain, double margin,
                                              const Tuning& tuning, Random& random) {
    return search_with(ImprovementBeyond{std::max<double>(margin, tuning.tie_margin * beliefs.tie_gaps[0])}, beliefs,
                       domain, random);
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

// Beyond the front's worst values by more than its own extent, so that its ends are worth extending. A front of few
// points says little of that extent, so the range of all values, which is 1, is added in part.
inline std::vector<double> reference_point(const std::vector<std::vector<double>>& front, const Tuning& tuning) {
    std::vector<double> reference;
    for (std::size_t k = 0; k < front.front().size(); ++k) {
        double best = front.front()[k], worst = best;
        for (const std::vector<double>& point : front) {
            best = std::min<double>(best, point[k]);
            worst = std::max<double>(worst, point[k]);
        }
        reference.push_back(worst + tuning.reference_margin * (worst - best) + 2 / static_cast<double>(front.size()));
    }
    return reference;
}

// The most expected hypervolume (Emmerich et al., 2006). Where trials tie at an end of the front, as on a wall, only a
// clear step past it counts.
inline std::optional<Choice> front_step(const Beliefs& beliefs, const Domain& domain, const Tuning& tuning,
                                        Random& random) {
    std::vector<Vector> centres = beliefs.incumbents;
    while (std::ssize(centres) > effort::front_centres)
        centres.erase(centres.begin() + random.below(std::ssize(centres)));
    Worth worth;
    if (std::vector<std::vector<double>> front = beliefs.front; !front.empty()) {
        const std::vector<double> reference = reference_point(front, tuning);
        for (std::size_t k = 0; k < reference.size(); ++k) {
            const auto less = [k](const auto& a, const auto& b) { return a[k] < b[k]; };
            (*std::min_element(front.begin(), front.end(), less))[k] -= tuning.tie_margin * beliefs.tie_gaps[k];
        }
        // A random part stands for a large front.
        while (std::ssize(front) > effort::front_points[reference.size() - 2])
            front.erase(front.begin() + random.below(std::ssize(front)));
        worth = HypervolumeImprovement(front, reference);
    }
    Scorer scorer = beliefs.scorer(std::move(worth));
    return search_globally(scorer, domain, centres, random, 2);
}

}  // namespace sonde::detail
