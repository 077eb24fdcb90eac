// The coordinates in which a search sees a space, and a history read into them.
#pragma once

#include <deque>
#include <sonde/acquisition/domain.hpp>
#include <sonde/gp/kernel.hpp>
#include <sonde/space/unit_cube.hpp>
#include <sonde/trial/history.hpp>
#include <sonde/trial/task.hpp>

namespace sonde {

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

namespace detail {

inline Domain domain_of(const Space& space, const std::vector<std::int64_t>& axes) {
    Domain domain = Domain::unit_cube(std::ssize(axes));
    for (Index d = 0; d < domain.dimension(); ++d) {
        const Parameter& parameter = space[axes[static_cast<std::size_t>(d)]];
        if (parameter.count() > 0) domain.discrete[static_cast<std::size_t>(d)] = &parameter;
        if (parameter.count() == 1) domain.box.low[d] = domain.box.high[d] = 0.5;
    }
    return domain;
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

// The prior scales of a model over the domain. Distances in a cube grow as the root of its dimension.
inline Extent extent_of(const Domain& domain) {
    Extent extent{Vector(domain.dimension()), 1, {}};
    double free = 0;
    for (Index d = 0; d < domain.dimension(); ++d) free += domain.box.high[d] > domain.box.low[d] ? 1 : 0;
    for (Index d = 0; d < domain.dimension(); ++d) {
        extent.lengths[d] = (domain.unordered(d) ? 0.8 : 0.2) * std::sqrt(std::max<double>(free, 1));
        if (!domain.unordered(d)) continue;
        extent.unordered.resize(domain.discrete.size());
        extent.unordered[static_cast<std::size_t>(d)] = 1;
    }
    return extent;
}

}  // namespace detail

// One coordinate a parameter.
class WholeSpace final : public Chart {
public:
    explicit WholeSpace(Space space) : space_(std::move(space)), axes_(detail::first_axes(space_.size())) {}

    [[nodiscard]] Domain domain() const override {
        Domain domain = detail::domain_of(space_, axes_);
        if (!space_.constrained() && !space_.conditional()) return domain;
        domain.repair = [this](Vector& x) {
            const std::optional<Point> allowed = point_at(space_, {x.data(), axes_.size()});
            if (allowed) x = detail::units(*allowed, axes_);
            return allowed.has_value();
        };
        return domain;
    }

    // Rounding on the way to the cube and back may have broken a constraint; the optimizer refuses such a point.
    [[nodiscard]] Point point(const Vector& x) const override {
        const std::optional<Point> allowed = point_at(space_, {x.data(), axes_.size()});
        return allowed ? *allowed : detail::snapped(space_, {x.data(), axes_.size()});
    }

    [[nodiscard]] std::optional<Vector> locate(const Point& point) const override {
        return detail::units(point, axes_);
    }

private:
    Space space_;
    std::vector<std::int64_t> axes_;
};

// A finished trial on a chart.
struct Sample {
    std::int64_t id = 0;
    Vector x;
    std::vector<double> outputs;  // the objectives, all minimized, then the constraints; empty if it failed
    double violation = 0;         // the sum of the constraints above 0; infinite if it failed

    [[nodiscard]] bool failed() const { return outputs.empty(); }
    [[nodiscard]] bool beats(const Sample& other) const {
        return violation != other.violation || failed() ? violation < other.violation : outputs[0] < other.outputs[0];
    }
};

using Samples = std::vector<const Sample*>;

inline Sample sample_of(const Trial& trial, Vector x, const std::vector<Direction>& directions) {
    Sample sample{trial.id, std::move(x), trial.values, trial.done() ? 0 : std::numeric_limits<double>::infinity()};
    for (std::size_t k = 0; k < sample.outputs.size(); ++k) sample.outputs[k] *= sign(directions[k]);
    for (const double excess : trial.constraints) {
        sample.outputs.push_back(excess);
        sample.violation += std::max<double>(excess, 0);
    }
    return sample;
}

// The trials of a history that lie on a chart.
struct Observations {
    std::deque<Sample> samples;   // in the order in which they finished; they never move
    std::vector<Vector> pending;  // the latest
    std::size_t seen = 0;         // of the history's finished trials

    // Costs O(1) a new trial. Of very many pending ones, only the latest shape the next point.
    void read(const History& history, const Chart& chart, const Task& task) {
        constexpr std::size_t pending_limit = 64;
        for (; seen < history.finished().size(); ++seen) {
            const Trial& trial = history[history.finished()[seen]];
            if (std::optional<Vector> x = chart.locate(trial.point))
                samples.push_back(sample_of(trial, std::move(*x), task.directions));
        }
        pending.clear();
        const std::vector<std::int64_t>& ids = history.pending();
        for (std::size_t i = ids.size() - std::min<std::size_t>(ids.size(), pending_limit); i < ids.size(); ++i)
            if (std::optional<Vector> x = chart.locate(history[ids[i]].point)) pending.push_back(std::move(*x));
    }

    [[nodiscard]] const Sample& operator[](Index i) const { return samples[static_cast<std::size_t>(i)]; }
    [[nodiscard]] Index size() const { return std::ssize(samples) + std::ssize(pending); }

    [[nodiscard]] Samples all() const {
        Samples rows;
        for (const Sample& sample : samples) rows.push_back(&sample);
        return rows;
    }
};

}  // namespace sonde
