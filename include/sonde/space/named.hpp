// Points by the names of their parameters, which is how they pass from one space to another.
#pragma once

#include <limits>
#include <sonde/space/point.hpp>

namespace sonde {

// One {"name", number} or {"name", "label"}.
struct Setting {
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Setting(std::string_view parameter, Number number) : name(parameter), value(static_cast<double>(number)) {}
    Setting(std::string_view parameter, std::string_view text) : name(parameter), label(text) {}

    std::string name;
    double value = 0;
    std::optional<std::string> label;
};

namespace detail {

using ByIndex = std::map<std::int64_t, double>;

// Refuses an unknown name or label, and a name that comes twice.
inline ByIndex by_index(const std::vector<Setting>& named, const Space& space) {
    ByIndex values;
    for (const Setting& setting : named) {
        const std::int64_t i = space.index(setting.name);
        if (!values.emplace(i, setting.label ? space[i].value_of(*setting.label) : setting.value).second)
            refuse({"parameter ", in_quotes(setting.name), " is given twice"});
    }
    return values;
}

// Of the active parameters.
inline std::vector<Setting> named_values(const Point& point) {
    const Space& space = point.space();
    if (space.huge()) refuse({"a point of a huge space belongs only in a box of the same size and bounds"});
    std::vector<Setting> named;
    for (std::int64_t i = 0; i < space.size(); ++i) {
        if (!point.active(i)) continue;
        named.push_back(space[i].unordered() ? Setting(space.name(i), point.label(i))
                                             : Setting(space.name(i), point[i]));
    }
    return named;
}

// What a reading of names forgives.
struct Leeway {
    bool other_labels = false;   // a label that the parameter doesn't have
    bool former_values = false;  // a missing parameter, if it says what it was formerly
};

// As it was run, whether or not the space holds it. Inactive parameters may be left out.
inline Point named_point(const std::vector<Setting>& named, const Space& space, Leeway leeway = {}) {
    if (space.huge()) refuse({"a point of a huge space can't be given by name: give a sonde::Point"});
    std::vector<double> values(static_cast<std::size_t>(space.size()), std::numeric_limits<double>::quiet_NaN());
    std::vector<bool> given(values.size());
    std::map<std::int64_t, std::string> other_labels;
    for (const Setting& setting : named) {
        const std::int64_t i = space.index(setting.name);
        const auto slot = static_cast<std::size_t>(i);
        const std::vector<std::string>& labels = space[i].labels();
        if (given[slot]) refuse({"parameter ", in_quotes(setting.name), " is given twice"});
        given[slot] = true;
        if (leeway.other_labels && setting.label && space[i].kind() == Parameter::Kind::categorical &&
            std::ranges::count(labels, *setting.label) == 0) {
            other_labels[i] = *setting.label;
        } else {
            values[slot] = setting.label ? space[i].value_of(*setting.label) : setting.value;
        }
    }
    const auto value = [&](std::int64_t i) -> double& { return values[static_cast<std::size_t>(i)]; };
    for (std::int64_t i = 0; i < space.size(); ++i) {
        // Rounding is forgiven first, since a condition may hang on this value.
        if (space.conditional() && space[i].takes(value(i))) value(i) = space[i].nearest(value(i));
        if (given[static_cast<std::size_t>(i)] || !space.active(i, value)) continue;
        if (!leeway.former_values || !space[i].former_value()) {
            refuse({"parameter ", in_quotes(space.name(i)), " is missing: it takes ", space[i].domain(),
                    leeway.former_values ? ". If it is new, say what it was with .formerly(value)" : ""});
        }
        value(i) = *space[i].former_value();
    }
    return Point::as_run(space, std::move(values), std::move(other_labels));
}

// Whether parameter i hangs on a value of the point that is out of the bounds, or the labels, of `space`.
inline bool in_dropped_branch(const Point& point, std::int64_t i, const Space& space) {
    const std::string& parent = point.space()[i].parent();
    if (parent.empty()) return false;
    if (const std::optional<std::int64_t> now = space.find(parent)) {
        const Parameter& parameter = space[*now];
        if (parameter.unordered() ? std::ranges::count(parameter.labels(), point.label(parent)) == 0
                                  : point[parent] < parameter.low() || point[parent] > parameter.high()) {
            return true;
        }
    }
    return in_dropped_branch(point, point.space().index(parent), space);
}

[[noreturn]] inline void refuse_to_carry(const std::string& name, const Space& space) {
    refuse({"parameter ", in_quotes(name),
            space.find(name) ? " can't change between numbers and labels: give the new one another name"
                             : " is gone, but earlier trials depend on it: keep it, with equal bounds or one label"});
}

// The same settings in another space, whether or not that holds them. `dormant` are those that the point was run with,
// but that its own space has no place for.
inline Point carried_over(const Point& point, const Space& space, const std::vector<Setting>& dormant = {}) {
    if (point.on_grid() && point.space().matches(space)) return {space, point.coordinates()};
    for (std::int64_t i = 0; !point.space().large_box() && i < point.size(); ++i) {
        const Parameter& before = point.space()[i];
        const std::optional<std::int64_t> now = space.find(before.name());
        if (!point.active(i) || (now && space[*now].unordered() == before.unordered())) continue;
        if (now || !in_dropped_branch(point, i, space)) refuse_to_carry(before.name(), space);
    }
    std::vector<Setting> named = named_values(point);
    if (point.space().conditional()) std::erase_if(named, [&](const Setting& one) { return !space.find(one.name); });
    for (const Setting& setting : dormant) {
        const std::optional<std::int64_t> now = space.find(setting.name);
        if (now && space[*now].unordered() != setting.label.has_value()) refuse_to_carry(setting.name, space);
        const auto same = [&](const Setting& one) { return one.name == setting.name; };
        if (now && std::ranges::none_of(named, same)) named.push_back(setting);
    }
    Point made = named_point(named, space, {.other_labels = true, .former_values = true});
    const bool branch_is_back = made.in_bounds() && !point.in_bounds();
    for (const Setting& setting : dormant)
        if (branch_is_back && !space.find(setting.name)) refuse_to_carry(setting.name, space);
    return made;
}

// Refuses, and never clips, what the point's space doesn't hold or allow.
inline Point required_in_space(Point point) {
    const Space& space = point.space();
    for (std::int64_t i = 0; !point.on_grid() && i < point.size(); ++i) {
        if (space[i].takes(point[i])) continue;
        refuse({"parameter ", in_quotes(space.name(i)), " is ", point.label(i), ": it takes ", space[i].domain()});
    }
    if (!space.allows(point)) refuse({"the point ", text(point), " breaks a known constraint"});
    return point;
}

}  // namespace detail
}  // namespace sonde
