// The global step for several objectives: the most expected hypervolume (Emmerich et al., 2006).
#pragma once

#include <sonde/acquisition/hypervolume.hpp>
#include <sonde/model/beliefs.hpp>
#include <sonde/strategy/global.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

using Front = std::vector<std::vector<double>>;

// Whether another point is far better in all but a trifle (the α-dominance of Ikeda et al., 2001).
inline bool poor_trade(const std::vector<double>& point, const Front& front, const Tuning& tuning) {
    return std::ranges::any_of(front, [&](const std::vector<double>& other) {
        double loss = 0, gain = 0;
        for (std::size_t k = 0; k < point.size(); ++k) {
            loss += point[k] - other[k];
            gain = std::max<double>(gain, other[k] - point[k]);
        }
        return gain < tuning.least_trade * loss;
    });
}

// Beyond the front's worst values, so that its ends are worth extending. A front of few points says little of its
// extent, so the range of all values, which is 1, is added in part.
inline std::vector<double> reference_point(const Front& front, const Tuning& tuning) {
    Front proper;
    for (const std::vector<double>& point : front)
        if (!poor_trade(point, front, tuning)) proper.push_back(point);
    std::vector<double> reference;
    for (std::size_t k = 0; k < front.front().size(); ++k) {
        double best = proper.front()[k], worst = best;
        for (const std::vector<double>& point : proper) {
            best = std::min<double>(best, point[k]);
            worst = std::max<double>(worst, point[k]);
        }
        reference.push_back(worst + tuning.reference_margin * (worst - best) +
                            tuning.reference_doubt / static_cast<double>(front.size()));
    }
    return reference;
}

// A random part stands for a long list.
template <class Item>
std::vector<Item> random_part(std::vector<Item> items, std::int64_t count, Random& random) {
    while (std::ssize(items) > count) items.erase(items.begin() + random.below(std::ssize(items)));
    return items;
}

inline double least_of(const Front& front, std::size_t k) {
    return (*std::ranges::min_element(front, [k](const auto& a, const auto& b) { return a[k] < b[k]; }))[k];
}

// An end of the front at which trials tie is likely a floor, as on a wall. A model doesn't know that, and would go on
// hoping to pass it. `front` is the part of the beliefs' that is wanted.
inline Worth hypervolume_worth(const Beliefs& beliefs, const Front& front, const Tuning& tuning) {
    std::vector<double> reference = reference_point(front, tuning), past_ends;
    for (std::size_t k = 0; k < reference.size(); ++k) {
        if (!beliefs.worst_acceptable.empty())
            reference[k] = std::min<double>(reference[k], beliefs.worst_acceptable[k]);
        const bool floor = beliefs.tie_gaps[k] > 0 && least_of(front, k) == least_of(beliefs.front, k);
        past_ends.push_back(floor ? tuning.past_tie_worth : 1);
    }
    return HypervolumeImprovement(front, reference, std::move(past_ends));
}

inline Front acceptable_part(const Beliefs& beliefs) {
    const std::vector<double>& worst = beliefs.worst_acceptable;
    Front front = beliefs.front;
    std::erase_if(front, [&](const auto& point) {
        return !std::equal(worst.begin(), worst.end(), point.begin(), std::greater<>());
    });
    return front;
}

// Until some point is feasible and acceptable, it seeks the best chance of one.
inline std::optional<Choice> acceptable_front_step(const Beliefs& beliefs, const Domain& domain, const Tuning& tuning,
                                                   Random& random) {
    const std::vector<double>& worst = beliefs.worst_acceptable;
    const Front front =
        random_part(acceptable_part(beliefs), effort::front_points[beliefs.objectives.size() - 2], random);
    Scorer scorer = beliefs.scorer(front.empty() ? Worth() : hypervolume_worth(beliefs, front, tuning));
    for (std::size_t k = 0; k < worst.size() && front.empty(); ++k) scorer.require(*beliefs.objectives[k], worst[k]);
    return search_globally(scorer, domain, random_part(beliefs.incumbents, effort::front_centres, random), random, 2);
}

// If the model sees no chance of an acceptable point, the whole front is the best that the user can get.
inline std::optional<Choice> front_step(const Beliefs& beliefs, const Domain& domain, const Tuning& tuning,
                                        Random& random) {
    std::optional<Choice> choice = acceptable_front_step(beliefs, domain, tuning, random);
    const bool unreachable = !beliefs.front.empty() && acceptable_part(beliefs).empty() &&
                             !(choice && choice->score >= std::log(tuning.least_acceptable_chance));
    if (!unreachable) return choice;
    Beliefs unbounded = beliefs;
    unbounded.worst_acceptable.clear();
    return acceptable_front_step(unbounded, domain, tuning, random);
}

}  // namespace sonde::detail
