// The next trial of a run with a fidelity parameter.
//
// The default search runs twice, on a cheap level and at full fidelity, each seeing only its own trials. Promotions
// join the two: they go where the calibrated cheap level promises most. The less that level is trusted, the less it
// gets, until only the search at full fidelity is left.
#pragma once

#include <sonde/model/cheap_level.hpp>
#include <sonde/strategy/auto/levels.hpp>

namespace sonde::detail {

class FidelitySuggestion {
public:
    FidelitySuggestion(const Task& task, const Tuning& tuning, const std::vector<Trial>& trials)
        : task_(task),
          tuning_(tuning),
          log_odds_(noted_trust(trials, tuning)),
          full_(task, tuning, trials, level_at(task.space, 1)),
          cheap_(task, tuning, trials, cheap_level(task.space, trials, tuning)),
          situation_(cheap_.model(), cheap_.history()),
          price_(price()) {}

    std::optional<Proposal> operator()() {
        // The first trial gives the run a result, and the price of the real thing.
        if (full_.history().size() == 0 || price_ > tuning_.dearest_level) return full_.suggest();
        const double trust = 1 / (1 + std::exp(-log_odds_));
        const auto real = static_cast<double>(full_.history().spent());
        std::optional<Proposal> proposal;
        if (spent(true) < std::lerp(tuning_.least_twin_share, 1, trust) * real) proposal = twin();
        if (!proposal && spent(false) < allowance(trust, real)) proposal = cheap_.suggest();
        if (proposal) return proposal;
        calibrate();
        if (!outputs_.empty() && promotion_due()) proposal = promote();
        if (!proposal) proposal = full_.suggest();
        if (!proposal) return std::nullopt;
        Note note = *proposal->note;
        note.trust = noted_logarithm(log_odds_);
        return noted(proposal->point, std::move(note));
    }

private:
    static Proposal noted(Point point, Note note) {
        return {std::move(point), std::make_shared<const Note>(std::move(note))};
    }

    // The cheap level's share goes by the last that was noted, which spares most of its trials a calibration.
    static double noted_trust(const std::vector<Trial>& trials, const Tuning& tuning) {
        for (auto trial = trials.rbegin(); trial != trials.rend(); ++trial)
            if (trial->note && trial->note->trust) return *trial->note->trust;
        return tuning.level_log_odds;
    }
    static Note::Step step_of(const Trial& trial) { return trial.note ? trial.note->step : Note::Step::design; }

    // Of a cheap trial, as a share of a real one. It takes one of the budget too, and a suggestion's time.
    [[nodiscard]] double price() const {
        const std::optional<double> cheap = cheap_.mean_cost(), full = full_.mean_cost();
        const double stated = cheap && full > 0 ? *cheap / *full : tuning_.assumed_price;
        const double of_budget = task_.budget ? tuning_.budget_price / static_cast<double>(*task_.budget) : 0;
        const bool is_cheap = level_at(task_.space, 0).values() != level_at(task_.space, 1).values();
        return is_cheap ? (std::max)({stated, of_budget, tuning_.negligible_level}) : 1;
    }

    // On the cheap level's twins, or on its other trials, in real trials.
    [[nodiscard]] double spent(bool twins) const {
        const std::vector<Trial>& trials = cheap_.history().trials();
        const auto counts = [&](const Trial& one) { return !one.added && (step_of(one) == Note::Step::twin) == twins; };
        return price_ * static_cast<double>(std::ranges::count_if(trials, counts));
    }

    // For the cheap level's own search, in real trials: a head start, and then a share of what they cost.
    [[nodiscard]] double allowance(double trust, double real) {
        double start = tuning_.head_start + tuning_.head_start_per_axis * cheap_.model().axes();
        if (task_.budget)
            start = std::min<double>(start, tuning_.head_start_share * price_ * static_cast<double>(*task_.budget));
        if (const std::optional<double> cost = full_.mean_cost(); task_.cost_limit && cost > 0)
            start = std::min<double>(start, tuning_.head_start_share * *task_.cost_limit / *cost);
        return start + tuning_.cheap_share * trust * real;
    }

    // A real trial's point on the cheap level's chart.
    [[nodiscard]] Vector place(const Point& point) {
        return *cheap_.model().chart().locate(nearest_point(cheap_.model().task().space, point.values()));
    }

    // A promotion goes only where the cheap level is known. Any other real trial needs its twin there.
    [[nodiscard]] bool paired(const Trial& real) const {
        const Trial* twin = cheap_.twin(real.point);
        return twin != nullptr ? twin->done() : step_of(real) == Note::Step::promotion;
    }

