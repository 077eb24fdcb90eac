// The point on an event's line: its values by name, its recipe, or both.
#pragma once

#include <sonde/journal/space.hpp>
#include <sonde/run/recipes.hpp>
#include <sonde/space/named.hpp>

namespace sonde::detail {

inline std::string named_values_text(const Point& point) {
    JsonObject object;
    for (std::int64_t i = 0; i < point.size(); ++i) {
        const Parameter& parameter = point.space()[i];
        if (!point.active(i)) continue;
        if (parameter.kind() == Parameter::Kind::boolean) {
            object.add(parameter.name(), point[i] != 0);
        } else {
            object.add(parameter.name(),
                       parameter.unordered() ? Json(point.label(i)) : number_json(parameter, point[i]));
        }
    }
    return object.text();
}

inline void add_point(JsonObject& line, const Point& point, bool with_recipe) {
    const bool named = !point.space().large_box();
    if (named) line.add_text("point", named_values_text(point));
    if (!with_recipe) return;
    const Recipe recipe = portable_recipe(point);
    if (named && recipe.kind == StoredCoordinates::kind) return;
    JsonObject object;
    object.add("kind", recipe.kind).add("integers", recipe.integers).add("reals", recipe.reals);
    line.add_text("recipe", object.text());
}

inline Point read_named_values(const Json& json, const Space& space) {
    if (!json.is_object()) throw std::runtime_error("\"point\" must be an object");
    std::vector<Setting> named;
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
        const std::string& name = entry.key();
        const Parameter& parameter = space[space.index(name)];
        if (parameter.kind() == Parameter::Kind::boolean) {
            named.emplace_back(name, read_as<bool>(*entry, name));
        } else if (parameter.unordered()) {
            named.emplace_back(name, read_as<std::string>(*entry, name));
        } else {
            named.emplace_back(name, read_as<double>(*entry, name));
        }
    }
    return named_point(named, space, {.other_labels = true});
}

// Up to the last bits, in which platforms' logarithms and cosines differ.
inline bool nearly_equal(const Point& a, const Point& b) {
    for (std::int64_t i = 0; i < a.size(); ++i) {
        if (a[i] != b[i] && (a.space()[i].count() > 0 || !(std::abs(a.unit(i) - b.unit(i)) <= 1e-12))) return false;
    }
    return true;
}

// As it was run. The recorded values stand; the recipe, which gives a strategy its source back, is used where it
// agrees.
inline Point read_point(const Json& line, const Space& space) {
    if (!space.large_box() && !line.contains("recipe")) return read_named_values(member(line, "point"), space);
    const Json& json = member(line, "recipe");
    const Recipe recipe{field<std::string>(json, "kind"), field<std::vector<std::int64_t>>(json, "integers"),
                        field<std::vector<double>>(json, "reals")};
    const bool stored = recipe.kind == StoredCoordinates::kind;
    if (space.large_box()) return stored ? Point::as_run(space, recipe.reals) : rebuilt(space, recipe);
    const Point point = read_named_values(member(line, "point"), space);
    const auto source = stored || !point.on_grid() ? nullptr : source_of(space, recipe);
    return source && nearly_equal(point, Point(space, source)) ? Point(space, source) : point;
}

}  // namespace sonde::detail
