// What value a trial will end with, or would have, from the curve that it has reported.
//
// Curves are compared at a few steps, the rungs. Each rung has a calibration, learnt from the trials that went past
// it. Of those that were stopped later on, a later rung's forecast stands in for the final value.
#pragma once

#include <sonde/model/calibration.hpp>
#include <sonde/model/selection.hpp>

namespace sonde::detail {

class LearningCurves {
public:
    // Of the final value, minimized. It is normal on the scale.
    struct Forecast {
        SoftScale scale{};
        double mean = 0;
        double deviation = 0;

        [[nodiscard]] double value() const { return scale.inverse(mean); }
        [[nodiscard]] double error() const { return deviation / scale.slope(value()); }
    };

    LearningCurves(const Task& task, const Tuning& tuning)
        : space_(task.space),
          factor_(sign(task.directions[0])),
          tuning_(tuning),
          axes_(first_axes(static_cast<double>(space_.size()) <= tuning.curve_axes ? space_.size() : 0)),
          domain_(domain_of(space_, axes_)) {}

    // Refits only the rungs that have new data. All that it says is a function of the trials.
    void read(const std::vector<Trial>& trials) {
        std::vector<Ending> endings;
        std::vector<const Trial*> cut;
        for (const Trial& trial : trials) {
            if (trial.curve.empty() || !trial.point.full_fidelity()) continue;
            if (trial.done()) endings.push_back({&trial, factor_ * trial.value});
            if (trial.stopped()) cut.push_back(&trial);
        }
        lay_rungs(endings);
        jitter_ = jitter_of(endings);
        for (Ending& one : endings) one.deviation = jitter_;
        for (Rung& rung : rungs_) {
            calibrate(rung, endings);
            std::erase_if(cut, [&](const Trial* trial) {
                if (trial->curve.back().step < rung.step) return false;
                if (const std::optional<Forecast> made = forecast(rung, *trial))
                    endings.push_back({trial, made->value(), made->error()});
                return true;
            });
        }
    }

    // The last step of the longest complete curve.
    [[nodiscard]] double horizon() const { return horizon_; }

    // The deviation of a reading around its curve, in the objective's units; 0 if curves are smooth.
    [[nodiscard]] double jitter() const { return jitter_; }

    // By the last rung up to that step, which the trial has reached. Empty if its curve says nothing yet.
    [[nodiscard]] std::optional<Forecast> forecast(const Trial& trial, double step) const {
        for (const Rung& rung : rungs_)
            if (step >= rung.step) return forecast(rung, trial);
        return std::nullopt;
    }

private:
    struct Ending {
        const Trial* trial;
        double value;
        double deviation = 0;
    };

    // Readings are minimized, and in the objective's units.
    struct Reading {
        double value;
        double gain;  // since the step before the rung
    };

    struct Rung {
        double step = 0;
        double earlier_step = 0;
        Reading centre{};  // that of the trial with the best ending
        SoftScale scale{};
        std::optional<Calibration> calibration{};
        mutable std::map<std::vector<double>, std::pair<double, double>> predictions{};  // its own, by their inputs
    };

    // From the last to the first.
    void lay_rungs(const std::vector<Ending>& complete) {
        const Trial* longest = nullptr;
        for (const Ending& one : complete)
            if (longest == nullptr || one.trial->curve.back().step > longest->curve.back().step) longest = one.trial;
        exchange_rate_ = exchange_rate(complete);
        if (longest == nullptr || exchange_rate_ == 0) return rungs_.clear();
        horizon_ = longest->curve.back().step;
        const auto before = [&](std::size_t count) {
            return static_cast<std::size_t>(static_cast<double>(count) / tuning_.rung_ratio);
        };
        const double fewest = std::max<double>(tuning_.first_rung_reports,
                                               tuning_.first_rung_share * static_cast<double>(longest->curve.size()));
        std::size_t laid = 0;
        for (std::size_t count = before(longest->curve.size());
             count > 0 && (laid == 0 || static_cast<double>(count) >= fewest); count = before(count)) {
            if (laid == rungs_.size()) rungs_.emplace_back();
            rungs_[laid].step = longest->curve[count - 1].step;
            rungs_[laid++].earlier_step = longest->curve[std::max<std::size_t>(before(count), 1) - 1].step;
        }
        rungs_.resize(laid);
    }

