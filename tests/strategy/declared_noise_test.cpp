// Several noisy objectives: a deviation declared for each, and the front by the model.
#include <algorithm>
#include <array>

#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/refusal.hpp"
#include "support/searches.hpp"

namespace declared_noise_test {

using objectives::square;
using Pair = std::array<double, 2>;

// Both are minimized, and the front is the line between their centres.
Pair two_bowls(const sonde::Point& x) {
    return {square(x[0] - 0.2) + square(x[1] - 0.3), square(x[0] - 0.6) + square(x[1] - 0.7)};
}

sonde::Result run(const Pair& deviations, const sonde::Options& options) {
    sonde::Random random = sonde::Random(options.seed).stream(-3);
    const auto reading = [&](const sonde::Point& x) {
        const Pair truth = two_bowls(x);
        return Pair{truth[0] + deviations[0] * random.normal(), truth[1] + deviations[1] * random.normal()};
    };
    return searches::run(reading, sonde::Space::box(2, 0, 1), {sonde::minimize, sonde::minimize}, options);
}

TEST_CASE("Two noisy objectives have a front by the model, which is truly good and honest about its values") {
    constexpr double noise = 0.03;
    int points = 0, dominated = 0, covered = 0;
    for (std::int64_t seed = 0; seed < 5; ++seed) {
        CAPTURE(seed);
        const sonde::Result result = run({noise, noise}, {.budget = 60, .seed = seed});
        const std::vector<sonde::Recommendation> front = result.recommended_front();
        CHECK(front.size() >= 5);
        for (const sonde::Recommendation& one : front) {
            CHECK(result.trials.at(static_cast<std::size_t>(one.trial)).point == one.point);
            REQUIRE(one.values.size() == 2);
            REQUIRE(one.deviations.size() == 2);
            const Pair truth = two_bowls(one.point);
            for (const std::size_t i : {0U, 1U}) {
                CHECK(one.deviations[i] > 0);
                CHECK(one.deviations[i] < 1.5 * noise);
                if (std::abs(one.values[i] - truth[i]) <= 2 * one.deviations[i]) ++covered;
            }
            const auto truly_better = [&](const sonde::Trial& trial) {
                const Pair other = two_bowls(trial.point);
                return other[0] < truth[0] && other[1] < truth[1];
            };
            if (std::ranges::any_of(result.trials, truly_better)) ++dominated;
            ++points;
        }
    }
    CAPTURE(points, dominated, covered);
    CHECK(dominated <= points / 3);
    CHECK(covered >= 0.8 * 2 * points);  // not 90%, since the errors of one run go together
}

TEST_CASE("Each objective takes the deviation that is declared for it") {
    for (const Pair& deviations : {Pair{0.002, 0.1}, Pair{0.1, 0.002}}) {
        for (std::int64_t seed = 0; seed < 2; ++seed) {
            // Twice the truth, so that a deviation found from the readings can't pass for the declared one.
            const double first = 2 * deviations[0], second = 2 * deviations[1];
            const sonde::Result result =
                run(deviations, {.budget = 40, .seed = seed, .noise = sonde::Noise::known({first, second})});
            CAPTURE(seed);
            CHECK_THAT(result.model(0).noise_deviation(), WithinRel(first, 0.25));
            CHECK_THAT(result.model(1).noise_deviation(), WithinRel(second, 0.25));
        }
    }
}

TEST_CASE("Deviations that don't fit the objectives are refused") {
    check_refused([] { return run({1, 1}, {.noise = sonde::Noise::known({1, 1, 1})}); }, {"3 deviations", "needs 2"});
    check_refused([] { return sonde::Noise::known({1, -1}); }, {"-1"});
    check_refused([] { return sonde::Noise::known({0, 0}); }, {"absent"});
}

}  // namespace declared_noise_test
