// Which basin the local search is refining, and when that basin is finished.
#pragma once

#include <sonde/model/selection.hpp>

namespace sonde::detail {

class Basins {
public:
    [[nodiscard]] const Sample* best() const { return best_; }
    // The best sample of the basin being refined; null between basins.
    [[nodiscard]] const Sample* centre() const { return centre_; }
    // Samples since the best basin was finished; 0 while it is still being refined.
    [[nodiscard]] Index stale() const { return stale_; }

    // The opening's values set the scale against which an improvement is too small to pursue.
    void calibrate(const Observations& observations) {
        if (ordinary_) return;
        const Ranking by_value = ranked_by_value(observations.all());
        ordinary_ = by_value[(by_value.size() + 1) / 4].first;
    }

    // Returns whether the sample is progress: a new best, or a local step that improves on the centre.
    bool notice(const Sample& sample, bool local) {
        const bool record = best_ == nullptr || sample.beats(*best_);
        const bool news = record && (stale_ == 0 || best_->outputs[0] - sample.outputs[0] > 100 * negligible());
        const bool progress = news || (local && centre_ != nullptr && sample.beats(*centre_));
        const bool finishes = local && std::exchange(last_step_, false) && centre_ != nullptr &&
                              !(progress && worth((centre_->outputs[0] - sample.outputs[0]) / 30));
        stale_ = stale_ == 0 || news ? 0 : stale_ + 1;
        if (record) best_ = &sample;
        if (progress) centre_ = &sample;
        if (finishes) finish();
        // By now more digits are wanted of the best basin than when it was finished.
        if (++count_ > 150 && 3 * stale_ > count_ && centre_ == nullptr) {
            centre_ = best_;
            stale_ = 0;
        }
        return progress;
    }

    // A step that promises too little is the basin's last, unless it gains far more than it promised.
    void expect(double gain) { last_step_ = !worth(gain); }

    // Whether a later basin's centre has come much closer to a better sample, whose basin it then must be.
    bool rejoins(const Sample* rival) {
        if (rival == nullptr) return false;
        const double squared = squared_distance(centre_->x, rival->x);
        farthest_ = std::max<double>(farthest_, squared);
        return squared < std::max<double>(0.4 * farthest_, 1e-3);
    }

    void finish() {
        if (centre_ == best_) stale_ = 1;
        finished_.push_back(std::exchange(centre_, nullptr));
    }

    // A good sample that is far from every better one probably lies in a basin of its own.
    void start_another(const Samples& candidates) {
        const Ranking by_value = ranked_by_value(candidates);
        double most = 0, rank = 1;
        for (std::size_t i = 1; i < by_value.size(); ++i) {
            const Sample* sample = by_value[i].second;
            double nearest = 0.05 * static_cast<double>(sample->x.size());
            for (std::size_t j = 0; j < i; ++j)
                if (by_value[j].second->violation == 0)
                    nearest = std::min<double>(nearest, squared_distance(sample->x, by_value[j].second->x));
            if (sample->violation > 0) continue;
            if (nearest > 0.01) ++rank;
            if (nearest / rank <= most || std::count(finished_.begin(), finished_.end(), sample) > 0) continue;
            most = nearest / rank;
            centre_ = sample;
        }
        farthest_ = 0;
    }

private:
    // The longer the run, the more digits are worth having.
    [[nodiscard]] double negligible() const {
        const double length = 1 + static_cast<double>(count_) / 200;
        return 1e-8 * std::abs(*ordinary_ - best_->outputs[0]) / std::pow(length, 8);
    }

    // A basin that is behind is dropped as soon as it can't catch up.
    [[nodiscard]] bool worth(double gain) const {
        return gain > std::max<double>(negligible(), 0.01 * (centre_->outputs[0] - best_->outputs[0]));
    }

    const Sample* best_ = nullptr;
    const Sample* centre_ = nullptr;
    Samples finished_;
    std::optional<double> ordinary_;
    Index count_ = 0;
    Index stale_ = 0;
    double farthest_ = 0;  // squared, of the centre from its rival
    bool last_step_ = false;
};

}  // namespace sonde::detail
