// What compiling once is measured on: a run with a journal, a report and a recommendation.
#include <cmath>
#include <iostream>
#include <sonde/journal.hpp>
#include <sonde/report.hpp>
#include <sonde/sonde.hpp>

int main() {
    const sonde::Space space{sonde::real("x", -5, 5), sonde::integer("n", 1, 9)};
    sonde::Options options{.budget = 30};
    options.journal = sonde::Journal{.path = "run.jsonl"};
    const auto objective = [](const sonde::Point& x) { return std::pow(x[0] - 1, 2) + std::pow(x[1] - 3, 2); };
    const sonde::Result result = sonde::optimize(objective, space, sonde::minimize, options);
    std::cout << result << result.recommended().point << '\n';
    sonde::write_report(result, "run.html");
}
