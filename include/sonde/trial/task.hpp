// What a run is asked to do: all that a strategy knows before the first trial.
#pragma once

#include <sonde/space/point.hpp>

namespace sonde {

enum class Direction { minimize, maximize };
inline constexpr Direction minimize = Direction::minimize;
inline constexpr Direction maximize = Direction::maximize;

// The factor that turns a value into one to be minimized, and back.
constexpr double sign(Direction direction) { return direction == minimize ? 1 : -1; }

// What the user knows of the noise in the objective's values.
struct Noise {
    enum class Kind { inferred, absent, present, known };

    Kind kind = Kind::inferred;
    double deviation = 0;              // if known, of the first objective, in its units
    std::vector<double> deviations{};  // if known for each objective; the first is `deviation`

    static Noise inferred() { return {}; }
    static Noise absent() { return {.kind = Kind::absent}; }
    static Noise present() { return {.kind = Kind::present}; }
    static Noise known(double standard_deviation) {
        if (!(standard_deviation > 0) || !std::isfinite(standard_deviation)) {
            detail::refuse({"the standard deviation of the noise is ", standard_deviation,
                            ": it must be finite and above 0; for none, use Noise::absent()"});
        }
        return {.kind = Kind::known, .deviation = standard_deviation};
    }

    // One for each objective, where 0 means that it is exact.
    static Noise known(std::vector<double> standard_deviations) {
        double largest = 0;
        for (const double one : standard_deviations)
            if (one != 0) largest = (std::max)(largest, known(one).deviation);
        known(largest);
        return {Kind::known, standard_deviations.front(), std::move(standard_deviations)};
    }
    static Noise known(std::initializer_list<double> standard_deviations) {
        if (standard_deviations.size() == 1) return known(*standard_deviations.begin());
        return known(std::vector<double>(standard_deviations));
    }

    // Only then is a point worth evaluating twice.
    bool declared() const { return kind == Kind::present || kind == Kind::known; }
};

struct Task {
    Space space{};
    std::vector<Direction> directions{};  // one an objective
    std::optional<std::int64_t> budget{};
    std::int64_t seed = 0;
    Noise noise{};
    std::vector<double> worst_acceptable{};  // one an objective; empty if all of the front is wanted
    std::optional<double> cost_limit{};
};

}  // namespace sonde
