// A result in a few aligned lines.
#pragma once

#include <sonde/run/result.hpp>

namespace sonde {
namespace detail {

class Summary {
public:
    explicit Summary(const Result& result) {
        const Conditions conditions(result.trials);
        if (conditions.vary()) {
            add("conditions", {conditions.text(), " (the latest; other trials had others)"});
            add_answer(part_under(conditions, result), "best of those");
        } else {
            add_answer(result, "best value");
        }
        add_counts(result);
        add("stopped", {describe(result.stop_reason), result.stop_message.empty() ? "" : ": ", result.stop_message});
        if (conditions.vary()) {
            add("hint",
                {"trials under different conditions don't compare: use ",
                 result.task.directions.size() == 1 ? conditions.call() : "model(objective).best_given(conditions)"});
        } else if (result.feasible() && known_to_be_noisy(result)) {
            add("hint", {"the values are noisy, so the best were partly luck: use ",
                         result.task.directions.size() == 1 ? "recommended()" : "recommended_front()"});
        }
        if (failing(result.trials)) {
            add("hint", {"if the points are not at fault, Optimizer::retract_failed() gives back the budget of the ",
                         "failures"});
        }
    }

    std::string text() const {
        std::size_t widest = 0;
        for (const std::string& name : names_) widest = (std::max)(widest, width(name));
        std::string all;
        for (std::size_t i = 0; i < names_.size(); ++i)
            all = joined({all, names_[i], std::string(widest + 2 - width(names_[i]), ' '), values_[i], "\n"});
        return all;
    }

private:
    static constexpr int digits = 8;

    // In characters of UTF-8.
    static std::size_t width(const std::string& name) {
        return static_cast<std::size_t>(std::ranges::count_if(name, [](char c) { return (c & 0xC0) != 0x80; }));
    }

    static const char* aim(Direction direction) { return direction == minimize ? "minimized" : "maximized"; }

    void add(std::string_view name, Pieces value) {
        const std::string lines = joined(value);
        names_.push_back(std::string(name));
        values_.push_back(lines.substr(0, lines.find_first_of("\r\n")));
    }

    static Result part_under(const Conditions& conditions, Result result) {
        std::erase_if(result.trials, [&](const Trial& trial) { return !conditions.shared_by(trial); });
        return result;
    }

    void add_answer(const Result& result, std::string_view name) {
        if (!result.feasible()) {
            const auto real = [](const Trial& trial) { return trial.done() && trial.point.full_fidelity(); };
            add(name,
                {std::ranges::any_of(result.trials, real) ? "none: no trial is feasible" : "none: no trial succeeded",
                 result.task.space.fidelities().empty() ? "" : " at full fidelity"});
            if (const Trial* nearest = nearest_to_feasible(result.trials)) add_nearest(*nearest);
        } else if (result.task.directions.size() == 1) {
            const Trial best = result.best();
            add_best(name, best, result.task.directions.front());
            add_rival(best, result.trials);
            add_moved_limits(best, result.trials);
        } else {
            add_front(result.pareto_front(), result.task.directions);
        }
    }

    void add_best(std::string_view name, const Trial& best, Direction direction) {
        add(name, {rounded_text(best.value, digits), " (", aim(direction), ", trial ", best.id, ")"});
        add_point(best.point);
        const std::vector<double> unnamed = unnamed_constraints(best);
        const auto excess = [&](std::int64_t k) { return rounded_text(unnamed[static_cast<std::size_t>(k)], 4); };
        if (!unnamed.empty()) add("constraints", {listing(std::ssize(unnamed), excess)});
        for (const Limit& limit : best.limits) add(limit.name, {reading_text(limit)});
        for (const Metric& metric : best.metrics) add(metric.name, {rounded_text(metric.value, digits)});
    }

    void add_point(const Point& point) {
        for (const std::int64_t i : shown_parameters(point))
            add(joined({"  ", point.space().name(i)}), {point.label(i)});
        if (point.size() > shown_limit) add("  ...", {point.size(), " parameters in all"});
    }

    static std::string reading_text(const Limit& limit) {
        return joined({rounded_text(limit.value, digits), " (", bounds_text(limit), ")"});
    }

    void add_nearest(const Trial& nearest) {
        add("nearest", {"trial ", nearest.id});
        add_point(nearest.point);
        for (const Limit& limit : all_limits(nearest))
            if (!limit.holds()) add("blocked by", {limit.name, " = ", reading_text(limit)});
    }

