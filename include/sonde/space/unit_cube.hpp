// The map from the unit cube, where strategies search, to the points that a space allows.
#pragma once

#include <sonde/space/point.hpp>
#include <sonde/space/projection.hpp>
#include <sonde/space/rounding.hpp>
#include <span>

namespace sonde {
namespace detail {

// Each value goes to the nearest that its parameter takes.
SONDE_OUTLINE inline Point nearest_point(const Space& space, std::vector<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Parameter& parameter = space[static_cast<std::int64_t>(i)];
        values[i] = std::isnan(values[i]) ? parameter.low() : parameter.nearest(values[i]);
    }
    return unchecked_point(space, std::move(values));
}

// A constraint may name a parameter twice.
inline void merge_repeats(std::vector<Projection::Term>& row) {
    std::ranges::sort(row, {}, &Projection::Term::column);
    for (std::size_t k = 1; k < row.size(); ++k)
        if (row[k].column == row[k - 1].column) row[k].weight += std::exchange(row[k - 1].weight, 0);
    std::erase_if(row, [](const Projection::Term& term) { return term.weight == 0; });
}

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
    std::vector<Projection::Term> terms, row;
    std::vector<double> totals;
    for (const LinearConstraint& constraint : space.linear_constraints()) {
        row.clear();
        double room = constraint.total, magnitude = std::abs(room), length = 0;
        for (const auto& [i, weight] : constraint.weights) {
            if (!point.active(i)) continue;
            room -= weight * value(i);
            magnitude += std::abs(weight * value(i));
            const auto column = std::ranges::lower_bound(movable, i);
            if (column == movable.end() || *column != i) continue;
            row.push_back({totals.size(), static_cast<std::size_t>(column - movable.begin()), weight * width(i)});
        }
        merge_repeats(row);
        for (const Projection::Term& term : row) length += term.weight * term.weight;
        if (length == 0) continue;
        length = std::sqrt(length);
        // Aiming just inside keeps rounding from breaking the user's own exact comparison.
        if (!constraint.equality) room -= 1e-13 * magnitude;
        double reached = 0;
        for (const Projection::Term& term : row) {
            terms.push_back({term.row, term.column, term.weight / length});
            reached += terms.back().weight * start[term.column];
        }
        if (!constraint.equality) {
            terms.push_back({totals.size(), movable.size() + totals.size(), (std::max)(lever, 2 * room / length)});
            start[terms.back().column] = (std::max)(0.0, room / length) / terms.back().weight;
        }
        totals.push_back(room / length + reached);
    }
    const std::vector<double> moved = Projection(std::move(terms), std::move(totals))(std::move(start));
    for (std::size_t k = 0; k < movable.size(); ++k) {
        value(movable[k]) = std::lerp(space[movable[k]].low(), space[movable[k]].high(), moved[k]);
    }
}

// Of the parameters in linear constraints, the evenly scaled reals or, with `all`, every number.
inline std::vector<std::int64_t> movable_parameters(const Point& point, bool all) {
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
    return movable;
}

// Projects the movable parameters. Unless it is enough to round the discrete ones, they are rounded one at a time, and
// those left make up for each.
inline Point projected(const Point& point, bool all) {
    constexpr std::size_t batches = 16;  // of very many, this share is rounded at once, so that the cost stays linear
    const Space& space = point.space();
    std::vector<std::int64_t> movable = movable_parameters(point, all);
    if (movable.empty()) return point;

    std::vector<double> values = point.values();
    while (!movable.empty()) {
        project(point, movable, values);
        std::size_t discrete = 0;
        for (const std::int64_t i : movable) discrete += space[i].count() > 0 ? 1U : 0U;
        if (discrete == 0) break;
        if (Point rounded = nearest_point(space, values); space.sums_allow(rounded)) return rounded;
        const std::size_t batch = (std::max)(std::size_t{1}, discrete / batches);
        std::size_t kept = 0;
        for (std::size_t k = 0; k < movable.size(); ++k) {
            const std::int64_t i = movable[k];
            double& value = values[static_cast<std::size_t>(i)];
            if (space[i].count() > 0 && k - kept < batch) {
                value = space[i].nearest(value);
            } else {
                movable[kept++] = i;
            }
        }
        movable.resize(kept);
    }
    return {space, std::move(values)};
}

// The point itself, or one near it, that meets the linear constraints.
SONDE_OUTLINE inline std::optional<Point> onto_linear_constraints(const Point& point) {
    const Space& space = point.space();
    if (space.sums_allow(point)) return point;
    if (Point moved = projected(point, false); space.sums_allow(moved)) return moved;
    Point rounded = projected(point, true);
    if (space.sums_allow(rounded)) return rounded;

    std::optional<Point> stepped = rounded_together(rounded, movable_parameters(rounded, true));
    if (!stepped || space.sums_allow(*stepped)) return stepped;
    if (Point moved = projected(*stepped, false); space.sums_allow(moved)) return moved;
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
