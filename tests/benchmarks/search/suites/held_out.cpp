// The suite kept aside: it tells whether a gain on the others is real, as long as nothing is tuned on it.
#include <array>
#include <complex>

#include "../problems/instances.hpp"

namespace bench {
namespace {

using std::numbers::pi;

Problem holder_table(Random& random) {
    const auto formula = [](const Vector& x) {
        return -std::abs(std::sin(x[0]) * std::cos(x[1]) * std::exp(std::abs(1 - std::hypot(x[0], x[1]) / pi)));
    };
    return cropped({cube(2, -10, 10), formula, -19.2085025678868, 50}, {8.055, 9.665}, random);
}

Problem colville(Random& random) {
    const auto formula = [](const Vector& x) {
        return 100 * square(x[0] * x[0] - x[1]) + square(x[0] - 1) + square(x[2] - 1) +
               90 * square(x[2] * x[2] - x[3]) + 10.1 * (square(x[1] - 1) + square(x[3] - 1)) +
               19.8 * (x[1] - 1) * (x[3] - 1);
    };
    return around({cube(4, -4, 4), formula, 0, 100}, Vector(4, 1), random);
}

Problem dixon_price(std::size_t dimension, int budget, Random& random) {
    const auto formula = [](const Vector& x) {
        double sum = square(x[0] - 1);
        for (std::size_t i = 1; i < x.size(); ++i)
            sum += static_cast<double>(i + 1) * square(2 * x[i] * x[i] - x[i - 1]);
        return sum;
    };
    Vector best{1};
    while (best.size() < dimension) best.push_back(std::sqrt(best.back() / 2));
    return around({cube(dimension, -3, 3), formula, 0, budget}, best, random);
}

double griewank(const Vector& x) {
    double product = 1, order = 0;
    for (double v : x) product *= std::cos(v / std::sqrt(++order));
    return 1 + squared_norm(x) / 4000 - product;
}

double different_powers(const Vector& x) {
    double sum = 0, power = 1.5;
    for (double v : x) sum += std::pow(std::abs(v), power += 0.5);
    return sum;
}

// Schwefel's problem 1.2.
double running_sums(const Vector& x) {
    double sum = 0, running = 0;
    for (double v : x) sum += square(running += v);
    return sum;
}

double plateaus(const Vector& x) {
    double sum = 0, order = 0;
    for (double v : x) sum += ++order * square(std::round(v));
    return sum;
}

double largest(const Vector& x) {
    double most = 0;
    for (double v : x) most = std::max(most, std::abs(v));
    return most;
}

// The deepest of eight Gaussian wells, each turned and stretched in its own way.
Problem wells(std::size_t dimension, int budget, Random& random) {
    std::vector<Formula> each;
    for (int i = 0; i < 8; ++i) {
        const double depth = i == 0 ? 10 : random.uniform(3, 8);
        const Vector centre = uniform_vector(dimension, 0.1, 0.9, random),
                     steepness = uniform_vector(dimension, 2, 6, random);
        each.push_back([=, rows = directions(dimension, dimension, random)](const Vector& x) {
            Vector z = project(rows, difference(x, centre));
            for (std::size_t j = 0; j < z.size(); ++j) z[j] *= steepness[j];
            return -depth * std::exp(-squared_norm(z));
        });
    }
    const auto formula = [each](const Vector& x) {
        double lowest = 0;
        for (const Formula& well : each) lowest = std::min(lowest, well(x));
        return lowest;
    };
    return {cube(dimension, 0, 1), formula, -10, budget};
}

// Two variables rest on their walls, and move the best values of the three others.
Problem walls5(Random& random) {
    const auto formula = [best = uniform_vector(3, 0.1, 0.9, random)](const Vector& x) {
        const double first = x[0], second = 1 - x[1];
        const Vector drift{x[2] + 0.4 * first, x[3] - 0.5 * second, x[4] + first * second};
        return std::expm1(2 * first) + std::sqrt(0.01 + second) - 0.1 + 5 * running_sums(difference(drift, best));
    };
    return {cube(5, 0, 1), formula, 0, 80};
}

// The four feedback gains of a linearized cart and pole, by their quadratic cost. A fall costs a flat penalty.
Problem regulator4(Random& random) {
    constexpr double riccati_cost = 6.081846297808;
    const auto formula = [](const Vector& gains) {
        constexpr double step = 0.05, penalty = 500;
        double cost = 0;
        for (std::size_t start = 0; start < 4; ++start) {
            Vector s(4);  // position, velocity, angle and its rate
            s[start] = 0.3;
            for (int i = 0; i < 400 && cost < penalty; ++i) {
                const double force = std::inner_product(s.begin(), s.end(), gains.begin(), 0.0);
                cost += step * (squared_norm(s) + 0.1 * force * force);
                s = {s[0] + step * s[1], s[1] + step * (force - s[2]), s[2] + step * s[3],
                     s[3] + step * (11 * s[2] - force)};
            }
        }
        return std::min(cost, penalty);
    };
    return cropped({{{0, 12}, {0, 20}, {0, 150}, {0, 50}}, formula, riccati_cost, 100}, {2.43, 4.95, 48.1, 15.1},
                   random);
}

// Match a low-pass filter's response in decibels: the logarithms of two sections' frequency and Q, and of a gain.
Problem filter5(Random& random) {
    const auto simulate = [](const Vector& x) {
        Vector decibels;
        for (int i = -12; i <= 12; ++i) {
            double level = x[4];
            for (std::size_t j = 0; j < 4; j += 2) {
                const double ratio = exp10(i / 12.0 - x[j]);
                level -= std::log10(std::abs(std::complex(1 - ratio * ratio, ratio / exp10(x[j + 1]))));
            }
            decibels.push_back(20 * level);
        }
        return decibels;
    };
    return recovery(simulate, {-0.28, -0.1, 0, 0.55, 0}, 1.5, 100, random);
}

// The logarithms of the three rates of the SEIR epidemic model, from ten counts of the infectious, in percent.
Problem epidemic3(Random& random) {
    const auto simulate = [](const Vector& x) {
        using State = std::array<double, 3>;
        const double contact = exp10(x[0]), onset = exp10(x[1]), healing = exp10(x[2]);
        const auto slope = [=](const State& s) {
            const double caught = contact * s[0] * s[2];
            return State{-caught, caught - onset * s[1], onset * s[1] - healing * s[2]};
        };
        Vector counts;
        for (State state{0.99, 0, 0.01}; counts.size() < 10;) {
            state = advance(state, slope, 0.25, 20);
            counts.push_back(100 * state[2]);
        }
        return counts;
    };
    return recovery(simulate, {-0.2, -0.6, -0.9}, 1.2, 60, random);
}

// Place 20 joints in a plane, given each one's distance to the next two and to a beacon at either side.
Problem truss40(Random& random) {
    const auto simulate = [](const Vector& x) {
        Vector lengths;
        for (std::size_t i = 0; i < x.size(); i += 2) {
            for (std::size_t j = i + 2; j <= i + 4 && j < x.size(); j += 2)
                lengths.push_back(std::hypot(x[i] - x[j], x[i + 1] - x[j + 1]));
            lengths.insert(lengths.end(), {std::hypot(x[i] + 10, x[i + 1]), std::hypot(x[i], x[i + 1] + 10)});
        }
        return lengths;
    };
    return recovery(simulate, uniform_vector(40, -3, 3, random), 4, 200, random);
}

// The teeth of four gears whose ratio should match a given one; fewer teeth are a little cheaper.
Problem gears4(Random& random) {
    const auto formula = [ratio = random.uniform(2, 6)](const Vector& x) {
        return std::abs(x[0] * x[1] / (x[2] * x[3]) - ratio) + 0.002 * (x[0] + x[1] + x[2] + x[3]);
    };
    return enumerated(Box(4, {12, 36, Kind::integer}), formula, 80);
}

// A model of training a network: the best rate depends on the method and the batch, and a high one diverges.
Problem training6(Random& random) {
    const Vector rates = uniform_vector(3, -4.5, -1.5, random);
    const double depth = std::floor(random.uniform(2, 12)), batch = std::floor(random.uniform(3, 10));
    const double dropout = random.uniform(0.05, 0.5);
    const std::size_t turn = label(random.uniform(0, 12));
    const auto formula = [=](const Vector& x) {
        constexpr double method_cost[] = {0, 0.05, 0.2}, activation_cost[] = {0, 0.3, 0.02, 0.1};
        const double excess = x[0] - rates[label(x[4])] - 0.15 * (x[3] - batch), layers = std::log(x[2] / depth);
        if (excess > 1.2) return 10.0;
        return 0.3 * (std::exp(excess) - 1 - excess) + 2 * square(x[1] - dropout - 0.1 * layers) +
               0.2 * square(layers) + 0.01 * square(x[3] - batch) + method_cost[(label(x[4]) + turn) % 3] +
               activation_cost[(label(x[5]) + turn) % 4];
    };
    return {{{-6, 0},
             {0, 0.8},
             {1, 12, Kind::integer},
             {2, 10, Kind::integer},
             {0, 2, Kind::categorical},
             {0, 3, Kind::categorical}},
            formula,
            0,
            100};
}

// Seven stages with five choices each; a choice has a cost, and so has each pair of neighbours.
Problem pipeline7(Random& random) {
    const Vector own = uniform_vector(7UZ * 5, 0, 2, random), joint = uniform_vector(6UZ * 25, 0, 1, random);
    const auto formula = [=](const Vector& x) {
        double sum = 0;
        for (std::size_t i = 0; i < 7; ++i) sum += own[5 * i + label(x[i])];
        for (std::size_t i = 0; i < 6; ++i) sum += joint[25 * i + label(5 * x[i] + x[i + 1])];
        return sum;
    };
    return enumerated(Box(7, {0, 4, Kind::categorical}), formula, 80);
}

}  // namespace

const std::vector<Entry>& suite() {
    static const std::vector<Entry> entries = {
        {"holder_table", "low", holder_table},
        {"epidemic3", "low", epidemic3},
        {"colville", "low", colville},
        {"regulator4", "low", regulator4},
        {"wells4", "low", [](Random& r) { return wells(4, 100, r); }},
        {"plateaus4", "low", [](Random& r) { return at_origin(rotated(plateaus, 4, r), 4, 20, 80, r); }},
        {"largest4", "low", [](Random& r) { return at_origin(rotated(largest, 4, r), 4, 10, 80, r); }},
        {"filter5", "low", filter5},
        {"walls5", "low", walls5},
        {"dixon_price6", "low", [](Random& r) { return dixon_price(6, 100, r); }},
        {"griewank10", "low", [](Random& r) { return at_origin(rotated(griewank, 10, r), 10, 600, 150, r); }},
        {"noisy_wells2", "low", [](Random& r) { return noisy(wells(2, 0, r), 0.4, 60); }},
        {"noisy_powers6", "low",
         [](Random& r) { return noisy(at_origin(rotated(different_powers, 6, r), 6, 2.5, 0, r), 0.2, 100); }},
        {"gears4", "mixed", gears4},
        {"training6", "mixed", training6},
        {"pipeline7", "mixed", pipeline7},
        {"stepped_sums6", "mixed",
         [](Random& r) { return stepped(at_origin(rotated(running_sums, 6, r), 6, 16, 100, r)); }},
        {"wells3_in_100", "high", [](Random& r) { return hidden(wells(3, 0, r), 100, 120, r); }},
        {"filter5_in_70", "high", [](Random& r) { return hidden(filter5(r), 70, 150, r); }},
        {"epidemic_tilted_50", "high", [](Random& r) { return tilted(epidemic3(r), 50, 120, r); }},
        {"dixon4_leaky_80", "high", [](Random& r) { return leaky(dixon_price(4, 0, r), 80, 0.05, 120, r); }},
        {"truss40", "high", truss40},
    };
    return entries;
}

}  // namespace bench
