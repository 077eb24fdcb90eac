// A run that survives anything: interrupt or kill it, start it again, and it goes on where it was.
#include <chrono>
#include <cmath>
#include <iostream>
#include <sonde/journal.hpp>
#include <thread>

double slow_rosenbrock(const sonde::Point& x) {
    std::this_thread::sleep_for(std::chrono::milliseconds(40));
    return std::pow(1 - x[0], 2) + 100 * std::pow(x[1] - x[0] * x[0], 2);
}

int main() {
    sonde::Options options;
    options.budget = 60;  // of the whole run: raise it to go on after the end
    options.journal = sonde::Journal{"rosenbrock.jsonl"};
    std::cout << sonde::optimize(slow_rosenbrock, {{-2, 2}, {-2, 2}}, sonde::minimize, options);

    // Any program can read the file, even while the run goes on.
    std::cout << "rosenbrock.jsonl holds " << sonde::load_journal("rosenbrock.jsonl").trials.size() << " trials\n";
}
