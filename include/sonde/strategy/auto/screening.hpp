// Finds the parameters that matter, k of D in about k log₂(D / k) evaluations.
//
// Probe t moves the first t parameters away from a base point. The value is then a step function of t, which jumps at
// each parameter that matters, and bisection finds the jumps.
#pragma once

#include <sonde/strategy/auto/probes.hpp>
#include <sonde/trial/task.hpp>

namespace sonde::detail {

class Screening {
public:
    enum class Finding {
        sparse,     // a few parameters matter, or none: see active()
        entangled,  // most matter, and change each other's effect, as if only a few directions did
        separate,   // most matter, each by itself
    };

    // The base keeps its ranges as they are, and has every other parameter at the centre. Probes move those to `unit`.
    Screening(const Task& task, const GroupedCoordinates& base, double unit)
        : task_(task), probes_(task.space, base, unit), first_(base.ranges.empty()) {}

    // Empty once finding() is set, or while it waits for pending probes.
    std::optional<Point> next(const History& history) {
        probes_.read(history);
        // A probe that the history already holds costs nothing.
        while (const std::optional<IndexRange> range = wanted(history))
            if (std::optional<Point> point = probes_.ask(*range, history)) return point;
        return std::nullopt;
    }

    [[nodiscard]] std::optional<Finding> finding() const { return finding_; }

    // Single parameters, or wider ranges if the budget ran short.
    [[nodiscard]] std::vector<IndexRange> active() const {
        std::vector<IndexRange> ranges;
        for (const Interval& interval : intervals_)
            if (interval.effect > threshold_) ranges.push_back(interval.range);
        return ranges;
    }

private:
    // So many splits show whether effects are sparse.
    static constexpr std::int64_t telling_splits = 8;
    static constexpr std::int64_t most_active = 24;

    struct Interval {
        IndexRange range;
        double effect = 0;
    };

    [[nodiscard]] std::int64_t size() const { return task_.space.size(); }

    std::optional<IndexRange> wanted(const History& history) {
        for (const std::int64_t t : {std::int64_t{0}, size()})
            if (!probes_.asked({0, t})) return IndexRange{0, t};
        measure(history);
        const std::int64_t splits = std::ssize(intervals_) - 1;
        dense_ = dense_ || std::ssize(active()) > most_active ||
                 (!exact_ && splits >= telling_splits && 4 * lopsided(history) < splits);
        if (dense_) return test_entanglement(history);
        if (const std::optional<std::int64_t> t = next_split(); t && affordable(history)) return IndexRange{0, *t};
        const auto awaited = [&](const IndexRange& range) { return probes_.awaited(range, history); };
        if (const std::vector<IndexRange> ranges = active(); std::none_of(ranges.begin(), ranges.end(), awaited))
            finding_ = Finding::sparse;
        return std::nullopt;
    }

    // It leaves the search as much as it has spent, or else 20 evaluations for each range that matters.
    [[nodiscard]] bool affordable(const History& history) const {
        return !task_.budget || *task_.budget - history.spent() >
                                    std::min<std::int64_t>(std::ssize(intervals_), 20 * std::ssize(active()));
    }

    // Cuts the parameters at each finished probe. Where an end of the space is pending, anything may matter.
    void measure(const History& history) {
        intervals_.clear();
        double largest = 0;
        std::int64_t last = 0;
        for (const std::int64_t t : probes_.prefixes()) {
            const Trial *from = probes_.result({0, last}, history), *to = probes_.result({0, t}, history);
            if (t == 0 || (to == nullptr && t < size())) continue;
            const bool known = from != nullptr && to != nullptr;
            intervals_.push_back({{std::exchange(last, t), t}, known ? probes_.effect(*from, *to) : 1});
            if (known) largest = std::max<double>(largest, intervals_.back().effect);
            exact_ = exact_ || (intervals_.back().effect == 0 && to->done());
        }
        threshold_ = exact_ ? 0 : 0.03 * largest;
    }

    // How many splits left nearly all of the effect on one side.
    [[nodiscard]] std::int64_t lopsided(const History& history) const {
        std::int64_t count = 0;
        for (const auto& [range, t] : splits_) {
            const Trial *from = probes_.result({0, range.first}, history), *middle = probes_.result({0, t}, history),
                        *to = probes_.result({0, range.last}, history);
            if (from == nullptr || middle == nullptr || to == nullptr) continue;
            const double left = probes_.effect(*from, *middle), right = probes_.effect(*middle, *to);
            count += std::min<double>(left, right) < 0.05 * std::max<double>(left, right) ? 1 : 0;
        }
        return count;
    }

    // The strongest interval first, which soonest shows whether effects are sparse; then the widest. Pending probes
    // cut an interval into parts.
    std::optional<std::int64_t> next_split() {
        const bool by_width = exact_ || std::ssize(intervals_) > telling_splits;
        const std::vector<std::int64_t> cuts = probes_.prefixes();
        IndexRange chosen;
        double most = 0;
        auto interval = intervals_.begin();
        for (std::size_t k = 1; k < cuts.size(); ++k) {
            const IndexRange part{cuts[k - 1], cuts[k]};
            if (part.first == interval->range.last) ++interval;
            const double density = by_width ? 1 : interval->effect / static_cast<double>(interval->range.size());
            const double worth = static_cast<double>(part.size()) * density;
            if (interval->effect <= threshold_ || part.size() < 2 || worth <= most) continue;
            chosen = part;
            most = worth;
        }
        if (most == 0) return std::nullopt;
        return splits_.emplace_back(chosen, chosen.first + chosen.size() / 2).second;
    }

    // Moves three late, wide intervals alone, and compares that with their effect when all before them had moved.
    std::optional<IndexRange> test_entanglement(const History& history) {
        const auto lateness = [](const Interval& one) {
            return static_cast<double>(one.range.size()) * static_cast<double>(one.range.first);
        };
        for (std::vector<Interval> left = intervals_; first_ && solos_.size() < 3 && left.size() > 1;) {
            const auto chosen =
                std::max_element(left.begin() + 1, left.end(),
                                 [&](const Interval& a, const Interval& b) { return lateness(a) < lateness(b); });
            solos_.push_back(chosen->range);
            left.erase(chosen);
        }
        for (const IndexRange& range : solos_)
            if (!probes_.asked(range)) return range;
        double mismatch = 0, total = 0;
        for (const IndexRange& range : solos_) {
            if (probes_.awaited({range.last, range.last}, history)) return std::nullopt;
            const auto value = [&](IndexRange moved) {
                const Trial* trial = probes_.result(moved, history);
                return trial != nullptr ? trial->value : std::numeric_limits<double>::quiet_NaN();
            };
            const double alone = value(range) - value({0, 0}),
                         together = value({0, range.last}) - value({0, range.first});
            if (std::isnan(alone + together)) continue;
            mismatch += std::abs(alone - together);
            total += std::abs(alone) + std::abs(together);
        }
        finding_ = mismatch > 0.15 * total ? Finding::entangled : Finding::separate;
        return std::nullopt;
    }

    const Task& task_;
    Probes probes_;
    bool first_;
    std::vector<std::pair<IndexRange, std::int64_t>> splits_;  // each range that was cut, and where
    std::vector<IndexRange> solos_;
    std::vector<Interval> intervals_;
    double threshold_ = 0;
    bool exact_ = false;  // some range had no effect at all: then there is no noise, and any effect counts
    bool dense_ = false;
    std::optional<Finding> finding_;
};

}  // namespace sonde::detail
