// The step for an objective that tells its residuals. Candidates lie along the Levenberg-Marquardt path of their model,
// from short steps down the slope to its minimum, and the one with the most expected improvement wins. So the model's
// own doubt is the trust region.
#pragma once

#include <sonde/acquisition/maximize.hpp>
#include <sonde/model/beliefs.hpp>
#include <sonde/model/residual_model.hpp>

namespace sonde::detail {

// One Gauss-Newton step from `x` on the model's sum of squares, plus `damping` times the squared distance from its
// centre. False if it leads no lower.
inline bool descend(const ResidualModel& model, const Box& box, double damping, Vector& x) {
    const auto cost = [&](const Vector& at, const Vector& residuals) {
        return sum_of_squares(residuals) + damping * squared_distance(at, model.centre());
    };
    Matrix jacobian;
    const Vector residuals = model.residuals(x, &jacobian);
    const auto along = [&](Index d, const double* other) {
        return std::inner_product(other, other + residuals.size(), &jacobian(0, d), 0.0);
    };
    const Index size = x.size();
    Vector step = Vector::Zero(padded(size));
    for (Index d = 0; d < size; ++d) step[d] = -along(d, residuals.data()) - damping * (x[d] - model.centre()[d]);
    Matrix normal = Matrix::Identity(step.size(), step.size());
    for (Index j = 0; j < size; ++j)
        for (Index i = j; i < size && !held_by_bound(box, x, step, j); ++i)
            if (!held_by_bound(box, x, step, i)) normal(i, j) = along(i, &jacobian(0, j)) + (i == j ? damping : 0);
    if (!factorize(corner(normal), step.size(), 0)) return false;
    solve_forward(normal, step.data());
    solve_backward(normal, step.data());
    Vector next(size);
    for (const double length : {1.0, 0.33, 0.11}) {
        for (Index d = 0; d < size; ++d) next[d] = std::clamp(x[d] + length * step[d], box.low[d], box.high[d]);
        if (!(cost(next, model.residuals(next)) < cost(x, residuals))) continue;
        x = next;
        return true;
    }
    return false;
}

// `limits` are the measured constraints and failure, and `least` the logarithm to improve on. Labels stay as they are.
inline std::optional<Choice> gauss_newton_step(const std::shared_ptr<const ResidualModel>& model, double least,
                                               std::vector<Beliefs::Limit> limits, Domain domain, Random& random) {
    const Vector& centre = model->centre();
    for (Index d = 0; d < domain.dimension(); ++d)
        if (domain.unordered(d)) domain.box.low[d] = domain.box.high[d] = centre[d];
    Matrix jacobian;
    std::ignore = model->residuals(centre, &jacobian);
    double damping = effort::first_damping *
                     std::inner_product(jacobian.data(), jacobian.data() + jacobian.size(), jacobian.data(), 1e-300);

    // Those off the path teach the model the directions in which it has no trials.
    const Index scattered = 2 * std::min<Index>(domain.dimension(), effort::most_candidate_axes);
    Candidates candidates(domain, effort::dampings + scattered);
    Vector x = centre;
    for (int k = 0; k < effort::dampings; ++k, damping /= effort::damping_fall) {
        for (int round = 0; round < effort::descents && descend(*model, domain.box, damping, x);) ++round;
        candidates.add(x);
    }
    const Vector reach = Vector::Constant(domain.dimension(), effort::first_step);
    candidates.add_near(centre, reach, scattered, random);

    const Beliefs beliefs{.objectives = {model}, .limits = std::move(limits), .front = {{least}}};
    Scorer scorer = beliefs.scorer(ExpectedImprovement{});
    // The path knows nothing of constraints and of levels, so there a climb finishes it.
    const bool free = !scorer.constrained() && !domain.repair && domain.continuous();
    return Maximizer(scorer, domain, reach, random)(candidates, {.starts = free ? 0 : 1});
}

}  // namespace sonde::detail
