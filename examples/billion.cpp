// Finds the minimum of the Branin function, hidden on two random axes of a billion, with REMBO.
#include <cmath>
#include <iostream>
#include <numbers>
#include <sonde/sonde.hpp>

int main() {
    constexpr double pi = std::numbers::pi, minimum = 5 / (4 * pi);
    for (const std::int64_t size : {25, 1'000'000'000}) {
        sonde::Random random(1);
        const std::int64_t first = random.below(size), second = (first + 1 + random.below(size - 1)) % size;

        // Only the coordinates that the objective reads are ever computed.
        const auto branin = [&](const sonde::Point& x) {
            const double a = 2.5 + 7.5 * x[first], b = 7.5 + 7.5 * x[second];
            return std::pow(b - 5.1 / (4 * pi * pi) * a * a + 5 / pi * a - 6, 2) + (10 - minimum) * std::cos(a) + 10;
        };
        const sonde::Result result =
            sonde::optimize(branin, sonde::Space::box(size, -1, 1), sonde::minimize,
                            {.budget = 500, .strategy = sonde::Rembo{.dimension = 2, .embeddings = 4}});

        const sonde::Trial best = result.best();
        std::cout << size << " dimensions: x[" << first << "] = " << best.point[first] << ", x[" << second
                  << "] = " << best.point[second] << ", " << best.value - minimum << " above the minimum\n";
    }
}
