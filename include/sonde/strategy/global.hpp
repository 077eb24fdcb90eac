// The point that a score likes best in a whole domain, among those that may be evaluated next.
#pragma once

#include <sonde/acquisition/maximize.hpp>
#include <sonde/model/chart.hpp>
#include <sonde/strategy/allowed.hpp>

namespace sonde::detail {

// The chart's domain, accepting only points that may be evaluated next. It refers to its arguments.
inline Domain admitting(const Chart& chart, Domain domain, const Task& task, const History& history) {
    domain.accepts = [&](const Vector& x) { return admissible(chart.point(x), task, history); };
    if (!task.space.constrained()) return domain;
    domain.draw = [&](Vector& x, Random& random) {
        const std::optional<Point> point = draw_allowed(task, history, random);
        const std::optional<Vector> located = point ? chart.locate(*point) : std::nullopt;
        if (located) x = *located;
        return located.has_value();
    };
    return domain;
}

// Candidates lie near the `centres`, along their axes, and anywhere. `breadth` multiplies the effort.
inline std::optional<Choice> search_globally(Scorer& scorer, const Domain& domain, const std::vector<Vector>& centres,
                                             Random& random, int breadth = 1) {
    constexpr Index draw_cost = 4;  // a point that is drawn to meet the known constraints costs as much as so many
    const Index axes = effort::candidates_per_axis * std::min<Index>(domain.dimension(), effort::most_candidate_axes);
    const Index count = Index{effort::candidates} * breadth + axes;
    const Vector reach = Vector::Constant(domain.dimension(), 0.5);
    Candidates candidates(domain, count);
    for (const Vector& centre : centres) {
        candidates.add_near(centre, reach, (count - axes) / 2 / std::ssize(centres), random);
        candidates.add_along_axes(centre, axes / std::ssize(centres), random);
    }
    candidates.add_uniform(count - candidates.size(), random);
    candidates.add_drawn((count - candidates.size()) / draw_cost, random);
    return Maximizer(scorer, domain, reach, random)(candidates, {.starts = effort::starts * breadth});
}

}  // namespace sonde::detail
