// Evaluates on eight threads. The evaluations take uneven times, and no thread waits for another.
#include <chrono>
#include <cmath>
#include <iostream>
#include <sonde/sonde.hpp>
#include <thread>

// Called from several threads at once.
double slow_himmelblau(double x, double y) {
    std::this_thread::sleep_for(std::chrono::duration<double>(0.02 + 0.03 * std::abs(x)));
    return std::pow(x * x + y - 11, 2) + std::pow(x + y * y - 7, 2);
}

int main() {
    std::cout << sonde::optimize([](const sonde::Point& x) { return slow_himmelblau(x[0], x[1]); }, {{-5, 5}, {-5, 5}},
                                 sonde::minimize, {.budget = 100, .workers = 8});
}
