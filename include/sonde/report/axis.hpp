// An axis of a plot: where a value falls along it, and round ticks.
#pragma once

#include <sonde/report/text.hpp>

namespace sonde::detail::report {

struct Tick {
    double value = 0;
    std::string label{};
};

struct Axis {
    std::string name{};
    std::function<double(double)> place{};  // from 0 at one end to 1 at the other
    std::vector<Tick> ticks{};

    [[nodiscard]] bool holds(double value) const { return place(value) >= 0 && place(value) <= 1; }
};

// About five multiples of 1, 2 or 5 times a power of ten.
inline std::vector<Tick> even_ticks(double low, double high, double least_step = 0) {
    const double size = std::max<double>(-low, high);
    const double rough = std::max<double>((high - low) / 6.5, std::max<double>(1e-15 * size, 1e-300));
    const double power = std::pow(10.0, std::floor(std::log10(rough))), lead = rough / power;
    const double step = std::max<double>(power * (lead > 5 ? 10 : lead > 2 ? 5 : lead > 1 ? 2 : 1), least_step);
    const int digits = static_cast<int>(std::clamp(std::log10(size / step) + 2, 6.0, 16.0));
    std::vector<Tick> ticks;
    for (auto i = std::llround(std::ceil(low / step - 1e-9)); static_cast<double>(i) <= high / step + 1e-9; ++i)
        ticks.push_back({static_cast<double>(i) * step, number(static_cast<double>(i) * step, digits)});
    return ticks;
}

// Powers of ten: only some of many, and with 2 and 5 between a few.
inline std::vector<Tick> log_ticks(double low, double high) {
    const double decades = std::log10(high) - std::log10(low);
    if (decades < 1) return even_ticks(low, high);
    const auto stride = static_cast<int>(std::ceil(decades / 7));
    std::vector<Tick> ticks;
    for (auto power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high) + 1e-9; ++power) {
        for (const double lead : {1, 2, 5}) {
            const double value = lead * std::pow(10.0, power);
            const bool due = power % stride == 0 && (lead == 1 || decades < 2.3);
            if (due && value / low >= 1 - 1e-9 && value / high <= 1 + 1e-9)
                ticks.push_back({value, number(value, decades > 5 ? 3 : 6)});
        }
    }
    return ticks;
}

// `margin` is the share of the range that is added at each end.
inline Axis linear_axis(std::string name, double low, double high, double margin = 0, double least_step = 0) {
    low = std::clamp(low, -1e307, 1e307);
    high = std::clamp(high, -1e307, 1e307);
    const bool flat = high - low <= std::max<double>(1e-14 * std::abs(low), 1e-299);
    const double room = !flat ? margin * (high - low) : std::abs(low) > 1e-290 ? std::abs(low) / 2 : 1;
    low -= room;
    high += room;
    return {std::move(name), [=](double value) { return (value - low) / (high - low); },
            even_ticks(low, high, least_step)};
}

inline Axis log_axis(std::string name, double low, double high, double margin = 0) {
    const double room = high > 1.01 * low ? margin * (std::log(high) - std::log(low)) : 1;
    const double from = std::log(low) - room, to = std::log(high) + room;
    return {std::move(name) + " (log scale)",
            [=](double value) { return (std::log(value <= 0 ? 0 : value) - from) / (to - from); },
            log_ticks(std::exp(std::clamp(from, -700.0, 700.0)), std::exp(std::clamp(to, -699.0, 701.0)))};
}

// In increasing order, without NaN, infinity, or a minority so far out that the rest would be one flat line.
inline std::vector<double> bulk(std::vector<double> values, Direction direction) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    std::ranges::sort(values, [&](double a, double b) { return sign(direction) * a < sign(direction) * b; });
    for (std::size_t i = values.size(); i-- > std::max<std::size_t>(values.size() / 3, 3);) {
        const double spread = std::abs(values[i - 1] - values[0]);
        if (spread > 0 && std::abs(values[i] - values[0]) > 1e6 * spread) values.resize(i);
    }
    if (direction == maximize) std::ranges::reverse(values);
    return values;
}

// For values in increasing order.
inline bool spans_decades(const std::vector<double>& values) {
    const std::size_t tail = values.size() / 20;
    return !values.empty() && values[0] > 0 && values[values.size() - 1 - tail] > 50 * values[tail];
}

// Fits the values of an objective.
inline Axis value_axis(std::string name, const std::vector<double>& all, Direction direction) {
    const std::vector<double> values = bulk(all, direction);
    if (values.empty()) return {std::move(name), [](double) { return 0.5; }};
    return spans_decades(values) ? log_axis(std::move(name), values.front(), values.back(), 0.05)
                                 : linear_axis(std::move(name), values.front(), values.back(), 0.05);
}

// The parameter as the search sees it.
inline Axis parameter_axis(const Space& space, std::int64_t i) {
    const Parameter& parameter = space[i];
    Axis axis{legible(space.name(i), 28) + (parameter.logarithmic() ? " (log scale)" : ""),
              [parameter](double value) { return parameter.unit_of(value); }};
    if (parameter.count() > 0 && (parameter.count() <= 8 || parameter.step() == 0 || parameter.unordered())) {
        for (std::int64_t k = 0; k < parameter.count(); k += 1 + parameter.count() / 16) {
            const double value = parameter.value_at(k);
            axis.ticks.push_back({value, parameter.unordered() ? legible(parameter.text(value), 12) : number(value)});
        }
        return axis;
    }
    axis.ticks = parameter.logarithmic() ? log_ticks(parameter.low(), parameter.high())
                                         : even_ticks(parameter.low(), parameter.high(), parameter.step());
    if (parameter.count() == 0) return axis;
    for (Tick& tick : axis.ticks) tick = {parameter.nearest(tick.value), number(parameter.nearest(tick.value), 14)};
    return axis;
}

}  // namespace sonde::detail::report
