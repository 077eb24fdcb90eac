// The section that maps the model and the acquisition over the two parameters that matter most.
#pragma once

#include <sonde/report/section.hpp>

namespace sonde::detail::report {

// The roundest number within `slack` of `value`.
inline double roundest(double value, double slack) {
    const double top = std::pow(10.0, std::ceil(std::log10(std::abs(value) + slack)));
    for (int digits = 0; digits < 15; ++digits) {
        for (const double step : {top * std::pow(10.0, -digits), top * std::pow(10.0, -digits) / 2}) {
            const double round = std::round(value / step) * step;
            if (std::abs(round - value) <= slack) return round;
        }
    }
    return value;
}

// Round levels that close in on the highest values, each enclosing about half of the one before.
inline std::vector<Tick> closing_levels(std::vector<double> values, double label_sign) {
    values = bulk(std::move(values), maximize);
    std::vector<Tick> levels;
    if (values.empty()) return levels;
    const auto quantile = [&](double above) {
        return values[static_cast<std::size_t>((1 - above) * static_cast<double>(values.size() - 1))];
    };
    for (const double above : {0.85, 0.65, 0.45, 0.27, 0.14, 0.06, 0.015}) {
        const double level = roundest(quantile(above), (quantile(0.7 * above) - quantile(above)) / 2);
        if (levels.empty() || level > levels.back().value + 1e-7 * std::abs(level))
            levels.push_back({level, number(label_sign * level, 8)});
    }
    return levels;
}

class Surface {
public:
    Surface(const Study& study, std::int64_t across, std::int64_t up) : study_(study), across_(across), up_(up) {
        for (const Spot& node : Field::nodes())
            grid_.push_back(moved(moved(study.centre(), across, node.x), up, node.y));
    }

    [[nodiscard]] Plot prediction() const {
        const double better = -sign(study_.direction);
        Field field;
        for (const Forecast& forecast : study_.model.predict_all(grid_))
            field.values.push_back(better * forecast.value);
        Plot plot = shaded("Predicted " + study_.name + ": more colour is better", field,
                           closing_levels(field.values, better), "blue");
        const std::int64_t stride = trial_stride(study_.result);
        const auto where = [&](const Trial& trial) {
            const bool shown = trial.id % stride == 0 && on_axis(trial, across_) && on_axis(trial, up_);
            return shown ? std::optional(spot(trial.point)) : std::nullopt;
        };
        mark_trials(plot, study_.result.trials, where, "plain",
                    stride == 1 ? "trial" : "1 trial in " + std::to_string(stride));
        plot.marks({spot(study_.centre())}, star, "orange", study_.centre_name());
        return plot;
    }

    [[nodiscard]] Plot acquisition() const {
        const Field field{study_.model.log_expected_improvement(grid_)};
        const auto peak = std::ranges::max_element(field.values);
        std::vector<Tick> levels;
        for (const double share : {1e-12, 1e-6, 1e-3, 0.01, 0.1, 0.5})
            levels.push_back({*peak + std::log(share), number(share)});
        Plot plot = shaded("Expected improvement, as a share of its peak", field, levels, "green");
        plot.marks({spot(study_.centre())}, star, "orange", study_.centre_name());
        plot.marks({spot(grid_[static_cast<std::size_t>(peak - field.values.begin())])}, diamond, "plain", "peak");
        return plot;
    }

private:
    [[nodiscard]] Spot spot(const Point& point) const { return {point[across_], point[up_]}; }

    [[nodiscard]] Plot shaded(const std::string& title, const Field& field, const std::vector<Tick>& levels,
                              const std::string& colour) const {
        double key = 46;
        for (const Tick& level : levels) key = std::max<double>(key, 12 + 7 * static_cast<double>(level.label.size()));
        const Space& space = study_.result.task.space;
        Plot plot(title, parameter_axis(space, across_), parameter_axis(space, up_), {.height = 350, .key = key});
        plot.regions(field, levels, colour);
        return plot;
    }

    const Study& study_;
    std::int64_t across_, up_;
    std::vector<Point> grid_;
};

// Nothing, unless two parameters can be varied.
inline std::string surface_plots(const Study& study) {
    std::vector<std::int64_t> axes = study.movable(2);
    if (axes.size() < 2) return "";
    std::ranges::sort(axes);
    const Surface both(study, axes[0], axes[1]);
    return figure(both.prediction()) + figure(both.acquisition());
}

inline std::string surface(const Study& study) {
    return section("The two that matter most" + of_objective(study),
                   "Any others are held at the " + study.centre_name() +
                       " point. Expected improvement is high where one more trial could pay; it takes no account "
                       "here of constraints or failures.",
                   surface_plots(study));
}

}  // namespace sonde::detail::report
