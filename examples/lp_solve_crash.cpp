// Tunes a solver that crashes: lp_solve with partial pricing and presolve segfaults on the MIPLIB problem p0201. Each
// evaluation runs in a child process, so a crash or a hang fails one trial and the run goes on.
// Debian packages: liblpsolve55-dev coinor-libcoinutils-dev
// Libraries: lpsolve55 colamd
#include <chrono>
#include <iostream>
#include <sonde/run/isolated.hpp>

#include "lp_solve.hpp"

int main() {
    std::vector<sonde::Parameter> parameters = lp_solve::parameters();
    parameters.push_back(sonde::boolean("PRICE_PARTIAL"));
    const sonde::Space space(parameters);

    const auto iterations = [](const sonde::Point& x) {
        lp_solve::Solver solver({"p0201", 7615});
        solver.configure(x);
        if (x.integer("PRICE_PARTIAL") == 1) set_pivoting(solver.model(), get_pivoting(solver.model()) | PRICE_PARTIAL);
        return solver.iterations(50'000);
    };

    // The run opens with three settings that are known to crash together.
    std::vector<double> crashing(parameters.size());
    for (const char* name : {"PRICE_PARTIAL", "PRESOLVE_COLS", "PRESOLVE_PROBEFIX"}) {
        crashing[static_cast<std::size_t>(space.index(name))] = 1;
    }

    const sonde::Result result = sonde::optimize(sonde::isolated(iterations, std::chrono::seconds(10)), space,
                                                 sonde::minimize, {.budget = 20, .starting_points = {crashing}});
    for (const sonde::Trial& trial : result.trials) {
        std::cout << "trial " << trial.id << ": ";
        if (trial.failed()) std::cout << trial.error << '\n';
        if (trial.done()) std::cout << trial.value << " iterations\n";
    }
    std::cout << "The best took " << result.best().value << " iterations.\n";
}
