// The default search's global step, for one objective: what it asks of the model, and where it looks.
#pragma once

#include <sonde/strategy/global.hpp>

namespace sonde::detail {

// Once the best basin is spent, only an improvement by more than `margin` is news.
struct ImprovementBeyond {
    double margin;

    Merit operator()(Belief belief) const {
        belief.gain -= margin;
        return ExpectedImprovement{}(belief);
    }
};

// Readings at the optimum of a noisy bowl tell its depth; those on its flanks tell where it lies. This seeks the most
// uncertain point that is worse than the best by no more than about `rise`.
struct Flank {
    double rise;

    Merit operator()(const Belief& belief) const {
        const double z = std::min<double>(belief.gain, 0) / rise;
        return {std::log(belief.deviation) - z * z / 2, -z / rise, 1 / belief.deviation};
    }
};

// The next ripple may be too fine for the global model and too far for the local one. So a few parameters jump blindly,
// by 1% to 30% of their range.
inline std::optional<Vector> hop(Vector x, const Domain& domain, Random& random) {
    const double length = 0.3 * std::pow(0.03, random.uniform());
    do {
        const Index axis = random.below(x.size());
        x[axis] += random.uniform() < 0.5 ? -length : length;
    } while (random.uniform() < 0.4);
    return domain.settle(x) && domain.accepts(x) ? std::optional(std::move(x)) : std::nullopt;
}

class Explorer {
public:
    static constexpr double nearby = 0.15;  // of each range

    struct Situation {
        bool anchored = false;  // the user's own points lead, so most steps stay near the best
        bool spent = false;     // the best basin has little more to give
        bool locating = false;  // values are noisy, and there are enough of them to refine the best
    };

    std::optional<Choice> next(Surrogates& models, const std::vector<Vector>& pending, const Domain& domain,
                               const Situation& situation, Random& random) {
        ++steps_;
        const AnyAcquisition acquisition = situation.locating && steps_ % 2 == 0
                                               ? AnyAcquisition(Flank{8 * models[0].noise_deviation()})
                                               : ImprovementBeyond{situation.spent ? 0.02 : 0};
        Scorer scorer = models.scorer(acquisition, pending, random);
        const Vector& leader = models.leader().x;
        Domain region = this->region(domain, leader, situation);
        region.accepts = [&](const Vector& x) {
            // A model that is sure of the optimum would otherwise put every worker on it.
            constexpr double apart = 0.006;
            const auto close = [&](const Vector& other) { return squared_distance(x, other) < apart * apart; };
            const bool crowds = !models.noise_declared() && std::any_of(pending.begin(), pending.end(), close);
            return !crowds && !models.likely_fails(x) && domain.accepts(x);
        };
        return search_globally(scorer, region, {leader}, random, scorer.constrained() ? 2 : 1);
    }

private:
    // A model is least sure at the walls, where few optima lie. So most steps keep off them, unless the leader is
    // there.
    [[nodiscard]] Domain region(const Domain& domain, const Vector& leader, const Situation& situation) const {
        if (situation.spent || steps_ % (situation.anchored ? 8 : 4) == 0) return domain;
        constexpr double margin = 0.2;
        Domain part = domain.around(leader, nearby);
        if (situation.anchored) return part;
        for (const Index d : domain.ordered_axes()) {
            part.box.low[d] = std::min<double>(part.box.low[d], margin);
            part.box.high[d] = std::max<double>(part.box.high[d], 1 - margin);
        }
        return part;
    }

    Index steps_ = 0;
};

}  // namespace sonde::detail
