// Standard problems with measured constraints, in their usual boxes and units.
#include "../problems/designs.hpp"

namespace bench {
namespace {

using std::numbers::pi;

Problem gramacy(Random&) {
    const auto outputs = [](const Vector& x) {
        return Vector{x[0] + x[1], 1.5 - x[0] - 2 * x[1] - 0.5 * std::sin(2 * pi * (x[0] * x[0] - 2 * x[1])),
                      x[0] * x[0] + x[1] * x[1] - 1.5};
    };
    return constrained(cube(2, 0, 1), outputs, 0.599788052, 40);
}

// Gardner's two islands: under 2% of the box is feasible.
Problem islands(Random&) {
    const auto outputs = [](const Vector& x) {
        return Vector{std::sin(x[0]) + x[1], std::sin(x[0]) * std::sin(x[1]) + 0.95};
    };
    return constrained(cube(2, 0, 6), outputs, std::asin(0.95) - 1, 40);
}

Problem tension_spring(Random&) {
    const auto outputs = [](const Vector& x) {
        const double wire = x[0], coil = x[1], turns = x[2];
        return Vector{(turns + 2) * coil * wire * wire, 1 - std::pow(coil, 3) * turns / (71785 * std::pow(wire, 4)),
                      (4 * coil * coil - wire * coil) / (12566 * std::pow(wire, 3) * (coil - wire)) +
                          1 / (5108 * wire * wire) - 1,
                      1 - 140.45 * wire / (coil * coil * turns), (wire + coil) / 1.5 - 1};
    };
    // The wire stays thinner than the coil: the shear stress has a pole where they are equal.
    return constrained({{0.05, 0.2}, {0.25, 1.3}, {2, 15}}, outputs, 0.012665232788, 50);
}

// The form whose plates come in any thickness.
Problem pressure_vessel(Random&) {
    const auto outputs = [](const Vector& x) {
        const double shell = x[0], head = x[1], radius = x[2], length = x[3];
        return Vector{0.6224 * shell * radius * length + 1.7781 * head * radius * radius +
                          3.1661 * shell * shell * length + 19.84 * shell * shell * radius,
                      0.0193 * radius - shell, 0.00954 * radius - head,
                      1296000 - pi * radius * radius * (length + 4 * radius / 3)};
    };
    return constrained({{0.0625, 6.1875}, {0.0625, 6.1875}, {10, 200}, {10, 200}}, outputs, 5885.3327736, 50);
}

Problem welded_beam(Random&) {
    const auto outputs = [](const Vector& x) {
        constexpr double load = 6000, span = 14, young = 30e6, rigidity = 12e6;
        const double weld = x[0], length = x[1], height = x[2], width = x[3];
        const double radius = std::hypot(length, weld + height) / 2, area = std::numbers::sqrt2 * weld * length;
        const double inertia = 2 * area * (length * length / 12 + square(weld + height) / 4);
        const double direct = load / area, twist = load * (span + length / 2) * radius / inertia;
        const double buckling = 4.013 * young * height * std::pow(width, 3) / (6 * span * span) *
                                (1 - height / (2 * span) * std::sqrt(young / (4 * rigidity)));
        return Vector{1.10471 * weld * weld * length + 0.04811 * height * width * (span + length),
                      std::sqrt(direct * direct + direct * twist * length / radius + twist * twist) - 13600,
                      6 * load * span / (width * height * height) - 30000,
                      weld - width,
                      4 * load * std::pow(span / height, 3) / (young * width) - 0.25,
                      load - buckling};
    };
    return constrained({{0.125, 2}, {0.1, 10}, {0.1, 10}, {0.1, 2}}, outputs, 1.7248523086, 50);
}

Problem speed_reducer(Random&) {
    const auto outputs = [](const Vector& x) {
        const double face = x[0], tooth = x[1], teeth = x[2], pitch = tooth * teeth;
        const double first_length = x[3], second_length = x[4], first = x[5], second = x[6];
        return Vector{0.7854 * face * tooth * tooth * (3.3333 * teeth * teeth + 14.9334 * teeth - 43.0934) -
                          1.508 * face * (first * first + second * second) +
                          7.4777 * (std::pow(first, 3) + std::pow(second, 3)) +
                          0.7854 * (first_length * first * first + second_length * second * second),
                      27 / (face * tooth * pitch) - 1,
                      397.5 / (face * pitch * pitch) - 1,
                      1.93 * std::pow(first_length, 3) / (pitch * std::pow(first, 4)) - 1,
                      1.93 * std::pow(second_length, 3) / (pitch * std::pow(second, 4)) - 1,
                      std::sqrt(square(745 * first_length / pitch) + 16.9e6) / (110 * std::pow(first, 3)) - 1,
                      std::sqrt(square(745 * second_length / pitch) + 157.5e6) / (85 * std::pow(second, 3)) - 1,
                      pitch / 40 - 1,
                      5 * tooth / face - 1,
                      face / (12 * tooth) - 1,
                      (1.5 * first + 1.9) / first_length - 1,
                      (1.1 * second + 1.9) / second_length - 1};
    };
    return constrained({{2.6, 3.6}, {0.7, 0.8}, {17, 28}, {7.3, 8.3}, {7.3, 8.3}, {2.9, 3.9}, {5, 5.5}}, outputs,
                       2994.4710661, 40);
}

}  // namespace

const std::vector<Entry>& suite() {
    static const std::vector<Entry> entries = {
        {"gramacy", "limits", gramacy},
        {"islands", "limits", islands},
        {"tension_spring", "limits", tension_spring},
        {"pressure_vessel", "limits", pressure_vessel},
        {"welded_beam", "limits", welded_beam},
        {"speed_reducer", "limits", speed_reducer},
    };
    return entries;
}

}  // namespace bench
