// What the trials of a run say about its objective, in the user's units and sign.
#pragma once

#include <sonde/numerics/entry.hpp>
#include <sonde/numerics/pack.hpp>
#include <sonde/space/settings.hpp>
#include <sonde/trial/task.hpp>
#include <sonde/trial/trial.hpp>

namespace sonde {

// The model works on warped values, so its beliefs can be skewed: `value` is the median.
struct Forecast {
    double value = 0;
    double deviation = 0;  // half the width of the central 68% interval
    double low = 0;        // the central 95% interval
    double high = 0;
};

struct Importance {
    std::int64_t index = 0;
    std::string name;
    double share = 0;  // of the total effects of all the parameters
};

// One trial as predicted from all the others, noise included.
struct HeldOut {
    std::int64_t trial = 0;
    double observed = 0;
    Forecast forecast;
};

// A point to use, and what to expect of it without the noise.
struct Recommendation {
    std::int64_t trial = 0;  // -1 under given conditions
    Point point;
    double value = 0;
    double deviation = 0;
    std::vector<double> values{};  // the same, for each objective
    std::vector<double> deviations{};
};

namespace detail {
class FittedRun;
}

// Immutable, and cheap to copy.
class Model {
public:
    // Of more trials, or half as many past 32 parameters, it keeps those nearest the best, and an even sample of the
    // rest.
    static constexpr Index trial_limit = 512;

    // Throws std::runtime_error if no trial is done.
    SONDE_ENTRY Model(const Task& task, const std::vector<Trial>& trials, std::int64_t objective = 0);

    [[nodiscard]] SONDE_ENTRY const std::vector<std::int64_t>& parameters() const;
    [[nodiscard]] SONDE_ENTRY bool noisy() const;
    // Near the leader.
    [[nodiscard]] SONDE_ENTRY double noise_deviation() const;

    // The feasible trial that is best in this objective, and those that no other beats in every objective.
    [[nodiscard]] const Recommendation& leader() const { return leader_; }
    [[nodiscard]] const std::vector<Recommendation>& front() const { return front_; }

    // Its best point for this objective, tried or not, with some parameters given. Throws std::runtime_error if it
    // expects none to be feasible.
    [[nodiscard]] SONDE_ENTRY Recommendation best_given(const std::vector<Setting>& conditions) const;

    // How much better than the leader any point may be, if the model is wrong by so many of its deviations.
    [[nodiscard]] SONDE_ENTRY double possible_gain(double deviations) const;

    // That each point meets every measured constraint and limit.
    [[nodiscard]] SONDE_ENTRY std::vector<double> feasible_chances(const std::vector<Point>& points) const;

    [[nodiscard]] Forecast predict(const Settings& settings) const { return predict_all({settings.in(space_)})[0]; }
    // A trial's point may be off the grid.
    [[nodiscard]] Forecast predict(const std::same_as<Point> auto& point) const {
        return predict(point.on_grid() ? Settings(point) : Settings::as_run(point));
    }
    [[nodiscard]] SONDE_ENTRY std::vector<Forecast> predict_all(const std::vector<Point>& points) const;

    // Over the leader, on warped values.
    [[nodiscard]] SONDE_ENTRY std::vector<double> log_expected_improvement(const std::vector<Point>& points) const;

    // Largest first. Empty if the model doesn't see each parameter by itself, or nothing varies.
    [[nodiscard]] SONDE_ENTRY std::vector<Importance> importances() const;

    [[nodiscard]] SONDE_ENTRY std::vector<HeldOut> leave_one_out() const;

    // Of the warped values, with every length scale `factor` times the fitted one.
    [[nodiscard]] SONDE_ENTRY double log_likelihood(double factor = 1) const;

private:
    [[nodiscard]] SONDE_ENTRY Forecast forecast(std::size_t k, double mean, double variance) const;
    SONDE_ENTRY void learn_from_stopped(const std::vector<Trial>& trials);

    Space space_;
    std::size_t objective_ = 0;
    std::shared_ptr<const detail::FittedRun> run_;
    std::vector<Recommendation> front_;
    Recommendation leader_;
};

}  // namespace sonde

#if SONDE_DEFINES_ENTRIES
#include <sonde/model/importance.hpp>
#include <sonde/model/learning_curves.hpp>
#include <sonde/model/questions.hpp>
#include <sonde/model/recommendation.hpp>

