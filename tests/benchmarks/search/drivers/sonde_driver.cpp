// Sonde as a new user runs it: nothing is set but the budget and the seed.
#include <sonde/sonde.hpp>

#include "../ablations.hpp"
#include "driver.hpp"
#include "sonde_space.hpp"

int main(int argc, char** argv) {
    return bench::drive("sonde", argc, argv, [](bench::Run& run, int seed) {
        sonde::Options options;
        options.budget = run.problem.budget;
        options.seed = seed;
        options.strategy = bench::strategy();
        sonde::optimize([&](const std::vector<double>& x) { return run(x); }, bench::parameters_of(run.problem.box),
                        sonde::minimize, options);
    });
}
