// Sonde with measured constraints or several objectives: nothing is set but the budget and the seed.
#include <sonde/sonde.hpp>

#include "../ablations.hpp"
#include "driver.hpp"

int main(int argc, char** argv) {
    return bench::drive("sonde", argc, argv, [](bench::Run& run, int seed) {
        std::vector<sonde::Parameter> parameters;
        for (const bench::Variable& v : run.problem.box)
            parameters.push_back(sonde::real("x" + std::to_string(parameters.size()), v.low, v.high));
        const sonde::Space space(parameters);
        const sonde::Options options{.budget = run.problem.budget, .seed = seed, .strategy = bench::strategy()};
        const int objectives = run.problem.objectives();
        const auto objective = [&](const std::vector<double>& x) {
            const bench::Vector outputs = run.measure(x);
            const bench::Vector values(outputs.begin(), outputs.begin() + objectives);
            sonde::Outcome outcome =
                objectives == 1 ? sonde::Outcome{.value = values[0]} : sonde::Outcome{.values = values};
            outcome.constraints.assign(outputs.begin() + objectives, outputs.end());
            return outcome;
        };
        using sonde::minimize;
        if (objectives == 1) sonde::optimize(objective, space, minimize, options);
        if (objectives == 2) sonde::optimize(objective, space, {minimize, minimize}, options);
        if (objectives == 3) sonde::optimize(objective, space, {minimize, minimize, minimize}, options);
    });
}
