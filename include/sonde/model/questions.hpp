// What a fitted run says of points that it may not have tried: the best under conditions, and how much is left to gain.
#pragma once

#include <sonde/model/best_point.hpp>
#include <sonde/model/fitted_run.hpp>

namespace sonde::detail {

// One answer is worth more effort than one suggestion among many.
inline std::optional<Vector> searched_well(const FittedRun& run, const Beliefs& beliefs, std::size_t k,
                                           const Domain& domain) {
    constexpr Index scattered = 1024;
    constexpr int starts = 8;
    Random random;
    return least_mean(beliefs, k, domain, candidates_in(domain, run.models().rows(), scattered, random), starts,
                      random);
}

// It keeps a margin to each limit; where the model can't promise that anywhere, the limits' means must do.
inline Point best_given(const FittedRun& run, std::size_t k, const Given& given) {
    const Domain domain = under_conditions(run.domain(), run.model(), given);
    const Beliefs beliefs = run.models().beliefs({});
    for (const double margin : {run.tuning().feasible_deviations, 0.0}) {
        const Beliefs cautious = bounded(beliefs, 0, margin);
        const std::optional<Vector> x = searched_well(run, cautious, k, domain);
        if (!x) refuse({"no point was found that meets the known constraints under these conditions"});
        const std::optional<Point> point = given.imposed_on(run.model().chart().point(*x));
        if (point && seems_feasible(cautious, *x)) return *point;
    }
    throw std::runtime_error(
        "there is no recommendation: the model expects no point to be feasible under these conditions");
}

// How much better than `leader` any point may be, in the user's units, if the model is wrong by so many deviations.
inline double possible_gain(const FittedRun& run, std::size_t k, const Point& leader, double deviations) {
    if (run.has_blocks()) return HUGE_VAL;  // it sees only some directions of the space
    const Beliefs hopeful = bounded(run.models().beliefs({}), -deviations, -deviations);
    const Vector here = *run.model().chart().locate(leader);
    const std::optional<Vector> there = searched_well(run, hopeful, k, run.domain());
    const double level = mean_at(run.models()[k], here);
    const double lead = level - std::min<double>(mean_at(*hopeful.objectives[k], there.value_or(here)),
                                                 mean_at(*hopeful.objectives[k], here));
    // A warp is fitted to the readings alone. A logarithm leaves almost no room below them, so a step down counts for
    // no less than the same step up.
    const Warp& warp = run.models()[k].warp();
    return std::max<double>(warp.inverse(level) - warp.inverse(level - lead),
                            warp.inverse(level + lead) - warp.inverse(level));
}

// That each point meets every measured constraint.
inline std::vector<double> feasible_chances(const FittedRun& run, const std::vector<Point>& points) {
    std::vector<double> chances(points.size(), 1);
    for (std::size_t k = run.models().objectives(); k < run.models().size(); ++k) {
        const Prediction prediction = run.predict(k, points);
        const double level = run.models()[k].warp()(0);
        for (Index i = 0; double& chance : chances) {
            chance *= std::exp(log_normal_cdf((level - prediction.mean[i]) / std::sqrt(prediction.variance[i])).value);
            ++i;
        }
    }
    return chances;
}

}  // namespace sonde::detail
