// Tunes a simulated reactor whose yield is noisy, then writes report.html and trials.csv in the current folder.
#include <cmath>
#include <iostream>
#include <sonde/report.hpp>
#include <sonde/sonde.hpp>

int main() {
    const sonde::Space space{sonde::real("temperature", 300, 420), sonde::real("minutes", 1, 300, sonde::log_scale),
                             sonde::categorical("catalyst", {"nickel", "palladium", "copper"}),
                             sonde::integer("stirring", 1, 10)};
    sonde::Random noise(1);

    // A turns into the product B, which decays to C. Heat speeds up both steps, the second more.
    const auto reactor = [&](const sonde::Point& x) {
        if (x["temperature"] > 405) throw std::runtime_error("the solvent boiled");
        const double heat = 1 / 350.0 - 1 / x["temperature"], time = x["minutes"];
        const double activity = x.label("catalyst") == "palladium" ? 1.3 : x.label("catalyst") == "nickel" ? 1 : 0.85;
        const double forming = 0.05 * activity * std::exp(4000 * heat) * (1 - 0.3 / x["stirring"]);
        const double decaying = 0.012 * std::exp(6500 * heat);
        const double yield = forming * (std::exp(-decaying * time) - std::exp(-forming * time)) / (forming - decaying);
        const double energy = (x["temperature"] - 280) * time;
        return sonde::Outcome{.value = 100 * yield + 1.5 * noise.normal(),
                              .limits = {sonde::at_most("energy", energy, 1500)}};
    };
    const sonde::Result result = sonde::optimize(reactor, space, sonde::maximize, {.budget = 60});

    sonde::write_report(result, "report.html", "Reactor yield");
    sonde::write_csv(result, "trials.csv");
    std::cout << result << "Open report.html in a browser.\n";
}
