// The first line of a journal: the format, the seed, the directions and the space at the start.
#pragma once

#include <sonde/journal/space.hpp>
#include <sonde/trial/task.hpp>

namespace sonde::detail {

inline constexpr const char* journal_format = "sonde-journal";
// A journal keeps its version until it holds something that a reader of that version would get wrong.
inline constexpr std::int64_t journal_version = 3;

inline std::int64_t read_version(const Json& line) {
    const auto version = field<std::int64_t>(line, "version");
    if (version >= 1 && version <= journal_version) return version;
    throw std::runtime_error(
        joined({"the format's version is ", version, ", and this release reads up to ", journal_version}));
}

inline constexpr Names<Direction, 2> direction_names{{"minimize", "maximize"}};
inline constexpr Names<Noise::Kind, 4> noise_names{{"inferred", "absent", "present", "known"}};

inline std::string directions_text(const Task& task) {
    Json list = Json::array();
    for (const Direction direction : task.directions) list.push_back(direction_names[direction]);
    return dumped(list);
}

inline std::string header_line(const Task& task) {
    JsonObject header;
    header.add("format", journal_format).add("version", version_needed(task.space)).add("seed", task.seed);
    header.add_text("directions", directions_text(task)).add("noise", noise_names[task.noise.kind]);
    if (task.noise.kind == Noise::Kind::known) header.add("noise_deviation", task.noise.deviation);
    if (!task.noise.deviations.empty()) header.add("noise_deviations", task.noise.deviations);
    add_space(header, task.space);
    return header.text() + '\n';
}

inline Task read_header(const Json& header) {
    if (!header.contains("format") || header["format"] != journal_format) {
        throw std::runtime_error("this is not the header of a Sonde journal");
    }
    read_version(header);
    Task task{.space = read_space(header), .seed = field<std::int64_t>(header, "seed")};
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

// What makes `ours` another run than the recorded one, in any space. Budget, noise and strategy may change.
inline std::string difference(const Task& recorded, const Task& ours) {
    std::string directions = difference("the directions are", directions_text(recorded), directions_text(ours));
    if (!directions.empty()) return directions;
    return difference("the seed is", std::to_string(recorded.seed), std::to_string(ours.seed));
}

}  // namespace sonde::detail
