// Problems with measured constraints or several objectives, and the regrets that score them.
#pragma once

#include <memory>

#include "problem.hpp"

namespace bench {

using Outputs = std::function<Vector(const Vector&)>;

inline bool feasible(const Vector& outputs, int objectives) {
    return std::all_of(outputs.begin() + objectives, outputs.end(), [](double v) { return v <= 0; });
}

// `outputs` gives the objective, then the constraints. The regret is the relative gap to `optimum`.
inline Problem constrained(const Box& box, const Outputs& outputs, double optimum, int budget) {
    const auto regret = [=](const Vector& x) {
        constexpr double worst = 100;
        const Vector measured = outputs(x);
        return feasible(measured, 1) ? std::min((measured[0] - optimum) / std::abs(optimum), worst) : worst;
    };
    return {box, regret, 0, budget, 0, outputs};
}

// The volume between `points` and `reference`, which they all dominate, in slices along the last axis.
inline double hypervolume(std::vector<Vector> points, const Vector& reference, std::size_t axes) {
    const std::size_t last = axes - 1;
    std::ranges::sort(points, [last](const Vector& a, const Vector& b) { return a[last] < b[last]; });
    double volume = 0, least = reference[0];
    for (auto point = points.begin(); point != points.end(); ++point) {
        const double thickness = (point + 1 == points.end() ? reference : point[1])[last] - (*point)[last];
        least = std::min(least, point->front());
        volume +=
            thickness * (axes == 2 ? reference[0] - least : hypervolume({points.begin(), point + 1}, reference, last));
    }
    return volume;
}

// `outputs` gives the objectives, then any constraints. The regret is the share of the best known hypervolume
// that the feasible points so far leave out, so an instance remembers them and serves one run.
inline Problem several(const Box& box, const Outputs& outputs, const Vector& reference, double best_volume,
                       int budget) {
    const auto objectives = static_cast<int>(reference.size());
    const auto regret = [=, points = std::make_shared<std::vector<Vector>>()](const Vector& x) {
        const Vector measured = outputs(x);
        const bool inside = std::equal(reference.begin(), reference.end(), measured.begin(), std::greater<>());
        if (inside && feasible(measured, objectives)) points->push_back(measured);
        return 1 - hypervolume(*points, reference, reference.size()) / best_volume;
    };
    return {box, regret, 0, budget, 0, outputs, reference};
}

}  // namespace bench
