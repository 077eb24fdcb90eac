// What long runs cost: the suggestions that one process sustains with many trials pending, and the journal's speed.
// Usage: long_runs [PATH], where PATH is a scratch journal on the disk to be measured.
#include <cstdio>
#include <ctime>
#include <print>
#include <sonde/journal.hpp>

namespace {

constexpr std::int64_t dimension = 6;

double styblinski_tang(const sonde::Point& x) {
    double sum = 0;
    for (const double value : x.values()) sum += std::pow(value, 4) - 16 * value * value + 5 * value;
    return sum / 2;
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

sonde::Optimizer optimizer_with(const sonde::Options& options) {
    return {sonde::Space::box(dimension, -5, 5), sonde::minimize, options};
}

// As rank 0 does: a random pending trial comes back, and a new one goes out. Returns the CPU time of one such turn.
double seconds_a_turn(const sonde::Options& options, std::int64_t pending, std::int64_t turns) {
    sonde::Optimizer optimizer = optimizer_with(options);
    std::vector<sonde::Trial> out = optimizer.ask(pending);
    sonde::Random random(1);
    const double start = cpu_seconds();
    for (std::int64_t turn = 0; turn < turns; ++turn) {
        sonde::Trial& trial = out[static_cast<std::size_t>(random.below(pending))];
        optimizer.tell(trial, styblinski_tang(trial.point));
        trial = optimizer.ask().value();
    }
    return (cpu_seconds() - start) / static_cast<double>(turns);
}

}  // namespace

int main(int argc, char** argv) {
    const std::string path = argc > 1 ? argv[1] : "long_runs.jsonl";
    if (std::FILE* const scratch = std::fopen(path.c_str(), "wx")) {
        std::fclose(scratch);
    } else {
        std::perror(path.c_str());
        return 1;
    }

    sonde::Options random{.strategy = sonde::RandomSearch{}};
    for (const std::int64_t turns : {1'000, 100'000}) {
        std::println("random search, {} trials: {:.2f} us a trial", turns, 1e6 * seconds_a_turn(random, 1, turns));
    }

    random.journal = sonde::Journal{path};
    const sonde::detail::Stopwatch wall;
    seconds_a_turn(random, 1, 10'000);
    std::println("journal: {:.3f} ms of wall time a trial", wall.seconds() / 10);
    const double start = cpu_seconds();
    const std::size_t loaded = sonde::load_journal(path).trials.size();
    std::println("loading {} trials: {:.3f} s", loaded, cpu_seconds() - start);
    std::remove(path.c_str());

    for (const std::int64_t pending : {64, 1'000}) {
        std::println("default strategy, {} pending: {:.0f} suggestions a second", pending,
                     1 / seconds_a_turn({}, pending, 2'000));
    }
}
