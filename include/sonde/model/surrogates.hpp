// The models of everything that a trial reports: each objective, each constraint, and whether it fails.
#pragma once

#include <sonde/acquisition/scorer.hpp>
#include <sonde/gp/stationary.hpp>
#include <sonde/model/selection.hpp>
#include <sonde/model/surrogate.hpp>

namespace sonde {

class Surrogates {
public:
    Surrogates(AnyKernel kernel, Extent extent, const Task& task)
        : kernel_(std::move(kernel)),
          extent_(std::move(extent)),
          noise_(task.noise),
          objectives_(task.directions.size()) {}

    // `arrivals` of the rows are new since the last call, and a fit may take so many `evaluations` of the likelihood.
    // The rows must outlive every use until the next.
    void update(const Samples& rows, Index arrivals, int evaluations = 30) {
        const double penalty = detail::least_penalty(rows);
        usable_.clear();
        unusable_.clear();
        Vector failures(std::ssize(rows));
        for (Index i = 0; const Sample* row : rows) {
            const bool usable = !row->failed() && row->outputs[0] < penalty;
            (usable ? usable_ : unusable_).push_back(row);
            failures[i++] = usable ? 0 : 1;
        }
        if (usable_.empty()) return;
        const Matrix x = detail::stacked(usable_);
        Vector y(x.rows());
        for (std::size_t k = 0; k < usable_.front()->outputs.size(); ++k) {
            // A hypervolume is measured in the user's units, so several objectives are not warped.
            if (k == outputs_.size())
                outputs_.emplace_back(kernel_, extent_, k == 0 || !noise_.declared() ? noise_ : Noise::present(),
                                      objectives_ == 1 || k >= objectives_);
            for (Index i = 0; i < y.size(); ++i) y[i] = usable_[static_cast<std::size_t>(i)]->outputs[k];
            outputs_[k].update(x, y, arrivals, evaluations);
        }
        if (unusable_.empty()) return;
        if (!failure_) failure_.emplace(kernel_, extent_, Noise::present(), false);
        failure_->update(detail::stacked(rows), failures, arrivals, evaluations);
    }

    // Starts the models afresh, with noise.
    void declare_noise() {
        noise_ = Noise::present();
        outputs_.clear();
        usable_.clear();
    }

    [[nodiscard]] bool noise_declared() const { return noise_.declared(); }
    [[nodiscard]] bool ready() const { return !usable_.empty(); }
    [[nodiscard]] const Samples& usable() const { return usable_; }  // one a row of each output's model
    [[nodiscard]] const Surrogate& operator[](std::size_t k) const { return outputs_[k]; }
    [[nodiscard]] std::size_t size() const { return outputs_.size(); }

    // The feasible row that the model thinks best in the first objective or, with none, the least infeasible.
    [[nodiscard]] const Sample& leader() const { return *usable_[static_cast<std::size_t>(leader_row())]; }

    // Whether an unusable row is about as near as any other. The model of failures forgets them a short way off.
    [[nodiscard]] bool likely_fails(const Vector& x) const {
        const auto nearest = [&](const Samples& rows) {
            double least = std::numeric_limits<double>::infinity();
            for (const Sample* row : rows) least = std::min<double>(least, detail::squared_distance(x, row->x));
            return least;
        };
        return !unusable_.empty() && nearest(unusable_) < 3 * nearest(usable_);
    }

    // Of a small change of the first objective, in warped units, near the leader.
    [[nodiscard]] double in_user_units(double change) const {
        return change * outputs_[0].warp().unwarp_slope(outputs_[0].posterior().smoothed(leader_row()));
    }

    // The warped objectives of every feasible row and pending point. Those pending, and the latest failures, are
    // taken to come out as predicted, which leaves nothing to learn near them. Call before scorer().
    std::vector<std::vector<double>> believe(const std::vector<Vector>& pending) {
        std::vector<std::vector<double>> believed;
        for (Index i = 0; i < std::ssize(usable_); ++i) {
            if (usable_[static_cast<std::size_t>(i)]->violation > 0) continue;
            believed.emplace_back();
            for (std::size_t k = 0; k < objectives_; ++k)
                believed.back().push_back(outputs_[k].posterior().smoothed(i));
        }
        believers_.clear();
        if (pending.empty() && unusable_.empty()) return believed;
        for (const Surrogate& output : outputs_) believers_.push_back(output.posterior());
        for (std::size_t i = 0; i < unusable_.size() && i < 32; ++i) expect(unusable_[unusable_.size() - 1 - i]->x);
        for (const Vector& x : pending) {
            std::vector<double> means = expect(x);
            bool feasible = true;
            for (std::size_t k = objectives_; k < size(); ++k) feasible = feasible && means[k] <= outputs_[k].warp()(0);
            means.resize(objectives_);
            if (feasible) believed.push_back(std::move(means));
        }
        return believed;
    }

    // With no worth, it looks for a feasible point.
    [[nodiscard]] Scorer scorer(Worth worth) const {
        std::vector<const Posterior<AnyKernel>*> objectives;
        for (std::size_t k = 0; k < objectives_ && worth; ++k) objectives.push_back(&posterior(k));
        Scorer scorer(std::move(objectives), std::move(worth));
        for (std::size_t k = objectives_; k < size(); ++k) scorer.require(posterior(k), outputs_[k].warp()(0));
        if (!unusable_.empty()) scorer.require(failure_->posterior(), 0.4);
        return scorer;
    }

    // For one objective.
    Scorer scorer(const AnyAcquisition& acquisition, const std::vector<Vector>& pending, Random& random) {
        const std::vector<std::vector<double>> believed = believe(pending);
        if (believed.empty()) return scorer({});
        if (!acquisition.samples()) {
            const double best = std::min_element(believed.begin(), believed.end())->front();
            const Belief context{.observations = std::ssize(usable_), .dimension = extent_.lengths.size()};
            return scorer(improvement_worth(acquisition, best, context));
        }
        Scorer sampler = scorer([](Marginal* objective, bool) { return -objective->mean; });
        sampler.sample_with(random);
        return sampler;
    }

private:
    [[nodiscard]] Index leader_row() const {
        const auto rank = [&](Index i) {
            return std::pair(usable_[static_cast<std::size_t>(i)]->violation, outputs_[0].posterior().smoothed(i));
        };
        Index best = 0;
        for (Index i = 1; i < std::ssize(usable_); ++i)
            if (rank(i) < rank(best)) best = i;
        return best;
    }

    [[nodiscard]] const Posterior<AnyKernel>& posterior(std::size_t k) const {
        return believers_.empty() ? outputs_[k].posterior() : believers_[k];
    }

    std::vector<double> expect(const Vector& x) {
        std::vector<double> means;
        SlopedPrediction prediction;
        for (Posterior<AnyKernel>& believer : believers_) {
            believer.predict(x.data(), prediction);
            believer.append(x.data(), prediction.mean, 1e-11);
            means.push_back(prediction.mean);
        }
        return means;
    }

    AnyKernel kernel_;
    Extent extent_;
    Noise noise_;
    std::size_t objectives_;
    std::vector<Surrogate> outputs_;
    std::optional<Surrogate> failure_;  // of 1 for an unusable row and 0 for any other
    Samples usable_, unusable_;
    std::vector<Posterior<AnyKernel>> believers_;
};

}  // namespace sonde
