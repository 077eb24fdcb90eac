// One parameter of a space: the values it may take, and their map to and from [0, 1].
#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <sonde/numerics/error.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sonde {

// How the values of a range are spaced: evenly unless it is `log_scale` or `step(size)`.
struct Spacing {
    bool logarithmic = false;
    std::optional<double> step{};
};
inline constexpr Spacing log_scale{.logarithmic = true};
constexpr Spacing step(double size) { return {.step = size}; }

// Made by real(), integer(), ordinal(), boolean() and categorical(). A value is a double: a label's is its index.
class Parameter {
public:
    enum class Kind { real, integer, ordinal, boolean, categorical };

    // Up to here, neighbouring integers stay apart in [0, 1], on a log scale too.
    static constexpr double count_limit = 1e13;

    static Parameter range(Kind kind, std::string_view name, double low, double high, const Spacing& spacing) {
        Parameter made(kind, name, low, high);
        made.logarithmic_ = spacing.logarithmic;
        const auto require = [&](bool holds, const char* rule) {
            if (!holds) made.refuse({"runs from ", low, " to ", high, ": ", rule});
        };
        require(std::isfinite(high - low), "the bounds and their difference must be finite");
        require(low <= high, "the lower bound must not exceed the upper one");
        require(!spacing.logarithmic || low > 0, "a log scale needs bounds above 0");
        require(!spacing.logarithmic || !spacing.step, "a log scale has no step");
        const bool whole = kind == Kind::integer;
        require(!whole || (low >= -count_limit && high <= count_limit), "integers must lie within 1e13 of 0");
        if (whole || spacing.step) {
            const double size = spacing.step.value_or(1);
            const auto require_of_step = [&](bool holds, const char* rule) {
                if (!holds) made.refuse({"runs from ", low, " to ", high, ": its step, ", size, ", must be ", rule});
            };
            require_of_step(size > 0 && std::isfinite(size), "finite and above 0");
            require_of_step(!whole || size == std::floor(size), "a whole number");
            require_of_step((std::max)(-low, high) <= size * count_limit, "at least 1e-13 of the bounds");
            made.lay_grid(size);
        } else if (low == high) {
            made.count_ = 1;
        }
        return made;
    }

    static Parameter levels(std::string_view name, std::vector<double> values) {
        Parameter made(Kind::ordinal, name, 0, 0);
        if (values.empty()) made.refuse({"has no values: it needs at least one"});
        for (const double value : values) {
            if (!std::isfinite(value)) made.refuse({"has the value ", value, ": each must be finite"});
        }
        std::ranges::sort(values);
        if (const auto twin = std::ranges::adjacent_find(values); twin != values.end()) {
            made.refuse({"has the value ", *twin, " twice: each must be different"});
        }
        made.low_ = values.front();
        made.high_ = values.back();
        made.count_ = std::ssize(values);
        made.levels_ = std::move(values);
        return made;
    }

    static Parameter choice(Kind kind, std::string_view name, std::vector<std::string> labels) {
        Parameter made(kind, name, 0, static_cast<double>(labels.size()) - 1);
        if (labels.empty()) made.refuse({"has no labels: it needs at least one"});
        std::vector<std::string_view> sorted(labels.begin(), labels.end());
        std::ranges::sort(sorted);
        if (const auto twin = std::ranges::adjacent_find(sorted); twin != sorted.end()) {
            made.refuse({"has the label ", detail::in_quotes(*twin), " twice: each must be different"});
        }
        made.lay_grid(1);
        made.labels_ = std::move(labels);
        return made;
    }

    // A copy that exists only where `parent`, listed before it in the space, has one of `labels`.
    [[nodiscard]] Parameter only_if(std::string_view parent, std::vector<std::string> labels) const {
        if (labels.empty()) refuse({"needs a parent's name and at least one label in only_if()"});
        Parameter copy = child_of(parent);
        copy.parent_labels_ = std::move(labels);
        return copy;
    }
    [[nodiscard]] Parameter only_if(std::string_view parent, std::same_as<bool> auto value) const {
        return only_if(parent, std::vector<std::string>{value ? "true" : "false"});
    }

    // The same for a parent that is a number. The ends are included.
    [[nodiscard]] Parameter only_if_within(std::string_view parent, double low, double high) const {
        if (!(low <= high) || low == infinity || high == -infinity)
            refuse({"exists from ", low, " to ", high, " of ", detail::in_quotes(parent), ": no number lies there"});
        Parameter copy = child_of(parent);
        copy.parent_low_ = low;
        copy.parent_high_ = high;
        return copy;
    }
    [[nodiscard]] Parameter only_if_at_least(std::string_view parent, double low) const {
        return only_if_within(parent, low, infinity);
    }
    [[nodiscard]] Parameter only_if_at_most(std::string_view parent, double high) const {
        return only_if_within(parent, -infinity, high);
    }

