// Visits the configurations of a finite space, passing over those that the linear constraints rule out.
#pragma once

#include <limits>
#include <sonde/space/point.hpp>

namespace sonde::detail {

// Backtracking over the parameters in order. Each takes, once and from a random one on, the values from which the
// later parameters could still reach every total. The space must not be huge.
class Enumeration {
public:
    Enumeration(Space space, Random random)
        : space_(std::move(space)),
          random_(random),
          levels_(static_cast<std::size_t>(space_.size())),
          values_(levels_.size()),
          sums_(space_.linear_constraints().size()) {
        for (std::size_t row = 0; row < sums_.size(); ++row) add_terms(row);
        open();
    }

    // Whether it has nothing more to give: it is complete, or has come upon a continuous parameter.
    bool ended() const { return complete_ || continuous_; }
    // Whether every configuration that meets the linear constraints has been given.
    bool complete() const { return complete_; }

    // The next configuration, which the space may not allow, or nothing at a dead end. Not after it has ended.
    std::optional<Point> next() {
        while (levels_[depth_].left == 0) {
            for (const Bound& bound : levels_[depth_].bounds) sums_[bound.row] = bound.before;
            complete_ = depth_ == 0;
            if (complete_) return std::nullopt;
            --depth_;
        }
        while (levels_[depth_].left > 0 && !continuous_) {
            take_value();
            if (depth_ + 1 == levels_.size()) return unchecked_point(space_, values_);
            ++depth_;
            open();
        }
        return std::nullopt;
    }

private:
    // What one constraint asks of one parameter: that the sum up to and including its term lie in [low, high].
    struct Bound {
        std::size_t row = 0;
        double weight = 0;
        double low = 0;
        double high = 0;
        double before = 0;  // the sum of the earlier terms, on the present branch
    };

    struct Level {
        std::vector<Bound> bounds{};
        bool active = true;
        std::int64_t first = 0;  // these three are indices of values
        std::int64_t last = 0;
        std::int64_t index = 0;
        std::int64_t left = 0;
    };

    void add_terms(std::size_t row) {
        const LinearConstraint& constraint = space_.linear_constraints()[row];
        std::vector<double> weights(levels_.size());
        double magnitude = std::abs(constraint.total);
        for (const auto& [i, weight] : constraint.weights) {
            weights[static_cast<std::size_t>(i)] += weight;
            magnitude += std::abs(weight) * (std::max)(-space_[i].low(), space_[i].high());
        }
        // Twice what the space forgives anywhere, so that rounding here never prunes an allowed point.
        const double slack = 2 * constraint.tolerance() * magnitude;
        double low = constraint.equality ? constraint.total - slack : -std::numeric_limits<double>::infinity();
        double high = constraint.total + slack;
        for (std::size_t i = levels_.size(); i-- > 0;) {
            if (weights[i] == 0) continue;
            levels_[i].bounds.push_back({.row = row, .weight = weights[i], .low = low, .high = high});
            const Parameter& parameter = space_[static_cast<std::int64_t>(i)];
            const double at_low = weights[i] * parameter.low();
            const double at_high = weights[i] * parameter.high();
            const double if_absent = parameter.parent().empty() ? at_low : 0;
            low -= (std::max)({at_low, at_high, if_absent});
            high -= (std::min)({at_low, at_high, if_absent});
        }
    }

    // Finds the values left to the parameter at this depth.
    void open() {
        const auto i = static_cast<std::int64_t>(depth_);
        const Parameter& parameter = space_[i];
        Level& level = levels_[depth_];
        double low = parameter.low();
        double high = parameter.high();
        for (Bound& bound : level.bounds) {
            bound.before = sums_[bound.row];
            low = (std::max)(low, ((bound.weight > 0 ? bound.low : bound.high) - bound.before) / bound.weight);
            high = (std::min)(high, ((bound.weight > 0 ? bound.high : bound.low) - bound.before) / bound.weight);
        }
        level.active = space_.active(i, [&](std::int64_t parent) { return values_[static_cast<std::size_t>(parent)]; });
        level.left = level.active ? 0 : 1;
        if (!level.active || low > high) return;
        continuous_ = parameter.count() == 0;
        if (continuous_) return;
        level.first = parameter.index_of(low);
        level.last = parameter.index_of(high);
        if (parameter.value_at(level.first) < low) ++level.first;
        if (parameter.value_at(level.last) > high) --level.last;
        level.left = level.last - level.first + 1;
        if (level.left > 0) level.index = level.first + random_.below(level.left);
    }

    void take_value() {
        Level& level = levels_[depth_];
        --level.left;
        if (!level.active) return;
        level.index = level.index == level.last ? level.first : level.index + 1;
        values_[depth_] = space_[static_cast<std::int64_t>(depth_)].value_at(level.index);
        for (const Bound& bound : level.bounds) sums_[bound.row] = bound.before + bound.weight * values_[depth_];
    }

    Space space_;
    Random random_;
    std::vector<Level> levels_;
    std::vector<double> values_;
    std::vector<double> sums_;  // one a constraint
    std::size_t depth_ = 0;
    bool complete_ = false;
    bool continuous_ = false;
};

}  // namespace sonde::detail
