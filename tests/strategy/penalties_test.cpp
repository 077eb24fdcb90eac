// Real values must not be taken for penalties, nor penalties for real values.
#include <array>

#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/searches.hpp"

namespace penalties_test {

using objectives::square;
using sonde::minimize;
using sonde::Point;
using sonde::real;
using sonde::Space;

// The centres are 0.32 apart in squared distance, and the front is the line between them.
std::array<double, 2> two_bowls(const Point& x) {
    return {square(x[0] - 0.2) + square(x[1] - 0.3), square(x[0] - 0.6) + square(x[1] - 0.7)};
}

// The share of the true front's hypervolume that the points of this run's front miss, in the units of two_bowls.
double hypervolume_lost(sonde::Result result) {
    for (sonde::Trial& trial : result.trials) {
        if (!trial.done()) continue;
        const std::array<double, 2> values = two_bowls(trial.point);
        trial.values.assign(values.begin(), values.end());
    }
    return 1 - result.hypervolume({0.35, 0.35}) / (square(0.35) - square(0.32) / 6);
}

TEST_CASE("The one costly choice that can meet a constraint is searched") {
    const Space space{sonde::ordinal("machines", {1, 2, 3, 32}), real("a", 0, 1), real("b", 0, 1), real("c", 0, 1)};
    const auto cluster = [](const Point& x) {
        const double distance = std::hypot(x["a"] - 0.3, x["b"] - 0.7, x["c"] - 0.6);
        const double shortfall = x["machines"] == 32 ? 0 : 1 / x["machines"];
        return sonde::Outcome{.value = x["machines"], .constraints = {distance - 0.07 + shortfall}};
    };
    for (std::int64_t seed = 0; seed < 5; ++seed) {
        const sonde::Result result = searches::run(cluster, space, minimize, {.budget = 60, .seed = seed});
        double least_excess = 1e9;
        for (const sonde::Trial& trial : result.trials) least_excess = std::min(least_excess, trial.constraints.at(0));
        CAPTURE(seed, least_excess);
        CHECK(result.feasible());
    }
}

TEST_CASE("The costly end of a front is reached whichever objective comes first") {
    const Space space{sonde::ordinal("gpus", {1, 2, 4, 64}), real("a", 0, 1), real("b", 0, 1)};
    const auto hours = [](const Point& x) {
        return 8 / std::sqrt(x["gpus"]) + square(x["a"] - 0.3) + square(x["b"] - 0.6);
    };
    for (const bool swapped : {false, true}) {
        const auto both = [&](const Point& x) {
            return swapped ? std::array{hours(x), x["gpus"]} : std::array{x["gpus"], hours(x)};
        };
        for (std::int64_t seed = 0; seed < 3; ++seed) {
            const sonde::Result result = searches::run(both, space, {minimize, minimize}, {.budget = 60, .seed = seed});
            double gap = 1e9;  // to the fastest possible, which is 1
            for (const sonde::Trial& trial : result.pareto_front()) gap = std::min(gap, hours(trial.point) - 1);
            CAPTURE(swapped, seed, gap);
            CHECK(gap < 0.01);
        }
    }
}

TEST_CASE("The model agrees with the poor readings under one label, and ranks the label first") {
    const Space space{real("a", 0, 1), real("b", 0, 1), sonde::categorical("solver", {"adam", "sgd", "broken"})};
    const auto accuracy = [](const Point& x) {
        if (x.label("solver") == "broken") return 0.1;
        return 0.95 - 0.02 * (square(x["a"] - 0.3) + square(x["b"] - 0.6));
    };
    int ranked_first = 0;
    for (std::int64_t seed = 0; seed < 12; ++seed) {
        const sonde::Result result = searches::run(accuracy, space, sonde::maximize, {.budget = 40, .seed = seed});
        const sonde::Model model = result.model();
        double largest_error = 0;
        for (const sonde::Trial& trial : result.trials)
            largest_error = std::max(largest_error, std::abs(model.predict(trial.point).value - trial.value));
        CAPTURE(seed, largest_error);
        CHECK(largest_error < 0.05);
        ranked_first += model.importances().at(0).name == "solver" ? 1 : 0;
    }
    CHECK(ranked_first >= 11);  // one run in 60 puts the few poor readings down to where they lie
}

TEST_CASE("The largest double as a penalty hides neither a bowl nor its noise") {
    const double noise = GENERATE(0.0, 0.05);
    for (std::int64_t seed = 0; seed < 4; ++seed) {
        sonde::Random random = sonde::Random(seed).stream(-3);
        const auto penalized = [&](const Point& x) {
            return x[1] > 0.45 ? std::numeric_limits<double>::max() : two_bowls(x)[0] + noise * random.normal();
        };
        const sonde::Recommendation answer =
            searches::run(penalized, Space::box(2, 0, 1), minimize, {.budget = 60, .seed = seed}).recommended();
        CAPTURE(noise, seed);
        CHECK(two_bowls(answer.point)[0] < noise + 1e-6);
        CHECK((answer.deviation > 0) == (noise > 0));
    }
}

TEST_CASE("A penalty in both objectives costs under 5% of the hypervolume") {
    const auto penalized = [](const Point& x) { return x[0] > 0.7 ? std::array{1000.0, 1000.0} : two_bowls(x); };
    for (std::int64_t seed = 0; seed < 8; ++seed) {
        const double lost = hypervolume_lost(
            searches::run(penalized, Space::box(2, 0, 1), {minimize, minimize}, {.budget = 50, .seed = seed}));
        CAPTURE(seed, lost);
        CHECK(lost < 0.05);
    }
}

TEST_CASE("Two objectives that span decades give as good a front as their logarithms") {
    const auto decades = [](const Point& x) {
        const auto [first, second] = two_bowls(x);
        return std::array{std::pow(1e6, first), std::pow(1e6, second)};
    };
    const auto median_lost = [](const auto& objective) {
        return objectives::median(5, [&](std::int64_t seed) {
            return hypervolume_lost(
                searches::run(objective, Space::box(2, 0, 1), {minimize, minimize}, {.budget = 40, .seed = seed}));
        });
    };
    const double lost = median_lost(decades), lost_with_logarithms = median_lost(two_bowls);
    CAPTURE(lost, lost_with_logarithms);
    CHECK(lost < lost_with_logarithms + 0.02);
}

}  // namespace penalties_test
