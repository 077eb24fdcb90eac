// The other lines of a journal: one for each ask, tell and add.
#pragma once

#include <sonde/journal/header.hpp>
#include <sonde/journal/note.hpp>
#include <sonde/run/recipes.hpp>
#include <sonde/space/settings.hpp>
#include <sonde/trial/history.hpp>

namespace sonde::detail {

enum class Event { ask, tell, add };
inline constexpr Names<Event, 3> event_names{{"ask", "tell", "add"}};
inline constexpr Names<Trial::Status, 4> status_names{{"pending", "done", "failed", "abandoned"}};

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

inline std::string event_line(const Trial& trial) {
    const Event event = trial.pending() ? Event::ask : trial.added ? Event::add : Event::tell;
    const bool named = !trial.point.space().large_box();
    JsonObject line;
    line.add("event", event_names[event]).add("id", trial.id);
    if (event != Event::ask) line.add("status", status_names[trial.status]);
    if (trial.values.size() == 1) line.add("value", trial.value);
    if (trial.values.size() > 1) line.add("values", trial.values);
    if (!trial.constraints.empty()) line.add("constraints", trial.constraints);
    if (trial.failed()) line.add("error", trial.error);
    // A tell repeats the point, so that its line is a whole row of a table.
    if (named) line.add_text("point", named_values_text(trial.point));
    if (event != Event::tell) {
        const Recipe recipe = portable_recipe(trial.point);
        if (!named || recipe.kind != StoredCoordinates::kind) {
            JsonObject object;
            object.add("kind", recipe.kind).add("integers", recipe.integers).add("reals", recipe.reals);
            line.add_text("recipe", object.text());
        }
    }
    if (event == Event::ask && trial.note) line.add_text("note", note_text(*trial.note));
    return line.text() + '\n';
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
    return Settings(std::move(named)).in(space);
}

// Up to the last bits, in which platforms' logarithms and cosines differ.
inline bool nearly_equal(const Point& a, const Point& b) {
    for (std::int64_t i = 0; i < a.size(); ++i) {
        if (a[i] != b[i] && (a.space()[i].count() > 0 || !(std::abs(a.unit(i) - b.unit(i)) <= 1e-12))) return false;
    }
    return true;
}

// The recorded values stand. The recipe, which gives a strategy its source back, is used where it agrees with them.
inline Point read_point(const Json& line, const Space& space) {
    if (!space.large_box() && !line.contains("recipe")) return read_named_values(member(line, "point"), space);
    const Json& json = member(line, "recipe");
    const Recipe recipe{field<std::string>(json, "kind"), field<std::vector<std::int64_t>>(json, "integers"),
                        field<std::vector<double>>(json, "reals")};
    if (space.large_box()) return Settings(rebuilt(space, recipe)).in(space);
    const Point point = read_named_values(member(line, "point"), space);
    const auto source = recipe.kind == StoredCoordinates::kind ? nullptr : source_of(space, recipe);
    return source && nearly_equal(point, Point(space, source)) ? Point(space, source) : point;
}

inline Trial read_event(const Json& line, const Task& task, const History& history) {
    const Event event = event_names.parse(field<std::string>(line, "event"));
    Trial trial{.id = field<std::int64_t>(line, "id"), .added = event == Event::add};
    trial.point = event == Event::tell ? history.awaited(trial.id).point : read_point(line, task.space);
    if (event == Event::ask && line.contains("note")) trial.note = read_note(line["note"]);
    if (event == Event::ask) return trial;
    if (event == Event::tell) trial.note = history[trial.id].note;
    if (event == Event::tell && line.contains("point") && !task.space.large_box() &&
        !nearly_equal(trial.point, read_named_values(line["point"], task.space))) {
        throw std::runtime_error("the point is not the one that trial " + std::to_string(trial.id) + " was handed");
    }

    trial.status = status_names.parse(field<std::string>(line, "status"));
    if (trial.failed()) return failed(std::move(trial), optional_field<std::string>(line, "error"));
    if (trial.abandoned() && event == Event::tell) return trial;
    if (!trial.done())
        throw std::runtime_error("\"status\" can't be " + in_quotes(status_names[trial.status]) + " here");
    Outcome outcome{.constraints = optional_field<std::vector<double>>(line, "constraints")};
    outcome.values = task.directions.size() == 1 ? std::vector{field<double>(line, "value")}
                                                 : field<std::vector<double>>(line, "values");
    if (outcome.values.size() != task.directions.size()) throw std::runtime_error("it needs one value a direction");
    return concluded(std::move(trial), std::move(outcome));
}

}  // namespace sonde::detail
