// Points that move one range of parameters away from a base point, and the trials that evaluate them.
#pragma once

#include <sonde/embedding/grouped.hpp>
#include <sonde/trial/history.hpp>

namespace sonde::detail {

class Probes {
public:
    Probes(Space space, GroupedCoordinates base, double unit)
        : space_(std::move(space)), base_(std::move(base)), unit_(unit) {}

    // A probe is known by its point, not by its turn: a resumed run may have recorded others.
    void read(const History& history) {
        if (offered_) adopt(*offered_, moved(*offered_), history);
        offered_.reset();
        std::erase_if(entries_, [&](const Entry& entry) { return history[entry.id].abandoned(); });
        for (const Entry& entry : entries_) widen_spans(history[entry.id]);
    }

    // The point to evaluate, unless the history already has it.
    std::optional<Point> ask(IndexRange range, const History& history) {
        Point point = moved(range);
        if (adopt(range, point, history)) return std::nullopt;
        offered_ = range;
        return point;
    }

    [[nodiscard]] bool asked(IndexRange range) const { return find(range) != nullptr; }

    // Null unless it has finished.
    [[nodiscard]] const Trial* result(IndexRange range, const History& history) const {
        const Entry* entry = find(range);
        return entry == nullptr || history[entry->id].pending() ? nullptr : &history[entry->id];
    }

    // Each t for which [0, t) was asked, in order.
    [[nodiscard]] std::vector<std::int64_t> prefixes() const {
        std::vector<std::int64_t> all;
        for (const Entry& entry : entries_)
            if (entry.range.first == 0) all.push_back(entry.range.last);
        return all;
    }

    // Whether a probe that ends within the range, or at an edge of it, is worth waiting for.
    [[nodiscard]] bool awaited(IndexRange range, const History& history) const {
        return std::any_of(entries_.begin(), entries_.end(), [&](const Entry& entry) {
            return entry.range.last >= range.first && entry.range.last <= range.last && history.expected(entry.id);
        });
    }

    // The largest change of an output, as a share of its range over the probes.
    [[nodiscard]] double effect(const Trial& a, const Trial& b) const {
        if (!a.done() || !b.done()) return a.done() == b.done() ? 0 : 1;
        double largest = 0;
        for (std::size_t k = 0; k < spans_.size(); ++k) {
            const double change = std::abs(output(a, k) / 2 - output(b, k) / 2);
            // A sum taken in another order differs in its last digits.
            if (change > 1e-13 * std::abs(output(a, k)))
                largest = std::max<double>(largest, change / (spans_[k].second / 2 - spans_[k].first / 2));
        }
        return largest;
    }

private:
    struct Entry {
        IndexRange range;
        std::int64_t id;
    };

    static double output(const Trial& trial, std::size_t k) {
        return k < trial.values.size() ? trial.values[k] : trial.constraints[k - trial.values.size()];
    }

    // False if no trial has the probe's point.
    bool adopt(IndexRange range, const Point& point, const History& history) {
        if (!history.contains(point)) return false;
        std::int64_t id = history.size() - 1;
        while (history[id].abandoned() || history[id].point != point) --id;
        const auto later = [&](const Entry& entry) { return entry.range.last > range.last; };
        entries_.insert(std::find_if(entries_.begin(), entries_.end(), later), {range, id});
        widen_spans(history[id]);
        return true;
    }

    void widen_spans(const Trial& trial) {
        for (std::size_t k = 0; k < trial.values.size() + trial.constraints.size(); ++k) {
            const double value = output(trial, k);
            if (k == spans_.size()) spans_.emplace_back(value, value);
            spans_[k] = {std::min<double>(spans_[k].first, value), std::max<double>(spans_[k].second, value)};
        }
    }

    [[nodiscard]] const Entry* find(IndexRange range) const {
        for (const Entry& entry : entries_)
            if (entry.range == range) return &entry;
        return nullptr;
    }

    [[nodiscard]] Point moved(IndexRange range) const {
        std::vector<IndexRange> ranges = base_.ranges;
        std::vector<double> units = base_.units;
        if (range.size() > 0) {
            ranges.push_back(range);
            units.push_back(unit_);
        }
        return {space_, std::make_shared<GroupedCoordinates>(base_.seed, std::move(ranges), std::move(units))};
    }

    Space space_;
    GroupedCoordinates base_;
    double unit_;
    std::vector<Entry> entries_;  // by the end of the range
    std::optional<IndexRange> offered_;
    std::vector<std::pair<double, double>> spans_;  // of each output
};

}  // namespace sonde::detail
