// Which parameters matter, from the probes of a run: group testing by sequential bifurcation (Bettonvil and Kleijnen,
// 1997), which finds k of D parameters in about k log₂(D / k) evaluations.
//
// A probe is a base trial with the parameters before a cut moved. Two neighbouring probes differ only between their
// cuts, so their readings tell the effect of that interval. An effect may show only elsewhere in the space, so later
// rounds test the parameters that seemed idle again, from the best point.
#pragma once

#include <map>
#include <sonde/embedding/grouped.hpp>
#include <sonde/trial/history.hpp>
#include <sonde/tuning/tuning.hpp>

namespace sonde::detail {

// Disjoint, and in order.
using Ranges = std::vector<IndexRange>;

inline std::int64_t total_size(const Ranges& ranges) {
    std::int64_t total = 0;
    for (const IndexRange& range : ranges) total += range.size();
    return total;
}

// The parts of `range` outside `others`.
inline Ranges without(IndexRange range, const Ranges& others) {
    Ranges parts;
    for (const IndexRange& other : others) {
        if (other.first >= range.last) break;
        if (other.first > range.first) parts.push_back({range.first, other.first});
        range.first = std::max<std::int64_t>(range.first, other.last);
    }
    if (range.size() > 0) parts.push_back(range);
    return parts;
}

inline void include(Ranges& ranges, const IndexRange& range) {
    for (const IndexRange& part : without(range, ranges)) {
        const auto later = [&](const IndexRange& other) { return other.first > part.first; };
        ranges.insert(std::ranges::find_if(ranges, later), part);
    }
}

// Whether each parameter can be set with no regard to the others, as probes set them.
inline bool separable(const Space& space) { return !space.constrained() && !space.conditional(); }

inline std::size_t output_count(const Trial& trial) { return trial.values.size() + trial.constraints.size(); }

inline double output_of(const Trial& trial, std::size_t k) {
    return k < trial.values.size() ? trial.values[k] : trial.constraints[k - trial.values.size()];
}

struct Interval {
    IndexRange range;
    const Trial* from = nullptr;  // the trials at its ends
    const Trial* to = nullptr;
    double effect = 1;   // as a share of the round's largest
    bool active = true;  // it may hold a parameter that matters

    [[nodiscard]] bool measured() const { return from != nullptr && to != nullptr; }

    // Halving keeps it from overflowing. A sum taken in another order differs in its last digits, which is no change.
    [[nodiscard]] double half_change(std::size_t k) const {
        const double half = std::abs(output_of(*from, k) / 2 - output_of(*to, k) / 2);
        return half > 1e-13 * std::abs(output_of(*from, k)) ? half : 0;
    }
};

struct Round {
    std::int64_t base = 0;
    std::map<std::int64_t, std::int64_t> probes{};  // their ids by cut, pending ones too
    Ranges held{};                                  // the parameters that earlier rounds found, which it leaves alone
    std::vector<Interval> intervals{};              // between the finished probes
    bool dense = false;                             // so many parameters matter that it doesn't pay to go on
};

class Relevance {
public:
    // Everything is inferred afresh from the probes' readings.
    void read(const History& history, const Space& space, const Tuning& tuning) {
        for (; seen_ < history.size(); ++seen_) {
            const Note* note = history[seen_].note.get();
            if (note != nullptr && note->probe && sound(*note->probe, space)) probes_.push_back(seen_);
        }
        rounds_.clear();
        for (const std::int64_t id : probes_) {
            if (history[id].abandoned()) continue;
            const Note::Probe& probe = *history[id].note->probe;
            rounds_.try_emplace(probe.round, Round{probe.base}).first->second.probes[probe.cut] = id;
        }
        found_.clear();
        hidden_ = 1;
        exact_ = true;
        for (auto& [number, round] : rounds_) {
            round.held = found_;
            measure(round, history, space.size());
            conclude(round, space.size(), tuning);
        }
    }

