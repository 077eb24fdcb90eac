// Flat objectives, and constraints that give no slope or leave little room.
#include <algorithm>
#include <array>

#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/runs.hpp"
#include "support/searches.hpp"

namespace plateaus_test {

using objectives::square;
using sonde::minimize;
using sonde::Outcome;
using sonde::Point;
using sonde::Result;
using sonde::Space;
using sonde::StopReason;

// Infinite if nothing is feasible.
double best_value(const Result& result) {
    return result.feasible() ? result.best().value : std::numeric_limits<double>::infinity();
}

bool all_allowed(const Result& result, const Space& space) {
    return std::ranges::all_of(result.trials, [&](const sonde::Trial& trial) { return space.allows(trial.point); });
}

TEST_CASE("A narrow trench between two plateaus is found") {
    const auto trench = [](const Point& x) { return x[0] < 0.6 ? 2 : x[0] <= 0.7 ? 0 : 2.2; };
    for (std::int64_t seed = 0; seed < 8; ++seed) {
        CAPTURE(seed);
        CHECK(searches::run(trench, Space::box(1, 0, 1), minimize, {.budget = 100, .seed = seed}).best().value == 0);
    }
}

TEST_CASE("A search of two objectives goes on after 600 failures and one success") {
    for (std::int64_t seed = 0; seed < 3; ++seed) {
        const auto once = [](const sonde::Trial& trial) {
            return std::array{trial.id == 600 ? trial.point[0] : std::nan(""), trial.point[1]};
        };
        const Result result = searches::run(once, unit_square(), {minimize, minimize}, {.budget = 610, .seed = seed});
        CAPTURE(seed);
        CHECK(result.trials.size() == 610);
        CHECK(result.pareto_front().size() == 1);
        CHECK(all_distinct(result.trials));
    }
}

TEST_CASE("A constraint that only says yes or no doesn't keep the search from a bowl beside it, or cut by it") {
    const auto gap = [](double edge, std::int64_t seed) {
        const auto objective = [&](const Point& x) {
            return Outcome{.value = square_bowl(x), .constraints = {x[0] + x[1] < edge ? 1.0 : -1.0}};
        };
        const double least = std::pow(std::max(edge - 0.9, 0.0), 2) / 2;
        return best_value(searches::run(objective, unit_square(), minimize, {.budget = 60, .seed = seed})) - least;
    };
    for (std::int64_t seed = 0; seed < 8; ++seed) CHECK(gap(0.88, seed) < 1e-4);
    // With no slope to follow, an optimum on the edge is only closed in on.
    CHECK(objectives::median(9, [&](std::int64_t seed) { return gap(1.2, seed); }) < 0.01);
}

TEST_CASE("A curved equality with a narrow tolerance is met") {
    const auto can = [](const Point& x) {
        const double lid = std::numbers::pi * x[0] * x[0];
        return Outcome{.value = 2 * lid + 2 * std::numbers::pi * x[0] * x[1],
                       .constraints = {std::abs(lid * x[1] - 330) - 0.5}};
    };
    int met = 0;
    for (std::int64_t seed = 0; seed < 8; ++seed)
        met += searches::run(can, {{1, 10}, {1, 20}}, minimize, {.budget = 60, .seed = seed}).feasible() ? 1 : 0;
    CHECK(met >= 7);
}

TEST_CASE("A measured equality with a narrow tolerance is found and followed") {
    const auto objective = [](const Point& x) {
        return Outcome{.value = square(x[0] - 0.9), .constraints = {std::abs(x[0] + x[1] - 1.23) - 1e-3}};
    };
    for (std::int64_t seed = 0; seed < 6; ++seed) {
        const double gap = best_value(searches::run(objective, unit_square(), minimize, {.budget = 50, .seed = seed}));
        CAPTURE(seed, gap);
        CHECK(gap < 0.01);
    }
}

TEST_CASE("Twelve parameters that must rise are searched from a valid starting point") {
    const Space space = Space::box(12, 0, 1).where([](const Point& x) {
        for (std::int64_t i = 1; i < x.size(); ++i) {
            if (x[i - 1] >= x[i]) return false;
        }
        return true;
    });
    std::vector<double> start;
    for (int i = 1; i <= 12; ++i) start.push_back(0.05 * i);
    const auto bowl = [](const Point& x) {
        double sum = 0;
        for (int i = 1; i <= 12; ++i) sum += square(x[i - 1] - 0.075 * i);
        return sum;
    };
    for (std::int64_t seed = 0; seed < 3; ++seed) {
        const Result result =
            searches::run(bowl, space, minimize, {.budget = 60, .seed = seed, .starting_points = {start}});
        const double share_left = result.best().value / result.trials.front().value;
        CAPTURE(seed, share_left);
        CHECK(result.trials.size() == 60);
        CHECK(all_allowed(result, space));
        CHECK(share_left < 0.5);
    }
}

TEST_CASE("A rule that holds only on two walls is searched, with a starting point or without") {
    const Space space = unit_square().where([](const Point& x) { return x[0] == 0 || x[1] == 0; });
    const auto bowl = [](const Point& x) { return square(x[0] - 0.6) + square(x[1]); };
    for (const bool started : {true, false}) {
        for (std::int64_t seed = 0; seed < 3; ++seed) {
            sonde::Options options{.budget = 40, .seed = seed};
            if (started) options.starting_points = {{0.0, 0.5}};  // on the wrong wall
            CAPTURE(started, seed);
            const Result result = searches::run(bowl, space, minimize, options);
            CHECK(all_allowed(result, space));
            CHECK(result.best().value < 1e-4);
        }
    }
}

TEST_CASE("The budget is spent on the solutions of an equation in integers") {
    // 626 of the billion configurations solve it.
    const Space space =
        Space{sonde::integer("a", 0, 1000), sonde::integer("b", 0, 1000), sonde::integer("c", 0, 1000)}.exactly(
            {{"a", 137}, {"b", 251}, {"c", 389}}, 129'150);
    const auto bowl = [](const Point& x) { return square(x["a"] - 300) + square(x["b"] - 200) + square(x["c"] - 100); };
    for (std::int64_t seed = 0; seed < 3; ++seed) {
        CAPTURE(seed);
        const Result result = searches::run(bowl, space, minimize, {.budget = 30, .seed = seed});
        CHECK(result.trials.size() == 30);
        CHECK(result.stop_reason == StopReason::budget);
        CHECK(all_allowed(result, space));
        CHECK(all_distinct(result.trials));
    }
}

TEST_CASE("The one point of a billion fixed parameters is evaluated once") {
    const auto first = [](const Point& x) { return x[0]; };
    for (std::int64_t seed = 0; seed < 3; ++seed) {
        const Result result =
            searches::run(first, Space::box(1'000'000'000, 2, 2), minimize, {.budget = 10, .seed = seed});
        CAPTURE(seed);
        CHECK(result.trials.size() == 1);
        CHECK(result.stop_reason == StopReason::used_up);
    }
}

TEST_CASE("A parameter that matters only through an active constraint ranks as important") {
    const Space space{sonde::real("mass", 0, 1), sonde::real("angle", 0, 1), sonde::real("idle", 0, 1)};
    const auto design = [](const Point& x) {
        return Outcome{.value = x["mass"], .constraints = {0.2 + 2 * square(x["angle"] - 0.7) - x["mass"]}};
    };
    for (std::int64_t seed = 0; seed < 4; ++seed) {
        const Result result = searches::run(design, space, minimize, {.budget = 40, .seed = seed});
        double angle = 0, idle = 0;
        for (const sonde::Importance& one : result.importances()) {
            if (one.name == "angle") angle = one.share;
            if (one.name == "idle") idle = one.share;
        }
        CAPTURE(seed, angle, idle);
        CHECK(angle > 0.05);
        CHECK(angle > 10 * idle);
    }
}

}  // namespace plateaus_test

TEST_CASE("A model that is sure of a plane doesn't keep the search from a dip in it") {
    int found = 0;
    for (std::int64_t seed = 0; seed < 10; ++seed) {
        const double centre = 0.55 + 0.04 * static_cast<double>(seed);
        const auto dipped = [&](const sonde::Point& x) {
            return x[0] - 2 * std::pow(std::max(0.0, 1 - std::pow((x[0] - centre) / 0.04, 2)), 2);
        };
        found +=
            searches::run(dipped, {{0, 1}}, sonde::minimize, {.budget = 40, .seed = seed}).best().value < -0.5 ? 1 : 0;
    }
    CHECK(found >= 9);
}
