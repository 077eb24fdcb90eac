// Scores candidates from the posteriors of the outputs: the objectives' worth, plus the log chance of feasibility.
#pragma once

#include <functional>
#include <sonde/acquisition/acquisitions.hpp>
#include <sonde/acquisition/frame.hpp>
#include <sonde/acquisition/predictor.hpp>
#include <sonde/tuning/tuning.hpp>
#include <utility>
#include <vector>

namespace sonde::detail {

// One output at one candidate, and how the score changes with it.
struct Marginal {
    double mean = 0;
    double deviation = 1;
    double by_mean = 0;
    double by_deviation = 0;
};

// The worth of a candidate from one Marginal an objective, all minimized. If `sloped`, it writes the derivatives.
using Worth = std::function<double(Marginal* objectives, bool sloped)>;

// Maps candidates, one a row, to the inputs of the predictors.
using Features = std::function<Matrix(const Matrix&)>;

// `context` has the counts that the acquisition is told.
inline Worth improvement_worth(const AnyAcquisition& acquisition, double best, const Belief& context) {
    return [acquisition, best, context](Marginal* objective, bool sloped) {
        const Merit merit = acquisition.merit(
            {best - objective->mean, objective->deviation, context.observations, context.dimension}, sloped);
        objective->by_mean = -merit.by_gain;
        objective->by_deviation = merit.by_deviation;
        return merit.value;
    };
}

// Takes the logarithm of the cost, which follows the `objectives`, from a worth that is a logarithm too (Snoek et al.,
// NeurIPS 2012).
inline Worth per_cost(Worth worth, std::size_t objectives, double power) {
    return [worth = std::move(worth), objectives, power](Marginal* outputs, bool sloped) {
        outputs[objectives].by_mean = -power;
        return (worth ? worth(outputs, sloped) : 0) - power * outputs[objectives].mean;
    };
}

class Scorer {
public:
    // The predictors must outlive the scorer. With no worth, only feasibility counts.
    Scorer(std::vector<const Predictor*> objectives, Worth worth)
        : outputs_(std::move(objectives)), objective_count_(outputs_.size()), worth_(std::move(worth)) {}

    // Adds log P(output <= limit).
    void require(const Predictor& output, double limit) {
        outputs_.push_back(&output);
        limits_.push_back(limit);
    }

    // Gradients are then forward differences.
    void see_through(Features features) { features_ = std::move(features); }

    // The predictors are over the frame's coordinates, and are trusted up to `trust` times its radius.
    void confine_to(const Frame& frame, double trust) {
        frame_ = &frame;
        trust_ = trust / 2;
    }

    // Replaces the first objective's mean with a joint sample. Scores then compare within one batch only.
    void sample_with(Random& random) { sampler_ = &random; }
    [[nodiscard]] bool samples() const { return sampler_ != nullptr; }

    // Begins a stage of a climb. `softness` is added to every deviation, which rounds off the walls that well-known
    // constraints make.
    void begin_stage(double softness) {
        softness_ = softness;
        predicted_at_.resize(0, 0);
    }
    [[nodiscard]] bool constrained() const { return !limits_.empty(); }

    // Whether softening matters at the point that was scored last: it is near a wall that is about as sharp as that.
    [[nodiscard]] bool softened() const {
        for (std::size_t k = 0; k < limits_.size(); ++k) {
            const Marginal& one = marginals_[objective_count_ + k];
            if (limits_[k] - one.mean < certain * one.deviation && one.deviation < 3 * softness_) return true;
        }
        return false;
    }

    // Of the first `count` rows of the padded `candidates`.
    Vector operator()(const Matrix& candidates, Index count) {
        const Matrix mapped = frame_ ? frame_->local(candidates) : features_ ? features_(candidates) : Matrix();
        const Matrix& inputs = mapped.size() > 0 ? mapped : candidates;
        Matrix means(inputs.rows(), std::ssize(outputs_)), variances(means.rows(), means.cols());
        for (Index k = 0; k < means.cols(); ++k) output(k).predict(inputs, &means(0, k), &variances(0, k));
        if (samples()) {
            const Matrix draw = output(0).draw(inputs, count, *sampler_);
            std::copy_n(draw.data(), count, means.data());
        }
        marginals_.resize(outputs_.size());
        Vector scores(count);
        for (Index i = 0; i < count; ++i) {
            for (Index k = 0; k < means.cols(); ++k) marginal(k) = {means(i, k), deviation(variances(i, k))};
            scores[i] = combine(false);
            if (frame_) scores[i] += confinement(&inputs(i, 0), inputs.rows()).value;
        }
        return scores;
    }