namespace sonde {

Forecast Model::forecast(std::size_t k, double mean, double variance) const {
    const double factor = sign(run_->task().directions[k]);
    const auto at = [&](double z) {
        return factor * run_->models()[k].warp().inverse(mean + factor * z * std::sqrt(variance));
    };
    return {at(0), at(1) / 2 - at(-1) / 2, at(-1.96), at(1.96)};
}

Model::Model(const Task& task, const std::vector<Trial>& trials, std::int64_t objective)
    : space_(task.space), objective_(static_cast<std::size_t>(objective)) {
    if (objective < 0 || objective >= std::ssize(task.directions)) {
        detail::refuse(
            {"there is no objective ", objective, ": the run has ", task.directions.size(), ", counted from 0"});
    }
    run_ = std::make_shared<detail::FittedRun>(task, trials, trial_limit);
    std::size_t leading = 0;
    for (const detail::Estimated& choice : detail::recommended_front(*run_)) {
        const Trial& trial = run_->trial(*choice.sample);
        Recommendation& made = front_.emplace_back(
            Recommendation{run_->id(*choice.sample), trial.point, 0, 0, choice.values, choice.deviations});
        for (std::size_t k = 0; k < made.values.size(); ++k) made.values[k] *= sign(task.directions[k]);
        made.value = made.values[objective_];
        made.deviation = made.deviations[objective_];
        if (sign(task.directions[objective_]) * (made.value - front_[leading].value) < 0) leading = front_.size() - 1;
    }
    leader_ = front_[leading];
    if (std::ranges::any_of(trials, std::mem_fn(&Trial::stopped))) learn_from_stopped(trials);
}

// Only real values say which trial leads, and whether there is noise. Forecasts then fill in the rest of the space.
void Model::learn_from_stopped(const std::vector<Trial>& trials) {
    Task task = run_->task();
    if (!noisy()) task.noise = Noise::absent();
    detail::LearningCurves curves(task, run_->tuning());
    std::vector<Trial> all = detail::completed(trials, curves, task.directions[0]);
    std::set<std::int64_t> forecasts;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (!trials[i].stopped()) continue;
        forecasts.insert(all[i].id);
        all[i].outside = true;  // so that it never leads
    }
    run_ = std::make_shared<detail::FittedRun>(task, all, trial_limit, std::move(forecasts));
}

Recommendation Model::best_given(const std::vector<Setting>& conditions) const {
    Recommendation made{-1,
                        detail::best_given(*run_, objective_, detail::Given(space_, conditions).at_full_fidelity())};
    for (std::size_t k = 0; k < run_->task().directions.size(); ++k) {
        const Prediction prediction = run_->predict(k, {made.point});
        const Forecast expected = forecast(k, prediction.mean[0], prediction.variance[0]);
        made.values.push_back(expected.value);
        made.deviations.push_back(expected.deviation);
    }
    made.value = made.values[objective_];
    made.deviation = made.deviations[objective_];
    return made;
}

double Model::possible_gain(double deviations) const {
    if (!(deviations >= 0) || std::isinf(deviations))
        detail::refuse({"the number of deviations is ", deviations, ": it must be finite and at least 0"});
    return detail::possible_gain(*run_, objective_, leader_.point, deviations);
}

std::vector<double> Model::feasible_chances(const std::vector<Point>& points) const {
    return detail::feasible_chances(*run_, points);
}

const std::vector<std::int64_t>& Model::parameters() const { return run_->parameters(); }

bool Model::noisy() const { return run_->noise_chance(objective_) > 0; }

double Model::noise_deviation() const {
    const detail::Surrogate& output = run_->models()[objective_];
    if (output.noise.deviation > 0 || !noisy()) return output.noise.deviation;
    return output.noise_at(run_->models().best_rows()[0]);
}

std::vector<Forecast> Model::predict_all(const std::vector<Point>& points) const {
    const Prediction prediction = run_->predict(objective_, points);
    std::vector<Forecast> all;
    for (Index i = 0; const Point& point : points) {
        const Trial* tried = noisy() ? nullptr : run_->find(point);
        const double reading = tried != nullptr ? tried->values[objective_] : 0;
        all.push_back(tried != nullptr ? Forecast{reading, 0, reading, reading}
                                       : forecast(objective_, prediction.mean[i], prediction.variance[i]));
        ++i;
    }
    return all;
}

std::vector<double> Model::log_expected_improvement(const std::vector<Point>& points) const {
    const double best = run_->predict(objective_, {leader_.point}).mean[0];
    const Prediction prediction = run_->predict(objective_, points);
    std::vector<double> all;
    for (Index i = 0; i < std::ssize(points); ++i)
        all.push_back(ExpectedImprovement{}({best - prediction.mean[i], std::sqrt(prediction.variance[i])}).value);
    return all;
}

std::vector<Importance> Model::importances() const {
    std::vector<Importance> all;
    for (const auto& [share, d] : detail::ranked_effects(*run_, objective_))
        all.push_back({parameters()[d], space_.name(parameters()[d]), -share});
    return all;
}

std::vector<HeldOut> Model::leave_one_out() const {
    const LeaveOneOut held_out = detail::leave_one_out(run_->models()[objective_].posterior());
    std::vector<HeldOut> all;
    for (Index i = 0; const detail::Sample* row : run_->models().rows()) {
        const Forecast expected = forecast(objective_, held_out.mean[i], held_out.variance[i]);
        if (run_->measured(row->id)) all.push_back({run_->id(*row), run_->trial(*row).values[objective_], expected});
        ++i;
    }
    return all;
}

double Model::log_likelihood(double factor) const {
    if (!(factor > 0) || std::isinf(factor))
        detail::refuse({"the length scales' factor is ", factor, ": it must be positive and finite"});
    const Posterior<AnyKernel>& fitted = run_->models()[objective_].posterior();
    Posterior<AnyKernel> posterior = fitted;
    for (Hyperparameter* one : posterior.kernel.hyperparameters())
        if (one->name == "length_scale") one->value *= factor;
    posterior.factorize();
    posterior.set_targets(fitted.targets().data(), Estimate::mean_and_scale);
    return posterior.log_marginal_likelihood();
}

}  // namespace sonde
#endif
