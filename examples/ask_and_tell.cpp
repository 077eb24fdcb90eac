// Keeps the loop in your own hands: ask for a trial, evaluate it any way you like, and tell the result.
#include <cmath>
#include <iostream>
#include <sonde/sonde.hpp>

// The yield of a reaction A -> B -> C, of which B is wanted. Heat speeds both steps, and the second one more.
double yield(const sonde::Point& x) {
    const auto rate = [&](double at_350, double barrier) {
        return at_350 * std::exp(barrier * (1 / 350.0 - 1 / x["kelvin"]));
    };
    const double forming = rate(x.label("catalyst") == "platinum" ? 0.2 : 0.1, 5000);
    const double spoiling = rate(x.label("catalyst") == "nickel" ? 0.01 : 0.03, 9000);
    return forming / (spoiling - forming) * (std::exp(-forming * x["minutes"]) - std::exp(-spoiling * x["minutes"]));
}

int main() {
    const sonde::Space space{sonde::real("kelvin", 300, 400), sonde::integer("minutes", 1, 120, sonde::log_scale),
                             sonde::categorical("catalyst", {"platinum", "nickel", "copper"})};
    sonde::Optimizer optimizer(space, sonde::maximize, {.budget = 40});

    // An earlier experiment costs no budget.
    optimizer.add({{"kelvin", 350}, {"minutes", 10}, {"catalyst", "copper"}}, 0.533);

    while (const std::optional<sonde::Trial> trial = optimizer.ask()) optimizer.tell(*trial, yield(trial->point));
    std::cout << optimizer.result();
}
