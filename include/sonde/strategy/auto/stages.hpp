// Chooses the chart that the default search works on, and widens it when it has no more to give.
#pragma once

#include <sonde/strategy/auto/chart_search.hpp>
#include <sonde/strategy/auto/ranges.hpp>
#include <sonde/strategy/auto/screening.hpp>

namespace sonde::detail {

class Stages {
public:
    explicit Stages(Task task) : task_(std::move(task)) {}

    std::optional<Point> operator()(const History& history) {
        if (!search_ && !screening_) begin(history);
        if (!screening_ && !ranges_.empty() && search_->settled() && search_->best() != screened_) {
            screened_ = search_->best();
            const Trial& best = history[screened_->id];
            if (!axes_only()) {
                widen();
            } else {
                screening_.emplace(task_, *GroupedCoordinates::of(best.point));
                screening_->know_base(best);
            }
        }
        if (screening_) {
            std::optional<Point> probe = screening_->next(history);
            if (!screening_->finding()) return probe;
            conclude();
        }
        return search_->next(history);
    }

private:
    static constexpr std::int64_t most_groups = 64;

    [[nodiscard]] std::int64_t size() const { return task_.space.size(); }

    // Screening moves parameters a quarter of their range from the centre, whatever the others are.
    [[nodiscard]] bool screenable() const {
        const Space& space = task_.space;
        if (size() <= 16 || space.constrained() || space.conditional()) return false;
        for (std::int64_t i = 0; i < size() && !space.large_box(); ++i)
            if (space[i].unordered() || (space[i].count() > 1 && space[i].count() < 5)) return false;
        return true;
    }

    void begin(const History& history) {
        const bool given = history.size() > 0;
        if (screenable() && (!given || task_.space.large_box())) {
            screening_.emplace(task_, GroupedCoordinates(task_.seed, {}, {}));
        } else {
            start(std::make_unique<WholeSpace>(task_.space), given && history.size() <= 2 * size());
        }
    }

    void conclude() {
        const Screening::Finding finding = *screening_->finding();
        const std::vector<IndexRange> active = screening_->active();
        screening_.reset();
        if (finding == Screening::Finding::sparse && !active.empty()) {
            ranges_.insert(ranges_.end(), active.begin(), active.end());
            start(std::make_unique<RangeChart>(task_.space, task_.seed, ranges_), false);
        } else if (finding == Screening::Finding::entangled) {
            add_groups();
        } else if (finding == Screening::Finding::separate || !search_) {
            widen();
        }
    }

    [[nodiscard]] bool axes_only() const {
        return std::all_of(ranges_.begin(), ranges_.end(), [](const IndexRange& range) { return range.size() == 1; });
    }

    void widen() {
        if (size() > LocalSearch::dimension_limit) return add_groups();
        ranges_.clear();
        start(std::make_unique<WholeSpace>(task_.space), false);
    }

    // Random directions; or twice as many, each half of an old one, so that every sample so far is on the new chart.
    void add_groups() {
        if (2 * groups_ > most_groups) return;
        ranges_.resize(ranges_.size() - static_cast<std::size_t>(groups_));
        groups_ = groups_ == 0 ? 6 : 2 * groups_;
        for (std::int64_t k = 0; k < groups_; ++k) ranges_.push_back({edge(k), edge(k + 1)});
        start(std::make_unique<RangeChart>(task_.space, task_.seed, ranges_), false);
    }

    [[nodiscard]] std::int64_t edge(std::int64_t k) const {
        return size() / groups_ * k + size() % groups_ * k / groups_;
    }

    void start(std::unique_ptr<const Chart> chart, bool anchored) {
        search_.emplace(task_, std::move(chart), Random(task_.seed).stream(stage_++), anchored);
        screened_ = nullptr;
    }

    Task task_;
    std::optional<Screening> screening_;
    std::optional<ChartSearch> search_;
    std::vector<IndexRange> ranges_;  // of the search's chart; empty if that is the whole space
    std::int64_t groups_ = 0;         // how many of the ranges, at their end, are random directions
    const Sample* screened_ = nullptr;
    std::int64_t stage_ = 0;
};

}  // namespace sonde::detail
