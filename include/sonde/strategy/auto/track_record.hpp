// How each kind of step has fared, read from a history and its notes.
#pragma once

#include <array>
#include <sonde/model/observations.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

template <class Value>
struct ByStep {
    std::array<Value, static_cast<std::size_t>(Note::Step::replacement) + 1> all{};

    Value& operator[](Note::Step step) { return all[static_cast<std::size_t>(step)]; }
    const Value& operator[](Note::Step step) const { return all[static_cast<std::size_t>(step)]; }
};

struct Standing {
    std::int64_t asked = 0;
    std::int64_t waited = 1;  // trials since it was last asked, or since the initial design, counted from 1
    bool pending = false;
    double misses = 0;   // trials in a row that made no progress
    double promise = 1;  // its latest expected improvement, as a share of the scale
};

struct Standings : ByStep<Standing> {
    double stall = 0;        // trials since the last clear progress
    double log_scale = 0;    // the logarithm of how far a good one of the first values is above the best so far
    std::int64_t given = 0;  // trials that came before the search's first
};

// The front of the trials with the least violation, as they come in.
class RunningFront {
public:
    // Takes a trial that has not failed. Returns whether it is nearer to feasible than any before, or as near and
    // not dominated.
    bool extend(const Sample& sample, std::size_t objectives) {
        if (sample.violation > violation_) return false;
        if (sample.violation < violation_) front_.clear();
        violation_ = sample.violation;
        std::vector<double> values(sample.outputs.data(), sample.outputs.data() + objectives);
        const auto covers = [](const std::vector<double>& a, const std::vector<double>& b) {
            return std::equal(a.begin(), a.end(), b.begin(), std::less_equal<>());
        };
        if (std::ranges::any_of(front_, [&](const auto& other) { return covers(other, values); })) return false;
        std::erase_if(front_, [&](const auto& other) { return covers(values, other); });
        front_.push_back(std::move(values));
        return true;
    }

private:
    std::vector<std::vector<double>> front_;
    double violation_ = std::numeric_limits<double>::infinity();
};

class TrackRecord {
public:
    // Costs O(1) a new trial.
    Standings read(const History& history, const Task& task, const Tuning& tuning) {
        for (; size_ < history.size(); ++size_) notice_ask(history[size_].note.get());
        for (; finished_ < history.finished().size(); ++finished_) {
            const Trial& trial = history[history.finished()[finished_]];
            squares_ = squares_ || !trial.residuals.empty();
            // A step that aimed at other bounds says nothing of how its kind fares under the present ones.
            const Note* const note = trial.rejudged ? nullptr : trial.note.get();
            notice_result(sample_of(trial, task.directions), note, task.directions.size(), tuning);
        }
        ByStep<const Note*> pending;
        for (const std::int64_t id : history.pending())
            if (const Note* note = history[id].note.get(); note != nullptr && history.expected(id))
                pending[note->step] = note;

        Standings standings{{}, stall_, log_scale(), given_};
        for (std::size_t i = 0; i < standings.all.size(); ++i) {
            const Kind& kind = kinds_.all[i];
            // Each pending step leaves less for the next of its kind.
            const double log_gain =
                pending.all[i] != nullptr ? pending.all[i]->log_gain.value_or(kind.log_gain) : kind.log_gain;
            standings.all[i] = {kind.asked, size_ - std::max<std::int64_t>(kind.last, opened_),
                                pending.all[i] != nullptr, kind.misses,
                                std::exp(std::min<double>(log_gain - log_unit(static_cast<Note::Step>(i)), 0))};
        }
        return standings;
    }

private:
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    struct Kind {
        std::int64_t asked = 0;
        std::int64_t last = -1;
        double misses = 0;
        double log_gain = infinity;
    };

    static double log_difference(double high, double low) { return std::log(std::min<double>(high - low, 1e308)); }

    [[nodiscard]] double log_scale() const {
        for (std::size_t i = (first_.size() + 1) / 4; i < first_.size(); ++i)
            if (first_[i] > least_) return log_difference(first_[i], least_);
        return 0;
    }

    // Of a step's noted gain.
    [[nodiscard]] double log_unit(Note::Step step) const { return step == Note::Step::gauss_newton ? 0 : log_scale(); }

    void notice_ask(const Note* note) {
        if (note == nullptr && given_ == size_) opened_ = given_++;
        if (note == nullptr) return;
        if (note->step == Note::Step::design) opened_ = size_;
        ++kinds_[note->step].asked;
        kinds_[note->step].last = size_;
    }

    // Last digits are progress only for a local step. Anything more is clear progress.
    void notice_result(const Sample& sample, const Note* note, std::size_t objectives, const Tuning& tuning) {
        constexpr std::size_t scale_trials = 8;
        const bool local = note != nullptr && note->step == Note::Step::local;
        bool progress = false, clear = false;
        if (!sample.failed()) {
            const double value = sample.outputs[0];
            if (first_.size() < scale_trials && !local) first_.insert(std::ranges::upper_bound(first_, value), value);
            // A tie teaches a model nothing of where to go.
            if (value == least_ && objectives == 1) stall_ += tuning.tie_stall;
            clear = progress = front_.extend(sample, objectives);
            if (progress && objectives == 1)
                clear = notice_best(value, note != nullptr ? note->step : Note::Step::design, tuning);
        }
        stall_ = clear || note == nullptr ? 0 : stall_ + 1;
        if (note == nullptr) return;
        Kind& kind = kinds_[note->step];
        kind.misses = (local ? progress : clear) ? 0 : kind.misses + 1;
        // One poor fit can promise nothing, so a promise falls by stages.
        const double least = std::min<double>(kind.log_gain, log_unit(note->step)) - std::log(tuning.promise_fall);
        if (note->log_gain) kind.log_gain = std::max<double>(*note->log_gain, least);
    }

    // Returns whether the gain is clear. Another kind's best may lie in a basin that local steps have yet to refine.
    // A sum of squares falls by decades, so there a gain is measured against the sum itself.
    bool notice_best(double value, Note::Step step, const Tuning& tuning) {
        const double log_gain = value < least_ ? log_difference(least_, value) : infinity;
        least_ = value;
        const bool clear = squares_ ? log_gain > std::log(tuning.residual_progress * value)
                                    : log_gain > log_scale() + std::log(tuning.least_progress);
        if (clear && step != Note::Step::gauss_newton) {
            kinds_[Note::Step::gauss_newton].log_gain = infinity;
            kinds_[Note::Step::gauss_newton].misses = 0;
        }
        if (step == Note::Step::local) return clear;
        Kind& refiner = kinds_[Note::Step::local];
        refiner.log_gain = std::max<double>(refiner.log_gain, log_gain);
        if (clear) refiner.misses = 0;
        return clear;
    }

    ByStep<Kind> kinds_;
    std::vector<double> first_;  // values of the first objective, in order of size
    RunningFront front_;
    double least_ = infinity;  // with one objective, the incumbent's value
    double stall_ = 0;
    bool squares_ = false;  // the values are sums of squared residuals
    std::int64_t size_ = 0, given_ = 0;
    std::int64_t opened_ = -1;  // the last trial that was given, or of the initial design
    std::size_t finished_ = 0;
};

}  // namespace sonde::detail
