// The bounds by which a run judges each named limit.
#pragma once

#include <map>
#include <sonde/trial/trial.hpp>

namespace sonde::detail {

// Each outcome states its limits' bounds. The latest hold for every trial, unless the program computes them for each:
// then each trial keeps its own. The events alone say which, so a journal reads as its run went.
class LimitBounds {
public:
    // All tells from now on come from one function, so bounds that differ among them are computed.
    void expect_one_objective() { evaluated_.emplace(); }

    // Names, in a tell that is about to be entered, the limits that it shows to be computed.
    [[nodiscard]] Trial marked(Trial tell) {
        for (const Limit& limit : tell.limits) {
            const Range range(limit.low, limit.high);
            if (evaluated_ && evaluated_->try_emplace(limit.name, range).first->second != range)
                tell.computed_limits.push_back(limit.name);
        }
        return tell;
    }

    // An event as it was given. Returns whether the rule for the other trials has changed.
    bool notice(const Trial& event) {
        if (event.mend == Trial::Mend::amendment) return false;
        for (const Limit& limit : event.limits) by_name_.try_emplace(limit.name);
        bool moved = false;
        for (auto& [name, statements] : by_name_) {
            const std::optional<Range> before = statements.common();
            const auto limit = std::ranges::find(event.limits, name, &Limit::name);
            if (limit == event.limits.end()) statements.withdraw(event.id);
            if (limit != event.limits.end()) statements.state(event.id, {limit->low, limit->high});
            statements.computed = statements.computed || std::ranges::count(event.computed_limits, name) > 0;
            moved = moved || statements.common() != before;
        }
        return moved;
    }

    // A done trial's limits, with the bounds that its outcome stated.
    [[nodiscard]] std::vector<Limit> stated(const Trial& trial) const {
        std::vector<Limit> limits = trial.limits;
        for (Limit& limit : limits) std::tie(limit.low, limit.high) = by_name_.at(limit.name).of(trial.id);
        return limits;
    }

    // Gives a trial the bounds that now hold for it. Returns whether it had others.
    bool judge(Trial& trial) const {
        bool changed = false;
        trial.rejudged = false;
        for (Limit& limit : trial.limits) {
            const Statements& statements = by_name_.at(limit.name);
            const Range range = statements.common().value_or(statements.of(trial.id));
            trial.rejudged = trial.rejudged || range != statements.of(trial.id);
            changed = changed || range != Range(limit.low, limit.high);
            std::tie(limit.low, limit.high) = range;
        }
        if (!changed) return false;
        trial.constraints = unnamed_constraints(trial);
        for (const Limit& limit : trial.limits)
            for (const double excess : excesses(limit)) trial.constraints.push_back(excess);
        return true;
    }

private:
    using Range = std::pair<double, double>;

    // What the done trials say of one limit.
    class Statements {
    public:
        bool computed = false;  // one objective has given two different bounds

        [[nodiscard]] Range of(std::int64_t id) const { return own_.at(id); }

        // Empty if each trial has its own.
        [[nodiscard]] std::optional<Range> common() const {
            const bool restless = erratic_ || (changes_ > 1 && 2 * changes_ > std::ssize(course_));
            return course_.empty() || computed || restless ? std::nullopt : std::optional(course_.rbegin()->second);
        }

        void state(std::int64_t id, const Range& range) {
            if (own_.contains(id)) return correct(id, range);
            own_[id] = range;
            extend_course(places_[id] = {id, 0}, range);
        }

        void withdraw(std::int64_t id) {
            if (own_.erase(id) == 0) return;
            course_.erase(places_.extract(id).mapped());
            if (changes_ > 0) review();
        }

    private:
        // By id, so that a result that comes late doesn't bring its old bounds back; then by turn of correction.
        using Place = std::pair<std::int64_t, std::int64_t>;

        // It moves the limit only if it is of the latest trial, or brings bounds that are new to the run.
        void correct(std::int64_t id, const Range& range) {
            if (own_.at(id) == range) return;
            const bool was_latest = !course_.empty() && course_.rbegin()->first == places_.at(id);
            const auto same = [&](const auto& entry) { return entry.second == range; };
            const bool moves = was_latest || std::ranges::none_of(course_, same);
            const Place place{course_.empty() ? id : course_.rbegin()->first.first, ++corrections_};
            withdraw(id);
            own_[id] = range;
            places_[id] = place;
            if (moves) extend_course(place, range);
        }

        void extend_course(const Place& place, const Range& range) {
            const bool goes_on = course_.empty() || (course_.rbegin()->second == range &&
                                                     (changes_ == 0 || course_.rbegin()->first < place));
            course_[place] = range;
            if (!goes_on) review();
        }

        // Bounds that a person sets last a while, and seldom come back. Computed ones change with most trials, or go
        // back and forth.
        void review() {
            constexpr std::int64_t enough_changes = 64;
            std::int64_t returns = 0, lasted = 0;
            std::vector<Range> seen;
            changes_ = 0;
            erratic_ = false;
            for (auto entry = course_.begin(); entry != course_.end() && !erratic_; ++entry, ++lasted) {
                if (!seen.empty() && seen.back() == entry->second) continue;
                const bool straight_back = lasted == 1 && seen.size() > 1 && seen[seen.size() - 2] == entry->second;
                changes_ += seen.empty() ? 0 : 1;
                returns += std::ranges::count(seen, entry->second) > 0 ? 1 : 0;
                erratic_ = straight_back || returns > 2 || changes_ == enough_changes;
                seen.push_back(entry->second);
                lasted = 0;
            }
        }

        std::map<std::int64_t, Range> own_;  // by id
        std::map<std::int64_t, Place> places_;
        std::map<Place, Range> course_;  // how the limit has moved
        std::int64_t corrections_ = 0;
        std::int64_t changes_ = 0;  // along the course
        bool erratic_ = false;      // it goes back and forth
    };

    std::map<std::string, Statements> by_name_;
    std::optional<std::map<std::string, Range>> evaluated_;  // the first bounds from the one objective, if there is one
};

}  // namespace sonde::detail
