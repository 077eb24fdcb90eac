// Meets linear constraints over integers and stepped reals, where rounding one value at a time misses them.
#pragma once

#include <limits>
#include <sonde/space/lattice.hpp>
#include <sonde/space/point.hpp>

namespace sonde::detail {

// The movable parameters that have a step. Reducing a lattice costs the fourth power of their number, so of many only
// a sample is kept, first of those that can move both ways.
inline std::vector<std::int64_t> stepped_parameters(const Point& point, const std::vector<std::int64_t>& movable,
                                                    Random& random) {
    constexpr std::size_t limit = 16;
    std::vector<std::int64_t> stepped;
    for (const std::int64_t i : movable) {
        if (point.space()[i].step() > 0) stepped.push_back(i);
    }
    if (stepped.size() <= limit) return stepped;
    for (std::size_t k = 1; k < stepped.size(); ++k) std::swap(stepped[k], stepped[random.bits() % (k + 1)]);
    std::partition(stepped.begin(), stepped.end(), [&](std::int64_t i) {
        return point[i] > point.space()[i].low() && point[i] < point.space()[i].high();
    });
    stepped.resize(limit);
    return stepped;
}

// The changes to a constraint's sum after which it holds, or the reals in it can make it hold.
inline Lattice::Axis changes_allowed(const LinearConstraint& constraint, const Point& point) {
    double room = constraint.total;
    double magnitude = std::abs(room);
    double span = 0;
    double fall = 0;  // how far the reals can move the sum
    double rise = 0;
    for (const auto& [i, weight] : constraint.weights) {
        if (!point.active(i)) continue;
        const Parameter& parameter = point.space()[i];
        room -= weight * point[i];
        magnitude += std::abs(weight) * (std::max)(std::abs(point[i]), parameter.step());
        span += std::abs(weight) * (parameter.high() - parameter.low());
        if (parameter.count() > 0 || parameter.logarithmic()) continue;
        const double to_low = weight * (parameter.low() - point[i]);
        const double to_high = weight * (parameter.high() - point[i]);
        fall -= (std::min)(to_low, to_high);
        rise += (std::max)(to_low, to_high);
    }
    const double slack = constraint.tolerance() * magnitude / 2;
    const double high = room + fall + slack;
    if (!constraint.equality) return {-std::numeric_limits<double>::infinity(), high, (std::min)(0.0, room), span};
    return {room - rise - slack, high, room, fall + rise + 2 * slack};
}

// Moves stepped parameters together, to nearby values that meet the constraints or let the reals meet them. Their
// steps span a lattice, with an axis for each parameter and one for each constraint's sum. An equality's axis has so
// small a unit that any near point of the lattice meets it.
inline std::optional<Point> rounded_together(const Point& point, const std::vector<std::int64_t>& movable) {
    const Space& space = point.space();
    Random random(static_cast<std::int64_t>(point.fingerprint()));
    const std::vector<std::int64_t> stepped = stepped_parameters(point, movable, random);
    if (stepped.empty()) return std::nullopt;

    std::vector<Lattice::Vector> basis(stepped.size(), Lattice::Vector(stepped.size()));
    std::vector<Lattice::Axis> axes;
    for (std::size_t k = 0; k < stepped.size(); ++k) {
        const Parameter& parameter = space[stepped[k]];
        const auto index = static_cast<double>(parameter.index_of(point[stepped[k]]));
        const auto count = static_cast<double>(parameter.count());
        basis[k][k] = 1;
        axes.push_back({-index, count - 1 - index, 0, count});
    }
    for (const LinearConstraint& constraint : space.linear_constraints()) {
        const Lattice::Axis axis = changes_allowed(constraint, point);
        if (axis.unit == 0) continue;
        axes.push_back(axis);
        for (std::size_t k = 0; k < stepped.size(); ++k) {
            double& change = basis[k].emplace_back();
            for (const auto& [i, weight] : constraint.weights) change += i == stepped[k] ? weight * space[i].step() : 0;
        }
    }
    const std::optional<Lattice::Vector> steps = Lattice(std::move(basis), std::move(axes)).point_in_box(random);
    if (!steps) return std::nullopt;

    std::vector<double> values = point.values();
    for (std::size_t k = 0; k < stepped.size(); ++k) {
        const Parameter& parameter = space[stepped[k]];
        double& value = values[static_cast<std::size_t>(stepped[k])];
        value = parameter.value_at(parameter.index_of(value) + std::llround((*steps)[k]));
    }
    return Point(space, std::move(values));
}

}  // namespace sonde::detail
