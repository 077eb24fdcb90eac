// What the default search saves with each ask, so that its next step needs no replay of the earlier ones.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace sonde {

struct Note {
    // The kind of step that chose the point. A `replacement` is a random point in place of an unusable proposal.
    enum class Step {
        design,
        probe,
        replicate,
        global,
        local,
        flank,
        mutation,
        uniform,
        gauss_newton,
        restart,
        twin,
        promotion,
        replacement
    };

    // The trial is trial `base` with the parameters before `cut` moved, in one round of screening.
    struct Probe {
        std::int64_t round = 0;
        std::int64_t base = 0;
        std::int64_t cut = 0;
    };

    Step step = Step::design;
    std::optional<Probe> probe{};
    // The logarithm of a local step's expected improvement, in the objective's units. For residuals it is relative.
    std::optional<double> log_gain{};

    // Where the next fits start. Each is empty if the step didn't change it.
    std::vector<double> global_fit{};
    std::vector<double> local_fit{};
    std::vector<double> frame{};

    // The logarithm of the odds that a cheap level helps, where the step weighed them.
    std::optional<double> trust{};
};

namespace detail {

// Three decimals keep a journal's lines short, and JSON has no word for what is not finite.
inline double noted_logarithm(double logarithm) {
    return std::round(1e3 * std::fmin(std::fmax(logarithm, -1e6), 1e6)) / 1e3;
}

// What is left of a note once the record that it was inferred from has changed.
inline std::shared_ptr<const Note> without_fits(const std::shared_ptr<const Note>& note, bool keep_probe) {
    if (!note) return nullptr;
    return std::make_shared<const Note>(Note{.step = note->step, .probe = keep_probe ? note->probe : std::nullopt});
}

}  // namespace detail
}  // namespace sonde
