// The bounds by which a run judges each named limit.
#pragma once

#include <map>
#include <sonde/trial/trial.hpp>

namespace sonde::detail {

// Each outcome states its limits' bounds. The latest hold for every trial, unless the program computes them for each:
// then each trial keeps its own. The events alone say which, so a journal needs no word of it.
class LimitBounds {
public:
    // All tells from now on come from one function, so bounds that differ among them are computed.
    void expect_one_objective() { one_objective_ = true; }

    // An event as it was given. Returns whether the rule for the other trials has changed.
    bool notice(const Trial& event) {
        if (event.mend == Trial::Mend::amendment) return false;
        std::map<std::string, std::optional<Range>> before;
        if (event.mend != Trial::Mend::none) {
            for (auto& [name, statements] : by_name_) {
                before[name] = statements.common();
                statements.withdraw(event.id);
            }
        }
        for (const Limit& limit : event.limits) {
            Statements& statements = by_name_[limit.name];
            before.try_emplace(limit.name, statements.common());
            const bool evaluated = one_objective_ && !event.added && event.mend == Trial::Mend::none;
            statements.add(event.id, {limit.low, limit.high}, evaluated);
        }
        return std::ranges::any_of(before,
                                   [&](const auto& one) { return by_name_.at(one.first).common() != one.second; });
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
        [[nodiscard]] Range of(std::int64_t id) const { return by_turn_.at(turns_.at(id)); }

        // Empty if each trial has its own.
        [[nodiscard]] std::optional<Range> common() const {
            return by_turn_.empty() || computed_ || restless_ ? std::nullopt : std::optional(by_turn_.rbegin()->second);
        }

        void add(std::int64_t id, const Range& range, bool evaluated) {
            if (evaluated) computed_ = std::exchange(evaluated_, range).value_or(range) != range || computed_;
            const bool moved = !by_turn_.empty() && by_turn_.rbegin()->second != range;
            by_turn_[turns_[id] = next_turn_++] = range;
            if (moved) review();
        }

        void withdraw(std::int64_t id) {
            const auto entry = turns_.extract(id);
            if (entry) by_turn_.erase(entry.mapped());
            if (entry && varied_) review();
        }

    private:
        // Bounds that a person sets last a while. Computed ones often last for one trial, which a person may try once,
        // but hardly to go straight back.
        void review() {
            int fleeting = 0;
            std::int64_t lasted = 0;
            std::optional<Range> last, former;
            restless_ = false;
            for (auto entry = by_turn_.begin(); entry != by_turn_.end() && !restless_; ++entry, ++lasted) {
                const Range& range = entry->second;
                if (last == range) continue;
                restless_ = std::exchange(lasted, 0) == 1 && (++fleeting == 2 || former == range);
                former = std::exchange(last, range);
            }
            varied_ = true;
        }

        std::map<std::int64_t, Range> by_turn_;
        std::map<std::int64_t, std::int64_t> turns_;  // by id
        std::int64_t next_turn_ = 0;
        std::optional<Range> evaluated_;  // the latest from the one objective
        bool computed_ = false;           // it has given two
        bool restless_ = false;           // they change as computed ones do
        bool varied_ = false;             // they have changed at all
    };

    std::map<std::string, Statements> by_name_;
    bool one_objective_ = false;
};

}  // namespace sonde::detail
