// Tunes 48 categorical settings of lp_solve on the MIPLIB problem p0033, with three strategies.
// Usage: examples/run lp_solve [SEED]
// Debian packages: liblpsolve55-dev coinor-libcoinutils-dev
// Libraries: lpsolve55 colamd
#include "lp_solve.hpp"

#include <print>
#include <string>

int main(int argc, char** argv) {
    const std::int64_t seed = argc > 1 ? std::stoll(argv[1]) : 0;
    constexpr std::int64_t budget = 150;
    const lp_solve::Problem problem{"p0033", 3089};

    const double by_default = lp_solve::Solver(problem).iterations();
    const auto iterations = [&](const sonde::Point& x) {
        lp_solve::Solver solver(problem);
        solver.configure(x);
        return solver.iterations(3 * by_default);
    };

    std::println("Fewest simplex iterations that solve {}, with seed {}\n", problem.name, seed);
    std::println("{:20} {:>9} {:>9} {:>9} {:>9}", "after trial", "50", "100", "150", "failures");
    std::println("{:20} {:9.0f}", "lp_solve's defaults", by_default);

    const auto tune = [&](const char* name, const sonde::Strategy& strategy) {
        const sonde::Result result = sonde::optimize(iterations, lp_solve::parameters(), sonde::minimize,
                                                     {.budget = budget, .seed = seed, .strategy = strategy});
        std::print("{:20}", name);
        double best = HUGE_VAL;
        for (const sonde::Trial& trial : result.trials) {
            if (trial.done()) best = std::fmin(best, trial.value);
            if ((trial.id + 1) % 50 == 0) std::print(" {:9.0f}", best);
        }
        std::println(" {:9}", result.count(sonde::Trial::Status::failed));
    };
    tune("random search", sonde::RandomSearch{});
    tune("REMBO, categorical",
         sonde::Rembo{.dimension = 5, .embeddings = 4, .kernel = sonde::RemboKernel::categorical});
    tune("default strategy", sonde::Options{}.strategy);
}