    // What one unit of the reports is in the final value, minimized. It is 1 if curves lead up to that value. If they
    // measure something else, such as a training loss, it takes a regression on a few trials, and is 0 until then.
    [[nodiscard]] double exchange_rate(const std::vector<Ending>& complete) const {
        double count = 0, alike = 0, mean_last = 0, mean_value = 0, covariance = 0, variance = 0;
        for (const Ending& one : complete) {
            const double first = factor_ * one.trial->curve[0].value, last = factor_ * one.trial->curve.back().value;
            if (std::isnan(last)) continue;
            const double progress = std::fmax(first - last, 0) + tuning_.curve_gap * std::abs(last);
            alike += std::abs(one.value - last) <= tuning_.curve_gap * progress ? 1 : 0;
            const double step = last - mean_last;
            mean_last += step / ++count;
            mean_value += (one.value - mean_value) / count;
            covariance += step * (one.value - mean_value);
            variance += step * (last - mean_last);
        }
        if (2 * alike >= count) return factor_;
        const double slope = covariance / variance;
        return count >= 3 && std::isfinite(slope) ? factor_ * slope : 0;
    }

    // Along a smooth curve one change is much like the next, while jitter makes each undo the last. This is the median
    // over the complete curves, of their later halves.
    [[nodiscard]] double jitter_of(const std::vector<Ending>& complete) const {
        constexpr std::size_t longest = 64;
        std::vector<double> variances;
        for (const Ending& one : complete) {
            const std::vector<CurvePoint>& curve = one.trial->curve;
            const std::size_t count = std::min<std::size_t>((curve.size() - 1) / 2, longest);
            double sum = 0;
            for (std::size_t i = curve.size() - count; i < curve.size(); ++i)
                sum -= (curve[i].value - curve[i - 1].value) * (curve[i - 1].value - curve[i - 2].value);
            variances.push_back(sum > 0 && std::isfinite(sum) ? sum / static_cast<double>(count) : 0);
        }
        std::ranges::sort(variances);
        return variances.empty() ? 0 : std::abs(exchange_rate_) * std::sqrt(variances[variances.size() / 2]);
    }

    [[nodiscard]] std::optional<Reading> reading(const Rung& rung, const Trial& trial) const {
        const auto at = [&](double step) {
            const auto after = std::partition_point(trial.curve.begin(), trial.curve.end() - 1,
                                                    [&](const CurvePoint& point) { return point.step < step; });
            if (after == trial.curve.begin() || after->step <= step) return exchange_rate_ * after->value;
            const double part = (step - after[-1].step) / (after->step - after[-1].step);
            return exchange_rate_ * std::lerp(after[-1].value, after->value, part);
        };
        const int count = jitter_ > 0 ? 8 : 1;  // of readings since the earlier step, which are averaged
        Reading made{0, at(rung.earlier_step)};
        for (int k = 0; k < count; ++k)
            made.value += at(std::lerp(rung.step, rung.earlier_step, 1.0 * k / count)) / count;
        made.gain -= made.value;
        return std::isfinite(made.gain) ? std::optional(made) : std::nullopt;
    }

    [[nodiscard]] std::vector<double> inputs(const Rung& rung, const Trial& trial, const Reading& read) const {
        std::vector<double> all;
        for (const std::int64_t i : axes_) all.push_back(trial.point.unit(i));
        all.push_back(SoftScale{rung.centre.value, rung.scale.unit}(read.value));
        all.push_back(SoftScale{rung.centre.gain, rung.scale.unit}(read.gain));
        return all;
    }