    double operator()(const Vector& x, Vector& gradient) {
        if (features_) return by_differences(x, gradient);
        if (!frame_) return sloped(x, gradient);
        frame_->local(x, local_);
        local_gradient_.resize(x.size());
        const double score = sloped(local_, local_gradient_);
        const Sloped wall = confinement(local_.data(), 1);
        for (Index k = 0; k < x.size(); ++k) {
            local_gradient_[k] += 2 * wall.slope * (local_[k] - 0.5);
            local_gradient_[k] *= frame_->stretch[k] / (2 * frame_->radius);
        }
        frame_->turn_back(local_gradient_, gradient);
        return score + wall.value;
    }

private:
    static constexpr double certain = 8;  // deviations inside a limit

    // A smooth wall around the trust region, and its derivative by the squared distance.
    [[nodiscard]] Sloped confinement(const double* z, Index stride) const {
        double squared = 0;
        for (Index k = 0; k < frame_->dimension(); ++k) squared += (z[k * stride] - 0.5) * (z[k * stride] - 0.5);
        const double share = squared / (trust_ * trust_);
        return {-share * share * share, -3 * share * share / (trust_ * trust_)};
    }

    // Whether an output is a constraint that is sure to be met at `x`, by its last prediction in this stage. A climb
    // then asks only the few constraints whose edges it is near.
    [[nodiscard]] bool still_met(std::size_t k, const Vector& x) const {
        if (k < objective_count_) return false;
        const SlopedPrediction& last = predictions_[k];
        double rise = 0, squared = 0;
        for (Index d = 0; d < x.size(); ++d) {
            const double step = x[d] - predicted_at_(d, static_cast<Index>(k));
            rise += last.mean_slope[d] * step;
            squared += step * step;
        }
        const double highest = last.mean + std::max<double>(rise, 0) + effort::constraint_curvature * squared;
        return highest + certain * deviation(last.variance) < limits_[k - objective_count_];
    }

    double sloped(const Vector& x, Vector& gradient) {
        marginals_.resize(outputs_.size());
        predictions_.resize(outputs_.size());
        const bool first = predicted_at_.size() == 0;
        predicted_at_.resize(x.size(), std::ssize(outputs_));
        for (Index k = 0; k < std::ssize(outputs_); ++k) {
            SlopedPrediction& prediction = predictions_[static_cast<std::size_t>(k)];
            if (first || !still_met(static_cast<std::size_t>(k), x)) {
                output(k).predict(x, prediction);
                std::copy_n(x.data(), x.size(), &predicted_at_(0, k));
            }
            marginal(k) = {prediction.mean, deviation(prediction.variance)};
        }
        const double score = combine(true);
        gradient.setZero();
        for (Index k = 0; k < std::ssize(outputs_); ++k) {
            const SlopedPrediction& prediction = predictions_[static_cast<std::size_t>(k)];
            const double by_variance = marginal(k).by_deviation / (2 * marginal(k).deviation);
            for (Index d = 0; d < x.size(); ++d)
                gradient[d] +=
                    marginal(k).by_mean * prediction.mean_slope[d] + by_variance * prediction.variance_slope[d];
        }
        return score;
    }

    [[nodiscard]] const Predictor& output(Index k) const { return *outputs_[static_cast<std::size_t>(k)]; }
    Marginal& marginal(Index k) { return marginals_[static_cast<std::size_t>(k)]; }

    [[nodiscard]] double deviation(double variance) const { return std::sqrt(variance + softness_ * softness_); }

    double combine(bool sloped) {
        double score = worth_ ? worth_(marginals_.data(), sloped) : 0;
        for (std::size_t k = 0; k < limits_.size(); ++k) {
            Marginal& one = marginals_[objective_count_ + k];
            const double z = (limits_[k] - one.mean) / one.deviation;
            if (z > certain) continue;
            const Sloped chance = log_normal_cdf(z);
            score += chance.value;
            one.by_mean = -chance.slope / one.deviation;
            one.by_deviation = z * one.by_mean;
        }
        return std::isnan(score) ? -std::numeric_limits<double>::infinity() : score;
    }

    double by_differences(const Vector& x, Vector& gradient) {
        constexpr double step = 1e-7;
        const Vector scores = (*this)(difference_stencil(x, step), x.size() + 1);
        for (Index d = 0; d < x.size(); ++d) gradient[d] = (scores[d + 1] - scores[0]) / step;
        return scores[0];
    }

    std::vector<const Predictor*> outputs_;  // the objectives, then the constraints
    std::size_t objective_count_;
    Worth worth_;
    std::vector<double> limits_;
    Features features_;
    const Frame* frame_ = nullptr;
    double trust_ = 0;
    double softness_ = 0;
    Vector local_, local_gradient_;
    Random* sampler_ = nullptr;
    std::vector<Marginal> marginals_;
    std::vector<SlopedPrediction> predictions_;
    Matrix predicted_at_;  // where each of those was made, one a column
};

}  // namespace sonde::detail