    // An earlier result that was added again with another value may be a second reading, or a mended typo.
    void add_rival(const Trial& best, const std::vector<Trial>& trials) {
        for (const Trial& trial : trials) {
            if (!best.added || !trial.added || !trial.done() || trial.value == best.value || trial.point != best.point)
                continue;
            return add("same settings", {"trial ", trial.id, " read ", rounded_text(trial.value, digits),
                                         "; if either is a typo, retract() it"});
        }
    }

    // Bounds that kept changing were taken for computed ones, though a person may have set them.
    void add_moved_limits(const Trial& best, const std::vector<Trial>& trials) {
        const Trial& latest = *std::find_if(trials.rbegin(), trials.rend(), std::mem_fn(&Trial::done));
        for (Limit limit : latest.limits) {
            limit.value = best.reading(limit.name);
            if (limit.holds()) continue;
            add("changed limit",
                {"the latest trial needs ", limit.name, " ", bounds_text(limit), ", which the best doesn't meet; ",
                 "bounds are taken as computed for each trial, so correct() any that were a typo"});
        }
    }

    // Without fitting a model. The search takes flank steps only once it has seen noise.
    static bool known_to_be_noisy(const Result& result) {
        const auto shows = [](const Trial& trial) {
            return trial.deviation > 0 || (trial.note && trial.note->step == Note::Step::flank);
        };
        return result.task.noise.declared() || std::ranges::any_of(result.trials, shows);
    }

    // Whether the last few evaluations all failed, as they do when something else than their points is wrong.
    static bool failing(const std::vector<Trial>& trials) {
        constexpr std::int64_t streak = 5;
        std::int64_t failures = 0;
        for (const Trial& trial : trials)
            if (!trial.added && trial.finished()) failures = trial.failed() ? failures + 1 : 0;
        return failures >= streak;
    }

    void add_front(const std::vector<Trial>& front, const std::vector<Direction>& directions) {
        add("Pareto front", {front.size(), front.size() == 1 ? " trial" : " trials"});
        for (std::size_t k = 0; k < directions.size(); ++k) {
            double low = front.front().values[k], high = low;
            for (const Trial& trial : front) {
                low = (std::min)(low, trial.values[k]);
                high = (std::max)(high, trial.values[k]);
            }
            add(joined({"  objective ", k}),
                {rounded_text(low, digits), " to ", rounded_text(high, digits), " (", aim(directions[k]), ")"});
        }
    }

    void add_counts(const Result& result) {
        std::int64_t added = 0, infeasible = 0, outside = 0, cheap = 0, diverged = 0;
        const Trial* failure = nullptr;
        for (const Trial& trial : result.trials) {
            if (trial.added && trial.finished()) ++added;
            if (trial.outside && trial.counts()) ++outside;
            if (trial.eligible() && !trial.feasible()) ++infeasible;
            if (trial.diverged()) ++diverged;
            if (trial.finished() && !trial.point.full_fidelity()) ++cheap;
            if (trial.failed() && !failure) failure = &trial;
        }
        const std::int64_t failed = result.count(Trial::Status::failed), pending = result.count(Trial::Status::pending);
        const std::int64_t stopped = result.count(Trial::Status::stopped);
        add("evaluations", {result.count(Trial::Status::done) + failed + stopped - added});
        if (stopped > 0)
            add("stopped early", {stopped, diverged > 0 ? joined({", of which ", diverged, " reported NaN"}) : ""});
        if (cheap > 0) add("below full fidelity", {cheap});
        if (result.cost() > 0) add("cost", {rounded_text(result.cost(), digits)});
        if (added > 0) add("earlier results", {added});
        if (pending > 0) add("pending", {pending});
        if (infeasible > 0) add("infeasible", {infeasible});
        if (const auto rejudged = std::ranges::count_if(result.trials, std::mem_fn(&Trial::rejudged)))
            add("judged anew", {rejudged, ", by the latest bounds of a limit that has moved"});
        if (outside > 0) add("outside the space", {outside});
        if (const std::int64_t retracted = result.count(Trial::Status::retracted)) add("retracted", {retracted});
        add("failures", {failed, failure ? joined({", the first with: ", failure->error}) : ""});
    }

    std::vector<std::string> names_, values_;  // of the rows
};

}  // namespace detail

SONDE_ENTRY std::ostream& operator<<(std::ostream& out, const Result& result);

#if SONDE_DEFINES_ENTRIES
std::ostream& operator<<(std::ostream& out, const Result& result) { return out << detail::Summary(result).text(); }
#endif

}  // namespace sonde