    // A copy that had this value in the trials from before it existed. A number need not be one that it takes now.
    template <class Number>
        requires std::is_arithmetic_v<Number>
    [[nodiscard]] Parameter formerly(Number number) const {
        const auto value = static_cast<double>(number);
        if (unordered() ? !takes(value) : !std::isfinite(value))
            refuse({"was formerly ", value, ": it takes ", domain()});
        Parameter copy = *this;
        copy.former_.value = value;
        return copy;
    }
    [[nodiscard]] Parameter formerly(std::string_view label) const { return formerly(value_of(label)); }

    // See sonde::fidelity().
    [[nodiscard]] Parameter as_fidelity() const {
        Parameter copy = *this;
        copy.fidelity_ = true;
        return copy;
    }

    // A copy that takes only this one of its values. A label keeps its index.
    [[nodiscard]] Parameter pinned(double value) const {
        if (!takes(value)) refuse({"is ", value, ": it takes ", domain()});
        Parameter copy = *this;
        copy.low_ = copy.high_ = nearest(value);
        copy.count_ = 1;
        copy.levels_.clear();
        return copy;
    }

    const std::string& name() const { return name_; }
    Kind kind() const { return kind_; }
    double low() const { return low_; }
    double high() const { return high_; }
    bool logarithmic() const { return logarithmic_; }
    double step() const { return step_; }          // 0 unless the values are evenly spaced
    std::int64_t count() const { return count_; }  // of distinct values; 0 if continuous
    bool unordered() const { return !labels_.empty(); }
    const std::vector<std::string>& labels() const { return labels_; }
    const std::string& parent() const { return parent_; }  // empty unless conditional
    const std::vector<std::string>& parent_labels() const { return parent_labels_; }
    double parent_low() const { return parent_low_; }
    double parent_high() const { return parent_high_; }
    std::optional<double> former_value() const { return former_.value; }
    bool fidelity() const { return fidelity_; }

    // Always within the bounds. Each discrete value owns a slice of [0, 1].
    double from_unit(double u) const {
        if (!(u > 0)) return low_;
        if (u >= 1) return high_;
        if (logarithmic_) {
            const double value = std::exp(std::lerp(log_low(), log_high(), u));
            return nearest(std::clamp(value, low_, high_));
        }
        if (count_ == 0) return std::lerp(low_, high_, u);
        return value_at((std::min)(static_cast<std::int64_t>(u * static_cast<double>(count_)), count_ - 1));
    }

    // A discrete value maps to the centre of its slice.
    double to_unit(double value) const {
        if (count_ == 1) return 0.5;
        if (logarithmic_) return std::clamp(log_unit(value), 0.0, 1.0);
        if (count_ == 0) return (value - low_) / (high_ - low_);
        return (static_cast<double>(index_of(value)) + 0.5) / static_cast<double>(count_);
    }

    // The same for any value that was really run: between the slices if it is off the grid, and past [0, 1] if it is
    // out of bounds. Far out the scale is compressed, so that no distance overflows.
    double unit_of(double value) const {
        constexpr double reach = 100;
        if (takes(value)) return to_unit(value);
        const double offset = std::clamp(unbounded_unit(value) - 0.5, -1e300, 1e300);
        const double excess = std::abs(offset) - reach;
        return 0.5 + (excess > 0 ? std::copysign(reach + std::log1p(excess), offset) : offset);
    }

    // For a discrete parameter, and an index in [0, count()).
    double value_at(std::int64_t index) const {
        if (!levels_.empty()) return levels_[static_cast<std::size_t>(index)];
        if (index == count_ - 1) return high_;
        return grid_value(static_cast<double>(index));
    }

    // The index of the nearest value of a discrete parameter.
    std::int64_t index_of(double value) const {
        if (!(value > low_)) return 0;
        if (value >= high_) return count_ - 1;
        if (levels_.empty()) return std::llround((value - low_) / step_);
        const auto above = std::ranges::lower_bound(levels_, value);
        return above - levels_.begin() - (value - above[-1] < *above - value ? 1 : 0);
    }

    double nearest(double value) const {
        return count_ == 0 ? std::clamp(value, low_, high_) : value_at(index_of(value));
    }

    // Whether it takes this value. A step forgives rounding: 0.1 + 0.2 passes for 0.3.
    bool takes(double value) const {
        const double slack = kind_ == Kind::real ? 1e-9 * step_ : 0;
        return std::abs(nearest(value) - value) <= slack;
    }

    double value_of(std::string_view label) const {
        if (!unordered()) refuse({"is given the label ", detail::in_quotes(label), ": it takes a number"});
        const auto found = std::ranges::find(labels_, label);
        if (found == labels_.end()) refuse({"has no label ", detail::in_quotes(label), ": it takes ", domain()});
        return static_cast<double>(found - labels_.begin());
    }

    // The label, or the shortest number that reads back exactly.
    std::string text(double value) const {
        if (unordered()) return labels_[static_cast<std::size_t>(nearest(value))];
        const bool whole = value == std::floor(value) && std::abs(value) <= count_limit;
        return whole ? detail::joined({std::llround(value)}) : detail::text(value);
    }

    // The values it takes, in words.
    std::string domain() const {
        if (unordered() || !levels_.empty()) {
            return detail::joined(
                {"one of ", detail::listing(count_, [&](std::int64_t i) { return text(value_at(i)); })});
        }
        const std::string range = detail::joined({"values from ", text(low_), " to ", text(high_)});
        return step_ > 0 ? detail::joined({range, " in steps of ", text(step_)}) : range;
    }

