// The best sample so far, and whether its basin has been refined as far as is worth while.
#pragma once

#include <sonde/model/selection.hpp>

namespace sonde::detail {

class Basin {
public:
    [[nodiscard]] const Sample* best() const { return best_; }
    [[nodiscard]] bool finished() const { return stale_ > 0; }
    // Whether only its last digits, if any, are left to gain.
    [[nodiscard]] bool spent() const { return polishing_ || finished(); }
    // Samples since it was finished, counted from 1.
    [[nodiscard]] Index stale() const { return stale_; }

    // The opening's values set the scale against which an improvement is too small to pursue.
    void calibrate(const Observations& observations) {
        if (ordinary_) return;
        const Ranking by_value = ranked_by_value(observations.all());
        ordinary_ = by_value[(by_value.size() + 1) / 4].first;
    }

    // Returns whether the sample is progress: a new best, which must be a clear one to reopen a finished basin.
    bool notice(const Sample& sample, bool local) {
        const bool record = best_ == nullptr || sample.beats(*best_);
        const auto gains = [&](double times) { return best_->outputs[0] - sample.outputs[0] > times * negligible(); };
        const bool progress = record && (!finished() || gains(100));
        const bool last = local && std::exchange(last_step_, false) && !(record && gains(30));
        if (record && polishing_ && gains(1e4)) polishing_ = false;
        if (record) best_ = &sample;
        ++count_;
        // After long enough, more digits are wanted than when it was finished.
        const bool reopens = progress || (count_ > 150 && 3 * stale_ > count_);
        stale_ = last ? 1 : reopens || !finished() ? 0 : stale_ + 1;
        return progress;
    }

    // A local step that promises too little is the last, unless it gains far more than it promised.
    void expect(double gain) {
        last_step_ = !(gain > negligible());
        polishing_ = gain < 1e3 * negligible();
    }
    void finish() { stale_ = 1; }

private:
    // The longer the run, the more digits are worth having.
    [[nodiscard]] double negligible() const {
        return 1e-8 * std::abs(*ordinary_ - best_->outputs[0]) / std::pow(1 + static_cast<double>(count_) / 200, 8);
    }

    const Sample* best_ = nullptr;
    std::optional<double> ordinary_;
    Index count_ = 0;
    Index stale_ = 0;
    bool last_step_ = false;
    bool polishing_ = false;
};

}  // namespace sonde::detail
