// What the trials of a run say about its objective, in the user's units and sign.
#pragma once

#include <sonde/embedding/embedding.hpp>
#include <sonde/gp/combined.hpp>
#include <sonde/gp/quadratic.hpp>
#include <sonde/model/focus.hpp>
#include <sonde/model/surrogates.hpp>
#include <sonde/numerics/design.hpp>
#include <sonde/numerics/entry.hpp>
#include <sonde/space/settings.hpp>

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

// The trial to use, and what to expect of it without the noise.
struct Recommendation {
    std::int64_t trial = 0;
    Point point;
    double value = 0;
    double deviation = 0;
};

class Model {
public:
    // Of more trials, or half as many past 32 parameters, it keeps those nearest the best, and an even sample of the
    // rest.
    static constexpr Index trial_limit = 512;

    // Throws std::runtime_error if no trial is done.
    SONDE_ENTRY Model(Task task, const std::vector<Trial>& trials, std::int64_t objective = 0);

    [[nodiscard]] const std::vector<std::int64_t>& parameters() const { return axes_; }
    [[nodiscard]] bool noisy() const { return noisy_; }
    [[nodiscard]] const Recommendation& leader() const { return leader_; }

    // Near the leader.
    [[nodiscard]] double noise_deviation() const {
        return noisy_ ? forecast(leader_level_, std::pow(surrogate_->noise_deviation(), 2)).deviation : 0;
    }

    [[nodiscard]] Forecast predict(const Settings& settings) const {
        return predict_all({settings.in(task_.space)})[0];
    }

    [[nodiscard]] std::vector<Forecast> predict_all(const std::vector<Point>& points) const {
        const Prediction prediction = latent(inputs(points));
        std::vector<Forecast> all;
        for (Index i = 0; i < std::ssize(points); ++i)
            all.push_back(forecast(prediction.mean[i], prediction.variance[i]));
        return all;
    }

    // Over the leader, on warped values.
    [[nodiscard]] std::vector<double> log_expected_improvement(const std::vector<Point>& points) const {
        const Prediction prediction = latent(inputs(points));
        std::vector<double> all;
        for (Index i = 0; i < std::ssize(points); ++i) {
            const Belief belief{leader_level_ - prediction.mean[i], std::sqrt(prediction.variance[i] + 1e-30)};
            all.push_back(ExpectedImprovement{}(belief).value);
        }
        return all;
    }

    // Largest first: how much the prediction varies when one parameter alone is drawn again (Jansen's estimate of
    // Sobol's total effect). Empty if the model sees only a sample of the parameters, or nothing varies.
    [[nodiscard]] std::vector<Importance> importances() const {
        const Index draws = axes_.size() > 64 ? 32 : 128;
        if (sampled_) return {};
        Random random;
        Matrix base = latin_hypercube(draws, std::ssize(axes_), random);
        for (Index d = 0; d < base.cols(); ++d) {
            const Parameter& parameter = task_.space[axes_[static_cast<std::size_t>(d)]];
            for (Index i = 0; i < draws; ++i) base(i, d) = parameter.to_unit(parameter.from_unit(base(i, d)));
        }
        const Vector before = latent(base).mean;
        std::vector<Importance> all;
        double total = 0;
        for (Index d = 0; d < base.cols(); ++d) {
            Matrix moved = base;
            std::rotate(&moved(0, d), &moved(1, d), &moved(0, d) + draws);
            const Vector after = latent(moved).mean;
            double effect = 0;
            for (Index i = 0; i < draws; ++i) effect += (after[i] - before[i]) * (after[i] - before[i]);
            const std::int64_t axis = axes_[static_cast<std::size_t>(d)];
            const auto smaller = [&](const Importance& other) { return other.share < effect; };
            all.insert(std::find_if(all.begin(), all.end(), smaller), {axis, task_.space.name(axis), effect});
            total += effect;
        }
        if (!(total > 1e-20)) return {};
        for (Importance& one : all) one.share /= total;
        return all;
    }

    [[nodiscard]] std::vector<HeldOut> leave_one_out() const {
        const LeaveOneOut held_out = detail::leave_one_out(surrogate_->posterior());
        std::vector<HeldOut> all = rows_;
        for (Index i = 0; HeldOut & row : all) {
            row.forecast = forecast(held_out.mean[i], held_out.variance[i]);
            ++i;
        }
        return all;
    }

