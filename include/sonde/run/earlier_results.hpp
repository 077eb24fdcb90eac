// Tells the earlier results that a run already holds from those that are new, or that contradict it.
#pragma once

#include <sonde/numerics/digits.hpp>
#include <sonde/trial/history.hpp>

namespace sonde::detail {

// A program gives its earlier results again each time that it resumes. Each added trial answers for one of them, in its
// present state or in any that it had before it was mended.
class EarlierResults {
public:
    EarlierResults() = default;
    explicit EarlierResults(const History& history) : unclaimed_(history.trials().size()) {
        for (const Trial& trial : history.trials()) {
            if (!trial.added) continue;
            unclaimed_[static_cast<std::size_t>(trial.id)] = true;
            by_point_.emplace(trial.point.fingerprint(), trial.id);
            const auto index = [&](const Trial& state) {
                by_value_.emplace(value_of(state), trial.id);
                by_result_.emplace(key(state), trial.id);
            };
            index(trial);
            std::ranges::for_each(history.superseded(trial.id), index);
        }
    }

    // Whether a result that is said to be trial `id` of some run is that trial of this one, as in its own export.
    static bool is_own(const Trial& result, std::int64_t id, const History& history) {
        if (id < 0 || id >= history.size() || history[id].added) return false;
        return ever(history, id, [&](const Trial& state) {
            return state.finished() && std::ranges::equal(result.values, state.values, is_shortened) &&
                   (result.point.space().large_box()
                        ? result.point == state.point
                        : std::ranges::equal(result.point.values(), state.point.values(), is_shortened));
        });
    }

    // The trial that is this result, of those that have not yet answered for one.
    std::optional<std::int64_t> claim(const Trial& result, const History& history) {
        const auto same = [&](const Trial& state) {
            return state.point == result.point && same_readings(state, result);
        };
        const std::uint64_t hash = key(result);
        const std::optional<std::int64_t> id = first_unclaimed(
            by_result_, hash, hash, [&](std::int64_t candidate) { return ever(history, candidate, same); });
        if (id) set_aside(*id);
        return id;
    }

    // Whether an unclaimed trial is this result but for the digits that a spreadsheet drops when it saves a file again.
    bool claim_rounded(const Trial& result, const History& history) {
        const std::vector<double> shown = numbers(result);
        const auto same = [&](const Trial& state) { return std::ranges::equal(shown, numbers(state), is_shortened); };
        const double value = value_of(result), slack = most_shortening * std::abs(value);
        const std::optional<std::int64_t> id =
            first_unclaimed(by_value_, value - slack, value + slack,
                            [&](std::int64_t candidate) { return ever(history, candidate, same); });
        if (id) set_aside(*id);
        return id.has_value();
    }

    // A result that is new, at the point of one that the program no longer gives, is likely a typo mended in one place.
    void refuse_conflict(const Trial& result, const History& history) {
        const std::uint64_t point = result.point.fingerprint();
        const std::optional<std::int64_t> id = first_unclaimed(by_point_, point, point, [&](std::int64_t candidate) {
            return history[candidate].counts() && history[candidate].point == result.point;
        });
        if (!id) return;
        refuse({"the earlier result at ", text(result.point), " is ", readings(result), ", but the run holds it as ",
                readings(history[*id]), ", in trial ", *id,
                ". To mend that, open an Optimizer on the journal without this result, and call correct(", *id,
                ", outcome) once. If it is a second reading, give the first too"});
    }

    // A trial from `first` on that has not answered for a result, and has this one's very outcome.
    std::optional<std::int64_t> moved(const Trial& result, const History& history, std::int64_t first = 0) {
        return first_unclaimed(by_value_, value_of(result), value_of(result), [&](std::int64_t candidate) {
            return candidate >= first && same_readings(history[candidate], result);
        });
    }

    void set_aside(std::int64_t id) { unclaimed_[static_cast<std::size_t>(id)] = false; }

    // That too is likely a typo. Only a whole list shows what the program no longer gives.
    void refuse_moved(const Trial& result, const History& history) {
        const std::optional<std::int64_t> id = moved(result, history);
        if (!id) return;
        refuse({"an earlier result that reads ", readings(result), " is at ", text(result.point),
                ", but the run holds it at ", text(history[*id].point), ", in trial ", *id,
                ". To mend that, open an Optimizer on the journal without this result, and call amend(", *id,
                ", settings) once. If it is another trial, add() it there instead"});
    }

private:
    using Ids = std::multimap<std::uint64_t, std::int64_t>;

    static double value_of(const Trial& trial) { return trial.done() ? trial.value + 0.0 : 0; }
    static std::uint64_t key(const Trial& trial) {
        return trial.point.fingerprint() ^ std::bit_cast<std::uint64_t>(value_of(trial));
    }

    template <class Matches>
    static bool ever(const History& history, std::int64_t id, const Matches& matches) {
        return matches(history[id]) || std::ranges::any_of(history.superseded(id), matches);
    }

    // All that a row of a file gives of it. None for a point that no file can hold.
    static std::vector<double> numbers(const Trial& trial) {
        if (trial.point.space().large_box()) return {std::nan("")};
        std::vector<double> all = trial.point.values();
        for (const std::vector<double>& part : {trial.values, unnamed_constraints(trial)})
            all.insert(all.end(), part.begin(), part.end());
        for (const Limit& limit : trial.limits) all.push_back(limit.value);
        for (const Metric& metric : trial.metrics) all.push_back(metric.value);
        all.insert(all.end(), {trial.deviation, trial.cost.value_or(0)});
        return all;
    }

    static std::string readings(const Trial& trial) {
        std::vector<std::string> all;
        for (const double value : trial.values) all.push_back(text(value));
        for (const double excess : unnamed_constraints(trial)) all.push_back(text(excess));
        if (trial.deviation > 0) all.push_back(joined({"deviation ", trial.deviation}));
        for (const Limit& limit : trial.limits)
            all.push_back(joined({limit.name, " ", limit.value, " (", bounds_text(limit), ")"}));
        for (const Metric& metric : trial.metrics) all.push_back(joined({metric.name, " ", metric.value}));
        if (!trial.residuals.empty()) all.push_back(joined({trial.residuals.size(), " residuals"}));
        if (trial.cost) all.push_back(joined({"cost ", *trial.cost}));
        const auto one = [&](std::int64_t k) { return all[static_cast<std::size_t>(k)]; };
        return trial.done() ? listing(std::ssize(all), one) : "failed";
    }

    // Claimed entries go as they are met, so that many repeats of one result cost no more than as many different ones.
    template <class Key, class Matches>
    std::optional<std::int64_t> first_unclaimed(std::multimap<Key, std::int64_t>& ids, Key low, Key high,
                                                const Matches& matches) const {
        for (auto entry = ids.lower_bound(low); entry != ids.end() && entry->first <= high;) {
            const bool unclaimed = unclaimed_[static_cast<std::size_t>(entry->second)];
            if (unclaimed && matches(entry->second)) return entry->second;
            entry = unclaimed ? std::next(entry) : ids.erase(entry);
        }
        return std::nullopt;
    }

    std::vector<bool> unclaimed_;  // by id
    Ids by_point_, by_result_;
    std::multimap<double, std::int64_t> by_value_;
};

}  // namespace sonde::detail
