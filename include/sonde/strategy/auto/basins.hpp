// Which basin the local search is refining, and whether the next step is local or global.
#pragma once

#include <sonde/model/surrogates.hpp>

namespace sonde::detail {

class Basins {
public:
    [[nodiscard]] const Sample* best() const { return best_; }
    [[nodiscard]] bool local_turn() const { return local_turn_; }

    // Samples since the best basin was finished; 0 while it is still being refined.
    [[nodiscard]] Index stale() const { return stale_; }

    // The opening's values set the scale against which an improvement is too small to pursue.
    void calibrate(const Observations& observations) {
        if (ordinary_) return;
        Ranking by_value;
        for (const Sample& sample : observations.samples)
            if (!sample.failed()) by_value.emplace_back(sample.outputs[0], &sample);
        std::sort(by_value.begin(), by_value.end());
        ordinary_ = by_value[std::min<std::size_t>((by_value.size() + 2) / 4, by_value.size() - 1)].first;
    }

    void expect_local(std::int64_t id) { local_ids_.push_back(id); }
    [[nodiscard]] bool awaits_local() const { return !local_ids_.empty(); }

    // Each kind of step keeps the turn while it improves. Every global turn that fails makes the next local one more
    // patient. Turns are only taken if `counts`.
    void notice(const Sample& sample, bool counts) {
        const bool local = std::erase(local_ids_, sample.id) > 0;
        const bool record = best_ == nullptr || sample.beats(*best_);
        const bool slight = record && stale_ > 0 && best_->outputs[0] - sample.outputs[0] < 100 * negligible();
        const bool progress = (record && !slight) || (local && centre_ != nullptr && sample.beats(*centre_));
        stale_ = stale_ == 0 || (record && !slight) ? 0 : stale_ + 1;
        if (record) best_ = &sample;
        if (progress) centre_ = &sample;
        if (!counts || local != local_turn_) return;
        misses_ = progress ? 0 : misses_ + 1;
        if (progress && !local) failed_turns_ = 0;
        const double patience = local ? 0.5 + 0.5 * failed_turns_ : centre_ == nullptr ? 6 : 1;
        if (misses_ >= patience) pass_turn();
    }

    // The best sample of the basin to refine: once one is finished, a start in another, if `candidates` has one.
    const Sample* centre(const Samples& candidates) {
        if (centre_ == nullptr) centre_ = new_start(candidates);
        return centre_;
    }

    // A basin that is behind is dropped as soon as it can't catch up.
    [[nodiscard]] bool worth(double gain) const {
        return gain > std::max<double>(negligible(), 0.01 * (centre_->outputs[0] - best_->outputs[0]));
    }

    void finish() {
        if (centre_ == best_) stale_ = 1;
        finished_.push_back(std::exchange(centre_, nullptr));
        pass_turn();
    }

private:
    // The longer the run, the more digits are worth having.
    [[nodiscard]] double negligible() const {
        return 1e-8 * std::abs(*ordinary_ - best_->outputs[0]) / std::pow(1 + static_cast<double>(best_->id) / 200, 4);
    }

    void pass_turn() {
        local_turn_ = !local_turn_;
        failed_turns_ += local_turn_ ? 1 : 0;
        misses_ = 0;
    }

    // A good sample that is far from every better one probably lies in a basin of its own.
    [[nodiscard]] const Sample* new_start(const Samples& candidates) const {
        Ranking by_value;
        for (const Sample* sample : candidates)
            if (sample->violation == 0) by_value.emplace_back(sample->outputs[0], sample);
        std::sort(by_value.begin(), by_value.end());
        const Sample* start = nullptr;
        double most = 0, rank = 1;
        for (std::size_t i = 1; i < by_value.size(); ++i) {
            const Sample* sample = by_value[i].second;
            double nearest = 0.05 * static_cast<double>(sample->x.size());
            for (std::size_t j = 0; j < i; ++j)
                nearest = std::min<double>(nearest, squared_distance(sample->x, by_value[j].second->x));
            if (nearest > 0.01) ++rank;
            if (nearest / rank <= most || std::count(finished_.begin(), finished_.end(), sample) > 0) continue;
            most = nearest / rank;
            start = sample;
        }
        return start;
    }

    const Sample* best_ = nullptr;
    const Sample* centre_ = nullptr;
    Samples finished_;
    std::vector<std::int64_t> local_ids_;  // of pending local steps
    std::optional<double> ordinary_;
    Index stale_ = 0;
    int misses_ = 0;
    int failed_turns_ = 0;
    bool local_turn_ = false;
};

}  // namespace sonde::detail
