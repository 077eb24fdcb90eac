#include <algorithm>
#include <sstream>

#include "support/refusal.hpp"
#include "support/runs.hpp"
#include "support/searches.hpp"

namespace {

double hidden_bowl(const sonde::Point& x) { return std::pow(x[3] - 0.2, 2) + std::pow(x[17] + 0.3, 2); }

sonde::Result run_rembo(const sonde::Rembo& rembo, std::int64_t size, std::int64_t budget, std::int64_t seed = 0) {
    return searches::run(hidden_bowl, sonde::Space::box(size, -1, 1), sonde::minimize,
                         {.budget = budget, .seed = seed, .strategy = rembo});
}

// One embedding may miss the optimum. The median of random search on the same budget is 0.02.
double median_gap(const sonde::Rembo& rembo, std::int64_t size) {
    std::vector<double> gaps;
    for (std::int64_t seed = 0; seed < 3; ++seed) gaps.push_back(run_rembo(rembo, size, 40, seed).best().value);
    std::ranges::sort(gaps);
    return gaps[1];
}

}  // namespace

TEST_CASE("Rembo finds a hidden bowl with the kernels on y and on the clipped x") {
    CHECK(median_gap({.dimension = 2}, 25) < 1e-4);
    CHECK(median_gap({.dimension = 2, .kernel = sonde::RemboKernel::clipped}, 25) < 1e-3);
}

TEST_CASE("Rembo uses its inner kernel and acquisition") {
    using namespace sonde;
    const Rembo other_kernel{.dimension = 2, .inner = {Matern52{}, ExpectedImprovement{}}};
    const Rembo other_rule{.dimension = 2, .inner = {SquaredExponential{}, UpperConfidenceBound{}}};
    for (const Rembo& rembo : {other_kernel, other_rule}) {
        CHECK(median_gap(rembo, 25) < 1e-3);
        CHECK(!same_trials(run_rembo(rembo, 25, 10).trials, run_rembo({.dimension = 2}, 25, 10).trials));
    }
}

TEST_CASE("Rembo's categorical kernel beats random search on labels") {
    std::vector<sonde::Parameter> settings;
    for (int i = 0; i < 12; ++i) settings.push_back(sonde::categorical("s" + std::to_string(i), {"a", "b", "c"}));
    const auto misses = [](const sonde::Point& x) { return (x[1] != 0) + (x[4] != 2) + (x[7] != 2) + (x[9] != 0); };
    const auto late_misses = [&](const sonde::Strategy& strategy) {
        double mean = 0;
        for (std::int64_t seed = 0; seed < 3; ++seed) {
            const sonde::Options options{.budget = 40, .seed = seed, .strategy = strategy};
            for (const sonde::Trial& trial : searches::run(misses, settings, sonde::minimize, options).trials)
                mean += trial.id >= 20 ? trial.value / 60 : 0;
        }
        return mean;
    };
    CHECK(late_misses(sonde::Rembo{.dimension = 5, .kernel = sonde::RemboKernel::categorical}) <
          0.6 * late_misses(sonde::RandomSearch{}));
}

TEST_CASE("Rembo's embeddings take turns, each within its box") {
    double widest = 0;
    for (const sonde::Trial& trial : run_rembo({.dimension = 2, .embeddings = 3}, 25, 36, 9).trials) {
        const sonde::EmbeddedCoordinates* source = sonde::EmbeddedCoordinates::of(trial.point);
        REQUIRE(source != nullptr);
        CHECK(source->embedding == sonde::Embedding(2, 9, trial.id % 3));
        for (const double y : source->y) widest = std::max<double>(widest, std::abs(y));
    }
    CHECK(widest <= std::sqrt(2));
    CHECK(widest > 1.2);
}

TEST_CASE("An added result counts for the best, and only Rembo's kernels on x learn from it") {
    const sonde::RemboKernel kernel =
        GENERATE(sonde::RemboKernel::low, sonde::RemboKernel::clipped, sonde::RemboKernel::categorical);
    const auto after_adding = [&](double value) {
        return searches::run(square_bowl, sonde::Space::box(3, 0, 1), sonde::minimize,
                             {.budget = 12,
                              .strategy = sonde::Rembo{.dimension = 2, .kernel = kernel},
                              .earlier_results = {{{0.9, 0.1, 0.4}, value}}});
    };
    const sonde::Result good = after_adding(-1), bad = after_adding(1);
    CHECK(good.best().added);
    CHECK((good.trials.back().point == bad.trials.back().point) == (kernel == sonde::RemboKernel::low));
}

// No machine could store or visit the larger space, so finishing shows that nothing tried to.
TEST_CASE("Rembo's search, result and printing don't depend on the size of the space") {
    const sonde::Rembo rembo{.dimension = 2, .kernel = GENERATE(sonde::RemboKernel::low, sonde::RemboKernel::clipped)};
    const sonde::Result billion = run_rembo(rembo, 1'000'000'000, 15);
    const sonde::Result vast = run_rembo(rembo, 4'000'000'000'000'000'000, 15);
    CHECK(billion.trials.back().value == vast.trials.back().value);
    CHECK(vast.recommended().point.size() == 4'000'000'000'000'000'000);
    std::ostringstream printed;
    printed << vast << vast.best().point;
    CHECK(printed.str().size() < 1000);

    check_refused([&] { return billion.best().point.vector(); }, {"1000000000 values", "10000000", "x[i]"});
    check_refused(
        [&] {
            return searches::run([](const std::vector<double>& x) { return x[0]; }, billion.task.space, sonde::minimize,
                                 {.strategy = rembo});
        },
        {"1000000000 values"});
}

TEST_CASE("Rembo refuses what it can't serve") {
    using namespace sonde;
    check_refused([] { return run_rembo({.dimension = 0}, 25, 1); }, {"dimension is 0"});
    check_refused([] { return run_rembo({.embeddings = 0}, 25, 1); }, {"embeddings is 0"});
    check_refused([] { return run_rembo({.embeddings = 1001}, 25, 1); }, {"embeddings is 1001", "1000"});
    const Options options{.strategy = Rembo{}};
    check_refused([&] { return Optimizer(unit_square(), {minimize, maximize}, options); }, {"2 objectives", "Rembo"});
    check_refused([&] { return Optimizer(unit_square().exactly({{"x0", 1}, {"x1", 1}}, 1), minimize, options); },
                  {"equality"});
}
