// The default search on generated problems: `ordinary FIRST_SEED LAST_SEED` prints each miss, and then the rates.
//
//     g++ -std=c++23 -O2 -Iinclude -Itests -I/usr/include/eigen3 tests/benchmarks/search/ordinary.cpp -o ordinary
//
// A loss is the true value in the problem's original units: less is better, and "inf" is no feasible answer.
#include <charconv>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <string_view>

#include "ablations.hpp"
#include "support/ordinary_judge.hpp"

namespace {

std::optional<std::int64_t> seed_in(std::string_view text) {
    int seed = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return seed;
}

void print(const char* name, const ordinary::Rate& rate, const char* target) {
    std::cout << name << ": " << rate.hits << " of " << rate.count;
    if (rate.count > 0) std::cout << ", " << 100.0 * rate.hits / rate.count << '%';
    std::cout << target << '\n';
}

}  // namespace

int main(int count, char** arguments) {
    const auto first = count == 3 ? seed_in(arguments[1]) : std::nullopt;
    const auto last = count == 3 ? seed_in(arguments[2]) : std::nullopt;
    if (!first || !last || *first > *last) {
        std::cerr << "usage: ordinary FIRST_SEED LAST_SEED\n";
        return 2;
    }

    ordinary::Tally tally;
    for (std::int64_t seed = *first; seed <= *last; ++seed) {
        const ordinary::Problem problem = ordinary::problem(seed);
        const ordinary::Judgement judgement = ordinary::judge(problem, bench::strategy());
        tally.add(problem, judgement);
        std::cout << ordinary::misses(problem, judgement) << std::flush;
    }

    std::cout << '\n' << std::fixed << std::setprecision(1);
    print("behind random search", tally.behind, " (target: at most 1%)");
    print("  of the exact problems", tally.behind_exact, "");
    print("  of the noisy problems", tally.behind_noisy, "");
    print("covered under noise, serially", tally.covered_serially, " (target: at least 90%)");
    print("covered under noise, in batches", tally.covered_in_batches, " (target: at least 90%)");
    print("truly feasible under noise", tally.feasible, " (target: at least 90%)");
    std::cout << std::setprecision(2);
    if (!tally.deviations_by_noise.empty())
        std::cout << "median of deviation / noise: " << ordinary::quantile(tally.deviations_by_noise, 0.5) << '\n';
    std::cout << std::setprecision(4)
              << "loss as a multiple of random search's: " << std::exp(tally.log_loss / tally.behind.count) << '\n';
    std::cout << "CPU time: " << static_cast<double>(std::clock()) / CLOCKS_PER_SEC << " s\n";
}