    // Of the warped values, with every length scale `factor` times the fitted one.
    [[nodiscard]] double log_likelihood(double factor = 1) const {
        if (!(factor > 0) || std::isinf(factor))
            throw UsageError("the length scales' factor is " + detail::text(factor) +
                             ": it must be positive and finite");
        Posterior<AnyKernel> posterior = surrogate_->posterior();
        for (Hyperparameter* one : posterior.kernel.hyperparameters())
            if (one->name == "length_scale") one->value *= factor;
        posterior.factorize();
        posterior.set_targets(surrogate_->posterior().targets().data(), surrogate_->estimate());
        return posterior.log_marginal_likelihood();
    }

private:
    // First as if there were no noise, unless it is declared; again with noise, if that fit finds some.
    [[nodiscard]] Surrogates fitted(const Samples& rows) const {
        constexpr int evaluations = 25;
        const Task single{task_.space, {minimize}, {}, 0, task_.noise};
        Matern52 ripples;
        ripples.variance.fix(1);
        Surrogates models(ripples + Quadratic{}, detail::extent_of(detail::domain_of(task_.space, axes_)), single);
        if (!task_.noise.declared()) {
            const detail::Ranking by_value = detail::ranked_by_value(rows);
            const double range = by_value.back().first - by_value.front().first;
            Samples distinct;
            for (const Sample* row : rows) detail::add_distinct(distinct, *row, 0.01, 1e-3 * range);
            for (int round = 0; round < 2; ++round) models.update(distinct, std::ssize(rows), evaluations);
            const double noise = models[0].noise_deviation();
            // Roughness looks like noise to a model. But neighbours that agree, or a best value that came three times,
            // were not luck.
            const bool repeats = detail::neighbours_gap(rows) < 0.005 * models.in_user_units(noise) ||
                                 (by_value.size() > 2 && by_value[2].first == by_value[0].first);
            if (task_.noise.kind == Noise::Kind::absent || noise < 1e-3 || repeats) return models;
            models.declare_noise();
        }
        for (int round = 0; round < 2; ++round) models.update(rows, std::ssize(rows), evaluations);
        return models;
    }

    [[nodiscard]] Matrix inputs(const std::vector<Point>& points) const {
        Matrix x = Matrix::Zero(detail::padded(std::ssize(points)), std::ssize(axes_));
        for (Index i = 0; const Point& point : points) {
            if (!point.space().matches(task_.space))
                throw UsageError("the point is from another space than the model's");
            for (Index d = 0; d < x.cols(); ++d) x(i, d) = point.unit(axes_[static_cast<std::size_t>(d)]);
            ++i;
        }
        return x;
    }

    [[nodiscard]] Prediction latent(const Matrix& x) const {
        Prediction prediction{Vector(x.rows()), Vector(x.rows())};
        if (x.rows() > 0) surrogate_->posterior().predict(x, prediction.mean.data(), prediction.variance.data());
        return prediction;
    }

    [[nodiscard]] Forecast forecast(double mean, double variance) const {
        const auto at = [&](double z) {
            return sign_ * surrogate_->warp().inverse(mean + sign_ * z * std::sqrt(variance));
        };
        return {at(0), (at(1) - at(-1)) / 2, at(-1.96), at(1.96)};
    }

    Task task_;
    double sign_ = 1;
    std::vector<std::int64_t> axes_;
    bool sampled_ = false;
    std::vector<HeldOut> rows_;
    std::optional<Surrogate> surrogate_;
    bool noisy_ = false;
    double leader_level_ = 0;  // warped
    Recommendation leader_;
};

#if SONDE_DEFINES_ENTRIES
Model::Model(Task task, const std::vector<Trial>& trials, std::int64_t objective) : task_(std::move(task)) {
    if (objective < 0 || objective >= std::ssize(task_.directions))
        throw UsageError("there is no objective " + std::to_string(objective) + ": the run has " +
                         std::to_string(task_.directions.size()) + ", counted from 0");
    const auto k = static_cast<std::size_t>(objective);
    sign_ = sign(task_.directions[k]);

    // A sample's id is its place in `trials`.
    std::vector<Sample> samples;
    for (const Trial& trial : trials) {
        if (!trial.done()) continue;
        samples.push_back(sample_of(trial, {}, task_.directions));
        samples.back().id = &trial - trials.data();
        samples.back().outputs = {samples.back().outputs[k]};
    }
    if (samples.empty()) throw std::runtime_error("there is no model: no trial has succeeded");
    const auto trial_of = [&](const Sample& sample) -> const Trial& {
        return trials[static_cast<std::size_t>(sample.id)];
    };
    const Sample& best = *std::min_element(samples.begin(), samples.end(), std::mem_fn(&Sample::beats));
    const detail::Focus focus = detail::focus_of(task_.space, trials);
    axes_ = focus.axes;
    sampled_ = focus.sampled;
    Samples rows;
    for (Sample& sample : samples) {
        if (focus.chart && &sample != &best && !focus.chart->locate(trial_of(sample).point)) continue;
        sample.x = detail::units(trial_of(sample).point, axes_);
        rows.push_back(&sample);
    }
    const Surrogates models = fitted(detail::thinned(rows, best.x, axes_.size() > 32 ? trial_limit / 2 : trial_limit));
    surrogate_ = models[0];
    // To a model that sees a sample of unrelated parameters, the effects of the others look like noise.
    const bool blind = sampled_ && !focus.chart && EmbeddedCoordinates::of(trial_of(best).point) == nullptr;
    noisy_ = models.noise_declared() && !blind;
    for (const Sample* row : models.usable()) rows_.push_back({trial_of(*row).id, sign_ * row->outputs[0], {}});

    const Sample& leading = models.leader();
    const Trial& chosen = trial_of(noisy_ && leading.violation == 0 ? leading : best);
    const Prediction prediction = latent(inputs({chosen.point}));
    const Forecast expected = forecast(prediction.mean[0], prediction.variance[0]);
    leader_level_ = prediction.mean[0];
    leader_ = {chosen.id, chosen.point, noisy_ ? expected.value : chosen.values[k], noisy_ ? expected.deviation : 0};
}
#endif

}  // namespace sonde
