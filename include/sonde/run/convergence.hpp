// Whether no more than a tolerance is left to gain, by the model's confidence bound (as in Makarova et al., 2022).
#pragma once

#include <sonde/model/model.hpp>
#include <sonde/trial/history.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

// The model must expect no greater gain anywhere. A model can be sure and wrong, so the search must also have gone a
// while without one. The answer is a function of the history, so a resumed run stops where an unbroken one does.
class Convergence {
public:
    Convergence(Task task, double tolerance) : task_(std::move(task)), tolerance_(tolerance) {}

    bool reached(const History& history) {
        // A fit costs as much as many suggestions, so it is made at intervals that grow with the run.
        constexpr std::size_t checks_per_doubling = 16;
        const std::size_t count = history.finished().size();
        const std::size_t stride = std::bit_floor(std::max<std::size_t>(count / checks_per_doubling, 1));
        const std::size_t checkpoint = count - count % stride;
        if (checkpoint != checkpoint_) {
            settled_ = settled(history, checkpoint);
            checkpoint_ = checkpoint;
        }
        return settled_ && trials_to_last_gain(history, count) <= checkpoint;
    }

    void forget() { checkpoint_.reset(); }

private:
    // How many of the first `count` finished trials it took to come within the tolerance of their best.
    std::size_t trials_to_last_gain(const History& history, std::size_t count) const {
        std::vector<double> values;
        for (std::size_t k = 0; k < count; ++k) {
            const Trial& trial = history[history.finished()[k]];
            values.push_back(trial.feasible() ? sign(task_.directions[0]) * trial.value : HUGE_VAL);
        }
        const auto least = std::ranges::min_element(values);
        if (least == values.end() || std::isinf(*least)) return count;
        const auto close = [&](double value) { return value - *least <= tolerance_; };
        return static_cast<std::size_t>(std::ranges::find_if(values, close) - values.begin()) + 1;
    }

    // How far the median of the first feasible values is from `best`.
    static double first_spread(const std::vector<Trial>& trials, double best) {
        constexpr std::size_t first = 10;
        std::vector<double> gaps;
        for (const Trial& trial : trials)
            if (trial.feasible() && gaps.size() < first) gaps.push_back(std::abs(trial.value - best));
        std::ranges::sort(gaps);
        return gaps[gaps.size() / 2];
    }

    bool settled(const History& history, std::size_t count) const {
        const std::size_t last_gain = trials_to_last_gain(history, count);
        // Only a search of this very space shows that nothing is left in it.
        const auto own = [&](std::int64_t id) {
            return !history[id].added && !history[id].former_space && history[id].point.full_fidelity();
        };
        const std::int64_t* const first = history.finished().data();
        const auto waited = static_cast<double>(std::count_if(first + last_gain, first + count, own));
        const auto patience = [](double axes) { return stop_rule::patience + stop_rule::patience_per_axis * axes; };
        const auto before = static_cast<double>(std::count_if(first, first + last_gain, own));
        if (waited < (std::max)(before, patience(1))) return false;
        std::vector<std::int64_t> ids(history.finished().data(), history.finished().data() + count);
        std::ranges::sort(ids);
        std::vector<Trial> trials;
        for (const std::int64_t id : ids) trials.push_back(history[id]);
        const Model model(task_, trials);
        const double needed = patience(static_cast<double>(model.parameters().size()));
        if (waited < needed) return false;
        // A model of the whole space can rule out another basin, but not small gains. A longer wait does that.
        const double spread = first_spread(trials, model.leader().value);
        const bool vouched = model.noise_deviation() <= stop_rule::negligible_noise * spread &&
                             waited >= stop_rule::long_patience * needed;
        const double resolution = vouched ? stop_rule::resolution * spread : 0;
        return model.possible_gain(stop_rule::deviations) <= (std::max)(tolerance_, resolution);
    }

    Task task_;
    double tolerance_;
    std::optional<std::size_t> checkpoint_;  // the number of finished trials that `settled_` speaks of
    bool settled_ = false;
};

}  // namespace sonde::detail
