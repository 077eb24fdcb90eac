// Fails if the default search gets worse. Each limit is some way above the median that it reaches.
#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/searches.hpp"

namespace quality {

using objectives::square;

template <class Objective>
double reached(const Objective& objective, const sonde::Space& space, std::int64_t budget, int seeds = 9) {
    return objectives::median(seeds, [&](std::int64_t seed) {
        return searches::run(objective, space, sonde::minimize, {.budget = budget, .seed = seed}).best().value;
    });
}

TEST_CASE("Smooth basins are finished finely") {
    CHECK(reached([](const sonde::Point& x) { return objectives::branin(x[0], x[1]); }, {{-1, 1}, {-1, 1}}, 30) < 1e-5);
    CHECK(reached(objectives::valley, sonde::Space::box(5, -1, 1), 60, 31) < 1e-6);  // its seeds differ by decades
}

TEST_CASE("Values that span decades, kinks and plateaus are no obstacle") {
    const sonde::Space cube = sonde::Space::box(3, -1, 1);
    const auto distance = [](const sonde::Point& x) { return std::hypot(x[0] - 0.4, x[1] + 0.3, x[2] - 0.1); };
    CHECK(reached([&](const sonde::Point& x) { return std::expm1(8 * square(distance(x))); }, cube, 40) < 1e-4);
    CHECK(reached(distance, cube, 60) < 2e-3);
    CHECK(reached([&](const sonde::Point& x) { return std::min<double>(square(distance(x)), 0.3); }, cube, 50) < 1e-4);
}

TEST_CASE("A valley in steps is followed down to its lowest") {
    const auto terraces = [](const sonde::Point& x) {
        double sum = 0;
        for (int i = 0; i < 4; ++i) sum += (1 + 3 * i) * square(std::round(15 * (x[i] + 0.5 * x[(i + 1) % 4] - 0.4)));
        return sum;
    };
    CHECK(reached(terraces, sonde::Space::box(4, -1, 1), 80) == 0);
}

TEST_CASE("After one basin is finished, a deeper one is found") {
    const auto wells = [](const sonde::Point& x) {
        return 1.2 - std::exp(-20 * (square(x[0] - 0.45) + square(x[1] - 0.5))) -
               1.2 * std::exp(-60 * (square(x[0] - 0.9) + square(x[1] - 0.1)));
    };
    CHECK(reached(wells, {{0, 1}, {0, 1}}, 70) < 1e-3);
}

TEST_CASE("A short run mostly finds a deep corner behind a slope that leads away from it") {
    const auto ledge = [](const sonde::Point& x) {
        double bowl = 0;
        for (int i = 0; i < 7; ++i) bowl += square(x[i] - 0.45);
        return std::sqrt(bowl) - 3 * std::exp(-6 * (square(1 - x[0]) + square(x[1]) + square(1 - x[2])));
    };
    const sonde::Space cube = sonde::Space::box(7, 0, 1);
    int found = 0;
    for (std::int64_t seed = 0; seed < 60; ++seed)
        found += searches::run(ledge, cube, sonde::minimize, {.budget = 45, .seed = seed}).best().value < -1 ? 1 : 0;
    CHECK(found >= 35);  // with no bold steps, half do
}

TEST_CASE("A run that is too short to use a far corner doesn't try one") {
    const auto bowl = [](const sonde::Point& x) {
        double sum = 0;
        for (int i = 0; i < 8; ++i) sum += square(x[i] - 0.35 - 0.04 * i);
        return sum > 1 ? std::nan("") : sum;
    };
    std::int64_t failures = 0;
    for (std::int64_t seed = 0; seed < 20; ++seed) {
        failures += searches::run(bowl, sonde::Space::box(8, 0, 1), sonde::minimize, {.budget = 25, .seed = seed})
                        .count(sonde::Trial::Status::failed);
    }
    CHECK(failures < 25);
}

TEST_CASE("Noise is noticed, and the recommendation is far closer than one reading can tell") {
    const double gap = objectives::median(9, [](std::int64_t seed) {
        sonde::Random random(seed);
        const auto bowl = [](const sonde::Point& x) {
            return square(x[0] - 0.4) + 2 * square(x[1] + x[2]) + square(x[2]);
        };
        const auto noisy = [&](const sonde::Point& x) { return bowl(x) + 0.1 * random.normal(); };
        const sonde::Space cube = sonde::Space::box(3, -1, 1);
        return bowl(searches::run(noisy, cube, sonde::minimize, {.budget = 60, .seed = seed}).recommended().point);
    });
    CHECK(gap < 0.03);
}

TEST_CASE("Labels and integers are searched as such") {
    std::vector<sonde::Parameter> parameters{sonde::integer("a", 0, 40), sonde::integer("b", 0, 40)};
    for (int i = 0; i < 6; ++i) parameters.push_back(sonde::categorical("c" + std::to_string(i), {"p", "q", "r", "s"}));
    const auto cost = [](const sonde::Point& x) {
        double sum = 0.01 * square(x[0] + x[1] - 41) + 0.002 * square(x[0] - x[1] + 13);
        for (int i = 0; i < 6; ++i) sum += static_cast<double>((x.integer(2 + i) + i) % 4) / (1 + i);
        return sum;
    };
    CHECK(reached(cost, parameters, 70) == 0);
}

TEST_CASE("Two axes among a billion are found, solved and named") {
    const auto hidden = [](const sonde::Point& x) { return objectives::branin(x[123'456'789], x[999'999'937]); };
    const sonde::Result result = searches::run(hidden, sonde::Space::box(1'000'000'000, -1, 1), sonde::minimize,
                                               {.budget = 110, .seed = GENERATE(range(0, 3))});
    CHECK(result.best().value < 1e-4);
    const std::vector<sonde::Importance> mattered = result.importances();
    REQUIRE(mattered.size() == 2);
    CHECK(std::min(mattered[0].index, mattered[1].index) == 123'456'789);
    CHECK(std::max(mattered[0].index, mattered[1].index) == 999'999'937);
}

TEST_CASE("A parameter that matters only near its bound is found later") {
    const std::int64_t size = GENERATE(40, 1'000'000'000);
    const auto hinge = [&](const sonde::Point& x) {
        return square(x[size / 7] - 0.3) + 0.5 - std::max<double>(0, x[size - size / 5] - 0.5);
    };
    CHECK(searches::run(hinge, sonde::Space::box(size, -1, 1), sonde::minimize,
                        {.budget = 200, .seed = GENERATE(range(0, 3))})
              .best()
              .value < 1e-4);
}

TEST_CASE("A trial that never comes back doesn't hold up the search") {
    const std::int64_t lost = GENERATE(0, 1, 3, 8, 19, 21, 23);
    sonde::Optimizer optimizer(sonde::Space::box(40, -1, 1), sonde::minimize, {.budget = 100});
    while (const std::optional<sonde::Trial> trial = optimizer.ask())
        if (trial->id != lost) optimizer.tell(*trial, square(trial->point[5] - 0.3) + square(trial->point[32] + 0.4));
    CHECK(searches::unreplaced(optimizer.result()).best().value < 1e-6);
}

TEST_CASE("Under noise, the recommendation among a billion parameters is sound") {
    const auto bowl = [](const sonde::Point& x) { return square(x[142'857'142] - 0.4) + square(x[800'000'000] + 0.5); };
    const auto error = [&](std::int64_t seed) {
        sonde::Random random(seed);
        const sonde::Recommendation choice =
            searches::run([&](const sonde::Point& x) { return bowl(x) + 0.01 * random.normal(); },
                          sonde::Space::box(1'000'000'000, -1, 1), sonde::minimize, {.budget = 150, .seed = seed})
                .recommended();
        CHECK(bowl(choice.point) < 0.01);
        return std::abs(choice.value - bowl(choice.point));
    };
    CHECK(objectives::median(3, error) < 0.02);  // about one run in ten is further off
}

TEST_CASE("A tilted plane among 40 parameters is searched as one") {
    const auto tilted = [](const sonde::Point& x) {
        sonde::Random random(5);
        double a = 0, b = 0;
        for (int i = 0; i < 40; ++i) {
            a += random.normal() * x[i] / std::sqrt(40);
            b += random.normal() * x[i] / std::sqrt(40);
        }
        return square(a - 0.3) + square(b + 0.2 - a * a);
    };
    CHECK(reached(tilted, sonde::Space::box(40, -1, 1), 70) < 1e-3);
}

TEST_CASE("When all of 24 parameters matter, all are searched") {
    const auto bowl = [](const sonde::Point& x) {
        double sum = 0;
        for (int i = 0; i < 24; ++i) sum += (1 + i % 3) * square(x[i] - 0.5 * std::sin(i));
        return sum;
    };
    const sonde::Space space = sonde::Space::box(24, -1, 1);
    const double at_centre = bowl(sonde::Point(space, std::vector<double>(24)));
    CHECK(searches::run(bowl, space, sonde::minimize, {.budget = 100, .seed = GENERATE(range(0, 3))}).best().value <
          0.03 * at_centre);
}

TEST_CASE("An optimum on the edge of two measured constraints is reached finely") {
    const auto design = [](const sonde::Point& x) {
        return sonde::Outcome{.value = std::numbers::sqrt2 + 0.1 - x[0] - x[1] - x[2],
                              .constraints = {square(x[0]) + square(x[1]) - 1, std::expm1(x[2] - 0.1)}};
    };
    CHECK(reached(design, sonde::Space::box(3, -2, 2), 45) < 1e-4);
}

TEST_CASE("A front is covered, in each objective's direction and within a constraint") {
    // The front is g = 1 - √f, for f from 0.25 up.
    const auto both = [](const sonde::Point& x) {
        return sonde::Outcome{.values = {x[0], -(1 - std::sqrt(x[0]) + square(x[1] - 0.3) + square(x[2] - 0.7))},
                              .constraints = {0.25 - x[0]}};
    };
    const sonde::Result result = searches::run(both, sonde::Space::box(3, 0, 1), {sonde::minimize, sonde::maximize},
                                               {.budget = 40, .seed = GENERATE(range(0, 3))});
    const double whole = 2.0 / 3 * (1 - 0.125);
    CHECK(result.hypervolume({1, -1}) > 0.97 * whole);
}

TEST_CASE("On a smooth problem nearly every step is one that asks the model") {
    const auto branin = [](const sonde::Point& x) { return objectives::branin(x[0], x[1]); };
    const sonde::Result result =
        searches::run(branin, {{-1, 1}, {-1, 1}}, sonde::minimize, {.budget = 30, .seed = GENERATE(range(0, 5))});
    const auto count = [&](sonde::Note::Step step) {
        return std::ranges::count_if(result.trials,
                                     [&](const sonde::Trial& trial) { return trial.note->step == step; });
    };
    CHECK(count(sonde::Note::Step::global) >= 6);
    CHECK(count(sonde::Note::Step::local) >= 4);
    CHECK(count(sonde::Note::Step::uniform) + count(sonde::Note::Step::mutation) <= 2);
}

TEST_CASE("What the default search can't serve is refused before any evaluation") {
    const sonde::Space vast = sonde::Space::box(20'000, 0, 1).where([](const sonde::Point& x) { return x[0] < x[1]; });
    CHECK_THROWS_WITH(sonde::Optimizer(vast, sonde::minimize), ContainsSubstring("20000 parameters"));
    const std::vector<sonde::Direction> five(5, sonde::minimize);
    CHECK_THROWS_WITH(sonde::Optimizer({{0, 1}}, five), ContainsSubstring("5 objectives"));
}

}  // namespace quality
