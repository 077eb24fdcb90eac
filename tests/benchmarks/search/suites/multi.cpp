// Standard problems with several objectives. Best hypervolumes given as decimals come from a dense search.
#include "../problems/designs.hpp"
#include "../problems/formulas.hpp"
#include "../problems/instances.hpp"

namespace bench {
namespace {

Problem branin_currin(Random&) {
    const auto outputs = [first = branin().formula](const Vector& x) {
        const double a = x[0], decay = x[1] > 0 ? std::exp(-0.5 / x[1]) : 0;
        return Vector{first({15 * a - 5, 15 * x[1]}),
                      (1 - decay) * (((2300 * a + 1900) * a + 2092) * a + 60) / (((100 * a + 500) * a + 4) * a + 20)};
    };
    return several(cube(2, 0, 1), outputs, {18, 6}, 59.4062, 40);
}

// ZDT1 without ripples; with them ZDT3, whose front falls into five pieces.
Problem zdt(double ripples, double best_volume) {
    const auto outputs = [=](const Vector& x) {
        const double distance = 1 + 3 * (x[1] + x[2] + x[3]);
        return Vector{x[0], distance - std::sqrt(x[0] * distance) - ripples * x[0] * std::sin(10 * pi * x[0])};
    };
    return several(cube(4, 0, 1), outputs, {2.5, 2.5}, best_volume, 40);
}

// The front is an eighth of the unit sphere. It lies at drawn values of the last variables, not at their centre.
Problem dtlz2(Random& random) {
    const auto outputs = [best = uniform_vector(3, 0.15, 0.85, random)](const Vector& x) {
        const double radius = 1 + squared_norm(difference({x[2], x[3], x[4]}, best));
        const double level = radius * std::cos(pi / 2 * x[0]);
        return Vector{level * std::cos(pi / 2 * x[1]), level * std::sin(pi / 2 * x[1]),
                      radius * std::sin(pi / 2 * x[0])};
    };
    return several(cube(5, 0, 1), outputs, {1.1, 1.1, 1.1}, 1.1 * 1.1 * 1.1 - pi / 6, 40);
}

// Mass, deceleration and intrusion in a crash, from the thicknesses of five members.
Problem vehicle_safety(Random&) {
    const auto outputs = [](const Vector& x) {
        const double a = x[0], b = x[1], c = x[2], d = x[3], e = x[4];
        return Vector{1640.2823 + 2.3573285 * a + 2.3220035 * b + 4.5688768 * c + 7.7213633 * d + 4.4559504 * e,
                      6.5856 + 1.15 * a - 1.0427 * b + 0.9738 * c + 0.8364 * d - 0.3695 * a * d + 0.0861 * a * e +
                          0.3628 * b * d - 0.1106 * a * a - 0.3437 * c * c + 0.1764 * d * d,
                      -0.0551 + 0.0181 * a + 0.1024 * b + 0.0421 * c - 0.0073 * a * b + 0.024 * b * c - 0.0118 * b * d -
                          0.0204 * c * d - 0.008 * c * e - 0.0241 * b * b + 0.0109 * d * d};
    };
    return several(cube(5, 1, 3), outputs, {1698.55, 11.21, 0.2864}, 36.525, 40);
}

// Deb's CONSTR: part of the front lies on a constraint.
Problem constr(Random&) {
    const auto outputs = [](const Vector& x) {
        return Vector{x[0], (1 + x[1]) / x[0], 6 - x[1] - 9 * x[0], 1 + x[1] - 9 * x[0]};
    };
    // The front is 7 / f - 9 from f = 7/18 to 2/3, then 1 / f up to 1.
    const double under_front = 7 * std::log(12.0 / 7) - 2.5 + std::log(1.5) + 0.1;
    return several({{0.1, 1}, {0, 5}}, outputs, {1.1, 10}, 10 * (1.1 - 7.0 / 18) - under_front, 40);
}

}  // namespace

const std::vector<Entry>& suite() {
    static const std::vector<Entry> entries = {
        {"branin_currin", "fronts", branin_currin},
        {"zdt1", "fronts", [](Random&) { return zdt(0, 2.5 * 2.5 - 1.0 / 3); }},
        {"zdt3", "fronts", [](Random&) { return zdt(1, 7.45448); }},
        {"dtlz2", "fronts", dtlz2},
        {"vehicle_safety", "fronts", vehicle_safety},
        {"constr", "fronts", constr},
    };
    return entries;
}

}  // namespace bench
