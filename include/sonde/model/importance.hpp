// How much each parameter matters: Sobol's total effects on the model's predictions, by Jansen's estimator.
#pragma once

#include <sonde/model/fitted_run.hpp>
#include <sonde/numerics/design.hpp>

namespace sonde::detail {

// Adds `weight` times each axis's share of an output's effects to `shares`. Half goes by the readings' own units, in
// which the largest effects show, and half by the warped ones, in which those among the best values do.
inline void add_effects(const Surrogate& output, const Matrix& points, double weight, Vector& shares) {
    const Index draws = points.rows();
    Vector variances(draws), before(draws), after(draws);
    output.predict(points, before.data(), variances.data());
    const auto unwarped = [&](double value) {
        return output.warp().unit(output.warp().inverse(std::clamp(value, 0.0, 1.0)));
    };
    std::array<Vector, 2> effects{Vector::Zero(shares.size()), Vector::Zero(shares.size())};
    for (Index d = 0; d < shares.size(); ++d) {
        Matrix moved = points;
        std::rotate(&moved(0, d), &moved(1, d), &moved(0, d) + draws);
        output.predict(moved, after.data(), variances.data());
        for (Index i = 0; i < draws; ++i) {
            effects[0][d] += std::pow(after[i] - before[i], 2);
            effects[1][d] += std::pow(unwarped(after[i]) - unwarped(before[i]), 2);
        }
    }
    for (const Vector& effect : effects) {
        const double total = std::accumulate(effect.begin(), effect.end(), 0.0);
        for (Index d = 0; d < shares.size() && total > 1e-20; ++d) shares[d] += weight * effect[d] / total;
    }
}

// How far a constraint binds: the share that break it among the trials that beat every feasible one.
inline double binding(const Samples& rows, std::size_t objective, std::size_t constraint) {
    double best = std::numeric_limits<double>::infinity(), better = 0, blocked = 0;
    for (const Sample* row : rows)
        if (row->violation == 0) best = std::min<double>(best, row->outputs[objective]);
    for (const Sample* row : rows) {
        if (!(row->outputs[objective] < best)) continue;
        ++better;
        blocked += row->outputs[constraint] > 0 ? 1 : 0;
    }
    return blocked / std::max<double>(better, 1);
}

// The negated shares of the axes, the largest first. A parameter also matters through the constraints that bind.
inline Ranking ranked_effects(const FittedRun& run, std::size_t objective) {
    constexpr Index many_axes = 64;
    if (run.has_blocks()) return {};
    const Domain& domain = run.domain();
    Random random;
    Matrix points = latin_hypercube(domain.dimension() > many_axes ? 32 : 128, domain.dimension(), random);
    for (Index d = 0; d < points.cols(); ++d)
        for (Index i = 0; i < points.rows(); ++i) points(i, d) = domain.snapped(d, points(i, d));

    const Surrogates& models = run.models();
    Vector shares = Vector::Zero(std::ssize(run.parameters()));
    add_effects(models[objective], points, 1, shares);
    for (std::size_t k = models.objectives(); k < models.size(); ++k)
        if (const double weight = binding(models.rows(), objective, k); weight > 0)
            add_effects(models[k], points, weight, shares);
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    Ranking ranking;
    for (Index d = 0; d < shares.size() && total > 0; ++d) ranking.emplace_back(-shares[d] / total, d);
    keep_least(ranking, ranking.size());
    return ranking;
}

}  // namespace sonde::detail
