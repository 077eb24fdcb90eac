// A space as a journal holds it, in the header and wherever it changes.
#pragma once

#include <sonde/journal/json.hpp>
#include <sonde/space/space.hpp>

namespace sonde::detail {

inline constexpr Names<Parameter::Kind, 5> parameter_names{{"real", "integer", "ordinal", "boolean", "categorical"}};

// Whole-valued parameters are written as integers, so that other tools read them as such.
inline Json number_json(const Parameter& parameter, double value) {
    const bool whole =
        parameter.kind() != Parameter::Kind::real && value == std::floor(value) && std::abs(value) < 1e15;
    return whole ? Json(static_cast<std::int64_t>(value)) : Json(value + 0.0);
}

inline std::string parameter_text(const Parameter& parameter) {
    using Kind = Parameter::Kind;
    JsonObject object;
    object.add("name", parameter.name()).add("type", parameter_names[parameter.kind()]);
    if (parameter.kind() == Kind::categorical) {
        object.add("labels", parameter.labels());
    } else if (parameter.kind() == Kind::ordinal) {
        Json values = Json::array();
        for (std::int64_t i = 0; i < parameter.count(); ++i)
            values.push_back(number_json(parameter, parameter.value_at(i)));
        object.add("values", values);
    } else if (parameter.kind() != Kind::boolean) {
        object.add("low", number_json(parameter, parameter.low()))
            .add("high", number_json(parameter, parameter.high()));
        if (parameter.logarithmic()) {
            object.add("log", true);
        } else if (parameter.step() != (parameter.kind() == Kind::integer ? 1 : 0)) {
            object.add("step", number_json(parameter, parameter.step()));
        }
    }
    if (parameter.fidelity()) object.add("fidelity", true);
    if (!parameter.parent().empty()) object.add("parent", parameter.parent());
    if (!parameter.parent_labels().empty()) object.add("parent_labels", parameter.parent_labels());
    if (std::isfinite(parameter.parent_low())) object.add("parent_low", parameter.parent_low() + 0.0);
    if (std::isfinite(parameter.parent_high())) object.add("parent_high", parameter.parent_high() + 0.0);
    return object.text();
}

inline Parameter read_unconditional(const Json& json) {
    using Kind = Parameter::Kind;
    const auto name = field<std::string>(json, "name");
    const Kind kind = parameter_names.parse(field<std::string>(json, "type"));
    if (kind == Kind::boolean) return boolean(name);
    if (kind == Kind::categorical) return categorical(name, field<std::vector<std::string>>(json, "labels"));
    if (kind == Kind::ordinal) return ordinal(name, field<std::vector<double>>(json, "values"));
    Spacing spacing{.logarithmic = optional_field<bool>(json, "log")};
    if (json.contains("step")) spacing.step = field<double>(json, "step");
    return Parameter::range(kind, name, field<double>(json, "low"), field<double>(json, "high"), spacing);
}

inline Parameter read_parameter(const Json& json) {
    Parameter parameter = read_unconditional(json);
    if (optional_field<bool>(json, "fidelity")) parameter = fidelity(parameter);
    if (!json.contains("parent")) return parameter;
    const auto parent = field<std::string>(json, "parent");
    if (json.contains("parent_labels"))
        return parameter.only_if(parent, field<std::vector<std::string>>(json, "parent_labels"));
    return parameter.only_if_within(parent, optional_field(json, "parent_low", -HUGE_VAL),
                                    optional_field(json, "parent_high", HUGE_VAL));
}

inline std::string linear_text(const Space& space) {
    Json list = Json::array();
    for (const LinearConstraint& constraint : space.linear_constraints()) {
        Json json;
        for (const auto& [i, weight] : constraint.weights) {
            json["names"].push_back(space.name(i));
            json["weights"].push_back(weight + 0.0);
        }
        json[constraint.equality ? "exactly" : "at_most"] = constraint.total + 0.0;
        list.push_back(json);
    }
    return dumped(list);
}

inline Space with_linear(const Space& space, const Json& json) {
    const auto names = field<std::vector<std::string>>(json, "names");
    const auto weights = field<std::vector<double>>(json, "weights");
    if (names.size() != weights.size()) throw std::runtime_error("a linear constraint needs one weight for each name");
    std::vector<Term> terms;
    for (std::size_t k = 0; k < names.size(); ++k) terms.emplace_back(names[k], weights[k]);
    return json.contains("exactly") ? space.exactly(terms, field<double>(json, "exactly"))
                                    : space.at_most(terms, field<double>(json, "at_most"));
}

inline void add_space(JsonObject& line, const Space& space) {
    if (space.large_box()) {
        JsonObject box;
        box.add("size", space.size()).add("low", space[0].low()).add("high", space[0].high());
        line.add_text("box", box.text());
    } else {
        std::string list;
        for (std::int64_t i = 0; i < space.size(); ++i) list += (i > 0 ? "," : "") + parameter_text(space[i]);
        line.add_text("parameters", '[' + list + ']');
    }
    if (!space.linear_constraints().empty()) line.add_text("linear", linear_text(space));
}

inline Space read_parameters(const Json& line) {
    if (line.contains("box")) {
        const Json& box = line["box"];
        return Space::box(field<std::int64_t>(box, "size"), field<double>(box, "low"), field<double>(box, "high"));
    }
    std::vector<Parameter> parameters;
    for (const Json& json : member(line, "parameters")) {
        Parameter parameter = read_parameter(json);
        if (line.contains("formerly") && line["formerly"].contains(parameter.name())) {
            const Json& former = line["formerly"];
            parameter = parameter.unordered() ? parameter.formerly(field<std::string>(former, parameter.name()))
                                              : parameter.formerly(field<double>(former, parameter.name()));
        }
        parameters.push_back(std::move(parameter));
    }
    return parameters;
}

inline Space read_space(const Json& line) {
    Space space = read_parameters(line);
    if (!line.contains("linear")) return space;
    for (const Json& json : line["linear"]) space = with_linear(space, json);
    return space;
}

// `outside` has the ids of the trials that the space doesn't allow, since a reader can't ask a rule of where().
inline std::string space_line(const Space& space, const std::vector<std::int64_t>& outside) {
    JsonObject line, former;
    add_space(line.add("event", "space"), space);
    for (std::int64_t i = 0; !space.large_box() && i < space.size(); ++i) {
        const Parameter& parameter = space[i];
        if (const std::optional<double> value = parameter.former_value())
            former.add(parameter.name(), parameter.unordered() ? Json(parameter.text(*value)) : Json(*value));
    }
    return line.add_text("formerly", former.text()).add("outside_ids", outside).text() + '\n';
}

inline std::int64_t version_needed(const Space& space) {
    if (!space.fidelities().empty()) return 3;
    for (std::int64_t i = 0; space.conditional() && i < space.size(); ++i)
        if (!space[i].parent().empty() && space[i].parent_labels().empty()) return 2;
    return 1;
}

// Empty if there is none.
inline std::string difference(const std::string& what, const std::string& recorded, const std::string& ours) {
    return recorded == ours ? "" : joined({what, " ", recorded, " in the journal and ", ours, " in this run"});
}

inline std::string difference(const Space& recorded, const Space& ours) {
    std::string found =
        difference("the number of parameters is", std::to_string(recorded.size()), std::to_string(ours.size()));
    for (std::int64_t i = 0; found.empty() && i < (ours.large_box() && recorded.large_box() ? 1 : ours.size()); ++i)
        found = difference(joined({"parameter ", i, " is"}), parameter_text(recorded[i]), parameter_text(ours[i]));
    return found.empty() ? difference("the linear constraints are", linear_text(recorded), linear_text(ours)) : found;
}

}  // namespace sonde::detail
