// Which trials to recommend, and what to expect of them.
#pragma once

#include <sonde/model/fitted_run.hpp>

namespace sonde::detail {

// A trial with the estimate of each objective there, minimized and in the user's units.
struct Estimated {
    const Sample* sample = nullptr;
    std::vector<double> values{};
    std::vector<double> deviations{};
};

// The true value of a noisy output at a row, and its deviation. A model can be wrong in ways that its own variance
// doesn't show, as at a kink or under skewed noise, so by how much the nearest readings disagree with it counts too.
// `held_out` is what the other rows predict at each.
inline std::pair<double, double> true_value(const FittedRun& run, std::size_t k, std::size_t row,
                                            const Vector& held_out) {
    const Tuning& tuning = run.tuning();
    const Surrogate& output = run.models()[k];
    const Sample& sample = *run.models().rows()[row];
    SlopedPrediction prediction;
    output.predict(sample.x, prediction);
    const auto shifted = [&](double by) { return output.warp().inverse(prediction.mean + by); };
    const double median = shifted(0), spread = std::sqrt(prediction.variance);

    double bias = 0;
    const Ranking nearby = nearest(run.models().rows(), sample.x, static_cast<std::size_t>(tuning.check_neighbours));
    for (const auto& [distance, i] : nearby)
        bias += (shifted(output.residual(static_cast<Index>(i))) - median) / static_cast<double>(nearby.size());
    const double noise = output.noise_at(static_cast<Index>(row));
    // The noise of so few readings explains some of it.
    const double luck = std::min<double>(noise / std::abs(bias) / std::sqrt(nearby.size()), 1);
    const double deviation =
        tuning.widening * std::hypot(shifted(spread) / 2 - shifted(-spread) / 2, bias * std::sqrt(1 - luck * luck),
                                     tuning.least_deviation * noise);

    // Unless noise is certain, the reading itself may be the truth. Or all that the other rows don't predict of it may
    // be noise, which the fit took for detail.
    const double chance = run.noise_chance(k);
    const double shift = std::max<double>(
        std::abs(median - sample.outputs[k]),
        tuning.widening * std::abs(output.warp().inverse(held_out[static_cast<Index>(row)]) - sample.outputs[k]));
    return {std::lerp(sample.outputs[k], median, chance),
            std::sqrt(chance) * std::hypot(deviation, std::sqrt(1 - chance) * shift)};
}

// The mean prediction around a point, from the same offsets each time.
inline double surroundings(const Predictor& output, const Vector& x, const Domain& domain, double reach) {
    constexpr Index count = 64;
    Random random;
    Matrix points(count, x.size());
    for (Index i = 0; i < count; i += 2) {
        for (Index d = 0; d < x.size(); ++d) {
            const double offset = domain.unordered(d) ? 0 : reach * random.normal();
            points(i, d) = domain.snapped(d, x[d] + offset);
            points(i + 1, d) = domain.snapped(d, x[d] - offset);
        }
    }
    Vector means(count), variances(count);
    output.predict(points, means.data(), variances.data());
    return std::accumulate(means.begin(), means.end(), 0.0) / count;
}

// Among estimates that noise can't tell apart, the lowest is partly luck. The one with the best surroundings is more
// likely to lie at the bottom of the basin.
inline Estimated flattest(const FittedRun& run, const std::vector<Estimated>& all, const Estimated& lowest) {
    const double worth = run.tuning().flatness_weight * lowest.deviations[0];
    Ranking rivals;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].values[0] - lowest.values[0] >= worth) continue;
        rivals.emplace_back(surroundings(run.models()[0], all[i].sample->x, run.domain(), run.tuning().flatness_reach),
                            i);
    }
    keep_least(rivals, rivals.size());
    if (rivals.empty() || !(rivals.front().first < rivals.back().first)) return lowest;
    const double best = rivals.front().first, range = rivals.back().first - best;
    for (auto& [score, i] : rivals) score = all[i].values[0] + worth * ((score - best) / range);
    keep_least(rivals, 1);
    return all[rivals[0].second];
}

// Of the trials that are nearest to safely feasible, those that no other beats by their estimates.
inline std::vector<Estimated> recommended_front(const FittedRun& run) {
    const Surrogates& models = run.models();
    // Exact readings need no model, so then every trial competes.
    bool exact = true;
    for (std::size_t k = 0; k < models.size(); ++k) exact = exact && run.noise_chance(k) == 0;
    const Samples rows = exact ? run.observations().all() : models.rows();
    const Vector risks = exact ? Vector::Zero(std::ssize(rows)) : models.risks();
    const auto unsafety = [&](std::size_t i) { return std::pair(rows[i]->violation, risks.data()[i]); };
    std::size_t safest = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) safest = unsafety(i) < unsafety(safest) ? i : safest;

    std::vector<Vector> held_out(models.objectives());
    for (std::size_t k = 0; k < held_out.size(); ++k)
        if (run.noise_chance(k) > 0) held_out[k] = leave_one_out(models[k].posterior()).mean;
    std::vector<Estimated> all, front;
    std::vector<std::vector<double>> values;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (unsafety(i) != unsafety(safest)) continue;
        Estimated one{rows[i], rows[i]->outputs, std::vector<double>(models.objectives())};
        one.values.resize(models.objectives());
        for (std::size_t k = 0; k < models.objectives(); ++k)
            if (run.noise_chance(k) > 0)
                std::tie(one.values[k], one.deviations[k]) = true_value(run, k, i, held_out[k]);
        values.push_back(one.values);
        all.push_back(std::move(one));
    }
    for (const std::size_t i : pareto_indices(values)) front.push_back(all[i]);
    if (models.objectives() == 1 && models[0].noise.certain()) return {flattest(run, all, front[0])};
    return front;
}

}  // namespace sonde::detail