    void calibrate() {
        for (const Trial& trial : full_.history().trials())
            if (trial.done() && paired(trial)) real_.push_back(sample_of(trial, task_.directions, place(trial.point)));
        if (real_.empty() || cheap_.model().noises().empty()) return;
        std::ranges::stable_sort(real_, std::mem_fn(&Sample::beats));
        real_.resize(std::min<std::size_t>(
            real_.size(), static_cast<std::size_t>(std::min<double>(
                              tuning_.calibration_rows, tuning_.level_rows * (cheap_.model().axes() + 1)))));
        log_odds_ = tuning_.level_log_odds;
        const Beliefs& cheap = situation_.beliefs();
        const std::size_t objectives = cheap.objectives.size();
        for (std::size_t k = 0; k < real_[0].outputs.size(); ++k) {
            outputs_.push_back(std::make_shared<CalibratedOutput>(
                situation_.surrogates(), k < objectives ? cheap.objectives[k] : cheap.limits[k - objectives].output, k,
                real_, situation_.domain, tuning_));
            log_odds_ += outputs_[k]->log_odds() / static_cast<double>(real_[0].outputs.size());
        }
    }

    // The latest real trial that lacks one.
    std::optional<Proposal> twin() {
        const std::vector<Trial>& trials = full_.history().trials();
        for (auto trial = trials.rbegin(); trial != trials.rend(); ++trial) {
            if (trial->failed() || step_of(*trial) == Note::Step::promotion || cheap_.twin(trial->point) != nullptr)
                continue;
            if (std::optional<Point> point = cheap_.fresh(trial->point))
                return noted(*point, {.step = Note::Step::twin});
        }
        return std::nullopt;
    }

    // Promotions and the full level's own steps take turns, by the trust and by how each has fared of late.
    [[nodiscard]] bool promotion_due() const {
        struct Kind {
            double misses = 1, waited = 1;
        } promoted, own;
        RunningFront front;
        for (const Trial& trial : full_.history().trials()) {
            const bool promotion = step_of(trial) == Note::Step::promotion;
            Kind& kind = promotion ? promoted : own;
            kind.waited = 1;
            ++(promotion ? own : promoted).waited;
            if (!trial.finished()) continue;
            const Sample sample = sample_of(trial, task_.directions);
            const bool progress = !sample.failed() && front.extend(sample, task_.directions.size());
            kind.misses = progress ? 1 : kind.misses + 1;
        }
        const double odds = std::exp(std::min<double>(log_odds_, tuning_.most_level_log_odds));
        return odds * promoted.waited / std::pow(promoted.misses, 2) > own.waited / std::sqrt(own.misses);
    }

    Beliefs calibrated_beliefs() {
        Beliefs made = situation_.beliefs();
        const std::size_t objectives = made.objectives.size();
        std::vector<Vector> reached;
        for (const Sample& sample : real_)
            if (sample.violation == 0) reached.push_back(sample.x);
        for (const std::int64_t id : full_.history().pending()) {
            const Vector x = place(full_.history()[id].point);
            for (const auto& output : outputs_) output->fantasize(x);
            if (outputs_.size() == objectives) reached.push_back(x);
        }
        for (std::size_t k = 0; k < outputs_.size(); ++k) {
            if (k >= objectives) made.limits[k - objectives] = {outputs_[k], outputs_[k]->scale()(0)};
            if (k < objectives) made.objectives[k] = outputs_[k];
            if (k < made.worst_acceptable.size())
                made.worst_acceptable[k] = outputs_[k]->scale()(sign(task_.directions[k]) * task_.worst_acceptable[k]);
        }
        made.set_front(reached);
        return made;
    }

    // Where the doubt at the chosen point is mostly about the cheap level itself, that is tried first.
    std::optional<Proposal> promote() {
        const Chart& chart = cheap_.model().chart();
        Domain domain = situation_.domain;
        domain.accepts = [&](const Vector& x) { return full_.fresh(chart.point(x)).has_value(); };
        const Beliefs beliefs = calibrated_beliefs();
        Random random = situation_.random.stream(full_.history().size());
        Scorer scorer = beliefs.scorer(ImprovementBeyond{0, tuning_.promotion_widening});
        const std::optional<Choice> choice = task_.directions.size() > 1
                                                 ? front_step(beliefs, domain, tuning_, random)
                                                 : search_globally(scorer, domain, beliefs.incumbents, random);
        if (!choice) return std::nullopt;
        const Point point = chart.point(choice->x);
        const auto doubtful = [&](const auto& output) { return output->cheap_share(choice->x) > tuning_.cheap_doubt; };
        if (std::ranges::any_of(outputs_, doubtful) &&
            spent(true) < tuning_.twin_share * static_cast<double>(full_.history().spent() + 1)) {
            situation_.note.step = Note::Step::twin;
            if (std::optional<Point> cheap = cheap_.fresh(point)) return noted(*cheap, situation_.note);
        }
        return noted(*full_.fresh(point), {.step = Note::Step::promotion});
    }

    const Task& task_;
    const Tuning& tuning_;
    double log_odds_;  // that the cheap level helps to predict the real one
    LevelRun full_, cheap_;
    Situation situation_;  // of the cheap level
    double price_;
    std::vector<Sample> real_;  // those that the calibrations rest on, on the cheap level's chart
    std::vector<std::shared_ptr<CalibratedOutput>> outputs_;  // empty until there is a pair
};

}  // namespace sonde::detail
