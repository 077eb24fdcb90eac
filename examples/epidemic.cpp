// Fits the SIR model of an epidemic to the influenza at an English boarding school in 1978, from its residuals.
// The counts of boys in bed are from "Influenza in a boarding school", British Medical Journal, 4 March 1978.
#include <array>
#include <print>
#include <sonde/sonde.hpp>

namespace {

constexpr double boys = 763;
constexpr std::array in_bed{3, 8, 26, 76, 225, 298, 258, 233, 189, 128, 68, 29, 14, 4};

sonde::Outcome simulate(const sonde::Point& x) {
    constexpr int steps_a_day = 1000;
    const double contacts = x["contacts a day"], recovery = 1 / x["days in bed"];
    double ill = x["ill at the start"], susceptible = boys - ill;
    sonde::Outcome outcome;
    for (const int observed : in_bed) {
        for (int step = 0; step < steps_a_day; ++step) {
            const double infected = contacts * susceptible * ill / boys / steps_a_day;
            ill += infected - recovery * ill / steps_a_day;
            susceptible -= infected;
        }
        outcome.residuals.push_back(ill - observed);
    }
    return outcome;
}

}  // namespace

int main() {
    const sonde::Space space{sonde::real("contacts a day", 0.1, 10, sonde::log_scale),
                             sonde::real("days in bed", 0.5, 20, sonde::log_scale),
                             sonde::real("ill at the start", 0.01, 20, sonde::log_scale)};
    const sonde::LeastSquares fit = sonde::optimize(simulate, space, sonde::minimize, {.budget = 30}).least_squares();
    for (const sonde::FittedParameter& one : fit.parameters)
        std::println("{:17} {:6.3f} ± {:.3f}", one.name, one.value, one.standard_error);
    std::println("The counts scatter by {:.1f} around the fit.", fit.residual_deviation);
    std::println("The contacts and the start trade off: their correlation is {:.2f}.", fit.correlations[0][2]);
}
