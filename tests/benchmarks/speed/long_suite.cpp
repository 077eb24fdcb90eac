// Problems in 10 dimensions for long runs. A group is named by its budget.
#include "../search/problems/formulas.hpp"

const std::vector<bench::Entry>& bench::suite() {
    static const std::vector<Entry> entries = [] {
        std::vector<Entry> all;
        for (const int budget : {1000, 10'000}) {
            const std::string group = std::to_string(budget);
            const auto add = [&](const std::string& name, const Problem& problem) {
                all.push_back({name + group, group, [=](Random& random) { return shifted(problem, random); }});
            };
            add("rosenbrock/", rosenbrock(10, budget));
            add("ackley/", ackley(10, budget));
            add("levy/", levy(10, budget));
        }
        return all;
    }();
    return entries;
}
