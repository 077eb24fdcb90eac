// The cheapest welded beam that carries 6,000 lb. Stresses and deflection are only known once a design is evaluated.
#include <cmath>
#include <iostream>
#include <sonde/sonde.hpp>

sonde::Outcome evaluate_beam(const sonde::Point& x) {
    constexpr double load = 6000, span = 14, young = 30e6, shear_modulus = 12e6;
    const double weld = x["weld"], length = x["length"], height = x["height"], width = x["width"];

    const double arm = std::hypot(length, weld + height) / 2;
    const double weld_area = std::sqrt(2) * weld * length;
    const double polar_moment = 2 * weld_area * (length * length / 12 + std::pow(weld + height, 2) / 4);
    const double direct = load / weld_area, twist = load * (span + length / 2) * arm / polar_moment;
    const double shear = std::sqrt(direct * direct + direct * twist * length / arm + twist * twist);
    const double bending = 6 * load * span / (width * height * height);
    const double deflection = 4 * load * std::pow(span / height, 3) / (young * width);
    const double buckling_load = 4.013 * young * height * std::pow(width, 3) / (6 * span * span) *
                                 (1 - height / (2 * span) * std::sqrt(young / (4 * shear_modulus)));

    return {.value = 1.10471 * weld * weld * length + 0.04811 * height * width * (span + length),
            .constraints = {shear - 13'600, bending - 30'000, deflection - 0.25, load - buckling_load, weld - width}};
}

int main() {
    const sonde::Space inches{sonde::real("weld", 0.125, 2), sonde::real("length", 0.1, 10),
                              sonde::real("height", 0.1, 10), sonde::real("width", 0.1, 2)};
    std::cout << sonde::optimize(evaluate_beam, inches, sonde::minimize, {.budget = 60});
}
