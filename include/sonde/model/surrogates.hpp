// The models of everything that a trial reports: each objective, each constraint, and whether it fails.
#pragma once

#include <sonde/model/beliefs.hpp>
#include <sonde/model/surrogate.hpp>
#include <sonde/trial/pareto.hpp>

namespace sonde::detail {

class Surrogates {
public:
    Surrogates(Prior prior, std::size_t objectives, const Tuning& tuning)
        : prior_(std::move(prior)), objectives_(objectives), tuning_(&tuning) {}

    // The last fit, for a note: the numbers of trials and of the kernel's hyperparameters then, a digest of what else
    // it rests on, and the hyperparameters. Any numbers are safe to start from.
    std::vector<double> fit;

    // Refits once the run has grown by a share of the rows or changed its nature, or if `forced`, and returns whether
    // it did. With `in_turns`, or many rows, a refit leaves out most of the constraints. Some row must be done, and the
    // rows must outlive every use until the next call.
    bool update(const Samples& rows, const std::vector<NoiseBelief>& noises, std::size_t trials, double evaluations,
                bool forced = false, bool in_turns = false) {
        done_.clear();
        failed_.clear();
        for (const Sample* row : rows) (row->failed() ? failed_ : done_).push_back(row);
        std::vector<Vector> readings(noises.size(), Vector(std::ssize(done_)));
        for (std::size_t k = 0; k < noises.size(); ++k)
            for (std::size_t i = 0; i < done_.size(); ++i) readings[k].data()[i] = done_[i]->outputs[k];
        if (!failed_.empty()) {
            Vector& failures = readings.emplace_back(std::ssize(rows));
            for (std::size_t i = 0; i < rows.size(); ++i) failures.data()[i] = rows[i]->failed() ? 1 : 0;
        }

        const std::vector<double> header{static_cast<double>(trials),
                                         static_cast<double>(prior_.kernel.hyperparameters().size()),
                                         digest(readings, noises)};
        const bool usable = fit.size() > header.size() && fit[1] == header[1];
        const bool due = forced || !usable || fit[2] != header[2] ||
                         std::abs(header[0] - fit[0]) > tuning_->refit_growth * static_cast<double>(rows.size());
        in_turns = in_turns ||
                   (!forced && usable && fit[2] == header[2] && static_cast<double>(rows.size()) > tuning_->turn_rows);
        const Matrix x = stacked(done_);
        std::vector<double> next = header;
        outputs_.resize(readings.size());
        for (std::size_t k = 0; k < readings.size(); ++k) {
            Surrogate& output = prepared(k, k < noises.size() ? noises[k] : NoiseBelief{1});
            if (k == 0) output.own_deviations = own_deviations(done_);
            const bool warm = usable && output.restore(fit, next.size());
            const Matrix& inputs = k < noises.size() ? x : stacked(rows);
            if ((due && (!in_turns || has_turn(k, trials))) || !warm) {
                output.fit(inputs, readings[k], static_cast<int>((warm ? 1 : tuning_->cold_fit_effort) * evaluations));
            } else {
                output.condition(inputs, readings[k]);
            }
            output.save(next);
        }
        if (due) fit = std::move(next);
        return due;
    }

    [[nodiscard]] const Samples& rows() const { return done_; }  // of each objective's and constraint's model
    [[nodiscard]] const Surrogate& operator[](std::size_t k) const { return *outputs_[k]; }
    [[nodiscard]] std::size_t objectives() const { return objectives_; }
    [[nodiscard]] std::size_t size() const { return done_.front()->outputs.size(); }

    // Whether a failed row is about as near as any other. The model of failure forgets them a short way off.
    [[nodiscard]] bool near_failure(const Vector& x) const {
        return !failed_.empty() &&
               nearest(failed_, x, 1)[0].first < tuning_->failure_reach * nearest(done_, x, 1)[0].first;
    }

    // How far each row is from being safely feasible; 0 if it is. A noisy constraint goes by the model, with a margin.
    [[nodiscard]] Vector risks() const {
        Vector total = Vector::Zero(std::ssize(done_));
        for (std::size_t k = objectives_; k < size(); ++k) {
            const Surrogate& output = *outputs_[k];
            const Matrix& x = output.posterior().inputs();
            Vector means = output.posterior().targets(), variances = Vector::Zero(x.rows());
            const bool noisy = output.noise.modelled();
            if (noisy) output.predict(x, means.data(), variances.data());
            const double level = output.warp()(0);
            for (Index i = 0; i < total.size(); ++i) {
                const double excess = means[i] + tuning_->feasible_deviations * std::sqrt(variances[i]) - level;
                const bool broken = noisy ? excess > 0 : done_[static_cast<std::size_t>(i)]->outputs[k] > 0;
                if (broken) total[i] += std::max<double>(excess, (std::numeric_limits<double>::min)());
            }
        }
        for (Index i = 0; i < total.size(); ++i)
            if (done_[static_cast<std::size_t>(i)]->outside()) total[i] = Sample::outside_violation;
        return total;
    }

    // The safely feasible rows that no other beats by the model; or else the one nearest to feasible.
    [[nodiscard]] std::vector<Index> best_rows() const { return best_rows(risks()); }

