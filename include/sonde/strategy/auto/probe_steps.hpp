// Probe steps, which test whole groups of parameters at once. model/relevance.hpp reads them.
#pragma once

#include <sonde/model/observations.hpp>
#include <sonde/model/subspace.hpp>
#include <sonde/strategy/allowed.hpp>
#include <sonde/strategy/noted_search.hpp>

namespace sonde::detail {

// Moves the ranges along a random direction. Every parameter that has another value takes one.
inline Point displaced(const Point& base, const Ranges& ranges, std::int64_t key, double amount) {
    std::vector<Move> moves;
    for (const IndexRange& range : ranges) moves.push_back({range, key, amount});
    const Space& space = base.space();
    if (space.large_box()) return moved(base, moves);
    std::vector<double> values = moved(base, moves).values();
    for (const IndexRange& range : ranges) {
        for (std::int64_t i = range.first; i < range.last; ++i) {
            double& value = values[static_cast<std::size_t>(i)];
            const std::int64_t count = space[i].count();
            if (count < 2 || (value != base[i] && !space[i].unordered())) continue;
            const std::int64_t index = space[i].index_of(base[i]);
            const bool up = index == 0 || (index < count - 1 && Move::direction(key, i) > 0);
            const std::int64_t ahead = space[i].unordered() ? 1 + Random(key).stream(i).below(count - 1) : up ? 1 : -1;
            value = space[i].value_at((index + ahead) % count);
        }
    }
    return {space, std::move(values)};
}

// The first round's base. At the very centre a product of two parameters is often 0, and hides them both.
inline Point near_centre(const Task& task, const Tuning& tuning) {
    return displaced(centre_of(task.space), {{0, task.space.size()}}, direction_key(task.seed, -1),
                     tuning.screening_jitter);
}

// Later rounds move further, and by other amounts each time, since a parameter may matter only near a bound.
inline std::optional<Proposal> probe(const Note::Probe& which, const Ranges& held, const Task& task,
                                     const History& history, const Tuning& tuning) {
    const std::int64_t key = direction_key(task.seed, which.round);
    const double reach = which.round == 0 ? 0 : std::sqrt(Random(key).stream(-1).uniform());
    Point point = displaced(history[which.base].point, without({0, which.cut}, held), key,
                            std::lerp(tuning.screening_move, tuning.recheck_move, reach));
    if (!admissible(point, task, history)) return std::nullopt;
    return Proposal{std::move(point), std::make_shared<const Note>(Note{.step = Note::Step::probe, .probe = which})};
}

// A round's first probe moves every parameter that has not been found to matter.
inline std::optional<Proposal> new_round(const Relevance& relevance, std::int64_t base, const Task& task,
                                         const History& history, const Tuning& tuning) {
    const std::int64_t number = relevance.rounds().empty() ? 0 : relevance.rounds().rbegin()->first + 1;
    return probe({number, base, task.space.size()}, relevance.found(), task, history, tuning);
}

// The index before which half of the parameters in `parts` lie.
inline std::int64_t midpoint(const Ranges& parts) {
    std::int64_t left = total_size(parts) / 2;
    auto part = parts.begin();
    for (; left >= part->size(); ++part) left -= part->size();
    return part->first + left;
}

// The cut that halves the interval with the largest effect. Pending probes have cut it into parts already.
inline std::optional<std::int64_t> next_cut(const Round& round) {
    std::optional<std::int64_t> chosen;
    double most = 0;
    for (const Interval& interval : round.intervals) {
        if (!interval.active) continue;
        for (std::int64_t first = interval.range.first; first < interval.range.last;) {
            const auto next = round.probes.upper_bound(first);
            const IndexRange part{first, next == round.probes.end() ? interval.range.last : next->first};
            first = part.last;
            const Ranges free = without(part, round.held);
            const double worth =
                interval.effect * static_cast<double>(part.size()) / static_cast<double>(interval.range.size());
            if (total_size(free) < 2 || worth <= most) continue;
            chosen = midpoint(free);
            most = worth;
        }
    }
    return chosen;
}

// Screening leaves the search as much of the budget as it has spent, or else enough for what it has found.
inline bool affordable(const Round& round, const Task& task, const History& history, const Tuning& tuning) {
    const auto active = std::ranges::count_if(round.intervals, std::mem_fn(&Interval::active));
    return !task.budget || static_cast<double>(*task.budget - history.spent()) >
                               std::min<double>(static_cast<double>(round.probes.size()),
                                                tuning.trials_per_found * static_cast<double>(active));
}

inline std::optional<std::int64_t> best_or_pending(const Task& task, const History& history) {
    std::optional<Sample> best;
    for (const std::int64_t id : history.finished())
        if (Sample sample = sample_of(history[id], task.directions); !best || sample.beats(*best))
            best = std::move(sample);
    if (best) return best->id;
    return history.pending().empty() ? std::nullopt : std::optional(history.pending().front());
}

// The deviation of an output's noise.
using NoiseOf = std::function<double(std::size_t output)>;

inline bool beyond_noise(const Interval& interval, const NoiseOf& noise, const Tuning& tuning) {
    if (!interval.measured() || !interval.from->done() || !interval.to->done()) return interval.measured();
    for (std::size_t k = 0; k < output_count(*interval.from); ++k)
        if (interval.half_change(k) > tuning.recheck_significance * noise(k) / 2) return true;
    return false;
}

// The first round's base and first probe, or the next split of the latest round. Empty if there is none to make now.
inline std::optional<Proposal> next_probe(const Relevance& relevance, const Task& task, const History& history,
                                          const Tuning& tuning, const NoiseOf& noise) {
    if (!separable(task.space) || static_cast<double>(task.space.size()) <= tuning.screening_least) return std::nullopt;
    if (relevance.rounds().empty()) {
        const std::optional<std::int64_t> base = best_or_pending(task, history);
        if (base) return new_round(relevance, *base, task, history, tuning);
        return Proposal{near_centre(task, tuning), std::make_shared<const Note>()};
    }
    const auto& [number, round] = *relevance.rounds().rbegin();
    const bool unbounded = !round.probes.contains(task.space.size());  // its first probe was abandoned
    const std::optional<std::int64_t> cut = round.dense ? std::nullopt
                                            : unbounded ? task.space.size()
                                                        : next_cut(round);
    if (!cut || !affordable(round, task, history, tuning)) return std::nullopt;
    if (number > 0 && round.probes.size() == 1 && !beyond_noise(round.intervals[0], noise, tuning)) return std::nullopt;
    return probe({number, round.base, *cut}, round.held, task, history, tuning);
}

}  // namespace sonde::detail
