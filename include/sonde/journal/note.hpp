// The note on an ask's line.
#pragma once

#include <memory>
#include <sonde/journal/json.hpp>
#include <sonde/trial/note.hpp>

namespace sonde::detail {

inline constexpr Names<Note::Step, 13> step_names{{"design", "probe", "replicate", "global", "local", "flank",
                                                   "mutation", "uniform", "gauss_newton", "restart", "twin",
                                                   "promotion", "replacement"}};

inline std::string note_text(const Note& note) {
    JsonObject object;
    object.add("step", step_names[note.step]);
    if (note.probe) object.add("round", note.probe->round).add("base", note.probe->base).add("cut", note.probe->cut);
    if (note.log_gain) object.add("log_gain", *note.log_gain);
    if (!note.global_fit.empty()) object.add("global_fit", note.global_fit);
    if (!note.local_fit.empty()) object.add("local_fit", note.local_fit);
    if (!note.frame.empty()) object.add("frame", note.frame);
    if (note.trust) object.add("trust", *note.trust);
    return object.text();
}

// Null if it can't be read, as one from a later release may not be. The search does without, so no result is held up.
inline std::shared_ptr<const Note> read_note(const Json& json) try {
    Note note{.step = step_names.parse(field<std::string>(json, "step")),
              .global_fit = optional_field<std::vector<double>>(json, "global_fit"),
              .local_fit = optional_field<std::vector<double>>(json, "local_fit"),
              .frame = optional_field<std::vector<double>>(json, "frame")};
    if (json.contains("cut")) {
        note.probe = {field<std::int64_t>(json, "round"), field<std::int64_t>(json, "base"),
                      field<std::int64_t>(json, "cut")};
    }
    if (json.contains("log_gain")) note.log_gain = field<double>(json, "log_gain");
    if (json.contains("trust")) note.trust = field<double>(json, "trust");
    return std::make_shared<const Note>(std::move(note));
} catch (const std::runtime_error&) {
    return nullptr;
}

}  // namespace sonde::detail