    bool operator==(const Parameter&) const = default;

private:
    static constexpr double infinity = std::numeric_limits<double>::infinity();

    // It speaks of the past, so it doesn't tell two parameters apart.
    struct Former {
        std::optional<double> value{};
        bool operator==(const Former&) const { return true; }
    };

    Parameter(Kind kind, std::string_view name, double low, double high)
        : name_(name), kind_(kind), low_(low), high_(high) {
        if (name.empty()) refuse({"has an empty name: it needs one"});
    }

    [[noreturn]] void refuse(detail::Pieces reason) const {
        detail::refuse({"parameter ", detail::in_quotes(name_), " ", detail::joined(reason)});
    }

    Parameter child_of(std::string_view parent) const {
        if (!parent_.empty()) refuse({"already depends on ", detail::in_quotes(parent_), ": it may have one parent"});
        if (parent.empty()) refuse({"needs a parent's name in only_if()"});
        Parameter copy = *this;
        copy.parent_ = parent;
        return copy;
    }

    double unbounded_unit(double value) const {
        if (unordered()) return value;
        if (count_ == 1) return 0.5 + (value - low_) / (low_ == 0 ? 1 : std::abs(low_));
        // A logarithm has no place for 0, which is taken to lie one range below the rest.
        if (logarithmic_) return value <= step_ / 2 ? value / high_ - 1 : log_unit(value);
        if (count_ == 0) return (value - low_) / (high_ - low_);
        const std::int64_t nearby = index_of(value);
        const std::int64_t below = std::clamp<std::int64_t>(nearby - (value < value_at(nearby) ? 1 : 0), 0, count_ - 2);
        const double part = (value - value_at(below)) / (value_at(below + 1) - value_at(below));
        return (static_cast<double>(below) + part + 0.5) / static_cast<double>(count_);
    }

    // The upper bound becomes the last value that the steps reach.
    void lay_grid(double size) {
        step_ = size;
        const double reach = (std::max)(-low_, high_);
        for (double power = 1; power <= 1e22 && power * reach < 1e15 && decimal_ == 0; power *= 10) {
            const auto exact = [&](double value) { return std::round(value * power) / power == value; };
            if (exact(low_) && exact(step_)) decimal_ = power;
        }
        double steps = std::round((high_ - low_) / step_);
        if (grid_value(steps) > high_ + 1e-9 * step_) --steps;
        if (grid_value(steps) < high_ - 1e-9 * step_ || steps == 0) high_ = grid_value(steps);
        count_ = static_cast<std::int64_t>(steps) + 1;
    }

    // Counting in whole decimal places gives the 0.3 that the user would type, not 0.30000000000000004.
    double grid_value(double index) const {
        if (decimal_ == 0) return low_ + index * step_;
        return (std::round(low_ * decimal_) + index * std::round(step_ * decimal_)) / decimal_;
    }

    double log_unit(double value) const {
        const double centre = (std::log(value - step_ / 2) + std::log(value + step_ / 2)) / 2;
        return (centre - log_low()) / (log_high() - log_low());
    }

    double log_low() const { return std::log(low_ - step_ / 2); }
    double log_high() const { return std::log(high_ + step_ / 2); }

    std::string name_;
    Kind kind_;
    double low_;
    double high_;
    bool logarithmic_ = false;
    bool fidelity_ = false;
    double step_ = 0;
    double decimal_ = 0;  // the power of ten that makes the lower bound and the step whole, if any
    std::int64_t count_ = 0;
    std::vector<double> levels_;
    std::vector<std::string> labels_;
    std::string parent_;
    std::vector<std::string> parent_labels_;
    double parent_low_ = -infinity;
    double parent_high_ = infinity;
    Former former_;
};

inline Parameter real(std::string_view name, double low, double high, const Spacing& spacing = {}) {
    return Parameter::range(Parameter::Kind::real, name, low, high, spacing);
}

inline Parameter integer(std::string_view name, std::int64_t low, std::int64_t high, const Spacing& spacing = {}) {
    return Parameter::range(Parameter::Kind::integer, name, static_cast<double>(low), static_cast<double>(high),
                            spacing);
}

// Numbers of which only the order matters to the search.
template <class Numbers = std::initializer_list<double>>
Parameter ordinal(std::string_view name, const Numbers& values) {
    return Parameter::levels(name, std::vector<double>(std::begin(values), std::end(values)));
}

inline Parameter boolean(std::string_view name) {
    return Parameter::choice(Parameter::Kind::boolean, name, {"false", "true"});
}

inline Parameter categorical(std::string_view name, std::vector<std::string> labels) {
    return Parameter::choice(Parameter::Kind::categorical, name, std::move(labels));
}

// The parameter sets how faithful an evaluation is. Its upper bound, or its last label, is the real thing, and lower
// values are cheaper and rougher.
inline Parameter fidelity(const Parameter& parameter) { return parameter.as_fidelity(); }

}  // namespace sonde
