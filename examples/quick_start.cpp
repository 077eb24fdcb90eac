// Finds the bottom of a bowl in 30 evaluations.
#include <cmath>
#include <iostream>
#include <sonde/sonde.hpp>

int main() {
    const sonde::Result result =
        sonde::optimize([](const sonde::Point& x) { return std::pow(x[0] - 1, 2) + std::pow(x[1] + 2, 2); },
                        {{-5, 5}, {-5, 5}}, sonde::minimize, {.budget = 30});
    std::cout << result;  // best point and value, evaluations, failures, why it stopped
}
