// A blend whose fractions must total 1, within a cost and a rule of thumb. No point that breaks them is evaluated.
#include <iostream>
#include <sonde/sonde.hpp>

// The elongation of yarn spun from three polymers, as a quadratic mixture model.
double elongation(const sonde::Point& x) {
    const double pe = x["polyethylene"];
    const double ps = x["polystyrene"];
    const double pp = x["polypropylene"];
    return 11.7 * pe + 9.4 * ps + 16.4 * pp + 19 * pe * ps + 11.4 * pe * pp - 9.6 * ps * pp;
}

int main() {
    const sonde::Space blends =
        sonde::Space{sonde::real("polyethylene", 0, 1), sonde::real("polystyrene", 0, 1),
                     sonde::real("polypropylene", 0, 1)}
            .exactly({{"polyethylene", 1}, {"polystyrene", 1}, {"polypropylene", 1}}, 1)
            .at_most({{"polyethylene", 1.0}, {"polystyrene", 1.2}, {"polypropylene", 1.5}},
                     1.3)  // the price a kilogram
            .where([](const sonde::Point& x) { return x["polystyrene"] * x["polypropylene"] < 0.1; });
    std::cout << sonde::optimize(elongation, blends, sonde::maximize, {.budget = 30});
}
