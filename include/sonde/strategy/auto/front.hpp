// The default search's step for several objectives: the most expected hypervolume, from the same models.
#pragma once

#include <sonde/acquisition/hypervolume.hpp>
#include <sonde/strategy/global.hpp>
#include <sonde/trial/pareto.hpp>

namespace sonde::detail {

// Beyond the front's worst values by more than its own extent, so that its ends are worth extending. A front of few
// points says little of that extent, so the range of all values, which is 1, is added in part.
inline std::vector<double> reference_point(const std::vector<std::vector<double>>& front) {
    std::vector<double> reference;
    for (std::size_t k = 0; k < front.front().size(); ++k) {
        double best = front.front()[k], worst = best;
        for (const std::vector<double>& point : front) {
            best = std::min<double>(best, point[k]);
            worst = std::max<double>(worst, point[k]);
        }
        reference.push_back(worst + 1.5 * (worst - best) + 2 / static_cast<double>(front.size()));
    }
    return reference;
}

inline std::optional<Choice> extend_front(Surrogates& models, const std::vector<Vector>& pending, const Domain& domain,
                                          Random& random) {
    const std::vector<std::vector<double>> believed = models.believe(pending);
    // Those believed begin with the feasible rows.
    Samples feasible;
    for (const Sample* sample : models.usable())
        if (sample->violation == 0) feasible.push_back(sample);
    std::vector<std::vector<double>> front;
    std::vector<Vector> centres;
    for (const std::size_t i : pareto_indices(believed)) {
        front.push_back(believed[i]);
        if (i < feasible.size()) centres.push_back(feasible[i]->x);
    }
    while (centres.size() > 16) centres.erase(centres.begin() + random.below(std::ssize(centres)));

    Worth worth;
    if (!front.empty()) {
        const std::vector<double> reference = reference_point(front);
        // The boxes multiply with each objective, so a random part stands for a large front.
        const std::size_t most = reference.size() == 2 ? 256 : reference.size() == 3 ? 64 : 24;
        while (front.size() > most) front.erase(front.begin() + random.below(std::ssize(front)));
        worth = HypervolumeImprovement(front, reference);
    }
    Scorer scorer = models.scorer(std::move(worth));
    return search_globally(scorer, domain, centres, random, 2);
}

}  // namespace sonde::detail
