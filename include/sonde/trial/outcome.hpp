// What one evaluation reports, in the user's units and sign.
#pragma once

#include <limits>
#include <set>
#include <sonde/numerics/utf8.hpp>
#include <sonde/space/parameter.hpp>
#include <sonde/trial/residuals.hpp>

namespace sonde {

// A named reading that must lie from `low` to `high`. Made by at_least(), at_most() and within().
struct Limit {
    std::string name{};
    double value = 0;
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    bool holds() const { return value >= low && value <= high; }
    bool operator==(const Limit&) const = default;
};

inline Limit within(std::string_view name, double value, double low, double high) {
    return {std::string(name), value, low, high};
}
inline Limit at_least(std::string_view name, double value, double low) { return {std::string(name), value, low}; }
inline Limit at_most(std::string_view name, double value, double high) {
    return {.name = std::string(name), .value = value, .high = high};
}

// A named reading that is kept and reported, but not optimized.
struct Metric {
    Metric() = default;
    template <class Number>
        requires std::is_arithmetic_v<Number>
    Metric(std::string_view called, Number number) : name(called), value(static_cast<double>(number)) {}

    std::string name;
    double value = 0;

    bool operator==(const Metric&) const = default;
};

// What an objective returns when one number is not enough.
struct Outcome {
    double value = std::numeric_limits<double>::quiet_NaN();
    std::vector<double> values{};       // for several objectives, in place of `value`
    std::vector<double> constraints{};  // each holds where it is at most 0
    double deviation = 0;               // the standard error of this reading of the first objective; 0 if unknown
    std::vector<Limit> limits{};
    std::vector<Metric> metrics{};
    std::vector<double> residuals{};  // of a fit to data; the value is then the sum of their squares
    std::optional<double> cost{};     // of this evaluation, in any unit
};

namespace detail {

// The stem alone for one, and numbered for several.
inline std::vector<std::string> numbered(const std::string& stem, std::size_t count) {
    std::vector<std::string> names;
    while (names.size() < count) names.push_back(count == 1 ? stem : joined({stem, "_", names.size()}));
    return names;
}

// To the search a limit is one constraint for each bound that it has.
inline std::vector<double> excesses(const Limit& limit) {
    constexpr double largest = (std::numeric_limits<double>::max)();
    std::vector<double> all;
    if (std::isfinite(limit.low)) all.push_back(std::clamp(limit.low - limit.value, -largest, largest));
    if (std::isfinite(limit.high)) all.push_back(std::clamp(limit.value - limit.high, -largest, largest));
    return all;
}

// Such as "at least 75".
inline std::string bounds_text(const Limit& limit) {
    if (std::isinf(limit.high)) return joined({"at least ", limit.low});
    return std::isinf(limit.low) ? joined({"at most ", limit.high}) : joined({"from ", limit.low, " to ", limit.high});
}

inline std::optional<double> checked_cost(std::optional<double> cost) {
    if (!cost || (*cost >= 0 && std::isfinite(*cost))) return cost;
    refuse({"the cost is ", *cost, ": it must be finite and at least 0"});
}

// Refuses what is a mistake in the program, whatever was measured.
inline void check_outcome(const Outcome& outcome) {
    if (outcome.deviation < 0 || std::isinf(outcome.deviation))
        refuse({"the outcome's deviation is ", outcome.deviation, ": it must be finite and at least 0"});
    checked_cost(outcome.cost);
    if (outcome.residuals.size() > Residuals::limit)
        refuse({"the outcome has ", outcome.residuals.size(), " residuals: it may have ", Residuals::limit});
    std::set<std::string_view> names;
    const auto check_name = [&](const std::string& name) {
        if (name.empty() || legible(name) != name)
            refuse({"a limit or metric is named ", in_quotes(legible(name)), ": it needs a name in UTF-8"});
        if (!names.insert(name).second)
            refuse({"the name ", in_quotes(name), " is used twice: each limit and metric needs its own"});
    };
    for (const Metric& metric : outcome.metrics) check_name(metric.name);
    for (const Limit& limit : outcome.limits) {
        check_name(limit.name);
        if (limit.low <= limit.high && (std::isfinite(limit.low) || std::isfinite(limit.high))) continue;
        refuse({"the limit ", in_quotes(limit.name), " runs from ", limit.low, " to ", limit.high,
                ": it needs a finite bound, and the lower must not exceed the upper"});
    }
}

// For a static_assert that fails only where its branch is chosen.
template <class>
inline constexpr bool never = false;

template <class T>
concept NumberSequence = requires(const T& numbers) {
    requires !std::is_convertible_v<T, std::string_view>;
    static_cast<double>(*std::begin(numbers));
};

// A number, a sequence of numbers or an Outcome, as an Outcome.
template <class Returned>
Outcome to_outcome(const Returned& returned) {
    if constexpr (std::is_same_v<Returned, Outcome>) {
        return returned;
    } else if constexpr (NumberSequence<Returned>) {
        return {.values = std::vector<double>(std::begin(returned), std::end(returned))};
    } else if constexpr (std::is_convertible_v<Returned, double>) {
        return {.value = static_cast<double>(returned)};
    } else {
        static_assert(never<Returned>,
                      "An objective returns a number, an array or vector of numbers, or a sonde::Outcome.");
        return {};
    }
}

}  // namespace detail
}  // namespace sonde
