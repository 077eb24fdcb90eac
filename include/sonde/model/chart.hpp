// The coordinates in which a model sees a space.
#pragma once

#include <sonde/acquisition/domain.hpp>
#include <sonde/space/unit_cube.hpp>

namespace sonde::detail {

// A map between a unit cube and some of the points of a space.
class Chart {
public:
    virtual ~Chart() = default;

    [[nodiscard]] virtual Domain domain() const = 0;
    // For a settled `x`.
    [[nodiscard]] virtual Point point(const Vector& x) const = 0;
    // Empty if the point is not on the chart.
    [[nodiscard]] virtual std::optional<Vector> locate(const Point& point) const = 0;
};

// Null stands for a continuous axis that is no one parameter.
inline Domain domain_of(const std::vector<const Parameter*>& axes) {
    Domain domain = Domain::unit_cube(std::ssize(axes));
    for (Index d = 0; d < domain.dimension(); ++d) {
        const Parameter* const parameter = axes[static_cast<std::size_t>(d)];
        if (parameter == nullptr || parameter->count() == 0) continue;
        domain.discrete[static_cast<std::size_t>(d)] = parameter;
        if (parameter->count() == 1) domain.box.low[d] = domain.box.high[d] = 0.5;
    }
    return domain;
}

inline Domain domain_of(const Space& space, const std::vector<std::int64_t>& axes) {
    std::vector<const Parameter*> parameters;
    for (const std::int64_t i : axes) parameters.push_back(&space[i]);
    return domain_of(parameters);
}

inline Vector units(const Point& point, const std::vector<std::int64_t>& axes) {
    Vector x(std::ssize(axes));
    for (Index d = 0; d < x.size(); ++d) x[d] = point.unit(axes[static_cast<std::size_t>(d)]);
    return x;
}

inline std::vector<std::int64_t> first_axes(std::int64_t count) {
    std::vector<std::int64_t> axes(static_cast<std::size_t>(count));
    std::iota(axes.begin(), axes.end(), std::int64_t{0});
    return axes;
}

inline double squared_distance(const Vector& a, const Vector& b) {
    double sum = 0;
    for (Index d = 0; d < a.size(); ++d) sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

// One coordinate a parameter.
class WholeSpace final : public Chart {
public:
    explicit WholeSpace(Space space) : space_(std::move(space)), axes_(first_axes(space_.size())) {}

    [[nodiscard]] Domain domain() const override {
        Domain domain = domain_of(space_, axes_);
        if (!space_.constrained() && !space_.conditional()) return domain;
        domain.repair = [this](Vector& x) {
            const std::optional<Point> allowed = point_at(space_, {x.data(), axes_.size()});
            if (allowed) x = units(*allowed, axes_);
            return allowed.has_value();
        };
        return domain;
    }

    // Rounding on the way to the cube and back may have broken a constraint; the optimizer refuses such a point.
    [[nodiscard]] Point point(const Vector& x) const override {
        const std::optional<Point> allowed = point_at(space_, {x.data(), axes_.size()});
        return allowed ? *allowed : snapped(space_, {x.data(), axes_.size()});
    }

    [[nodiscard]] std::optional<Vector> locate(const Point& point) const override { return units(point, axes_); }

private:
    Space space_;
    std::vector<std::int64_t> axes_;
};

}  // namespace sonde::detail
