// Whether each output is noisy. Noise and roughness look alike to a model, but only noise changes a repeated reading.
#pragma once

#include <sonde/model/observations.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

struct NoiseBelief {
    static constexpr double untested = 0.5;

    double chance = untested;  // that what the model can't explain is noise, and not the output's own roughness
    double deviation = 0;      // if the user gave it, in the output's units
    bool assumed = false;      // a fit is to take noise for granted, so as to show what follows if there is some

    [[nodiscard]] bool certain() const { return chance == 1; }
    [[nodiscard]] bool modelled() const { return certain() || assumed; }
};

// Pairs of trials at practically one point, whoever chose them.
class Replicates {
public:
    // Points closer than about this, in the unit cube, are replicates. A replicate step moves by far less.
    static constexpr double resolution = 1e-7;

    void read(const Observations& observations, const History& history) {
        constexpr std::size_t scale_samples = 16, latest_pairs = 64;
        for (; seen_ < observations.samples.size(); ++seen_) {
            const Sample& sample = observations.samples[seen_];
            if (sample.failed()) continue;
            own_deviations_ = own_deviations_ || sample.deviation > 0;
            if (first_.size() < scale_samples) first_.push_back(&sample);
            const Note* note = history[sample.id].note.get();
            const Note::Step step = note != nullptr ? note->step : Note::Step::design;
            // A probe differs from its base in parameters that the chart may not show.
            if (step == Note::Step::probe) continue;
            const Sample* twin = std::exchange(cells_[cell_of(sample.x, resolution)], &sample);
            // Local steps close in on a jump from both sides, and such a pair differs without any noise.
            if (twin != nullptr && step != Note::Step::local) pairs_.emplace_back(twin, &sample);
            if (twin != nullptr && note == nullptr) ++given_;
            if (pairs_.size() > latest_pairs) pairs_.erase(pairs_.begin());
        }
    }

    [[nodiscard]] double count() const { return static_cast<double>(pairs_.size()); }
    // How many of the user's own trials repeat another.
    [[nodiscard]] std::size_t given() const { return given_; }

    // How many pairs have a reading of the first objective like this sample's.
    [[nodiscard]] double like(const Sample& sample) const {
        double count = 0;
        for (const auto& [a, b] : pairs_)
            count += a->outputs[0] == sample.outputs[0] || b->outputs[0] == sample.outputs[0] ? 1 : 0;
        return count;
    }

    // One for each output; none until a trial is done. What the user declares stands.
    [[nodiscard]] std::vector<NoiseBelief> beliefs(const Task& task, const Tuning& tuning) const {
        std::vector<NoiseBelief> all;
        for (std::size_t k = 0; !first_.empty() && k < first_[0]->outputs.size(); ++k) {
            const std::optional<NoiseBelief> given = declared(task, k);
            all.push_back(given ? *given : inferred(k, tuning));
        }
        return all;
    }

private:
    [[nodiscard]] std::optional<NoiseBelief> declared(const Task& task, std::size_t k) const {
        const Noise& noise = task.noise;
        if (noise.kind == Noise::Kind::absent) return NoiseBelief{0};
        if (k == 0 && own_deviations_) return NoiseBelief{1, noise.deviation};
        if (noise.kind == Noise::Kind::present && k < task.directions.size()) return NoiseBelief{1};
        if (noise.kind != Noise::Kind::known || (k > 0 && k >= noise.deviations.size())) return std::nullopt;
        const double deviation = k == 0 ? noise.deviation : noise.deviations[k];
        return NoiseBelief{deviation > 0 ? 1.0 : 0.0, deviation};
    }

    // A pair that differs by more than any slope explains shows noise, and one that differs in its last digits shows
    // none. An exact tie says little, since readings that are rounded or capped often tie under noise too, and the
    // less for a reading that is common anyway.
    [[nodiscard]] NoiseBelief inferred(std::size_t k, const Tuning& tuning) const {
        // An exact output changes no faster than a few times a root does at 0, or else by rounding.
        constexpr double steepest = 5, rounding = 1e-13;
        constexpr double least_noise = 1e-3, least_odds = 1e-4;  // of a typical slope; and what one pair can show
        double odds = 1;
        int differing = 0, agreeing = 0;
        for (const auto& [a, b] : pairs_) {
            const double change = half_change(*a, *b, k), slope = change == 0 ? 0 : typical_slope(*a, k);
            if (change == 0) {
                odds *= tuning.tie_odds + tuning.common_tie_odds * share_with(k, a->outputs[k]);
            } else if (change > steepest * std::pow(squared_distance(a->x, b->x), 0.25) * slope +
                                    rounding * std::abs(a->outputs[k])) {
                ++differing;
            } else {
                ++agreeing;
                odds *= std::clamp(change / slope / least_noise, least_odds, 1.0);
            }
        }
        return {differing > 0 && differing >= agreeing ? 1 : odds / (1 + odds)};
    }

    // Halving keeps it from overflowing.
    static double half_change(const Sample& a, const Sample& b, std::size_t k) {
        return std::abs(a.outputs[k] / 2 - b.outputs[k] / 2);
    }

    [[nodiscard]] double share_with(std::size_t k, double value) const {
        double count = 0;
        for (const Sample* sample : first_) count += sample->outputs[k] == value ? 1 : 0;
        return count / static_cast<double>(first_.size());
    }

    // From a sample to the further of the first ones, since it is flat near an optimum. It is the median, unless that
    // is so far above the gentle ones that most of those must be penalties.
    [[nodiscard]] double typical_slope(const Sample& from, std::size_t k) const {
        const auto distance = [&](const Sample* other) { return std::sqrt(squared_distance(from.x, other->x)); };
        double furthest = 0;
        for (const Sample* other : first_) furthest = std::max<double>(furthest, distance(other));
        std::vector<double> slopes;
        for (const Sample* other : first_) {
            const double change = half_change(from, *other, k);
            if (change > 0 && distance(other) > furthest / 4 + resolution) slopes.push_back(change / distance(other));
        }
        std::ranges::sort(slopes);
        return slopes.empty() ? 0 : std::min<double>(slopes[slopes.size() / 2], 100 * slopes[slopes.size() / 8]);
    }

    Samples first_;
    std::unordered_map<std::uint64_t, const Sample*> cells_;  // the latest sample in each
    std::vector<std::pair<const Sample*, const Sample*>> pairs_;
    std::size_t seen_ = 0, given_ = 0;
    bool own_deviations_ = false;  // some reading came with its standard error
};

}  // namespace sonde::detail