    [[nodiscard]] Beliefs beliefs(const std::vector<Vector>& pending) const {
        const Vector risk = risks();
        const std::vector<Index> best = best_rows(risk);
        std::vector<std::vector<double>> attained;
        for (const Index i : best)
            if (risk[i] == 0) attained.push_back(estimates(i));
        Beliefs made;
        for (const Index i : best) made.incumbents.push_back(done_[static_cast<std::size_t>(i)]->x);
        const std::vector<std::shared_ptr<Surrogate>> outputs = fantasized(pending, attained);
        for (const std::size_t i : pareto_indices(attained)) made.front.push_back(attained[i]);
        for (std::size_t k = 0; k < outputs.size(); ++k) {
            if (k < objectives_) made.objectives.push_back(outputs[k]);
            if (k >= objectives_) made.limits.push_back({outputs[k], level(k)});
        }
        const Surrogate& first = *outputs_[0];
        made.noise = first.noise.certain() ? std::sqrt(first.nugget(best[0])) : 0;
        for (std::size_t k = 0; k < objectives_; ++k) {
            const auto less = [&](Index a, Index b) { return estimates(a)[k] < estimates(b)[k]; };
            made.tie_gaps.push_back(
                outputs_[k]->noise.certain() ? 0 : outputs_[k]->tie_gap(*std::ranges::min_element(best, less)));
        }
        made.log_unit = first.warp().log_unit(first.posterior().smoothed(best[0]));
        return made;
    }

private:
    [[nodiscard]] bool has_turn(std::size_t k, std::size_t trials) const {
        const auto turns =
            std::min<std::size_t>(static_cast<std::size_t>(tuning_->constraint_turns), outputs_.size() - objectives_);
        return k < objectives_ || Random().stream(static_cast<std::int64_t>(trials)).bits() % turns == k % turns;
    }

    // Smoothing would break the ties on a front of exact readings.
    [[nodiscard]] std::vector<double> estimates(Index row) const {
        std::vector<double> values(objectives_);
        for (std::size_t k = 0; k < objectives_; ++k)
            values[k] = objectives_ > 1 && !outputs_[k]->noise.modelled() ? outputs_[k]->posterior().targets()[row]
                                                                          : outputs_[k]->posterior().smoothed(row);
        return values;
    }

    [[nodiscard]] std::vector<Index> best_rows(const Vector& risk) const {
        const double least = *std::ranges::min_element(risk);
        std::vector<std::vector<double>> values;
        std::vector<Index> safest, best;
        for (Index i = 0; i < risk.size(); ++i) {
            if (risk[i] > least) continue;
            safest.push_back(i);
            values.push_back(estimates(i));
        }
        for (const std::size_t i : pareto_indices(values)) best.push_back(safest[i]);
        return best;
    }

    static Matrix stacked(const Samples& rows) {
        Matrix x(std::ssize(rows), rows.front()->x.size());
        for (Index i = 0; i < x.rows(); ++i)
            for (Index d = 0; d < x.cols(); ++d) x(i, d) = rows[static_cast<std::size_t>(i)]->x[d];
        return x;
    }

    // It changes with what is noisy, and when an output's range doubles.
    [[nodiscard]] double digest(const std::vector<Vector>& readings, const std::vector<NoiseBelief>& noises) const {
        Random hash;
        for (const NoiseBelief& noise : noises) hash = hash.stream(noise.certain() ? 1 : 0);
        for (const Vector& y : readings) {
            const auto [lowest, highest] = std::minmax_element(y.data(), y.data() + y.size());
            hash = hash.stream(std::ilogb(*highest / 2 - *lowest / 2 + (std::numeric_limits<double>::min)()));
        }
        return static_cast<double>(hash.below(1'000'000));
    }

    [[nodiscard]] double level(std::size_t k) const {
        return outputs_[k]->warp()(k < size() ? 0 : tuning_->failure_level);
    }

    [[nodiscard]] Warp::Prior warp_prior(std::size_t k, const NoiseBelief& noise) const {
        const Tuning& tuning = *tuning_;
        if (objectives_ > 1 && k < objectives_)
            return {Warp::straight, tuning.front_warp_spread, 1, tuning.front_warp_spread};
        return {noise.certain() ? tuning.noisy_warp_offset : tuning.warp_offset,
                noise.certain() ? tuning.noisy_warp_offset_spread : tuning.warp_offset_spread, tuning.warp_bend,
                tuning.warp_bend_spread, tuning.square_log_odds};
    }

    Surrogate& prepared(std::size_t k, const NoiseBelief& noise) {
        if (!outputs_[k] || outputs_[k]->noise.certain() != noise.certain()) {
            outputs_[k] = std::make_shared<Surrogate>(prior_, warp_prior(k, noise), noise, *tuning_);
        }
        outputs_[k]->noise = noise;
        return *outputs_[k];
    }

    // Copies in which nothing is left to learn at the pending points and the latest failures. Adds the objectives of
    // the pending points that seem feasible to `attained`.
    std::vector<std::shared_ptr<Surrogate>> fantasized(const std::vector<Vector>& pending,
                                                       std::vector<std::vector<double>>& attained) const {
        constexpr std::size_t most_failures = 32;
        std::vector<std::shared_ptr<Surrogate>> copies = outputs_;
        if (pending.empty() && failed_.empty()) return copies;
        for (std::size_t k = 0; k < size(); ++k) {
            copies[k] = std::make_shared<Surrogate>(*outputs_[k]);
            for (std::size_t i = 0; i < failed_.size() && i < most_failures; ++i)
                copies[k]->fantasize(failed_[failed_.size() - 1 - i]->x);
        }
        for (const Vector& x : pending) {
            std::vector<double> values;
            bool feasible = true;
            for (std::size_t k = 0; k < size(); ++k) {
                const double value = copies[k]->fantasize(x);
                if (k < objectives_) values.push_back(value);
                feasible = feasible && (k < objectives_ || value <= level(k));
            }
            if (feasible) attained.push_back(std::move(values));
        }
        return copies;
    }

    Prior prior_;
    std::size_t objectives_;
    const Tuning* tuning_;
    std::vector<std::shared_ptr<Surrogate>> outputs_;  // the last is of failure, if any row failed
    Samples done_, failed_;
};

}  // namespace sonde::detail
