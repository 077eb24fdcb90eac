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
#include <sonde/model/noise.hpp>
#include <sonde/model/residual_model.hpp>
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

// The inverse of JᵀJ / variance + ridge, over these axes.
inline Matrix covariance_of(const Matrix& jacobian, const std::vector<Index>& axes, double variance, double ridge) {
    const Index size = std::ssize(axes);
    Matrix information = Matrix::Identity(padded(size), padded(size)), inverse;
    factorize_with_jitter(information, size, 0, [&] {
        double largest = 0;
        for (Index j = 0; j < size; ++j) {
            const double* column = &jacobian(0, axes.data()[j]);
            for (Index i = j; i < size; ++i)
                information(i, j) =
                    std::inner_product(column, column + jacobian.rows(), &jacobian(0, axes.data()[i]), 0.0) / variance;
            largest = std::max<double>(largest, information(j, j) += ridge);
        }
        return largest;
    });
    invert_factor(information, inverse);
    negate_square(corner(inverse), inverse.rows());
    return -inverse;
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
    std::erase_if(real, [](const Trial& trial) { return !trial.done() || !trial.point.full_fidelity(); });
    const auto position = static_cast<std::size_t>(
        std::find_if(real.begin(), real.end(), [&](const Trial& trial) { return trial.id == best.id; }) - real.begin());
    const Excerpt excerpt(std::move(real));
    const History& history = excerpt.history();
    Observations observations;
    observations.read(history, chart, task);
    Replicates replicates;
    replicates.read(observations, history);
    std::vector<Index> axes = domain.ordered_axes();
    std::erase_if(axes, [&](Index d) { return !best.point.active(d) || task.space[d].fidelity(); });
    const double freedom = static_cast<double>(best.residuals.size()) - static_cast<double>(axes.size());

    LeastSquares made{.residual_deviation = freedom > 0 ? std::sqrt(best.value / freedom) : std::nan("")};
    const auto model = ResidualModel::around(observations.samples[position], observations, history, domain,
                                             replicates.beliefs(task, tuning)[0].certain(), tuning);
    Matrix jacobian, covariance;
    // A direction in which the residuals don't change gets a variance of 1 / ridge, far past the cube's width.
    constexpr double ridge = 1e-6;
    if (model && freedom > 0 && !axes.empty()) {
        std::ignore = model->residuals(model->centre(), &jacobian);
        covariance = covariance_of(jacobian, axes, 1 / freedom, ridge);
    }
    const auto deviation = [&](Index i) {
        return covariance.size() > 0 && covariance(i, i) < 1 ? std::sqrt(covariance(i, i))
                                                             : std::numeric_limits<double>::infinity();
    };
    for (Index i = 0; const Index d : axes) {
        made.parameters.push_back(
            {task.space.name(d), best.point[d], deviation(i) * units_per_coordinate(task.space[d], best.point[d])});
        std::vector<double>& row = made.correlations.emplace_back();
        for (Index j = 0; j < std::ssize(axes); ++j) {
            const double both = deviation(i) * deviation(j);
            row.push_back(std::isinf(both) ? std::nan("")
                                           : covariance(std::max<Index>(i, j), std::min<Index>(i, j)) / both);
        }
        ++i;
    }
    return made;
}

}  // namespace sonde::detail
#endif
