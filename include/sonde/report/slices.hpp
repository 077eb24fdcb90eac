// The section that shows the model along one parameter at a time, with its uncertainty and the data.
#pragma once

#include <sonde/report/section.hpp>

namespace sonde::detail::report {

struct Slice {
    Slice(const Study& study, std::int64_t parameter) : axis(parameter) {
        constexpr int steps = 100;
        std::vector<Point> points;
        for (int i = 0; i <= steps; ++i) points.push_back(moved(study.centre(), axis, static_cast<double>(i) / steps));
        for (std::size_t i = 0; const Forecast& forecast : study.model.predict_all(points)) {
            const double at = points[i++][axis];
            if (!median.empty() && median.back().x == at) continue;
            median.push_back({at, forecast.value});
            low.push_back({at, forecast.low});
            high.push_back({at, forecast.high});
        }
        const std::vector<double> chances = study.model.feasible_chances(points);
        // On a limit's edge the chance is a half all along an idle parameter, so it is compared with the centre's.
        constexpr double unlikely = 0.2;
        const double least =
            unlikely * (study.result.feasible() ? study.model.feasible_chances({study.centre()})[0] : 1);
        for (std::size_t i = 0; i < points.size(); ++i) {
            // A slice through an off-grid trial is no point of the space, so only its place on the grid can be tested.
            const Space& space = points[i].space();
            const bool allowed = !space.constrained() || space.allows(nearest_point(space, points[i].values()));
            if (allowed && chances[i] >= least) continue;
            const double from = (std::max)((static_cast<double>(i) - 0.5) / steps, 0.0);
            if (infeasible.empty() || infeasible.back().second < from) infeasible.emplace_back(from, 0);
            infeasible.back().second = (std::min)((static_cast<double>(i) + 0.5) / steps, 1.0);
        }
    }

    std::int64_t axis;
    Spots median, low, high;
    std::vector<std::pair<double, double>> infeasible;  // stretches of the axis, as shares of it
};

// Leaves out the steep ends that would flatten all else: a scale reaches only a few times as far from the leader's
// value as the curves typically do near it.
inline std::vector<double> near_best(const Study& study, const std::vector<Slice>& slices,
                                     std::vector<double> medians) {
    constexpr double nearby = 0.15, reach = 4;  // a share of an axis, and a multiple of the rise within it
    const double best = study.model.leader().value, factor = sign(study.direction);
    double rise = 3 * study.model.noise_deviation();
    for (const Slice& slice : slices) {
        const Parameter& parameter = study.result.task.space[slice.axis];
        const double centre = study.centre().unit(slice.axis);
        std::array<double, 2> sides{};  // a cliff on one side says nothing of the other
        for (const Spot& spot : slice.median) {
            const double offset = parameter.to_unit(spot.x) - centre;
            const double step = parameter.count() > 0 ? 1.01 / static_cast<double>(parameter.count()) : 0;
            double& side = sides[offset > 0 ? 1 : 0];
            if (std::abs(offset) <= (std::max)(nearby, step)) side = (std::max)(side, std::abs(spot.y - best));
        }
        const auto [gentler, steeper] = std::minmax(sides[0], sides[1]);
        rise = (std::max)(rise, gentler > 0 ? gentler : steeper);
    }
    if (rise > 0) std::erase_if(medians, [&](double value) { return factor * (value - best) > reach * rise; });
    return medians;
}

// One scale for all the slices, so that a flat one looks flat. A curve or a band may leave it.
inline Axis slice_axis(const Study& study, const std::vector<Slice>& slices) {
    std::vector<double> medians{study.model.leader().value};
    for (const Slice& slice : slices)
        for (const Spot& spot : slice.median) medians.push_back(spot.y);
    medians = bulk(near_best(study, slices, std::move(medians)), study.direction);
    if (medians.empty() || spans_decades(medians)) return value_axis(study.name, medians, study.direction);
    const double room = (medians.back() - medians.front()) / 4 + 2 * study.model.noise_deviation();
    double low = medians.front(), high = medians.back();
    for (const Slice& slice : slices) {
        for (const Spot& spot : slice.low) low = std::clamp(spot.y, medians.front() - room, low);
        for (const Spot& spot : slice.high) high = std::clamp(spot.y, high, medians.back() + room);
    }
    return linear_axis(study.name, low, high, 0.05);
}

// Whether the trial is close to the slice in the other parameters, each weighed by its importance.
inline bool near_slice(const Study& study, const Trial& trial, std::int64_t axis) {
    double distance = 0;
    for (const Importance& one : study.importances) {
        if (one.share < 1e-4) break;
        if (one.index == axis) continue;
        const double gap = trial.point.unit(one.index) - study.centre().unit(one.index);
        distance += one.share * (gap != 0 && trial.point.space()[one.index].unordered() ? 1 : gap * gap);
        if (distance > 1e-3) return false;
    }
    return true;
}

inline Plot slice_plot(const Study& study, const Slice& slice, const Axis& values, Size size) {
    const Space& space = study.result.task.space;
    Plot plot(legible(space.name(slice.axis), 32), parameter_axis(space, slice.axis), values, size);
    plot.strips(slice.infeasible, "violet", "not feasible");
    if (space[slice.axis].unordered()) {
        std::vector<Spots> intervals;
        for (std::size_t i = 0; i < slice.low.size(); ++i) intervals.push_back({slice.low[i], slice.high[i]});
        plot.lines(intervals, "line blue", "95%");
        plot.marks(slice.median, diamond, "blue", "model");
    } else {
        plot.line(slice.median, "blue", "model");
        plot.band(slice.low, slice.high, "blue", "95%");
    }
    Spots distant;
    const auto where = [&](const Trial& trial) -> std::optional<Spot> {
        const Spot spot{trial.point[slice.axis], value_of(trial, study.objective), trial.id};
        if (!on_axis(trial, slice.axis) || (trial.done() && !values.holds(spot.y))) return std::nullopt;
        if (trial.feasible() && near_slice(study, trial, slice.axis)) return spot;
        if (trial.id % trial_stride(study.result) != 0) return std::nullopt;
        if (!trial.feasible()) return spot;
        distant.push_back(spot);
        return std::nullopt;
    };
    mark_trials(plot, study.result.trials, where, "plain");
    plot.marks(distant, dot, "faint");
    const Recommendation& leader = study.model.leader();
    plot.marks({{study.centre()[slice.axis], leader.value, leader.trial}}, star, "orange");
    return plot;
}

inline std::string slices(const Study& study) {
    std::vector<Slice> all;
    for (const std::int64_t axis : study.movable(9)) all.emplace_back(study, axis);
    const Axis values = slice_axis(study, all);
    const bool many = all.size() == 3 || all.size() > 4;
    std::string plots;
    for (const Slice& slice : all) plots += figure(slice_plot(study, slice, values, many ? Size{300, 230} : Size{}));
    return section("One parameter at a time" + of_objective(study),
                   "The model's prediction and its 95% interval, with the other parameters held at the " +
                       study.centre_name() +
                       " point (the star). Faint trials differ in those others, so they need not lie on the curve. "
                       "The scale fits the region near the star, so a steep curve leaves the frame.",
                   plots, many ? "plots small" : "plots");
}

}  // namespace sonde::detail::report
