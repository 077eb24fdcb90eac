// A user's library, which keeps Sonde to itself.
#include <sonde/sonde.hpp>

bool tuned() {
    const auto first = [](const sonde::Point& x) { return x[0]; };
    return sonde::optimize(first, {{0, 1}}, sonde::minimize, {.budget = 10}).best().value < 0.1;
}
