// Drives a solver that is another program: a folder a trial, four at a time, each with a time limit.
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sonde/run/isolated.hpp>
#include <sonde/sonde.hpp>

// The solver, in awk so that there is nothing to install: how far a spinning ball flies through air.
constexpr const char* solver = R"(awk '{
    u = 60 * cos($1 / 57.2958); v = 60 * sin($1 / 57.2958); lift = 0.0001 * $2; drag = 0.004 + 0.000001 * $2 * $2
    while (y >= 0) {
        s = sqrt(u * u + v * v); du = -s * (drag * u + lift * v); dv = s * (lift * u - drag * v) - 9.81
        u += du / 200; v += dv / 200; x += u / 200; y += v / 200
    }
    printf "%.9f\n", x - y * u / v
}' input.txt > output.txt)";

double distance(const sonde::Trial& trial) {
    const std::filesystem::path folder = "solver_trials/" + std::to_string(trial.id);
    std::filesystem::create_directories(folder);
    std::filesystem::current_path(folder);  // of this child process alone
    std::ofstream("input.txt") << trial.point.label("degrees") << ' ' << trial.point.label("spin") << '\n';

    double metres = 0;
    if (std::system(solver) != 0 || !(std::ifstream("output.txt") >> metres)) {
        throw std::runtime_error("the solver failed in " + folder.string());
    }
    return metres;
}

int main() {
    std::cout << sonde::optimize(sonde::isolated(distance, std::chrono::seconds(10)),
                                 {sonde::real("degrees", 5, 60), sonde::real("spin", 0, 80)}, sonde::maximize,
                                 {.budget = 40, .workers = 4});
}
