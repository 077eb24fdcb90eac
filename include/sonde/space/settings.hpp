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

// It holds the way to read it, so that a program compiles only the ways that it uses.
class Settings {
public:
    Settings(std::initializer_list<double> values) : Settings(std::vector<double>(values)) {}
    Settings(std::vector<double> values)
        : read_([held = std::move(values)](const Space& space) {
              return allowed({space, held});
          }) {}
    Settings(std::initializer_list<Setting> named) : Settings(std::vector<Setting>(named)) {}
    Settings(std::vector<Setting> named)
        : read_([held = std::move(named)](const Space& space) {
              return allowed({space, by_position(held, space)});
          }) {}
    Settings(Point point)
        : read_([held = std::move(point)](const Space& space) { return allowed(moved(held, space)); }) {}

    template <class Vector>
    Settings(const Eigen::DenseBase<Vector>& values) : Settings(listed(values)) {}

    // Refuses, and never clips, what `space` doesn't hold or allow. A point of another space is read by name.
    Point in(const Space& space) const { return read_(space); }

private:
    static Point allowed(Point point) {
        if (!point.space().allows(point))
            detail::refuse({"the point ", detail::text(point), " breaks a known constraint"});
        return point;
    }

    template <class Vector>
    static std::vector<double> listed(const Eigen::DenseBase<Vector>& values) {
        std::vector<double> list;
        for (Eigen::Index i = 0; i < values.size(); ++i) list.push_back(values(i));
        return list;
    }

    static std::vector<double> by_position(const std::vector<Setting>& named, const Space& space) {
        if (space.huge()) detail::refuse({"a point of a huge space can't be given by name: give a sonde::Point"});
        std::vector<double> values(static_cast<std::size_t>(space.size()), std::numeric_limits<double>::quiet_NaN());
        std::vector<bool> given(values.size());
        for (const Setting& setting : named) {
            const std::int64_t i = space.index(setting.name);
            const auto slot = static_cast<std::size_t>(i);
            if (given[slot]) detail::refuse({"parameter ", detail::in_quotes(setting.name), " is given twice"});
            given[slot] = true;
            values[slot] = setting.label ? space[i].value_of(*setting.label) : setting.value;
        }
        const auto value = [&](std::int64_t i) { return values[static_cast<std::size_t>(i)]; };
        for (std::int64_t i = 0; i < space.size(); ++i) {
            if (given[static_cast<std::size_t>(i)] || !space.active(i, value)) continue;
            detail::refuse(
                {"parameter ", detail::in_quotes(space.name(i)), " is missing: it takes ", space[i].domain()});
        }
        return values;
    }

    static Point moved(const Point& point, const Space& space) {
        const Space& from = point.space();
        if (from.matches(space)) {
            return space.large_box() ? Point(space, point.coordinates()) : Point(space, point.values());
        }
        if (from.huge()) detail::refuse({"a point of a huge space belongs only in a box of the same size and bounds"});
        std::vector<Setting> named;
        for (std::int64_t i = 0; i < from.size(); ++i) {
            if (!point.active(i)) continue;
            named.push_back(from[i].unordered() ? Setting(from.name(i), point.label(i))
                                                : Setting(from.name(i), point[i]));
        }
        return {space, by_position(named, space)};
    }

    std::function<Point(const Space&)> read_;
};

}  // namespace sonde
