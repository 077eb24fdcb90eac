// On a cluster: mpirun -n 4 ./mpi. Rank 0 suggests and keeps the journal; the others evaluate. One rank works too.
#include <chrono>
#include <cmath>
#include <iostream>
#include <sonde/journal.hpp>
#include <sonde/mpi.hpp>
#include <thread>

double slow_camel(const sonde::Point& point) {
    const double x = point[0];
    const double y = point[1];
    std::this_thread::sleep_for(std::chrono::duration<double>(0.01 + 0.02 * std::abs(x)));
    return (4 - 2.1 * x * x + std::pow(x, 4) / 3) * x * x + x * y + 4 * (y * y - 1) * y * y;
}

int main() {
    const sonde::mpi::Environment environment;
    const std::optional<sonde::Result> result = sonde::mpi::optimize(
        slow_camel, {{-3, 3}, {-2, 2}}, sonde::minimize, {.budget = 60, .journal = sonde::Journal{"camel.jsonl"}});
    if (result) std::cout << *result;  // on rank 0 only
}
