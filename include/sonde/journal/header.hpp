// The first line of a journal: the format, the seed, the directions and the space.
#pragma once

#include <sonde/journal/json.hpp>
#include <sonde/trial/task.hpp>

namespace sonde::detail {

inline constexpr const char* journal_format = "sonde-journal";
inline constexpr std::int64_t journal_version = 1;

inline constexpr Names<Direction, 2> direction_names{{"minimize", "maximize"}};
inline constexpr Names<Noise::Kind, 4> noise_names{{"inferred", "absent", "present", "known"}};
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
    if (!parameter.parent().empty())
        object.add("parent", parameter.parent()).add("parent_labels", parameter.parent_labels());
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
    if (!json.contains("parent")) return parameter;
    return parameter.only_if(field<std::string>(json, "parent"),
                             field<std::vector<std::string>>(json, "parent_labels"));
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

inline std::string directions_text(const Task& task) {
    Json list = Json::array();
    for (const Direction direction : task.directions) list.push_back(direction_names[direction]);
    return dumped(list);
}

inline std::string header_line(const Task& task) {
    const Space& space = task.space;
    JsonObject header;
    header.add("format", journal_format).add("version", journal_version).add("seed", task.seed);
    header.add_text("directions", directions_text(task)).add("noise", noise_names[task.noise.kind]);
    if (task.noise.kind == Noise::Kind::known) header.add("noise_deviation", task.noise.deviation);
    if (!task.noise.deviations.empty()) header.add("noise_deviations", task.noise.deviations);
    if (space.large_box()) {
        JsonObject box;
        box.add("size", space.size()).add("low", space[0].low()).add("high", space[0].high());
        header.add_text("box", box.text());
    } else {
        std::string list;
        for (std::int64_t i = 0; i < space.size(); ++i) list += (i > 0 ? "," : "") + parameter_text(space[i]);
        header.add_text("parameters", '[' + list + ']');
    }
    if (!space.linear_constraints().empty()) header.add_text("linear", linear_text(space));
    return header.text() + '\n';
}

inline Space read_space(const Json& header) {
    if (header.contains("box")) {
        const Json& box = header["box"];
        return Space::box(field<std::int64_t>(box, "size"), field<double>(box, "low"), field<double>(box, "high"));
    }
    std::vector<Parameter> parameters;
    for (const Json& json : member(header, "parameters")) parameters.push_back(read_parameter(json));
    return parameters;
}

inline Task read_header(const Json& header) {
    if (!header.contains("format") || header["format"] != journal_format) {
        throw std::runtime_error("this is not the header of a Sonde journal");
    }
    if (const auto version = field<std::int64_t>(header, "version"); version != journal_version) {
        throw std::runtime_error("the format's version is " + std::to_string(version) + ", and this release reads " +
                                 std::to_string(journal_version));
    }
    Task task{.space = read_space(header), .seed = field<std::int64_t>(header, "seed")};
    if (header.contains("linear")) {
        for (const Json& json : header["linear"]) task.space = with_linear(task.space, json);
    }
    for (const std::string& name : field<std::vector<std::string>>(header, "directions")) {
        task.directions.push_back(direction_names.parse(name));
    }
    if (task.directions.empty()) throw std::runtime_error("there is no direction");
    task.noise.kind = noise_names.parse(field<std::string>(header, "noise"));
    if (header.contains("noise_deviations")) {
        task.noise = Noise::known(field<std::vector<double>>(header, "noise_deviations"));
        if (task.noise.deviations.size() != task.directions.size())
            throw std::runtime_error("it needs one noise deviation a direction");
    } else if (task.noise.kind == Noise::Kind::known) {
        task.noise = Noise::known(field<double>(header, "noise_deviation"));
    }
    return task;
}

// What makes `ours` another run than the recorded one, if anything. Budget, noise and strategy may change.
inline std::string difference(const Task& recorded, const Task& ours) {
    std::string found;
    const auto compare = [&](const std::string& what, const std::string& theirs, const std::string& mine) {
        if (found.empty() && theirs != mine)
            found = what + " " + theirs + " in the journal and " + mine + " in this run";
    };
    const Space& space = ours.space;
    compare("the directions are", directions_text(recorded), directions_text(ours));
    compare("the number of parameters is", std::to_string(recorded.space.size()), std::to_string(space.size()));
    for (std::int64_t i = 0; found.empty() && i < (space.large_box() && recorded.space.large_box() ? 1 : space.size());
         ++i) {
        compare("parameter " + std::to_string(i) + " is", parameter_text(recorded.space[i]), parameter_text(space[i]));
    }
    compare("the linear constraints are", linear_text(recorded.space), linear_text(space));
    compare("the seed is", std::to_string(recorded.seed), std::to_string(ours.seed));
    return found;
}

}  // namespace sonde::detail
