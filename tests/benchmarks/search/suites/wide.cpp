// The suite to tune on: other formulas than the public suite's, and small simulations.
#include <array>

#include "../problems/instances.hpp"

namespace bench {
namespace {

using std::numbers::pi;

Problem beale(Random& random) {
    const auto formula = [](const Vector& x) {
        const double a = x[0], b = x[1];
        return square(1.5 - a + a * b) + square(2.25 - a + a * b * b) + square(2.625 - a + a * b * b * b);
    };
    return cropped({cube(2, -4.5, 4.5), formula, 0, 50}, {3, 0.5}, random);
}

Problem himmelblau(Random& random) {
    const auto formula = [](const Vector& x) {
        return square(x[0] * x[0] + x[1] - 11) + square(x[0] + x[1] * x[1] - 7);
    };
    return cropped({cube(2, -6, 6), formula, 0, 50}, {3, 2}, random);
}

// Five narrow wells in a nearly flat plain.
Problem shekel4(Random& random) {
    const auto formula = [](const Vector& x) {
        constexpr double centres[5][4] = {{4, 4, 4, 4}, {1, 1, 1, 1}, {8, 8, 8, 8}, {6, 6, 6, 6}, {3, 7, 3, 7}};
        constexpr double widths[] = {0.1, 0.2, 0.2, 0.4, 0.4};
        double sum = 0;
        for (std::size_t i = 0; i < 5; ++i)
            sum -= 1 / (widths[i] + squared_norm(difference(x, {centres[i], centres[i] + 4})));
        return sum;
    };
    return around({cube(4, 0, 10), formula, -10.1531996790582, 100}, Vector(4, 4), random);
}

Problem michalewicz5(Random& random) {
    const auto formula = [](const Vector& x) {
        double sum = 0, order = 0;
        for (double v : x) sum -= std::sin(v) * std::pow(std::sin(++order * v * v / pi), 20);
        return sum;
    };
    return cropped({cube(5, 0, pi), formula, -4.687658179088, 100}, {2.203, 1.571, 1.285, 1.923, 1.720}, random);
}

double zakharov(const Vector& x) {
    double sum = 0, order = 0;
    for (double v : x) sum += ++order * v / 2;
    return squared_norm(x) + square(sum) + square(square(sum));
}

double powell(const Vector& x) {
    double sum = 0;
    for (std::size_t i = 0; i < x.size(); i += 4)
        sum += square(x[i] + 10 * x[i + 1]) + 5 * square(x[i + 2] - x[i + 3]) +
               square(square(x[i + 1] - 2 * x[i + 2])) + 10 * square(square(x[i] - x[i + 3]));
    return sum;
}

double rastrigin(const Vector& x) {
    double sum = 0;
    for (double v : x) sum += 10 + v * v - 10 * std::cos(2 * pi * v);
    return sum;
}

double kinks(const Vector& x) {
    double sum = 0, order = 0;
    for (double v : x) sum += ++order * std::abs(v);
    return sum;
}

// The Trid function, with its minimum moved to the origin.
double trid(const Vector& x) { return squared_norm(x) - std::inner_product(x.begin() + 1, x.end(), x.begin(), 0.0); }

// A rotated bowl on a slope that presses every other variable against a wall.
Problem corner6(Random& random) {
    Vector best = uniform_vector(6, 0.1, 0.9, random), slope(6);
    for (std::size_t i = 0; i < 6; i += 2) {
        best[i] = std::round(best[i]);
        slope[i] = (1 - 2 * best[i]) * random.uniform(0.5, 3);
    }
    const auto formula = [=, rows = directions(6, 6, random)](const Vector& x) {
        const Vector step = difference(x, best);
        double sum = std::inner_product(step.begin(), step.end(), slope.begin(), 0.0), weight = 0.5;
        for (double z : project(rows, step)) sum += (weight *= 2) * z * z;
        return sum;
    };
    return {cube(6, 0, 1), formula, 0, 80};
}

// The logarithms of a PID controller's gains, on four equal lags. An unstable loop costs a flat penalty.
Problem pid3(Random& random) {
    const auto formula = [](const Vector& x) {
        constexpr double step = 0.05, penalty = 1000;
        const double proportional = exp10(x[0]), integral = exp10(x[1]), derivative = exp10(x[2]);
        std::array<double, 4> lags{};
        double accumulated = 0, cost = 0;
        for (int i = 0; i < 600 && cost < penalty; ++i) {
            const double error = 1 - lags[3];
            const double drive = proportional * error + integral * accumulated - derivative * (lags[2] - lags[3]);
            for (std::size_t j = 3; j > 0; --j) lags[j] += step * (lags[j - 1] - lags[j]);
            lags[0] += step * (drive - lags[0]);
            accumulated += step * error;
            cost += step * (i * step * square(error) + 0.1 * square(drive - 1));
        }
        return std::min(cost, penalty);
    };
    return cropped({cube(3, -2, 1.5), formula, 2.43161597098258, 60}, {0.4, -0.35, 0.494}, random);
}

// The logarithms of the four rates of the Lotka-Volterra equations, from 12 counts of prey and predators.
Problem predators4(Random& random) {
    const auto simulate = [](const Vector& x) {
        using State = std::array<double, 2>;  // logarithms, which keep the populations positive
        const double birth = exp10(x[0]), hunt = exp10(x[1]), death = exp10(x[2]), feed = exp10(x[3]);
        const auto slope = [=](const State& s) {
            return State{birth - hunt * std::exp(s[1]), feed * std::exp(s[0]) - death};
        };
        Vector counts;
        for (State state{1, 0}; counts.size() < 24;) {
            state = advance(state, slope, 0.1, 5);
            for (double v : state) counts.push_back(std::exp(v));
        }
        return counts;
    };
    return recovery(simulate, {0, -0.3, -0.1, -0.5}, 1, 100, random);
}

// Speed, elevation and bearing of a shot through drag and a cross wind: where it is after 2 and 4 seconds.
Problem projectile3(Random& random) {
    const auto simulate = [](const Vector& x) {
        using State = std::array<double, 6>;
        const auto slope = [](const State& s) {
            const double across = s[4] - 8, drag = 0.01 * std::hypot(s[3], across, s[5]);
            return State{s[3], s[4], s[5], -drag * s[3], -drag * across, -drag * s[5] - 9.81};
        };
        const double speed = 50 * std::exp(x[0]), level = speed * std::cos(x[1]);
        const State launch{0, 0, 0, level * std::cos(x[2]), level * std::sin(x[2]), speed * std::sin(x[1])};
        const State early = advance(launch, slope, 0.1, 20), late = advance(early, slope, 0.1, 20);
        return Vector{early[0], early[1], early[2], late[0], late[1], late[2]};
    };
    return recovery(simulate, {0, 0.7, 0}, 1.5, 60, random);
}

// Fifteen thrusts in a plane that make a craft with quadratic drag retrace a flight.
Problem trajectory30(Random& random) {
    const auto simulate = [](const Vector& x) {
        Vector track;
        double position[2] = {}, velocity[2] = {};
        for (std::size_t i = 0; i < x.size(); i += 2) {
            const double drag = 1 + 0.3 * std::hypot(velocity[0], velocity[1]);
            for (std::size_t j = 0; j < 2; ++j) {
                velocity[j] = (velocity[j] + x[i + j]) / drag;
                track.insert(track.end(), {position[j] += velocity[j], 3 * velocity[j]});
            }
        }
        return track;
    };
    return recovery(simulate, uniform_vector(30, -0.5, 0.5, random), 2, 200, random);
}

// The run time of a blocked matrix product: three tile exponents, unrolling, loop order and a packing switch.
Problem tiling6(Random& random) {
    const double cache = std::exp2(random.uniform(9, 15)), registers = std::exp2(random.uniform(3, 7));
    const auto formula = [=, strides = uniform_vector(6, 0, 1.5, random)](const Vector& x) {
        const double m = std::exp2(x[0]), n = std::exp2(x[1]), k = std::exp2(x[2]), unroll = x[3];
        const double footprint = m * k + k * n + m * n, inner = std::exp2(x[label(x[4]) % 3]);
        const double traffic = (8 / m + 8 / n + 16 / k) * (1 + strides[label(x[4])] * (1 - 0.8 * x[5]));
        const double misses = footprint > cache ? 1 + std::log2(footprint / cache) : 0;
        const double spills = std::max(0.0, 6 * unroll / registers - 1);
        return 1 + traffic + misses + spills + 1 / unroll + std::fmod(inner, unroll) / inner + 0.15 * x[5];
    };
    Box box(3, {0, 9, Kind::integer});
    box.insert(box.end(), {{1, 12, Kind::integer}, {0, 5, Kind::categorical}, {0, 1, Kind::categorical}});
    return enumerated(box, formula, 80);
}

// Each of five labels has a bowl of its own in three reals, so little carries over between labels.
Problem bowls4(Random& random) {
    std::vector<Vector> centres;
    for (int i = 0; i < 5; ++i) centres.push_back(uniform_vector(3, -0.8, 0.8, random));
    Vector floors = uniform_vector(5, 0.2, 1.5, random);
    floors[label(random.uniform(0, 5))] = 0;
    const auto formula = [=](const Vector& x) {
        return floors[label(x[3])] + 2 * std::log1p(2 * trid(difference({x[0], x[1], x[2]}, centres[label(x[3])])));
    };
    return {{{-1, 1}, {-1, 1}, {-1, 1}, {0, 4, Kind::categorical}}, formula, 0, 80};
}

// Fourteen switches, every pair coupled at random.
Problem spin_glass14(Random& random) {
    const auto formula = [couplings = uniform_vector(14UZ * 14, -1, 1, random)](const Vector& x) {
        double energy = 0;
        for (std::size_t i = 0; i < 14; ++i)
            for (std::size_t j = 0; j <= i; ++j)
                energy += couplings[14 * i + j] * (2 * x[i] - 1) * (j < i ? 2 * x[j] - 1 : 1);
        return energy;
    };
    return enumerated(Box(14, {0, 1, Kind::categorical}), formula, 100);
}

}  // namespace

const std::vector<Entry>& suite() {
    static const std::vector<Entry> entries = {
        {"beale", "low", beale},
        {"pid3", "low", pid3},
        {"projectile3", "low", projectile3},
        {"rastrigin3", "low", [](Random& r) { return at_origin(rotated(rastrigin, 3, r), 3, 10.24, 100, r); }},
        {"shekel4", "low", shekel4},
        {"predators4", "low", predators4},
        {"michalewicz5", "low", michalewicz5},
        {"kinks5", "low", [](Random& r) { return at_origin(rotated(kinks, 5, r), 5, 4, 100, r); }},
        {"zakharov6", "low", [](Random& r) { return at_origin(zakharov, 6, 10, 100, r); }},
        {"corner6", "low", corner6},
        {"powell8", "low", [](Random& r) { return at_origin(powell, 8, 9, 150, r); }},
        {"noisy_himmelblau", "low", [](Random& r) { return noisy(himmelblau(r), 3, 60); }},
        {"noisy_trid5", "low", [](Random& r) { return noisy(at_origin(trid, 5, 4, 0, r), 0.3, 100); }},
        {"tiling6", "mixed", tiling6},
        {"bowls4", "mixed", bowls4},
        {"spin_glass14", "mixed", spin_glass14},
        {"stepped_powell8", "mixed", [](Random& r) { return stepped(at_origin(powell, 8, 9, 100, r)); }},
        {"pid3_in_60", "high", [](Random& r) { return hidden(pid3(r), 60, 120, r); }},
        {"powell8_in_100", "high", [](Random& r) { return hidden(at_origin(powell, 8, 9, 0, r), 100, 150, r); }},
        {"projectile_tilted_40", "high", [](Random& r) { return tilted(projectile3(r), 40, 120, r); }},
        {"trid5_leaky_50", "high", [](Random& r) { return leaky(at_origin(trid, 5, 4, 0, r), 50, 0.02, 120, r); }},
        {"trajectory30", "high", trajectory30},
    };
    return entries;
}

}  // namespace bench
