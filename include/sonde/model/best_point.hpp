// The best point by the model, tried or not: under given conditions, or if the truth is kinder than the model expects.
#pragma once

#include <sonde/acquisition/maximize.hpp>
#include <sonde/model/beliefs.hpp>
#include <sonde/model/run_model.hpp>
#include <sonde/space/given.hpp>

namespace sonde::detail {

// The part of the model's domain that meets the conditions. It refers to `model` and `given`.
inline Domain under_conditions(Domain domain, const RunModel& model, const Given& given) {
    for (const auto& [i, value] : given.values()) {
        Index axis = i;
        if (const Layout* layout = model.layout()) {
            axis = std::ranges::find(layout->axes, IndexRange{i, i + 1}) - layout->axes.begin();
            if (axis == std::ssize(layout->axes)) continue;  // the model takes it to have no effect of its own
        }
        domain.box.low[axis] = domain.box.high[axis] = model.task().space[i].to_unit(value);
    }
    if (given.empty() || !domain.repair) return domain;
    // The chart's own repair would move the given values too.
    domain.repair = [&](Vector& x) {
        const Space& space = model.task().space;
        const std::optional<Point> point =
            given.imposed_on(snapped(space, {x.data(), static_cast<std::size_t>(x.size())}));
        if (point) x = *model.chart().locate(*point);
        return point.has_value();
    };
    return domain;
}

// An output's mean plus some deviations, taken to be certain.
class ConfidenceBound final : public Predictor {
public:
    ConfidenceBound(std::shared_ptr<const Predictor> output, double deviations)
        : output_(std::move(output)), deviations_(deviations) {}

    void predict(const Matrix& inputs, double* means, double* variances) const override {
        output_->predict(inputs, means, variances);
        for (Index i = 0; i < inputs.rows(); ++i)
            means[i] += deviations_ * std::sqrt(std::exchange(variances[i], edge));
    }

    void predict(const Vector& input, SlopedPrediction& out) const override {
        output_->predict(input, out);
        const double deviation = std::sqrt(std::exchange(out.variance, edge));
        out.mean += deviations_ * deviation;
        for (Index d = 0; d < input.size(); ++d)
            out.mean_slope[d] += deviations_ * std::exchange(out.variance_slope[d], 0) / (2 * deviation);
    }

private:
    static constexpr double edge = 1e-10;  // a variance that leaves a limit's edge just soft enough to climb along

    std::shared_ptr<const Predictor> output_;
    double deviations_;
};

// With each objective and each limit so many deviations worse than its mean; or better, below 0.
inline Beliefs bounded(Beliefs beliefs, double objective_deviations, double limit_deviations) {
    for (auto& objective : beliefs.objectives)
        objective = std::make_shared<ConfidenceBound>(objective, objective_deviations);
    for (auto& limit : beliefs.limits) limit.output = std::make_shared<ConfidenceBound>(limit.output, limit_deviations);
    return beliefs;
}

// By the means of the limits.
inline bool seems_feasible(const Beliefs& beliefs, const Vector& x) {
    const auto holds = [&](const Beliefs::Limit& limit) { return mean_at(*limit.output, x) <= limit.level; };
    return std::ranges::all_of(beliefs.limits, holds);
}

// The trials, moved into the domain, and `scattered` other points.
inline Candidates candidates_in(const Domain& domain, const Samples& rows, Index scattered, Random& random) {
    Candidates candidates(domain, std::ssize(rows) + scattered);
    for (const Sample* row : rows) candidates.add(row->x);
    candidates.add_uniform(scattered, random);
    candidates.add_drawn(std::ssize(rows) + scattered - candidates.size(), random);
    return candidates;
}

// Where the mean of objective k is least, among the points that meet the limits, or else come nearest to that.
inline std::optional<Vector> least_mean(Beliefs beliefs, std::size_t k, const Domain& domain,
                                        const Candidates& candidates, int starts, Random& random) {
    constexpr Climb fine{.evaluations = 100, .tolerance = 1e-9, .first_step = 0.1};
    beliefs.objectives = {beliefs.objectives[k]};
    beliefs.log_cost = nullptr;
    Scorer scorer = beliefs.scorer(Worth([](Marginal* objective, bool) {
        objective->by_mean = -1;
        return -objective->mean;
    }));
    const Vector reach = Vector::Constant(domain.dimension(), 0.5);
    return place_of(Maximizer(scorer, domain, reach, random)(candidates, {starts, fine}));
}

}  // namespace sonde::detail
