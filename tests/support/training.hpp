// Objectives that report a learning curve, or have a cheap level.
#pragma once

#include "support/runs.hpp"

inline constexpr int training_steps = 30;

// Its curve falls to the bowl's value.
inline double train_on_bowl(const sonde::Point& x, const sonde::Reporter& report) {
    double value = 0;
    for (int step = 1; step <= training_steps; ++step) {
        value = square_bowl(x) + 0.1 * (1.0 / step - 1.0 / training_steps);
        if (report(step, value) == sonde::Verdict::stop) break;
    }
    return value;
}

inline sonde::Space meshed_square() {
    return {sonde::real("a", 0, 1), sonde::real("b", 0, 1), sonde::fidelity(sonde::integer("cells", 10, 40))};
}

// A coarse mesh tilts the bowl, and lowers it below any real value.
inline sonde::Outcome meshed_bowl(const sonde::Point& x) {
    const double size = std::pow(x["cells"] / 40, 2), error = (1 / size - 1) / 15;
    return {.value = square_bowl(x) + error * (0.05 * x[0] - 1), .cost = size};
}
