// `steps BUDGET` prints one JSON line for each ask and tell of a default search in 10 dimensions, with its CPU time.
#include <cstdio>
#include <ctime>
#include <print>
#include <sonde/sonde.hpp>

#include "../search/problems/formulas.hpp"

int main(int argc, char** argv) {
    if (argc != 2) return std::fputs("usage: steps BUDGET\n", stderr), 2;
    // Its 1,024 basins keep a search busy.
    const bench::Problem problem = bench::styblinski_tang(10, std::stoi(argv[1]));
    sonde::Optimizer optimizer(sonde::Space::box(10, -5, 5), sonde::minimize, {.budget = problem.budget});
    std::clock_t start = std::clock();
    while (const std::optional<sonde::Trial> trial = optimizer.ask()) {
        const std::vector<double> x = trial->point.values();
        const double value = problem.formula(x);
        optimizer.tell(*trial, value);
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        std::print(R"({{"seconds": {:g}, "value": {:.17g}, "x": [)", seconds, value);
        for (std::size_t i = 0; i < x.size(); ++i) std::print("{}{:.17g}", i > 0 ? ", " : "", x[i]);
        std::println("]}}");
        start = std::clock();
    }
}