    // The parameters that may matter. Empty if nothing has shown which do.
    [[nodiscard]] const Ranges& found() const { return found_; }
    // Whether the others have had no effect at all.
    [[nodiscard]] bool exact() const { return exact_; }
    [[nodiscard]] const std::map<std::int64_t, Round>& rounds() const { return rounds_; }

private:
    // A note may come from a file.
    [[nodiscard]] bool sound(const Note::Probe& probe, const Space& space) const {
        return separable(space) && probe.round >= 0 && probe.round <= seen_ && probe.base >= 0 && probe.base < seen_ &&
               probe.cut > 0 && probe.cut <= space.size();
    }

    static void measure(Round& round, const History& history, std::int64_t size) {
        const auto finished = [&](std::int64_t id) {
            return history[id].done() || history[id].failed() ? &history[id] : nullptr;
        };
        round.intervals.push_back({{0, size}, finished(round.base)});
        for (const auto& [cut, id] : round.probes) {
            if (finished(id) == nullptr) continue;
            round.intervals.back().range.last = cut;
            round.intervals.back().to = &history[id];
            if (cut < size) round.intervals.push_back({{cut, size}, &history[id]});
        }
    }

    // Sets each interval's effect, and returns whether the idle ones have none at all. Where some interval doesn't
    // change an output, any change is a real effect. Otherwise small ones may be noise, or parameters that can wait.
    static bool compare(std::vector<Interval>& intervals, const Tuning& tuning) {
        std::vector<Interval*> compared;
        for (Interval& interval : intervals) {
            if (!interval.measured() || interval.from->done() != interval.to->done()) continue;
            interval.effect = 0;
            interval.active = false;
            if (interval.from->done()) compared.push_back(&interval);
        }
        bool exact = true;
        for (std::size_t k = 0; !compared.empty() && k < output_count(*compared[0]->from); ++k) {
            double least = std::numeric_limits<double>::infinity(), largest = 0;
            for (const Interval* interval : compared) {
                least = std::min<double>(least, interval->half_change(k));
                largest = std::max<double>(largest, interval->half_change(k));
            }
            exact = exact && least == 0;
            for (Interval* interval : compared) {
                const double effect = largest > 0 ? interval->half_change(k) / largest : 0;
                interval->effect = std::max<double>(interval->effect, effect);
                interval->active = interval->active || effect > (least == 0 ? 0 : tuning.idle_effect);
            }
        }
        return exact;
    }

    // Adds the round's active intervals to those found; or every parameter, where leaving some out gains too little.
    void conclude(Round& round, std::int64_t size, const Tuning& tuning) {
        const bool exact = compare(round.intervals, tuning);
        exact_ = exact_ && exact;
        // A later round's first probe alone may differ by noise. The search decides whether to follow it up.
        const auto splits = static_cast<double>(round.intervals.size() - 1);
        if (splits == 0 && !round.held.empty()) return;
        double active = 0;
        for (const Interval& interval : round.intervals) {
            if (interval.active) include(found_, interval.range);
            active += interval.active ? 1 : 0;
        }

        const auto all = static_cast<double>(size);
        const double patience = std::min<double>(tuning.screening_patience, (all - tuning.screening_least) / 2);
        const bool few_idle = !exact && splits >= patience && splits + 1 - active < tuning.sparse_idle_share * splits;
        // Each later round that finds something makes it likelier that more is hidden.
        if (active > 0 && !round.held.empty()) hidden_ *= tuning.hidden_factor;
        const double known = active + static_cast<double>(round.held.size());
        const bool many = all <= tuning.most_axes && known * hidden_ > tuning.sparse_most_share * all;
        if (few_idle || many) include(found_, {0, size});
        round.dense = few_idle || many || known > tuning.sparse_most;
    }

    std::vector<std::int64_t> probes_;
    std::int64_t seen_ = 0;
    std::map<std::int64_t, Round> rounds_;  // by number
    Ranges found_;
    double hidden_ = 1;  // parameters that are suspected to matter, for each that is known to
    bool exact_ = true;
};

}  // namespace sonde::detail
