// How well the data pin down the parameters of a least-squares fit: the usual linear theory, with the derivatives of
// the residuals taken from their model.
#pragma once

#include <sonde/numerics/entry.hpp>
#include <sonde/trial/task.hpp>
#include <sonde/trial/trial.hpp>

namespace sonde {

struct FittedParameter {
    std::string name;
    double value = 0;
    // Infinite if the data don't determine it: its error would pass the width of its range.
    double standard_error = 0;

    [[nodiscard]] bool determined() const { return std::isfinite(standard_error); }
};

struct LeastSquares {
    static constexpr std::int64_t parameter_limit = 100;

    std::vector<FittedParameter> parameters{};        // the numbers that exist at the best point, in the space's order
    std::vector<std::vector<double>> correlations{};  // between them; NaN for one that is not determined
    double residual_deviation = 0;                    // the root of the sum of squares over the degrees of freedom
};

namespace detail {

SONDE_ENTRY LeastSquares least_squares(const Task& task, const std::vector<Trial>& trials, const Trial& best);

}  // namespace detail
}  // namespace sonde

#if SONDE_DEFINES_ENTRIES
#include <sonde/model/identifiability.hpp>
#include <sonde/model/noise.hpp>
#include <sonde/trial/excerpt.hpp>

namespace sonde::detail {

// The parameter's own units in one unit of its coordinate, at this value.
inline double units_per_coordinate(const Parameter& parameter, double value) {
    if (parameter.logarithmic())
        return value * std::log((parameter.high() + parameter.step() / 2) / (parameter.low() - parameter.step() / 2));
    if (parameter.count() == 0) return parameter.high() - parameter.low();
    const std::int64_t index = parameter.index_of(value), below = std::max<std::int64_t>(index - 1, 0),
                       above = std::min<std::int64_t>(index + 1, parameter.count() - 1);
    return (parameter.value_at(above) - parameter.value_at(below)) / static_cast<double>(above - below) *
           static_cast<double>(parameter.count());
}

// The trial at `best`. Around a perfect fit the residuals are only rounding, so there it is the nearest that is not.
inline const Sample* linearized_at(const Observations& observations, const Vector& best) {
    constexpr double rounding = 1e-14;  // of the least of the first sums
    const Samples all = observations.all();
    double scale = HUGE_VAL;
    for (std::size_t i = 0; i < all.size() && static_cast<Index>(i) <= best.size(); ++i)
        if (all[i]->outputs[0] > 0) scale = std::min<double>(scale, all[i]->outputs[0]);
    for (const auto& [distance, i] : nearest(all, best, all.size()))
        if (all[i]->outputs[0] > rounding * scale) return all[i];
    return nullptr;
}

// The known equalities that bind these axes, as weights on the coordinates.
inline std::vector<Vector> equalities_at(const Point& point, const std::vector<Index>& axes) {
    std::vector<Vector> all;
    for (const LinearConstraint& constraint : point.space().linear_constraints()) {
        Vector weights = Vector::Zero(point.size());
        for (const auto& [i, weight] : constraint.weights)
            if (std::ranges::count(axes, i) > 0)
                weights[i] += weight * units_per_coordinate(point.space()[i], point[i]);
        if (constraint.equality && sum_of_squares(weights) > 0) all.push_back(weights);
    }
    return all;
}

LeastSquares least_squares(const Task& task, const std::vector<Trial>& trials, const Trial& best) {
    const Tuning tuning;
    if (best.residuals.empty()) refuse({"the best trial has no residuals: give them in Outcome::residuals"});
    if (task.space.size() > LeastSquares::parameter_limit) {
        refuse({"the space has ", task.space.size(), " parameters: standard errors need at most ",
                LeastSquares::parameter_limit});
    }
    const WholeSpace chart(task.space);
    const Domain domain = chart.domain();
    std::vector<Trial> real = trials;
    std::erase_if(real, [](const Trial& trial) { return trial.residuals.empty() || !trial.point.full_fidelity(); });
    const Excerpt excerpt(std::move(real));
    const History& history = excerpt.history();
    Observations observations;
    observations.read(history, chart, task);
    Replicates replicates;
    replicates.read(observations, history);
    std::vector<Index> axes = domain.ordered_axes();
    std::erase_if(axes, [&](Index d) { return !best.point.active(d) || task.space[d].fidelity(); });
    const std::vector<Vector> equalities = equalities_at(best.point, axes);
    const double freedom =
        static_cast<double>(best.residuals.size() + equalities.size()) - static_cast<double>(axes.size());
    LeastSquares made{.residual_deviation = freedom > 0 ? std::sqrt(best.value / freedom) : std::nan("")};

    const Sample* centre = linearized_at(observations, *chart.locate(best.point));
    // A fit converges before it has tested for noise, so the model is left to find out.
    const bool noisy = replicates.beliefs(task, tuning)[0].chance >= tuning.reported_chance;
    const auto model = centre != nullptr && freedom > 0
                           ? ResidualModel::around(*centre, observations, history, domain, noisy, tuning)
                           : nullptr;
    Identifiability known;
    if (model) known = identifiability(*model, axes, equalities, tuning);
    const auto deviation = [&](Index d) {
        if (!model || known.undetermined.data()[d] != 0) return HUGE_VAL;
        const double variance = known.covariance(d, d) * best.value / centre->outputs[0] / freedom;
        return variance < 1 ? std::sqrt(variance) : HUGE_VAL;
    };
    for (const Index d : axes) {
        made.parameters.push_back(
            {task.space.name(d), best.point[d], deviation(d) * units_per_coordinate(task.space[d], best.point[d])});
        std::vector<double>& row = made.correlations.emplace_back();
        for (const Index other : axes) {
            const Matrix& covariance = known.covariance;
            row.push_back(std::isinf(deviation(d) + deviation(other))
                              ? std::nan("")
                              : covariance(d, other) / std::sqrt(covariance(d, d) * covariance(other, other)));
        }
    }
    return made;
}

}  // namespace sonde::detail
#endif
