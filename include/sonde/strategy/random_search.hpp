// Random points that the space allows and the run has not tried: a baseline, and every other strategy's fallback.
#pragma once

#include <sonde/space/unit_cube.hpp>
#include <sonde/strategy/strategy.hpp>

namespace sonde {
namespace detail {

// Whether the point may be evaluated next.
SONDE_OUTLINE inline bool admissible(const Point& point, const Task& task, const History& history) {
    return task.space.allows(point) && (task.noise.declared() || !history.contains(point));
}

// Visits each configuration of a finite space once, going round from a given one. Inactive parameters don't turn.
class Odometer {
public:
    explicit Odometer(const Point& start) : space_(start.space()), values_(start.values()) {
        for (std::int64_t i = 0; i < space_.size(); ++i) {
            if (!start.active(i)) value(i) = space_[i].low();
        }
        start_ = values_;
    }

    Point point() const { return {space_, values_}; }

    // False once it is back at the start.
    bool turn() {
        for (std::int64_t i = space_.size() - 1; i >= 0; --i) {
            if (!space_.active(i, [&](std::int64_t parent) { return value(parent); })) continue;
            const std::int64_t next = (space_[i].index_of(value(i)) + 1) % space_[i].count();
            value(i) = space_[i].value_at(next);
            if (next > 0) break;
        }
        return values_ != start_;
    }

private:
    double& value(std::int64_t i) { return values_[static_cast<std::size_t>(i)]; }

    Space space_;
    std::vector<double> values_;
    std::vector<double> start_;
};

// An admissible point, or nothing if the space is used up. It depends only on its arguments.
inline std::optional<Point> fresh_point(const Task& task, const History& history) {
    constexpr std::int64_t stream_key = -1;     // apart from the streams that strategies number from 0
    constexpr std::int64_t plain_draws = 32;    // rejection keeps the draws uniform, so it comes first
    constexpr std::int64_t repair_limit = 200;  // draws in a row that can't be moved onto the linear constraints
    const Space& space = task.space;
    if (space.large_box() && !space.constrained()) {
        Point point(space, std::make_shared<UniformCoordinates>(task.seed, history.size()));
        if (space[0].count() == 1 && history.size() > 0 && !task.noise.declared()) return std::nullopt;
        if (admissible(point, task, history)) return point;
        if (space.huge()) return std::nullopt;
    }

    Random random = Random(task.seed).stream(stream_key).stream(history.size());
    std::vector<double> unit(static_cast<std::size_t>(space.size()));
    const auto draw = [&] {
        for (double& u : unit) u = random.uniform();
        return snapped(space, unit);
    };
    for (std::int64_t tries = 0; tries < plain_draws; ++tries) {
        if (Point point = draw(); admissible(point, task, history)) return point;
    }

    // Draws find a rare point sooner; only the odometer can show that none is left.
    bool finite = true;
    for (std::int64_t i = 0; i < space.size(); ++i) finite = finite && space[i].count() > 0;
    Odometer odometer(draw());
    const std::int64_t draw_limit = std::min<std::int64_t>(1'000'000, 20'000'000 / space.size());
    std::int64_t unrepaired = 0;
    std::int64_t tries = 0;
    for (bool turning = finite; tries < 10 * draw_limit; ++tries) {
        if (tries < draw_limit && unrepaired < repair_limit) {
            std::optional<Point> point = onto_linear_constraints(draw());
            if (point && admissible(*point, task, history)) return point;
            unrepaired = point ? 0 : unrepaired + 1;
        } else if (!turning) {
            break;
        }
        if (!turning) continue;
        if (Point point = odometer.point(); admissible(point, task, history)) return point;
        if (!odometer.turn()) break;
    }
    if (history.size() > 0) return std::nullopt;
    refuse({"no point meets the known constraints, in a search of ", tries + 1,
            ": loosen them, or give a starting point that meets them"});
}

}  // namespace detail

struct RandomSearch {
    Search start(const Task& task) const {
        return [task](const History& history) { return detail::fresh_point(task, history); };
    }
};

}  // namespace sonde
