// Sonde as a new user runs it: nothing is set but the budget and the seed.
#include <sonde/sonde.hpp>

#include "../ablations.hpp"
#include "driver.hpp"

namespace {

sonde::Parameter parameter(const std::string& name, const bench::Variable& v) {
    if (v.kind == bench::Kind::real) return sonde::real(name, v.low, v.high);
    if (v.kind == bench::Kind::integer) return sonde::integer(name, std::llround(v.low), std::llround(v.high));
    std::vector<std::string> labels;
    for (int label = 0; label <= v.high; ++label) labels.push_back(std::to_string(label));
    return sonde::categorical(name, labels);
}

}  // namespace

int main(int argc, char** argv) {
    return bench::drive("sonde", argc, argv, [](bench::Run& run, int seed) {
        std::vector<sonde::Parameter> parameters;
        for (const bench::Variable& v : run.problem.box)
            parameters.push_back(parameter("x" + std::to_string(parameters.size()), v));
        sonde::Options options;
        options.budget = run.problem.budget;
        options.seed = seed;
        options.strategy = bench::strategy();
        sonde::optimize([&](const std::vector<double>& x) { return run(x); }, sonde::Space(parameters), sonde::minimize,
                        options);
    });
}
