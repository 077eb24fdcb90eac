// The lines of a journal that tell what became of a trial.
#pragma once

#include <sonde/journal/note.hpp>
#include <sonde/journal/point.hpp>
#include <sonde/trial/events.hpp>

namespace sonde::detail {

enum class Event { ask, report, tell, add, correct, amend, retract, space, version };
inline constexpr Names<Event, 9> event_names{
    {"ask", "report", "tell", "add", "correct", "amend", "retract", "space", "version"}};
inline constexpr Names<Trial::Status, 6> status_names{
    {"pending", "done", "failed", "abandoned", "retracted", "stopped"}};

inline Event event_of(const Trial& trial) {
    if (trial.mend == Trial::Mend::correction) return Event::correct;
    if (trial.mend == Trial::Mend::amendment) return Event::amend;
    if (trial.mend == Trial::Mend::retraction) return Event::retract;
    if (is_report(trial)) return Event::report;
    return trial.pending() ? Event::ask : trial.added ? Event::add : Event::tell;
}

inline std::int64_t version_needed(const Trial& event) {
    if (event.cost || is_report(event)) return 3;
    const bool plain_outcome =
        event.deviation == 0 && event.limits.empty() && event.metrics.empty() && event.residuals.empty();
    return plain_outcome && event.mend == Trial::Mend::none && event.point.on_grid() && !event.outside ? 1 : 2;
}

// Limits and metrics are lists, since a JSON object has no order.
inline void add_outcome(JsonObject& line, const Trial& trial) {
    const auto add_list = [&](const char* key, const auto& readings, const auto& add_more) {
        std::string list;
        for (const auto& reading : readings) {
            JsonObject object;
            add_more(object.add("name", reading.name).add("value", reading.value), reading);
            list += (list.empty() ? "" : ",") + object.text();
        }
        if (!list.empty()) line.add_text(key, '[' + list + ']');
    };
    if (trial.values.size() == 1) line.add("value", trial.value);
    if (trial.values.size() > 1) line.add("values", trial.values);
    if (const std::vector<double> unnamed = unnamed_constraints(trial); !unnamed.empty())
        line.add("constraints", unnamed);
    if (trial.deviation > 0) line.add("deviation", trial.deviation);
    add_list("limits", trial.limits, [](JsonObject& object, const Limit& limit) {
        if (std::isfinite(limit.low)) object.add("low", limit.low);
        if (std::isfinite(limit.high)) object.add("high", limit.high);
    });
    add_list("metrics", trial.metrics, [](JsonObject&, const Metric&) {});
    if (!trial.residuals.empty()) line.add("residuals", std::vector<double>(trial.residuals));
    if (trial.cost) line.add("cost", *trial.cost);
    if (trial.failed()) line.add("error", trial.error);
}

// Each line but an ask's or a report's repeats all of its trial, so that it is a whole row of a table.
inline std::string event_line(const Trial& trial) {
    const Event event = event_of(trial);
    JsonObject line;
    line.add("event", event_names[event]).add("id", trial.id);
    if (event == Event::report) {
        line.add("step", trial.curve[0].step);
        if (!std::isnan(trial.curve[0].value)) line.add("reading", trial.curve[0].value);
        if (trial.cost) line.add("cost", *trial.cost);
        return line.text() + '\n';
    }
    if (event != Event::ask) line.add("status", status_names[trial.status]);
    add_outcome(line, trial);
    add_point(line, trial.point, event == Event::ask || event == Event::add || event == Event::amend);
    if (trial.outside) line.add("outside", true);
    if (event == Event::ask && !trial.given.empty()) line.add("given", trial.given);
    if (event == Event::tell && !trial.computed_limits.empty()) line.add("computed_limits", trial.computed_limits);
    if (event == Event::ask && trial.note) line.add_text("note", note_text(*trial.note));
    return line.text() + '\n';
}

inline std::optional<double> read_cost(const Json& line) {
    return line.contains("cost") ? std::optional(field<double>(line, "cost")) : std::nullopt;
}

inline Trial read_outcome(const Json& line, const Trial& before, const Task& task, bool is_tell) {
    const Trial::Status status = status_names.parse(field<std::string>(line, "status"));
    const std::optional<double> cost = read_cost(line);
    if (status == Trial::Status::failed) return failed(before, optional_field<std::string>(line, "error"), cost);
    if (status == Trial::Status::abandoned && is_tell) return with_status(before, status);
    if (status == Trial::Status::stopped && is_tell && !before.curve.empty()) return stopped(before, cost);
    if (status != Trial::Status::done)
        throw std::runtime_error("\"status\" can't be " + in_quotes(status_names[status]) + " here");
    Outcome outcome{.constraints = optional_field<std::vector<double>>(line, "constraints"),
                    .deviation = optional_field<double>(line, "deviation"),
                    .residuals = optional_field<std::vector<double>>(line, "residuals"),
                    .cost = cost};
    outcome.values = task.directions.size() == 1 ? std::vector{field<double>(line, "value")}
                                                 : field<std::vector<double>>(line, "values");
    if (outcome.values.size() != task.directions.size()) throw std::runtime_error("it needs one value a direction");
    const auto each = [&](const char* key, const auto& take) {
        if (!line.contains(key)) return;
        for (const Json& json : line[key]) take(json, field<std::string>(json, "name"), field<double>(json, "value"));
    };
    each("limits", [&](const Json& json, const std::string& name, double value) {
        outcome.limits.push_back(
            within(name, value, optional_field(json, "low", -HUGE_VAL), optional_field(json, "high", HUGE_VAL)));
    });
    each("metrics",
         [&](const Json&, const std::string& name, double value) { outcome.metrics.emplace_back(name, value); });
    return told(before, std::move(outcome), {.directions = task.directions}, {});
}

// `task` has the journal's own space. Only from version 2 on may an added point lie outside it.
inline Trial read_event(Event event, const Json& line, const Task& task, const History& history, std::int64_t version) {
    const auto id = field<std::int64_t>(line, "id");
    const auto placed = [&](Trial trial, bool as_run) {
        Point point = read_point(line, task.space);
        trial = at_point(std::move(trial), as_run ? std::move(point) : required_in_space(std::move(point)));
        trial.outside = trial.outside || optional_field<bool>(line, "outside");
        return trial;
    };
    if (event == Event::ask) {
        return placed({.id = id,
                       .note = line.contains("note") ? read_note(line["note"]) : nullptr,
                       .given = optional_field<std::vector<std::string>>(line, "given")},
                      false);
    }
    if (event == Event::report) {
        const CurvePoint point{field<double>(line, "step"), optional_field(line, "reading", std::nan(""))};
        return reported(history.awaited(id), point, read_cost(line), true);
    }
    if (event == Event::add) return read_outcome(line, placed({.id = id, .added = true}, version > 1), task, false);
    if (event == Event::amend) return mended(placed(history.at(id), true), Trial::Mend::amendment);

    const Trial& before = event == Event::tell ? history.awaited(id) : history.at(id);
    if (line.contains("point") && !task.space.large_box() &&
        !nearly_equal(before.point, read_named_values(line["point"], task.space))) {
        throw std::runtime_error("the point is not the one that trial " + std::to_string(id) + " was handed");
    }
    if (event == Event::retract) return retraction(before);
    Trial after = read_outcome(line, before, task, event == Event::tell);
    after.computed_limits = optional_field<std::vector<std::string>>(line, "computed_limits");
    return mended(after, event == Event::tell ? Trial::Mend::none : Trial::Mend::correction);
}

}  // namespace sonde::detail
