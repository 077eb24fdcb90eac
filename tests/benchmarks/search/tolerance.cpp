// How often options.tolerance stops a run with more than that left to gain: `tolerance FIRST_SEED LAST_SEED`.
//
//     S=tests/benchmarks/search
//     g++ -std=c++23 -O2 -Iinclude -I/usr/include/eigen3 $S/tolerance.cpp $S/suites/wide.cpp -o tolerance
//
// A tolerance is a share of the gap between the optimum and the median of random points; with constraints, of
// the optimum. Each run may spend 300 trials.
#include <cstdio>
#include <print>
#include <sonde/sonde.hpp>

#include "drivers/sonde_space.hpp"

namespace {

constexpr std::int64_t budget = 300;

// In the units of the formula. With constraints that is a score already: the gap as a share of the optimum.
double typical_gap(const bench::Problem& problem, const sonde::Space& space) {
    if (problem.outputs) return 1;
    sonde::Random random;
    std::vector<double> values;
    while (values.size() < 101) values.push_back(problem.formula(sonde::detail::uniform_values(space, random)));
    std::ranges::sort(values);
    return values[50] - problem.optimum;
}

// What one unit of the formula is in the objective's, from any feasible point whose score is not capped.
double objective_unit(const bench::Problem& problem, const sonde::Space& space) {
    for (sonde::Random random; problem.outputs;) {
        const std::vector<double> x = sonde::detail::uniform_values(space, random);
        const double score = problem.formula(x), value = problem.outputs(x)[0];
        if (score < 10) return std::abs(value / (value < 0 ? 1 - score : 1 + score));
    }
    return 1;
}

struct Tally {
    int runs = 0, stops = 0, early = 0;
    double trials = 0;

    void print(const std::string& name, double share) const {
        std::println("{:28} {:<6g} {:4} runs {:4} stopped {:4} too early, after {:.0f} trials on average", name, share,
                     runs, stops, early, trials / std::max(stops, 1));
    }
};

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return std::println(stderr, "usage: {} FIRST_SEED LAST_SEED", argv[0]), 2;
    for (const double share : {1e-2, 1e-4}) {
        Tally all;
        for (const bench::Entry& entry : bench::suite()) {
            Tally one;
            for (int seed = std::stoi(argv[1]); seed <= std::stoi(argv[2]); ++seed) {
                bench::Run run(entry.name, static_cast<std::uint64_t>(seed));
                const bench::Problem& problem = run.problem;
                const sonde::Space space = bench::parameters_of(problem.box);
                const double tolerance = share * typical_gap(problem, space);
                const auto objective = [&](const std::vector<double>& x) {
                    const std::vector<double> outputs = run.measure(x);
                    return sonde::Outcome{.value = outputs[0], .constraints = {outputs.begin() + 1, outputs.end()}};
                };
                const sonde::Result result = sonde::optimize(
                    objective, space, sonde::minimize,
                    {.budget = budget, .seed = seed, .tolerance = tolerance * objective_unit(problem, space)});
                const bool stopped = result.stop_reason == sonde::StopReason::converged;
                const bool early =
                    stopped && problem.formula(result.recommended().point.values()) - problem.optimum > tolerance;
                for (Tally* tally : {&one, &all}) {
                    ++tally->runs;
                    tally->stops += stopped ? 1 : 0;
                    tally->early += early ? 1 : 0;
                    tally->trials += stopped ? static_cast<double>(result.trials.size()) : 0;
                }
            }
            one.print(entry.name, share);
        }
        all.print("all", share);
    }
}
