// A point as the user writes it, by position or by name, before it is checked against a space.
#pragma once

#include <limits>
#include <sonde/space/point.hpp>

namespace sonde {

// One {"name", number} or {"name", "label"}.
struct Setting {
    template <class Number>
    requires std::is_arithmetic_v<Number> Setting(std::string_view parameter, Number number)
        : name(parameter), value(static_cast<double>(number)) {}
    Setting(std::string_view parameter, std::string_view text) : name(parameter), label(text) {}

    std::string name;
    double value = 0;
    std::optional<std::string> label;
};

class Settings {
public:
    Settings(std::initializer_list<double> values) : values_(values) {}
    Settings(std::vector<double> values) : values_(std::move(values)) {}
    Settings(std::initializer_list<Setting> named) : named_(named) {}
    Settings(std::vector<Setting> named) : named_(std::move(named)) {}
    Settings(Point point) : point_(std::move(point)) {}

    template <class Vector>
    Settings(const Eigen::DenseBase<Vector>& values) {
        for (Eigen::Index i = 0; i < values.size(); ++i) values_.push_back(values(i));
    }

    // Refuses, and never clips, what `space` doesn't hold or allow. A point of another space is read by name.
    Point in(const Space& space) const {
        Point point = point_ ? moved_to(space) : Point(space, named_.empty() ? values_ : by_position(named_, space));
        if (!space.allows(point)) throw UsageError("the point " + detail::text(point) + " breaks a known constraint");
        return point;
    }

private:
    static std::vector<double> by_position(const std::vector<Setting>& named, const Space& space) {
        if (space.huge()) throw UsageError("a point of a huge space can't be given by name: give a sonde::Point");
        std::vector<double> values(static_cast<std::size_t>(space.size()), std::numeric_limits<double>::quiet_NaN());
        std::vector<bool> given(values.size());
        for (const Setting& setting : named) {
            const std::int64_t i = space.index(setting.name);
            const auto slot = static_cast<std::size_t>(i);
            if (given[slot]) throw UsageError("parameter " + detail::in_quotes(setting.name) + " is given twice");
            given[slot] = true;
            values[slot] = setting.label ? space[i].value_of(*setting.label) : setting.value;
        }
        const auto value = [&](std::int64_t i) { return values[static_cast<std::size_t>(i)]; };
        for (std::int64_t i = 0; i < space.size(); ++i) {
            if (given[static_cast<std::size_t>(i)] || !space.active(i, value)) continue;
            throw UsageError("parameter " + detail::in_quotes(space.name(i)) + " is missing: it takes " +
                             space[i].domain());
        }
        return values;
    }

    Point moved_to(const Space& space) const {
        const Space& from = point_->space();
        if (from.matches(space)) {
            return space.large_box() ? Point(space, point_->coordinates()) : Point(space, point_->values());
        }
        if (from.huge()) throw UsageError("a point of a huge space belongs only in a box of the same size and bounds");
        std::vector<Setting> named;
        for (std::int64_t i = 0; i < from.size(); ++i) {
            if (!point_->active(i)) continue;
            named.push_back(from[i].unordered() ? Setting(from.name(i), point_->label(i))
                                                : Setting(from.name(i), (*point_)[i]));
        }
        return {space, by_position(named, space)};
    }

    std::vector<double> values_;
    std::vector<Setting> named_;
    std::optional<Point> point_;
};

}  // namespace sonde
