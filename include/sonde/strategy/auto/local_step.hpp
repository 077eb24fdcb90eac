// The step that refines the incumbent: expected improvement in a trust region, on a model of the nearest trials alone
// (as in TuRBO: Eriksson et al., NeurIPS 2019).
#pragma once

#include <sonde/acquisition/maximize.hpp>
#include <sonde/model/beliefs.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

// `beliefs` are over the frame's coordinates, and `domain` and the choice over the chart's. Labels stay as they are.
inline std::optional<Choice> local_step(const Beliefs& beliefs, const Frame& frame, Domain domain, const Tuning& tuning,
                                        Random& random) {
    constexpr Index count = effort::local_candidates;
    constexpr Index sizes = 8;  // of their distances from the centre, each half of the last
    const Index size = domain.dimension();
    Vector reach(size), offset(size), x(size);
    for (Index d = 0; d < size; ++d) {
        if (domain.unordered(d)) domain.box.low[d] = domain.box.high[d] = frame.centre[d];
        reach[d] = tuning.trust_radius * frame.reach(d);
    }
    Candidates candidates(domain, count);
    for (Index i = 0; i < count; ++i) {
        const double length =
            tuning.trust_radius * frame.radius * std::sqrt(3 / static_cast<double>(size)) / (1 << (i % sizes));
        for (Index k = 0; k < size; ++k) offset[k] = (2 * random.uniform() - 1) * length / frame.stretch[k];
        frame.turn_back(offset, x);
        for (Index d = 0; d < size; ++d) x[d] += frame.centre[d];
        candidates.add(x);
    }
    Scorer scorer = beliefs.scorer(ImprovementBeyond{tuning.tie_margin * beliefs.tie_gaps[0]});
    scorer.confine_to(frame, tuning.trust_radius);
    return Maximizer(scorer, domain, reach, random)(
        candidates, {1, {effort::local_climb_evaluations, effort::local_climb_tolerance, effort::local_first_step}});
}

// Turns and stretches the frame a little along the model's gradients around its centre, and returns it for a note.
// Turning takes the square of the dimension to save, so a frame of many axes only stretches.
inline std::vector<double> reshaped(Frame frame, const Predictor& objective, const Domain& domain,
                                    const Tuning& tuning) {
    constexpr double offset = 0.25;  // half the frame's radius
    const std::vector<Index> free = domain.ordered_axes();
    Matrix slopes(2 * std::ssize(free), std::ssize(free));
    SlopedPrediction prediction;
    Vector z = Vector::Constant(frame.dimension(), 0.5);
    for (Index row = 0; row < slopes.rows(); ++row) {
        double& moved = z[free[static_cast<std::size_t>(row / 2)]];
        moved += row % 2 == 0 ? offset : -offset;
        objective.predict(z, prediction);
        moved = 0.5;
        for (Index k = 0; const Index axis : free) slopes(row, k++) = prediction.mean_slope[axis];
    }
    const bool turning = static_cast<double>(frame.dimension()) <= tuning.frame_turning_axes;
    frame.reshape(slopes, free, tuning.frame_rate, turning);
    return frame.saved(turning);
}

}  // namespace sonde::detail
