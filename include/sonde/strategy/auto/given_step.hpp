// One suggestion where no trial can serve as the incumbent: under given conditions, or while all lie outside the space.
//
// It seeks the most expected improvement over the model's own best point there (a plug-in incumbent), so every trial
// teaches it, whatever its conditions were.
#pragma once

#include <sonde/model/best_point.hpp>
#include <sonde/strategy/auto/blind_steps.hpp>
#include <sonde/strategy/auto/front_step.hpp>
#include <sonde/strategy/auto/global_steps.hpp>
#include <sonde/strategy/auto/situation.hpp>
#include <sonde/strategy/design.hpp>
#include <sonde/strategy/noted_search.hpp>

namespace sonde::detail {

inline bool lacks_incumbent(const RunModel& model, const Given& given) {
    return !given.empty() || (model.best() != nullptr && model.best()->outside());
}

class GivenSuggestion : Situation {
public:
    GivenSuggestion(RunModel& run, const History& shown, const Given& given)
        : Situation(run, shown), given_(given), region_(under_conditions(run.domain(), run, given)) {
        if (!task.space.constrained()) return;
        Task narrowed = task;
        if (!given.empty()) narrowed.space = given.pinned_space();
        region_.draw = [this, narrowed](Vector& x, Random& source) {
            const std::optional<Point> drawn = draw_allowed(narrowed, history, source);
            if (drawn) x = *model.chart().locate(nearest_point(task.space, drawn->values()));
            return drawn.has_value();
        };
    }

    std::optional<Proposal> operator()() {
        Domain fresh = region_;
        fresh.accepts = [this](const Vector& x) {
            const std::optional<Point> point = point_of(x);
            return point && admissible(*point, task, history);
        };
        const std::optional<Vector> x = place(fresh);
        const std::optional<Point> point = x ? point_of(*x) : std::nullopt;
        if (!point) return std::nullopt;
        return Proposal{*point, std::make_shared<const Note>(std::move(note))};
    }

private:
    static constexpr std::int64_t uniform_period = 25;  // one step in so many asks no model, so no wrong belief lasts
    static constexpr Index scattered = 128;             // candidates for the incumbent, besides the trials

    [[nodiscard]] std::optional<Point> point_of(const Vector& x) const {
        return given_.imposed_on(model.chart().point(x));
    }

    std::optional<Vector> place(const Domain& fresh) {
        const Index size = design_size();
        if (const Index count = model.observations().size(); count < size) {
            note.step = Note::Step::design;
            return Design(size, tuning.design_spread, Random(task.seed).stream(0), tuning).point(count, fresh, random);
        }
        if (model.noises().empty() || history.size() % uniform_period == 0) {
            note.step = Note::Step::uniform;
            return uniform_step(model.observations(), fresh, random);
        }
        note.step = Note::Step::global;
        const Beliefs there = beliefs_in_region();
        if (there.incumbents.empty()) return std::nullopt;
        if (task.directions.size() > 1) return place_of(front_step(there, fresh, tuning, random));
        return place_of(improvement_step(there, fresh, {}, tuning, random));
    }

    // With the model's best points in the region in place of the best trials.
    Beliefs beliefs_in_region() {
        Beliefs there = beliefs();
        const Beliefs means = bounded(there, 0, 0);
        const Candidates candidates = candidates_in(region_, surrogates().rows(), scattered, random);
        std::vector<Vector> points;
        for (std::size_t k = 0; k < there.objectives.size(); ++k)
            if (auto x = least_mean(means, k, region_, candidates, effort::starts, random)) points.push_back(*x);
        there.incumbents = points;
        for (Index i = 0; there.objectives.size() > 1 && i < candidates.size(); ++i)
            candidates.read(i, points.emplace_back());
        std::erase_if(points, [&](const Vector& x) { return !seems_feasible(means, x); });
        if (!points.empty()) there.incumbents.clear();
        there.set_front(points);
        return there;
    }

    const Given& given_;
    Domain region_;
};

}  // namespace sonde::detail
