// Objectives that fail, penalize or are noisy, under default options.
#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/runs.hpp"
#include "support/searches.hpp"

using objectives::square;

TEST_CASE("A region that always fails is avoided") {
    const auto bowl = [](const sonde::Point& x) {
        if (x[0] > 0.7) throw std::runtime_error("diverged");
        return square(x[0] - 0.6) + square(x[1] - 0.5);
    };
    std::ptrdiff_t late_failures = 0;
    for (std::int64_t seed = 0; seed < 20; ++seed) {
        const sonde::Result result = searches::run(bowl, unit_square(), sonde::minimize, {.budget = 50, .seed = seed});
        late_failures +=
            std::count_if(result.trials.begin() + 20, result.trials.end(), std::mem_fn(&sonde::Trial::failed));
        CHECK(result.best().value < 1e-6);
    }
    CHECK(late_failures < 20 * 30 * 15 / 100);  // half of random search's
}

TEST_CASE("A huge penalty doesn't hide the bowl beside it") {
    const auto bowl = [](const sonde::Point& x) {
        return x[0] + x[1] > 1.2 ? 1e30 : square(x[0] - 0.6) + square(x[1] - 0.5);
    };
    const std::int64_t seed = GENERATE(range(0, 5));
    CHECK(searches::run(bowl, unit_square(), sonde::minimize, {.budget = 50, .seed = seed}).best().value < 1e-6);
}

TEST_CASE("A lucky reading is the best, but is not recommended") {
    const std::int64_t seed = GENERATE(range(0, 15));
    sonde::Random random(seed);
    const auto noisy = [&](const sonde::Point& x) { return square(x[0]) + 0.3 * random.normal(); };
    const sonde::Result result = searches::run(noisy, {{-2, 2}}, sonde::minimize,
                                               {.budget = 40, .seed = seed, .earlier_results = {{{1.0}, -1.5}}});
    REQUIRE(result.best().added);
    const sonde::Recommendation choice = result.recommended();
    CHECK(std::abs(choice.point[0]) < 0.45);
    CHECK(std::abs(choice.value - square(choice.point[0])) < 4 * choice.deviation);
    CHECK(choice.deviation < 0.35);
}

TEST_CASE("The fastest of 24 configurations is recommended, though one timing in ten is far too slow") {
    const sonde::Space space{sonde::ordinal("tile", {8, 16, 32, 64}), sonde::categorical("order", {"ij", "ji", "z"}),
                             sonde::boolean("unroll")};
    const auto seconds = [](const sonde::Point& x) {
        return (1 + 0.15 * square(std::log2(x["tile"]) - 5)) * (x.label("order") == "ji" ? 1 : 1.3) *
               (x["unroll"] == 1 ? 1 : 1.1);
    };
    int wrong = 0;
    for (std::int64_t seed = 0; seed < 12; ++seed) {
        sonde::Random random(seed);
        const auto timing = [&](const sonde::Point& x) {
            const double jitter = 1 + 0.02 * random.normal();
            return seconds(x) * jitter * (random.uniform() < 0.1 ? 5 : 1);
        };
        const sonde::Result result = searches::run(timing, space, sonde::minimize,
                                                   {.budget = 100, .seed = seed, .noise = sonde::Noise::present()});
        CHECK(result.stop_reason == sonde::StopReason::budget);
        wrong += seconds(result.recommended().point) > 1 ? 1 : 0;
    }
    CHECK(wrong <= 2);
}

TEST_CASE("A good starting point is improved on, in 12 noisy dimensions and 40 trials") {
    const auto bowl = [](const sonde::Point& x) {
        double sum = 0;
        for (int i = 0; i < 12; ++i) sum += (1 + i % 3) * square(x[i] - (i % 2 == 0 ? 0.2 : 0.75));
        return sum;
    };
    std::vector<double> start;
    for (int i = 0; i < 12; ++i) start.push_back((i % 2 == 0 ? 0.2 : 0.75) + (i % 3 == 0 ? -0.1 : 0.1));
    const sonde::Space space = sonde::Space::box(12, 0, 1);
    const sonde::Point given(space, start);
    const double share_left = objectives::median(5, [&](std::int64_t seed) {
        sonde::Random random(seed);
        const auto noisy = [&](const sonde::Point& x) { return bowl(x) + 0.01 * random.normal(); };
        const sonde::Result result =
            searches::run(noisy, space, sonde::minimize, {.budget = 40, .seed = seed, .starting_points = {start}});
        const auto near = [&](const sonde::Trial& trial) {
            return (trial.point.vector() - given.vector()).norm() < 0.6;
        };
        CHECK(std::ranges::count_if(result.trials, near) > 28);
        return bowl(result.recommended().point) / bowl(given);
    });
    CHECK(share_left < 0.35);
}

TEST_CASE("Without noise, the recommendation is the best trial, however rough the objective") {
    const auto rough = [](const sonde::Point& x) {
        return square_bowl(x) + 0.05 * std::sin(90 * x[0]) * std::sin(70 * x[1]);
    };
    const std::int64_t seed = GENERATE(range(0, 6));
    const sonde::Result result = searches::run(rough, unit_square(), sonde::minimize, {.budget = 60, .seed = seed});
    CHECK(result.recommended().trial == result.best().id);
    CHECK(result.recommended().deviation == 0);
    CHECK(all_distinct(result.trials));
}