    void calibrate(Rung& rung, const std::vector<Ending>& endings) const {
        Ranking ranking;
        std::vector<std::optional<Reading>> readings(endings.size());
        for (std::size_t i = 0; i < endings.size(); ++i) {
            if (endings[i].trial->curve.back().step >= rung.step) readings[i] = reading(rung, *endings[i].trial);
            if (readings[i]) ranking.emplace_back(endings[i].value, i);
        }
        keep_least(ranking, static_cast<std::size_t>(tuning_.calibration_rows));
        if (ranking.empty()) return rung.calibration.reset();

        // Trials differ in what they have still to gain by about as much as they gain.
        std::vector<double> to_come;
        for (const auto& [value, i] : ranking) {
            const Reading read = *readings[i];
            to_come.push_back(std::max<double>(std::abs(read.value - value), std::abs(read.gain)));
        }
        std::ranges::sort(to_come);
        const double least = 1e-9 * std::abs(ranking[0].first) + 1e-300;
        rung.scale = {ranking[0].first, std::clamp(to_come[to_come.size() / 2], least, 1e300)};
        rung.centre = *readings[ranking[0].second];

        std::vector<Calibration::Pair> pairs;
        for (const auto& [value, i] : ranking) {
            pairs.push_back({inputs(rung, *endings[i].trial, *readings[i]), rung.scale(value),
                             std::pow(endings[i].deviation * rung.scale.slope(value), 2)});
        }
        const Calibration::Expectation expected{{tuning_.curve_slope, -tuning_.curve_momentum},
                                                tuning_.curve_slope_doubt,
                                                tuning_.curve_slope_doubt,
                                                tuning_.curve_discrepancy,
                                                tuning_.curve_scatter};
        if (rung.calibration && rung.calibration->rests_on(pairs)) return;
        rung.calibration.emplace(std::move(pairs), expected, domain_, tuning_);
        rung.predictions.clear();
    }

    [[nodiscard]] std::optional<Forecast> forecast(const Rung& rung, const Trial& trial) const {
        const std::optional<Reading> read = reading(rung, trial);
        if (!read || !rung.calibration) return std::nullopt;
        const auto [entry, is_new] = rung.predictions.try_emplace(inputs(rung, trial, *read));
        if (is_new) entry->second = rung.calibration->predict(entry->first);
        const auto [mean, variance] = entry->second;
        return Forecast{rung.scale, mean, std::sqrt(variance + rung.calibration->scatter_variance())};
    }

    Space space_;
    double factor_;
    Tuning tuning_;
    std::vector<std::int64_t> axes_;
    Domain domain_;
    std::vector<Rung> rungs_;
    double horizon_ = 0;
    double exchange_rate_ = 0;
    double jitter_ = 0;
};

// The trials as if each that was stopped had run to its end, and come out as forecast. It takes its constraints from
// the nearest trial that is done. One with no forecast, such as one that diverged, counts as failed. Where curves
// jitter, every value gets its deviation, so that the search doesn't chase a lucky one.
inline std::vector<Trial> completed(std::vector<Trial> trials, LearningCurves& curves, Direction direction) {
    constexpr std::int64_t compared_axes = 64;
    curves.read(trials);
    std::vector<const Trial*> measured;
    for (const Trial& trial : trials)
        if (trial.done() && !trial.constraints.empty()) measured.push_back(&trial);
    for (Trial& trial : trials) {
        if (trial.done() && !trial.curve.empty() && trial.deviation == 0) trial.deviation = curves.jitter();
        if (!trial.stopped()) continue;
        const std::optional<LearningCurves::Forecast> forecast = curves.forecast(trial, trial.curve.back().step);
        if (!forecast || trial.diverged() || !trial.point.full_fidelity()) {
            trial = failed(trial, "");
            continue;
        }
        trial = concluded(with_status(trial, Trial::Status::pending), {.value = sign(direction) * forecast->value()});
        if (curves.jitter() > 0) trial.deviation = forecast->error();
        const std::vector<std::int64_t> axes = first_axes(std::min<std::int64_t>(trial.point.size(), compared_axes));
        const Vector place = units(trial.point, axes);
        double least = HUGE_VAL;
        for (const Trial* other : measured) {
            const double distance = squared_distance(place, units(other->point, axes));
            if (distance >= least) continue;
            least = distance;
            trial.constraints = other->constraints;
            trial.limits = other->limits;
        }
    }
    return trials;
}

}  // namespace sonde::detail
