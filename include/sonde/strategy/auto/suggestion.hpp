// One suggestion of the default search: it reads the history, asks the scheduler for a kind of step, and takes it.
#pragma once

#include <sonde/strategy/auto/blind_steps.hpp>
#include <sonde/strategy/auto/descent_steps.hpp>
#include <sonde/strategy/auto/front_step.hpp>
#include <sonde/strategy/auto/given_step.hpp>
#include <sonde/strategy/auto/global_steps.hpp>
#include <sonde/strategy/auto/local_step.hpp>
#include <sonde/strategy/auto/probe_steps.hpp>
#include <sonde/strategy/auto/replicate_step.hpp>
#include <sonde/strategy/auto/scheduler.hpp>
#include <sonde/strategy/auto/situation.hpp>
#include <sonde/strategy/design.hpp>

namespace sonde::detail {

class Suggestion : Situation {
public:
    Suggestion(RunModel& run, const History& shown, const Standings& standings)
        : Situation(run, shown), standings_(standings) {}

    // A round of screening is finished first, and then the initial design. A step that finds no new point gives way to
    // the next.
    std::optional<Proposal> operator()() {
        const auto noise_of = [this](std::size_t k) { return noise(k); };
        // Residuals show which parameters matter sooner than probes do.
        if (!by_residuals() || !model.relevance().rounds().empty())
            if (std::optional<Proposal> probe = next_probe(model.relevance(), task, history, tuning, noise_of))
                return probe;
        if (informative_trials() < static_cast<double>(design_size()))
            if (std::optional<Proposal> proposal = take(Note::Step::design)) return proposal;
        if (model.noises().empty()) return take(Note::Step::uniform);
        for (const Note::Step step : schedule(standings_, outlook(), tuning)) {
            std::optional<Proposal> proposal = take(step);
            // If a global step finds no new point in the whole space, few are left, and the optimizer draws one.
            if (proposal || (step == Note::Step::global && model.layout() == nullptr)) return proposal;
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] bool by_residuals() const { return history.has_residuals() && model.axes() <= tuning.residual_axes; }

    std::optional<Proposal> take(Note::Step step) {
        if (step == Note::Step::probe) return new_round(model.relevance(), model.best()->id, task, history, tuning);
        std::optional<Point> point;
        if (step == Note::Step::uniform && model.layout() != nullptr) {
            point = fresh_point(task, history);  // which parameters matter is a belief too
        } else if (const std::optional<Vector> x = place(step)) {
            point = model.chart().point(*x);
        }
        if (!point) return std::nullopt;
        note.step = step;
        return Proposal{std::move(*point), std::make_shared<const Note>(std::move(note))};
    }

    std::optional<Vector> place(Note::Step step) {
        switch (step) {
            case Note::Step::design:
                return design();
            case Note::Step::global:
            case Note::Step::flank:
                return explore(step);
            case Note::Step::local:
                return refine();
            case Note::Step::gauss_newton:
                return descent_from(*model.best(), 0, *this);
            case Note::Step::restart:
                return restart_step(*this);
            case Note::Step::replicate:
                return replicate_step(surrogates(), model.replicates(), domain);
            case Note::Step::mutation:
                return mutation_step(model.best()->x, domain, tuning, random);
            default:
                return uniform_step(model.observations(), domain, random, costs().get());
        }
    }

    // Probes take only two values of each parameter, so they teach a model less than their number. A point that
    // the user gave five times shows no more of the slopes than once.
    [[nodiscard]] double informative_trials() const {
        const auto probes = static_cast<double>(standings_[Note::Step::probe].asked);
        const double places =
            static_cast<double>(model.observations().size()) - static_cast<double>(model.replicates().given());
        return std::max<double>(places - probes, 0) +
               std::min<double>(probes, tuning.design_probe_credit * model.axes());
    }

    // Whether the user gave a few points, from which the search sets out.
    [[nodiscard]] bool started() const { return standings_.given > 0 && standings_.given / 2 <= task.space.size(); }

    Outlook outlook() {
        Outlook outlook{.refinement = refinement()};
        const bool late = task.budget && static_cast<double>(history.spent()) >
                                             tuning.urgent_budget * static_cast<double>(*task.budget);
        for (std::size_t k = 0; k < model.noises().size() && model.repeatable(); ++k) {
            const double chance = model.noises()[k].chance;
            if (chance == 1) continue;
            outlook.noise_odds = std::max<double>(outlook.noise_odds, chance / (1 - chance));
            if (late && chance == NoiseBelief::untested) outlook.noise_urgent = true;
            if (chance >= tuning.reported_chance && std::sqrt(surrogates()[k].nugget()) > tuning.urgent_nugget)
                outlook.noise_urgent = true;
        }
        outlook.has_idle = model.layout() != nullptr && total_size(model.relevance().found()) < task.space.size();
        if (by_residuals()) outlook.patience = descent_patience(*this);
        return outlook;
    }

    // The trials that it takes to choose a basin. Those that were chosen side by side say less.
    [[nodiscard]] double opening_size() const {
        return tuning.local_base + tuning.local_per_axis * std::min<double>(model.axes(), tuning.design_most) +
               (1 + tuning.local_per_pending) * static_cast<double>(model.observations().pending.size());
    }

    [[nodiscard]] bool opening() const { return !started() && informative_trials() < opening_size(); }

    std::optional<Note::Step> refinement() {
        if (task.directions.size() > 1 || opening()) return std::nullopt;
        if (std::log(noise(0) / tuning.flank_noise) > standings_.log_scale) return Note::Step::flank;
        // Under a noisy constraint the best reading is a lucky one beyond the edge, and no centre for a local step.
        for (std::size_t k = 1; k < model.noises().size(); ++k)
            if (model.noises()[k].certain() && std::sqrt(surrogates()[k].nugget()) > tuning.flank_noise)
                return std::nullopt;
        return domain.has_fine_axis() ? std::optional(Note::Step::local) : std::nullopt;
    }

    std::optional<Vector> design() {
        const bool nearby = started() && !model.noises().empty();
        const Design design(design_size(), nearby ? 1 : tuning.design_spread, Random(task.seed).stream(0), tuning);
        return design.point(static_cast<Index>(informative_trials()),
                            nearby ? domain.around(model.best()->x, tuning.near_incumbent) : domain, random);
    }

    std::optional<Vector> explore(Note::Step step) {
        // Once only the last digits of the incumbent's basin are left, a step looks for another basin.
        const bool spent = standings_[Note::Step::local].promise < tuning.spent_promise;
        const auto period =
            static_cast<std::int64_t>(started() ? tuning.started_anywhere_period : tuning.anywhere_period);
        const bool roams = (standings_[step].asked + 1) % period == 0;
        const bool anywhere =
            roams || spent || costs() || task.directions.size() > 1 ||
            (!started() && random.uniform() < tuning.wall_trust * wall_share(domain, beliefs().incumbents[0], tuning));
        const ImprovementBeyond improvement{spent ? tuning.spent_margin : 0, widening(roams)};
        Domain open = domain;
        open.accepts = [&](const Vector& x) {
            return !crowds_pending(x) && !surrogates().near_failure(x) && domain.accepts(x);
        };
        const auto search = [&](const Domain& within) {
            if (task.directions.size() > 1) return front_step(beliefs(), within, tuning, random);
            if (step == Note::Step::flank) return flank_step(beliefs(), within, tuning, random);
            return improvement_step(beliefs(), within, improvement, tuning, random);
        };
        const auto hopeless = [&](const std::optional<Choice>& choice) {
            return choice && step == Note::Step::global && choice->score < tuning.hopeless_log_gain;
        };
        std::optional<Choice> choice =
            search(anywhere ? open : likely_region(open, beliefs().incumbents[0], started(), tuning));
        if (hopeless(choice) && !anywhere) choice = search(open);
        // Where the model is sure that nothing is to be gained, a trial can only pay if the model is wrong.
        if (hopeless(choice))
            if (std::optional<Vector> blind = uniform_step(model.observations(), open, random, costs().get()))
                return blind;
        return place_of(choice ? std::move(choice) : search(domain));
    }

    // Steps that are all alike creep up the first slope that they meet. So in the opening, one that roams is bold,
    // if the budget leaves as many trials again to make use of what it finds.
    [[nodiscard]] double widening(bool roams) const {
        if (model.noises()[0].certain()) return 1;
        const bool bold =
            roams && opening() && (!task.budget || static_cast<double>(*task.budget) >= 2 * opening_size());
        return optimism(model.axes(), static_cast<double>(model.observations().size()), tuning) *
               (bold ? tuning.boldness : 1);
    }

    // A model that is sure of the optimum would otherwise put every worker on it.
    [[nodiscard]] bool crowds_pending(const Vector& x) const {
        const std::vector<Vector>& pending = model.observations().pending;
        const auto close = [&](const Vector& other) {
            return std::sqrt(squared_distance(x, other)) < tuning.pending_distance;
        };
        return !model.noises()[0].certain() && std::ranges::any_of(pending, close);
    }

    std::optional<Vector> refine() {
        Frame frame = model.frame();
        const Beliefs nearby = model.local(frame, note);
        note.frame = reshaped(frame, *nearby.objectives[0], domain, tuning);
        std::optional<Choice> choice = local_step(nearby, frame, domain, tuning, random);
        if (choice && !nearby.front.empty()) note.log_gain = noted_logarithm(choice->score + nearby.log_unit);
        return place_of(std::move(choice));
    }

    const Standings& standings_;
};

// `model` has read the history.
inline std::optional<Proposal> suggestion(RunModel& model, TrackRecord& record, const History& history,
                                          const Given& given) {
    if (lacks_incumbent(model, given)) return GivenSuggestion(model, history, given)();
    const Standings standings = record.read(history, model.task(), model.tuning());
    return Suggestion(model, history, standings)();
}

}  // namespace sonde::detail
