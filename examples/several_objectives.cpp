// A two-bar truss that carries 100 kN: every trade of material against stress that is worth making.
#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <sonde/sonde.hpp>

sonde::Outcome evaluate_truss(const sonde::Point& x) {
    const double depth = x["depth"], long_bar = std::hypot(4, depth), short_bar = std::hypot(1, depth);
    const double litres = 1e3 * (x["long_area"] * long_bar + x["short_area"] * short_bar);
    const double megapascals = std::max(0.02 * long_bar / x["long_area"], 0.08 * short_bar / x["short_area"]) / depth;
    return {.values = {litres, megapascals}, .constraints = {megapascals - 100}};
}

int main() {
    const sonde::Space metres{sonde::real("long_area", 2e-4, 1e-2, sonde::log_scale),
                              sonde::real("short_area", 2e-4, 1e-2, sonde::log_scale), sonde::real("depth", 1, 3)};
    const sonde::Result result =
        sonde::optimize(evaluate_truss, metres, {sonde::minimize, sonde::minimize}, {.budget = 40});

    std::cout << result << "\n  litres     MPa\n" << std::fixed << std::setprecision(1);
    for (const sonde::Trial& design : result.pareto_front())
        std::cout << std::setw(8) << design.values[0] << std::setw(8) << design.values[1] << '\n';
}
