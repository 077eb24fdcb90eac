// Chooses the chart that the default search works on, and widens it when it has no more to give.
#pragma once

#include <array>
#include <sonde/model/range_chart.hpp>
#include <sonde/strategy/auto/chart_search.hpp>
#include <sonde/strategy/auto/screening.hpp>

namespace sonde::detail {

// Screening sets parameters with no regard to each other, and a step of one with few values may not change it.
inline bool screenable(const Space& space) {
    if (space.size() <= 16 || space.constrained() || space.conditional()) return false;
    std::int64_t coarse = 0;
    for (std::int64_t i = 0; i < space.size() && !space.large_box(); ++i)
        coarse += space[i].unordered() || (space[i].count() > 1 && space[i].count() < 5) ? 1 : 0;
    return 4 * coarse < space.size() || space.size() > LocalSearch::dimension_limit;
}

class Stages {
public:
    explicit Stages(Task task) : task_(std::move(task)) {}

    std::optional<Point> operator()(const History& history) {
        if (!search_ && !screening_) begin(history);
        if (!screening_ && !ranges_.empty() && search_->settled() && history.size() >= next_screening_)
            reconsider(history);
        if (screening_) {
            std::optional<Point> probe = screening_->next(history);
            if (!screening_->finding()) return probe;
            conclude(history);
        }
        return search_->next(history);
    }

private:
    static constexpr std::int64_t most_modelled = 512;  // parameters of one model, where there is a choice
    static constexpr std::int64_t most_ranges = 64;

    [[nodiscard]] std::int64_t size() const { return task_.space.size(); }

    // Screening starts from the centre, so it would make no use of the user's own points.
    void begin(const History& history) {
        const bool given = history.size() > 0;
        if (screenable(task_.space) && (!given || size() > Space::listed_limit)) return screen({task_.seed, {}, {}});
        start(std::make_unique<WholeSpace>(task_.space), given && history.size() <= 2 * size());
    }

    // A parameter may matter only near a bound, or only once the others are right. So the rest are screened again from
    // the best point, at other values each time.
    void reconsider(const History& history) {
        const auto single = [](const IndexRange& range) { return range.size() == 1; };
        if (!std::all_of(ranges_.begin(), ranges_.end(), single) || std::ssize(ranges_) > most_ranges) return widen();
        screen(*GroupedCoordinates::of(history[search_->best()->id].point));
    }

    void screen(const GroupedCoordinates& base) {
        constexpr std::array first_units{0.7, 0.03, 0.97};
        const double drawn = Random(task_.seed).stream(-3).stream(screenings_).uniform();
        screening_.emplace(task_, base, screenings_ < 3 ? first_units[static_cast<std::size_t>(screenings_)] : drawn);
        ++screenings_;
    }

    void conclude(const History& history) {
        const Screening::Finding finding = *screening_->finding();
        const std::vector<IndexRange> active = screening_->active();
        screening_.reset();
        if (finding == Screening::Finding::entangled) return add_groups();
        if (finding == Screening::Finding::separate || (active.empty() && !search_)) return widen();
        const std::size_t known = ranges_.size();
        for (const IndexRange& range : active)
            if (std::find(ranges_.begin(), ranges_.end(), range) == ranges_.end()) ranges_.push_back(range);
        if (ranges_.size() > known) return start(std::make_unique<RangeChart>(task_.space, task_.seed, ranges_), false);
        next_screening_ = history.size() + (screenings_ < 3 ? 0 : history.size() / 10);
    }

    void widen() {
        if (size() > most_modelled) return add_groups();
        ranges_.clear();
        start(std::make_unique<WholeSpace>(task_.space), false);
    }

    // Random directions; or twice as many, each half of an old one, so that every sample so far is on the new chart.
    void add_groups() {
        if (2 * groups_ > most_ranges) return;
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
    }

    Task task_;
    std::optional<Screening> screening_;
    std::optional<ChartSearch> search_;
    std::vector<IndexRange> ranges_;  // of the search's chart; empty if that is the whole space
    std::int64_t groups_ = 0;         // how many of the ranges, at their end, are random directions
    std::int64_t screenings_ = 0;
    std::int64_t next_screening_ = 0;  // the trial before which there is none
    std::int64_t stage_ = 0;
};

}  // namespace sonde::detail
