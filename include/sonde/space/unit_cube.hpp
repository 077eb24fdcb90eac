// The map from the unit cube, where strategies search, to the points that a space allows.
#pragma once

#include <sonde/space/point.hpp>
#include <sonde/space/projection.hpp>
#include <span>

namespace sonde {
namespace detail {

// Moves the `movable` values as little as meets the linear constraints, each in units of its range.
inline void project(const Point& point, const std::vector<std::int64_t>& movable, std::vector<double>& values) {
    // An inequality is an equation with a slack, which a long lever makes nearly free to move.
    constexpr double lever = 30;
    const Space& space = point.space();
    const auto value = [&](std::int64_t i) -> double& { return values[static_cast<std::size_t>(i)]; };
    const auto width = [&](std::int64_t i) { return space[i].high() - space[i].low(); };

    std::vector<double> start(movable.size() + space.linear_constraints().size());
    for (std::size_t k = 0; k < movable.size(); ++k) {
        start[k] = (value(movable[k]) - space[movable[k]].low()) / width(movable[k]);
    }
    std::vector<std::vector<double>> rows;
    std::vector<double> totals;
    for (const LinearConstraint& constraint : space.linear_constraints()) {
        std::vector<double> row(start.size());
        double room = constraint.total;
        double magnitude = std::abs(room);
        for (const auto& [i, weight] : constraint.weights) {
            if (!point.active(i)) continue;
            room -= weight * value(i);
            magnitude += std::abs(weight * value(i));
            const auto column = std::lower_bound(movable.begin(), movable.end(), i);
            if (column == movable.end() || *column != i) continue;
            row[static_cast<std::size_t>(column - movable.begin())] += weight * width(i);
        }
        const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
        if (length == 0) continue;
        // Aiming just inside keeps rounding from breaking the user's own exact comparison.
        if (!constraint.equality) room -= 1e-13 * magnitude;
        for (double& weight : row) weight /= length;
        totals.push_back(room / length + std::inner_product(row.begin(), row.end(), start.begin(), 0.0));
        if (!constraint.equality) {
            const std::size_t slack = movable.size() + rows.size();
            row[slack] = (std::max)(lever, 2 * room / length);
            start[slack] = (std::max)(0.0, room / length) / row[slack];
        }
        rows.push_back(std::move(row));
    }
    const std::vector<double> moved = Projection(std::move(rows), std::move(totals))(std::move(start));
    for (std::size_t k = 0; k < movable.size(); ++k) {
        value(movable[k]) = std::lerp(space[movable[k]].low(), space[movable[k]].high(), moved[k]);
    }
}

// Projects the evenly scaled real parameters or, with `all`, every number. Discrete ones are then rounded one at a
// time, and those left make up for each.
inline Point projected(const Point& point, bool all) {
    const Space& space = point.space();
    std::vector<char> weighed(static_cast<std::size_t>(space.size()));
    for (const LinearConstraint& constraint : space.linear_constraints()) {
        for (const auto& [i, weight] : constraint.weights) weighed[static_cast<std::size_t>(i)] = 1;
    }
    std::vector<std::int64_t> movable;
    for (std::int64_t i = 0; i < space.size(); ++i) {
        if (weighed[static_cast<std::size_t>(i)] == 0 || !point.active(i)) continue;
        const Parameter& parameter = space[i];
        const bool may_be_parent = parameter.unordered() && space.conditional();
        const bool smooth = parameter.count() == 0 && !parameter.logarithmic();
        if (all ? parameter.count() != 1 && !may_be_parent : smooth) movable.push_back(i);
    }
    if (movable.empty()) return point;

    std::vector<double> values = point.values();
    while (!movable.empty()) {
        project(point, movable, values);
        const auto discrete =
            std::find_if(movable.begin(), movable.end(), [&](auto i) { return space[i].count() > 0; });
        if (discrete == movable.end()) break;
        double& value = values[static_cast<std::size_t>(*discrete)];
        value = space[*discrete].nearest(value);
        movable.erase(discrete);
    }
    return {space, std::move(values)};
}

// The point itself, or one near it, that meets the linear constraints.
inline std::optional<Point> onto_linear_constraints(const Point& point) {
    if (point.space().sums_allow(point)) return point;
    for (const bool all : {false, true}) {
        if (Point moved = projected(point, all); point.space().sums_allow(moved)) return moved;
    }
    return std::nullopt;
}

// With no regard to known constraints.
inline Point snapped(const Space& space, std::span<const double> unit) {
    std::vector<double> values(unit.size());
    for (std::size_t i = 0; i < unit.size(); ++i) values[i] = space[static_cast<std::int64_t>(i)].from_unit(unit[i]);
    return {space, std::move(values)};
}

}  // namespace detail

// The point at these coordinates, with discrete values snapped, and moved onto the linear constraints if it breaks one.
// Empty if the space still doesn't allow it.
inline std::optional<Point> point_at(const Space& space, std::span<const double> unit) {
    if (!space.constrained()) return detail::snapped(space, unit);
    std::optional<Point> point = detail::onto_linear_constraints(detail::snapped(space, unit));
    return point && space.allows(*point) ? point : std::nullopt;
}

}  // namespace sonde
