// Sonde with 8 workers on a simulated clock, for problems with only real variables.
// Evaluations take from 0.5 to 1.5 units of time, and count as they end.
#include <map>
#include <sonde/sonde.hpp>

#include "../ablations.hpp"
#include "driver.hpp"

int main(int argc, char** argv) {
    return bench::drive("sonde-8", argc, argv, [](bench::Run& run, int seed) {
        constexpr std::size_t workers = 8;
        std::vector<sonde::Bounds> bounds;
        for (const bench::Variable& v : run.problem.box) bounds.emplace_back(v.low, v.high);
        sonde::Optimizer optimizer(bounds, sonde::minimize,
                                   {.budget = run.problem.budget, .seed = seed, .strategy = bench::strategy()});
        bench::Random durations(static_cast<std::uint64_t>(seed));
        std::multimap<double, sonde::Trial> running;  // by the time at which each ends
        for (double now = 0;; running.erase(running.begin())) {
            while (running.size() < workers) {
                const std::optional<sonde::Trial> trial = optimizer.ask();
                if (!trial) break;
                running.emplace(now + durations.uniform(0.5, 1.5), *trial);
            }
            if (running.empty()) return;
            now = running.begin()->first;
            optimizer.tell(running.begin()->second, run(running.begin()->second.point.values()));
        }
    });
}
