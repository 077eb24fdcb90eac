// A user's program, which fails unless the search comes close to the optimum.
#include <cmath>
#include <sonde/sonde.hpp>

int main() {
    const auto distance = [](const sonde::Point& x) { return std::pow(x[0] - 1, 2); };
    return sonde::optimize(distance, {{-5, 5}}, sonde::minimize, {.budget = 15}).best().value < 1e-3 ? 0 : 1;
}
