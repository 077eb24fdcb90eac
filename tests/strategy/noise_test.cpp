// Noise must be noticed where it is, and only there, and the answer must say how sure it is.
#include <array>
#include <sonde/journal.hpp>

#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/ordinary_judge.hpp"
#include "support/scratch_file.hpp"
#include "support/searches.hpp"

namespace noise_test {

using objectives::square;
using sonde::maximize;
using sonde::minimize;
using sonde::Point;
using sonde::Random;
using sonde::Space;

// Apart from the stream that the search draws from the same seed.
Random noise_of(std::int64_t seed) { return Random(seed).stream(-3); }

// `run(seed)` maximizes readings whose expectation is `truth`. Each answer must truly reach `least`, with a deviation
// above 0, and the truth must lie within two deviations 9 times in 10, up to sampling error. So that this is not
// bought with vagueness, 19 deviations in 20 must be below `widest`.
template <class Run, class Truth>
void check_honest(int seeds, const Run& run, const Truth& truth, double least, double widest) {
    int uncovered = 0, vague = 0;
    for (std::int64_t seed = 0; seed < seeds; ++seed) {
        const sonde::Recommendation answer = run(seed).recommended();
        const double true_value = truth(answer.point);
        CAPTURE(seed, true_value, answer.value, answer.deviation);
        CHECK(true_value >= least);
        CHECK(answer.deviation > 0);
        if (answer.deviation >= widest) ++vague;
        if (std::abs(answer.value - true_value) > 2 * answer.deviation) ++uncovered;
    }
    CHECK(uncovered <= ordinary::allowed_misses(seeds, 0.1));
    CHECK(vague <= seeds / 20);
}

TEST_CASE("Draws of 0 or 1 lead to a high chance, with an honest deviation") {
    const auto chance = [](const Point& x) { return 0.1 + 0.8 * std::exp(-30 * square(x[0] - 0.25)); };
    const auto run = [&](std::int64_t seed) {
        Random random = noise_of(seed);
        const auto draw = [&](const Point& x) { return random.uniform() < chance(x) ? 1.0 : 0.0; };
        return searches::run(draw, Space::box(1, 0, 1), maximize, {.budget = 100, .seed = seed});
    };
    check_honest(8, run, chance, 0.75, 0.4);
}

TEST_CASE("Ties among noisy readings are not taken for an absence of noise") {
    const auto bowl = [](const Point& x) { return square(x[0] - 0.3) + square(x[1] - 0.6); };
    const auto run_with = [](const auto& reading) {
        return [reading](std::int64_t seed) {
            Random random = noise_of(seed);
            const auto objective = [&](const Point& x) { return reading(x, random); };
            return searches::run(objective, Space::box(2, 0, 1), maximize, {.budget = 60, .seed = seed});
        };
    };
    SECTION("a score capped at 1") {
        const auto score = [&](const Point& x, Random& random) {
            return std::min(1.0, 1 - bowl(x) + 0.1 * random.normal());
        };
        const auto expected = [&](const Point& x) {  // less the mean of what the cap cuts off
            const double z = bowl(x) / 0.1, density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
            return 1 - bowl(x) - 0.1 * (density - z * std::erfc(z / std::numbers::sqrt2) / 2);
        };
        check_honest(6, run_with(score), expected, 0.92, 0.1);  // 0.96 is possible
    }
    SECTION("an accuracy on 100 samples") {
        const auto chance = [&](const Point& x) { return 0.97 - 0.5 * bowl(x); };
        const auto accuracy = [&](const Point& x, Random& random) {
            int right = 0;
            for (int i = 0; i < 100; ++i) right += random.uniform() < chance(x) ? 1 : 0;
            return right / 100.0;
        };
        check_honest(6, run_with(accuracy), chance, 0.95, 0.02);
    }
}

TEST_CASE("Noise is noticed in five batches of eight as it is serially") {
    const Space space{sonde::real("heat", 20, 100, sonde::step(5)), sonde::integer("hours", 1, 10),
                      sonde::real("loading", 0.1, 10, sonde::log_scale),
                      sonde::categorical("catalyst", {"a", "b", "c", "d"}),
                      sonde::categorical("solvent", {"a", "b", "c"})};
    const auto yield = [](const Point& x) {
        const double distance =
            square((x["heat"] - 70) / 30) + square((x["hours"] - 4) / 5) + square(std::log10(x["loading"] / 2));
        return 88 * (1 - 0.15 * x["catalyst"]) * (1 - 0.1 * x["solvent"]) * std::exp(-5 * distance);
    };
    const auto run = [&](std::int64_t seed) {
        Random random = noise_of(seed);
        const auto reading = [&](const Point& x) { return yield(x) + 1.5 * random.normal(); };
        return searches::run_in_batches(reading, space, maximize, {.budget = 40, .seed = seed}, 8);
    };
    check_honest(40, run, yield, 44, 6);  // loose limits: so few trials may not find the peak
}

TEST_CASE("Noise is noticed when the whole budget is one batch, which has no replicate") {
    const auto bowl = [](const Point& x) { return -square(x[0] - 0.3) - square(x[1] - 0.6); };
    const auto run = [&](std::int64_t seed) {
        Random random = noise_of(seed);
        const auto reading = [&](const Point& x) { return bowl(x) + 0.05 * random.normal(); };
        return searches::run_in_batches(reading, Space::box(2, 0, 1), maximize, {.budget = 60, .seed = seed}, 60);
    };
    check_honest(10, run, bowl, -0.06, 0.1);
}

TEST_CASE("The infinite slope of a root at a wall is not taken for noise") {
    const auto root = [](const Point& x) { return std::sqrt(x[0]) + square(x[1] - 0.3); };
    const sonde::Result result =
        searches::run(root, Space::box(2, 0, 1), minimize, {.budget = 40, .seed = GENERATE(range(0, 6))});
    CHECK_FALSE(result.model().noisy());
}

TEST_CASE("The answer under a noisy constraint is truly feasible, and near the edge") {
    std::vector<double> answers;
    for (std::int64_t seed = 0; seed < 10; ++seed) {
        Random random = noise_of(seed);
        const auto objective = [&](const Point& x) {
            return sonde::Outcome{.value = x[0], .constraints = {x[0] - 0.6 + 0.05 * random.normal()}};
        };
        const double answer = searches::run(objective, Space::box(1, 0, 1), maximize, {.budget = 200, .seed = seed})
                                  .recommended()
                                  .point[0];
        CAPTURE(seed, answer);
        CHECK(answer > 0.55);
        answers.push_back(answer);
    }
    const auto feasible = std::ranges::count_if(answers, [](double x) { return x <= 0.6; });
    CAPTURE(answers);
    CHECK(feasible >= 9);
}

TEST_CASE("Lucky readings where the noise is large do not draw the answer there") {
    for (std::int64_t seed = 0; seed < 10; ++seed) {
        Random random = noise_of(seed);
        const auto reading = [&](const Point& x) {
            return square(x[0] - 0.25) + (0.01 + 0.5 * square(x[0])) * random.normal();
        };
        const sonde::Result result =
            searches::run(reading, Space::box(1, 0, 1), minimize, {.budget = 80, .seed = seed});
        const double true_value = square(result.recommended().point[0] - 0.25);
        CAPTURE(seed, true_value);
        CHECK(true_value < 0.03);
    }
}

// The rest of this case, one deviation for each objective, is in declared_noise_test.cpp.
TEST_CASE("Noise that is declared absent stays absent, and one known deviation is the first objective's") {
    SECTION("ZDT1, whose first objective ties on a wall") {
        // A tilt far too small to matter otherwise breaks the ties. It should gain nothing.
        const auto median_lost = [](double tilt) {
            const auto zdt1 = [tilt](const Point& x) {
                double g = 1;
                for (std::int64_t i = 1; i < 8; ++i) g += 9 * x[i] / 7;
                return std::array{x[0] + tilt * g, g - std::sqrt(x[0] * g)};
            };
            return objectives::median(7, [&](std::int64_t seed) {
                const sonde::Result result =
                    searches::run(zdt1, Space::box(8, 0, 1), {minimize, minimize},
                                  {.budget = 60, .seed = seed, .noise = sonde::Noise::absent()});
                CAPTURE(seed, tilt);
                CHECK_FALSE(result.model(0).noisy());
                CHECK_FALSE(result.model(1).noisy());
                return 1 - result.hypervolume({1.1, 1.1}) / (1.21 - 1.0 / 3);
            });
        };
        const double lost = median_lost(0), lost_without_ties = median_lost(1e-7);
        CAPTURE(lost, lost_without_ties);
        CHECK(lost < 1.2 * lost_without_ties);
    }
    SECTION("a second objective that is far noisier") {
        for (std::int64_t seed = 0; seed < 3; ++seed) {
            Random random = noise_of(seed);
            const auto both = [&](const Point& x) {
                return std::array{square(x[0] - 0.2) + square(x[1] - 0.3) + 0.002 * random.normal(),
                                  square(x[0] - 0.6) + square(x[1] - 0.7) + 0.1 * random.normal()};
            };
            const sonde::Result result =
                searches::run(both, Space::box(2, 0, 1), {minimize, minimize},
                              {.budget = 50, .seed = seed, .noise = sonde::Noise::known(0.002)});
            CAPTURE(seed);
            CHECK_THAT(result.model(0).noise_deviation(), WithinRel(0.002, 0.25));
            CHECK_THAT(result.model(1).noise_deviation(), WithinRel(0.1, 0.5));
        }
    }
}

TEST_CASE("An exact objective is not declared noisy when Auto resumes the journal of Bayes") {
    const auto rosenbrock = [](const Point& x) { return 100 * square(x[1] - square(x[0])) + square(1 - x[0]); };
    const Space space = Space::box(2, -2, 2);
    for (const std::int64_t first_budget : {10, 15}) {
        for (std::int64_t seed = 0; seed < 20; ++seed) {
            const ScratchFile file;
            const sonde::Journal journal{file.path};
            searches::run(rosenbrock, space, minimize,
                          {.budget = first_budget, .seed = seed, .strategy = sonde::Bayes{}, .journal = journal});
            const sonde::Result result = searches::run(rosenbrock, space, minimize,
                                                       {.budget = first_budget + 25, .seed = seed, .journal = journal});
            CAPTURE(first_budget, seed, result.best().value);
            CHECK_FALSE(result.model().noisy());
            CHECK(result.recommended().deviation == 0);
        }
    }
}

}  // namespace noise_test

TEST_CASE("In a table of labels, where no trial is repeated, undeclared noise is still allowed for") {
    using namespace sonde;
    const std::vector<std::string> labels{"a", "b", "c", "d", "e", "f"};
    const Space space{categorical("solvent", labels), categorical("base", labels), categorical("ligand", labels)};
    int covered = 0;
    for (std::int64_t seed = 0; seed < 20; ++seed) {
        const auto truth = [&](const Point& x) {
            double sum = 0;
            for (std::int64_t i = 0; i < 3; ++i) sum += Random(seed).stream(i).stream(std::llround(x[i])).uniform();
            return sum;
        };
        Random random(100 + seed);
        const auto reading = [&](const Point& x) { return truth(x) + 0.3 * random.normal(); };
        const Recommendation choice =
            searches::run(reading, space, minimize, {.budget = 60, .seed = seed}).recommended();
        covered += std::abs(choice.value - truth(choice.point)) < 2 * choice.deviation ? 1 : 0;
    }
    CHECK(covered >= 16);
}
