// Draws from the points that a space allows, however small a share of the whole they are.
#pragma once

#include <sonde/space/draws.hpp>
#include <sonde/trial/history.hpp>

namespace sonde::detail {

// The work of making and testing one point, in values read.
inline std::int64_t test_cost(const Space& space) {
    std::int64_t cost = space.size();
    for (const LinearConstraint& constraint : space.linear_constraints()) cost += std::ssize(constraint.weights);
    return cost;
}

// `most`, or fewer in proportion where points are dear to test, but at least 1.
inline std::int64_t affordable_tests(const Space& space, std::int64_t most) {
    constexpr std::int64_t ordinary_cost = 20;
    return std::clamp<std::int64_t>(most * ordinary_cost / test_cost(space), 1, most);
}

// Effort is counted in points tested, never in time, so that draws repeat exactly. The space must not be huge.
class Sampler {
public:
    Sampler(const Space& space, const History& history, Random& random)
        : space_(space), history_(history), random_(random) {
        for (const LinearConstraint& constraint : space.linear_constraints()) {
            equalities_ = equalities_ || constraint.equality;
        }
        if (space.linear_constraints().empty()) return;
        // A repair projects once, and again for each discrete value that it rounds, up to about this many times.
        constexpr std::int64_t most_projections = 32;
        std::int64_t projections = 1;
        for (std::int64_t i = 0; i < space.size(); ++i) projections += space[i].count() > 0 ? 1 : 0;
        repair_cost_ = projection_cost * (std::min)(projections, most_projections);
    }

    bool equalities() const { return equalities_; }
    std::int64_t effort() const { return effort_; }

    // A uniform point, allowed or not.
    Point uniform() {
        ++effort_;
        return uniform_draw(space_, random_);
    }

    // An allowed point where rejection fails: a repaired draw, or the end of a walk from a patterned or earlier point.
    std::optional<Point> structured() {
        if (!space_.linear_constraints().empty()) {
            for (const std::int64_t end = allowance(search_tests); effort_ < end;) {
                effort_ += projection_cost;
                if (std::optional<Point> point = mended(polytope_draw(space_, random_))) return point;
            }
        }
        // Patterns reach parts of the allowed set that are cut off from the history, and the reverse.
        std::optional<Point> start = coin(random_) ? earlier() : std::nullopt;
        for (const std::int64_t end = allowance(search_tests); !start && effort_ < end;) {
            start = mended(patterned_draw(space_, random_));
        }
        if (!start) start = earlier();
        if (!start) return std::nullopt;
        for (const std::int64_t end = allowance(walk_tests); effort_ < end;) step(*start);
        return start;
    }

private:
    static constexpr std::int64_t search_tests = 100;
    static constexpr std::int64_t walk_tests = 200;
    static constexpr std::int64_t projection_cost = 4;  // in tests

    // The effort at which a stage ends. A large space needs its tests more, so it is cut less than in proportion.
    std::int64_t allowance(std::int64_t tests) const {
        constexpr std::int64_t fewest = 16;
        constexpr std::int64_t leeway = 4;
        return effort_ + std::clamp(affordable_tests(space_, leeway * tests), fewest, tests);
    }

    // The point or its repair, if the space allows it.
    std::optional<Point> mended(Point point, bool repair = true) {
        ++effort_;
        if (space_.allows(point)) return point;
        if (!repair || space_.sums_allow(point)) return std::nullopt;
        effort_ += repair_cost_;
        std::optional<Point> moved = onto_linear_constraints(point);
        return moved && space_.allows(*moved) ? moved : std::nullopt;
    }

    const Point& any_tried() { return history_[random_.below(history_.size())].point; }

    std::optional<Point> earlier() { return history_.size() > 0 ? mended(any_tried()) : std::nullopt; }

    // Where a step of the walk aims. Each kind of move keeps something that a rule may ask for.
    std::vector<double> aim(std::vector<double> values) {
        enum class Way { redraw, swap, shift, difference, count };
        const auto move = static_cast<Way>(random_.below(static_cast<std::int64_t>(Way::count)));
        const auto value = [&](std::int64_t i) -> double& { return values[static_cast<std::size_t>(i)]; };
        const std::int64_t one = random_.below(space_.size());
        const std::int64_t other = random_.below(space_.size());
        if (move == Way::swap && one != other) {  // keeps the set of values
            std::swap(value(one), value(other));
        } else if (move == Way::shift) {  // keeps the sum or the difference of two
            const double change = space_[one].from_unit(random_.uniform()) - value(one);
            value(one) += change;
            if (other != one) value(other) += coin(random_) ? change : -change;
        } else if (move == Way::difference && history_.size() > 1) {  // keeps any linear equation of the history
            const Point& from = any_tried();
            const Point& to = any_tried();
            for (std::int64_t i = 0; i < space_.size(); ++i) value(i) += to[i] - from[i];
        } else {  // keeps the other parameters
            std::vector<std::int64_t> group = coin(random_) ? random_group(space_, random_) : std::vector{one};
            keep_some(group, random_);
            for (const std::int64_t i : group) value(i) = space_[i].from_unit(random_.uniform());
        }
        return values;
    }

    // As in slice sampling, a step that is refused shrinks. It does so ever faster, to fit a very thin set too.
    void step(Point& point) {
        constexpr int tries = 8;  // the last is 2^-28 of the first
        const std::vector<double> from = point.values();
        const std::vector<double> to = aim(from);
        double length = 1;
        for (int refused = 0; refused < tries; length = std::ldexp(length, -++refused)) {
            std::vector<double> values = to;
            for (std::size_t i = 0; refused > 0 && i < to.size(); ++i) values[i] = from[i] + length * (to[i] - from[i]);
            Point next = nearest_point(space_, std::move(values));
            if (next == point) break;
            if (std::optional<Point> allowed = mended(std::move(next), equalities_)) {
                point = std::move(*allowed);
                return;
            }
        }
        ++effort_;
    }

    const Space& space_;
    const History& history_;
    Random& random_;
    bool equalities_ = false;
    std::int64_t repair_cost_ = 0;
    std::int64_t effort_ = 0;
};

}  // namespace sonde::detail
