// Finds the parameters that matter, k of D in about k log₂(D / k) evaluations.
//
// Probe t moves the first t parameters away from a base point. The value is then a step function of t, which jumps at
// each parameter that matters, and bisection finds the jumps.
#pragma once

#include <map>
#include <sonde/embedding/grouped.hpp>
#include <sonde/model/chart.hpp>

namespace sonde::detail {

class Screening {
public:
    enum class Finding {
        sparse,     // a few parameters matter, or none: see active()
        entangled,  // most matter, and change each other's effect, as if only a few directions did
        separate,   // most matter, each by itself
    };

    // The base keeps its ranges as they are, and has every other parameter at the centre.
    Screening(const Task& task, const GroupedCoordinates& base) : task_(task), base_(base) {}

    // The base's own result, which is then not evaluated again.
    void know_base(const Trial& trial) { probes_[0] = trial.id; }

    // Empty once finding() is set, or while it waits for pending probes.
    std::optional<Point> next(const History& history) {
        for (auto probe = probes_.begin(); probe != probes_.end();)
            probe = probe->second < history.size() && !history[probe->second].abandoned() ? std::next(probe)
                                                                                          : probes_.erase(probe);
        for (const std::int64_t t : {std::int64_t{0}, size()})
            if (!probes_.contains(t)) return probe(t, history);
        read(history);
        const auto splits = std::ssize(probes_) - 2;
        if (!waiting_ && !exact_ && splits >= 8 && 4 * lopsided(history) < splits) dense_ = true;
        if (std::ssize(active()) > 24) dense_ = true;
        if (dense_) return test_entanglement(history);
        if (const std::optional<std::int64_t> t = next_split(splits); t && affordable(history))
            return probe(*t, history);
        if (!waiting_) finding_ = Finding::sparse;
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
    struct Interval {
        IndexRange range;
        double effect = 0;
    };

    [[nodiscard]] std::int64_t size() const { return task_.space.size(); }

    // It leaves the search as much as it has spent, or else 20 evaluations for each range that matters.
    [[nodiscard]] bool affordable(const History& history) const {
        return !task_.budget ||
               *task_.budget - history.spent() > std::min<std::int64_t>(std::ssize(probes_), 20 * std::ssize(active()));
    }

    [[nodiscard]] Point moved(IndexRange range) const {
        std::vector<IndexRange> ranges = base_.ranges;
        std::vector<double> units = base_.units;
        if (range.size() > 0) {
            ranges.push_back(range);
            units.push_back(0.5 + 0.23);
        }
        return {task_.space, std::make_shared<GroupedCoordinates>(base_.seed, std::move(ranges), std::move(units))};
    }

    Point probe(std::int64_t t, const History& history) {
        probes_[t] = history.size();
        return moved({0, t});
    }

    // The largest change of an output, as a share of its range over the probes.
    [[nodiscard]] double effect(const Trial& a, const Trial& b) const {
        if (!a.done() || !b.done()) return a.done() == b.done() ? 0 : 1;
        double largest = 0;
        for (std::size_t k = 0; k < spans_.size(); ++k) {
            const double change = std::abs(output(a, k) - output(b, k));
            // A sum taken in another order differs in its last digits.
            if (change > 1e-13 * std::abs(output(a, k)))
                largest = std::max<double>(largest, change / (spans_[k].second - spans_[k].first));
        }
        return largest;
    }

    static double output(const Trial& trial, std::size_t k) {
        return k < trial.values.size() ? trial.values[k] : trial.constraints[k - trial.values.size()];
    }

    void read(const History& history) {
        waiting_ = false;
        for (const auto& [t, id] : probes_) {
            const Trial& trial = history[id];
            waiting_ = waiting_ || trial.pending();
            for (std::size_t k = 0; k < trial.values.size() + trial.constraints.size(); ++k) {
                const double value = output(trial, k);
                if (k == spans_.size()) spans_.emplace_back(value, value);
                spans_[k] = {std::min<double>(spans_[k].first, value), std::max<double>(spans_[k].second, value)};
            }
        }
        intervals_.clear();
        double largest = 0;
        const std::pair<const std::int64_t, std::int64_t>* last = nullptr;
        for (const auto& probe : probes_) {
            if (history[probe.second].pending()) continue;
            if (last != nullptr) {
                intervals_.push_back(
                    {{last->first, probe.first}, effect(history[last->second], history[probe.second])});
                largest = std::max<double>(largest, intervals_.back().effect);
                exact_ = exact_ || (intervals_.back().effect == 0 && history[probe.second].done());
            }
            last = &probe;
        }
        threshold_ = exact_ ? 0 : 0.03 * largest;
    }

    // How many splits left nearly all of the effect on one side.
    [[nodiscard]] std::int64_t lopsided(const History& history) const {
        std::int64_t count = 0;
        for (const auto& [range, t] : splits_) {
            if (!probes_.contains(t)) continue;
            const Trial& middle = history[probes_.at(t)];
            const double left = effect(history[probes_.at(range.first)], middle);
            const double right = effect(middle, history[probes_.at(range.last)]);
            count += std::min<double>(left, right) < 0.05 * std::max<double>(left, right) ? 1 : 0;
        }
        return count;
    }

    // The strongest interval first, which soonest shows whether effects are sparse; then the widest. Pending probes
    // cut an interval into parts.
    std::optional<std::int64_t> next_split(std::int64_t splits) {
        const Interval* chosen = nullptr;
        std::int64_t middle = 0;
        double most = 0;
        const Interval unknown{{0, size()}, 1};
        for (std::size_t k = 0; k < std::max<std::size_t>(intervals_.size(), 1); ++k) {
            const Interval& interval = intervals_.empty() ? unknown : intervals_[k];
            if (interval.effect <= threshold_) continue;
            for (auto part = probes_.find(interval.range.first); part->first < interval.range.last; ++part) {
                const std::int64_t width = std::next(part)->first - part->first;
                const double worth =
                    static_cast<double>(width) *
                    (exact_ || splits >= 8 ? 1 : interval.effect / static_cast<double>(interval.range.size()));
                if (width < 2 || worth <= most) continue;
                chosen = &interval;
                middle = part->first + width / 2;
                most = worth;
            }
        }
        if (chosen == nullptr) return std::nullopt;
        if (!intervals_.empty()) splits_.emplace_back(chosen->range, middle);
        return middle;
    }

    // Moves the widest later intervals alone, and compares that with their effect when all before them had moved.
    std::optional<Point> test_entanglement(const History& history) {
        if (solos_.empty()) {
            std::vector<Interval> later(intervals_.begin() + 1, intervals_.end());
            while (solos_.size() < 3 && !later.empty() && base_.ranges.empty()) {
                const auto widest =
                    std::max_element(later.begin(), later.end(), [](const Interval& a, const Interval& b) {
                        return a.range.size() * a.range.first < b.range.size() * b.range.first;
                    });
                solos_.emplace_back(widest->range, -1);
                later.erase(widest);
            }
        }
        double mismatch = 0, total = 0;
        for (auto& [range, id] : solos_) {
            if (id >= 0) continue;
            id = history.size();
            return moved(range);
        }
        for (const auto& [range, id] : solos_) {
            if (history[id].pending()) return std::nullopt;
            const auto at = [&](std::int64_t t) { return history[probes_.at(t)].value; };
            const double alone = history[id].value - at(0), together = at(range.last) - at(range.first);
            mismatch += std::abs(alone - together);
            total += std::abs(alone) + std::abs(together);
        }
        finding_ = mismatch > 0.2 * total ? Finding::entangled : Finding::separate;
        return std::nullopt;
    }

    const Task& task_;
    GroupedCoordinates base_;
    std::map<std::int64_t, std::int64_t> probes_;  // the trial's id, by t
    std::vector<std::pair<IndexRange, std::int64_t>> splits_, solos_;
    std::vector<std::pair<double, double>> spans_;  // of each output
    std::vector<Interval> intervals_;
    double threshold_ = 0;
    bool waiting_ = false;
    bool exact_ = false;  // some range had no effect at all: then there is no noise, and any effect counts
    bool dense_ = false;
    std::optional<Finding> finding_;
};

}  // namespace sonde::detail
