// The steps that ask no model, so that no wrong belief lasts. Each is empty if the domain allowed none of its tries.
#pragma once

#include <sonde/acquisition/predictor.hpp>
#include <sonde/model/observations.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

// Of a few uniform points, the furthest from the latest trials (Mitchell's best candidate), which leaves no large gap.
// Where costs vary, it is the furthest for its cost.
inline std::optional<Vector> uniform_step(const Observations& observations, const Domain& domain, Random& random,
                                          const Predictor* log_cost = nullptr) {
    constexpr std::ptrdiff_t latest = 256;
    const auto first = observations.samples.end() - std::min<std::ptrdiff_t>(std::ssize(observations.samples), latest);
    Candidates candidates(domain, effort::blind_tries);
    candidates.add_uniform(effort::blind_tries, random);
    candidates.add_drawn(effort::blind_tries - candidates.size(), random);
    std::optional<Vector> chosen;
    double widest = -1;
    Vector x;
    for (Index i = 0; i < candidates.size(); ++i) {
        candidates.read(i, x);
        double gap = std::numeric_limits<double>::infinity();
        for (auto sample = first; sample != observations.samples.end(); ++sample)
            gap = std::min<double>(gap, squared_distance(x, sample->x));
        for (const Vector& other : observations.pending) gap = std::min<double>(gap, squared_distance(x, other));
        if (log_cost != nullptr) gap /= std::exp(mean_at(*log_cost, x));
        if (gap <= widest || !domain.admit(x)) continue;
        chosen = x;
        widest = gap;
    }
    return chosen;
}

// The next ripple may be too fine for the global model and too far for the local one, and a plateau may end only where
// many parameters change at once. So some of the incumbent's jump: how many, and how far, is drawn on a log scale.
inline std::optional<Vector> mutation_step(const Vector& incumbent, const Domain& domain, const Tuning& tuning,
                                           Random& random) {
    for (int attempt = 0; attempt < effort::blind_tries; ++attempt) {
        Vector x = incumbent;
        const double length =
            tuning.longest_mutation * std::pow(tuning.shortest_mutation / tuning.longest_mutation, random.uniform());
        for (auto left = static_cast<Index>(std::pow(1 + x.size(), random.uniform())); left > 0; --left) {
            const Index d = random.below(x.size());
            const double level = domain.steps(d) == nullptr ? 0 : 1 / static_cast<double>(domain.steps(d)->count());
            const double jump = std::max<double>(length, level);
            x[d] = domain.unordered(d) ? random.uniform() : x[d] + (random.uniform() < 0.5 ? -jump : jump);
        }
        if (domain.admit(x)) return x;
    }
    return std::nullopt;
}

}  // namespace sonde::detail
