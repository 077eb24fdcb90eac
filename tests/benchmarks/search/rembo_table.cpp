// Prints the table of docs/rembo.md: Branin hidden on two random axes, by REMBO, Auto and random search.
#include <sys/resource.h>

#include <cstdio>
#include <ctime>
#include <print>
#include <sonde/sonde.hpp>

#include "problems/formulas.hpp"

namespace {

constexpr std::int64_t seeds = 20;

double gap(const sonde::Strategy& strategy, std::int64_t size, std::int64_t budget, std::int64_t seed) {
    const bench::Problem branin = bench::branin();
    sonde::Random random(1000 + seed);
    const std::int64_t first = random.below(size), second = (first + 1 + random.below(size - 1)) % size;
    const auto hidden = [&](const sonde::Point& x) { return branin.formula({15 * x[first] - 5, 15 * x[second]}); };
    const sonde::Options options{
        .budget = budget, .seed = seed, .strategy = strategy, .progress = sonde::Progress::never};
    return sonde::optimize(hidden, sonde::Space::box(size, 0, 1), sonde::minimize, options).best().value -
           branin.optimum;
}

void print_row(const std::string& name, const sonde::Strategy& strategy, std::int64_t budget = 500) {
    std::print("| {} |", name);
    for (const std::int64_t size : {25, 1'000'000'000}) {
        const std::clock_t start = std::clock();
        std::vector<double> gaps;
        for (std::int64_t seed = 0; seed < seeds; ++seed) gaps.push_back(gap(strategy, size, budget, seed));
        std::ranges::sort(gaps);
        std::print(" {:.1e} | {} | {:.2f} |", (gaps[seeds / 2 - 1] + gaps[seeds / 2]) / 2,
                   std::ranges::upper_bound(gaps, 1e-4) - gaps.begin(),
                   static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / seeds);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::println(" {} |", usage.ru_maxrss / 1024);
    std::fflush(stdout);
}

}  // namespace

int main() {
    std::println("| Search | D = 25: median gap | within 1e-4 | s | D = 10⁹: median gap | within 1e-4 | s | Peak MB |");
    std::println("| --- | --- | --- | --- | --- | --- | --- | --- |");
    // The peak is the process's so far, so the rows go from the least memory to the most.
    print_row("random", sonde::RandomSearch{});
    print_row("`Auto`, 250 evaluations", sonde::Auto{}, 250);
    for (const std::int64_t embeddings : {4, 2, 1}) {
        for (const std::int64_t dimension : {2, 4, 6}) {
            print_row("k = " + std::to_string(embeddings) + ", d = " + std::to_string(dimension),
                      sonde::Rembo{.dimension = dimension, .embeddings = embeddings});
        }
    }
}
