// Situations that users of optimizers run into, all with the default strategy.
#include <sstream>

#include "support/refusal.hpp"
#include "support/runs.hpp"

TEST_CASE("An optimum on a bound is never overshot, and each point is accepted back") {
    for (const sonde::Parameter& x : {sonde::real("x", -0.1, 0.2), sonde::real("x", 1e-5, 0.1, sonde::log_scale)}) {
        for (const sonde::Direction direction : {sonde::minimize, sonde::maximize}) {
            sonde::Optimizer again({x}, direction);
            const auto identity = [](const sonde::Point& point) { return point[0]; };
            for (const sonde::Trial& trial : sonde::optimize(identity, {x}, direction, {.budget = 15}).trials) {
                CHECK((trial.value >= x.low() && trial.value <= x.high()));
                CHECK_NOTHROW(again.add({trial.value}, trial.value));
            }
        }
    }
}

TEST_CASE("The opening points give each integer an equal chance") {
    std::array<int, 4> counts{};
    for (std::int64_t seed = 0; seed < 200; ++seed) {
        sonde::Optimizer optimizer({sonde::integer("n", 1, 4), sonde::real("x", 0, 1)}, sonde::minimize,
                                   {.seed = seed});
        // The very first point may be the centre.
        const std::vector<sonde::Trial> opening = optimizer.ask(3);
        for (const std::size_t i : {1U, 2U}) ++counts.at(static_cast<std::size_t>(opening[i].point.integer("n") - 1));
    }
    for (const int count : counts) CHECK(std::abs(count - 100) < 30);
}

TEST_CASE("A finite space is used up after each configuration is evaluated once") {
    using namespace sonde;
    const auto evaluations = [](const Space& space) {
        const Result result = optimize([](const Point& x) { return x[0]; }, space, minimize, {.budget = 50});
        CHECK(all_distinct(result.trials));
        CHECK((std::ostringstream() << result).str().contains("the space is used up"));
        for (const Trial& trial : result.trials) CHECK(space.allows(trial.point));
        return result.trials.size();
    };
    CHECK(evaluations({real("x", 0.1, 0.7, step(0.1))}) == 7);
    CHECK(evaluations({integer("n", 1, 3), categorical("way", {"a", "b"})}) == 6);
    CHECK(evaluations({categorical("choice", {"A", "B"}), integer("depth", 1, 5).only_if("choice", {"B"})}) == 6);
    const auto rare = [](const Point& x) { return x[0] == 17 && x[1] == 83; };
    CHECK(evaluations(Space{integer("a", 0, 99), integer("b", 0, 99), boolean("c")}.where(rare)) == 2);
}

TEST_CASE("The best of earlier results is right in either direction, and one outside is refused") {
    for (const sonde::Direction direction : {sonde::minimize, sonde::maximize}) {
        sonde::Optimizer optimizer({sonde::real("rate", 0, 1)}, direction);
        optimizer.add({0.1}, -3);
        optimizer.add({{"rate", 0.9}}, 2);
        check_refused([&] { optimizer.add({1.5}, 0); }, {"\"rate\" is 1.5"});
        CHECK(optimizer.result().best().value == (direction == sonde::minimize ? -3 : 2));
    }
}

TEST_CASE("A misspelt name ends the run at once") {
    int calls = 0;
    const auto misspelt = [&](const sonde::Point& x) { return ++calls + x["rat"]; };
    check_refused([&] { return sonde::optimize(misspelt, {sonde::real("rate", 0, 1)}, sonde::minimize); },
                  {"\"rat\"", "\"rate\""});
    CHECK(calls == 1);
}

TEST_CASE("When every call fails, the result and best() say why") {
    const auto broken = [](const sonde::Trial& trial) -> double {
        throw std::runtime_error("fault " + std::to_string(trial.id));
    };
    const sonde::Result result = sonde::optimize(broken, unit_square(), sonde::minimize, {.budget = 20});
    CHECK(result.count(sonde::Trial::Status::failed) == 20);
    CHECK((std::ostringstream() << result).str().contains("no trial succeeded"));
    check_refused<std::runtime_error>([&] { return result.best(); }, {"fault 0"});
}

TEST_CASE("Stop on call 7 leaves six finished trials") {
    int calls = 0;
    const auto objective = [&](const sonde::Point& x) {
        return ++calls == 7 ? throw sonde::Stop("lunch") : square_bowl(x);
    };
    const sonde::Result result = sonde::optimize(objective, unit_square(), sonde::minimize);
    CHECK(result.trials.size() == 6);
    CHECK(result.stop_reason == sonde::StopReason::requested);
    CHECK(result.stop_message == "lunch");
}

TEST_CASE("Three fractions total 1 at every point") {
    const sonde::Space space = sonde::Space::box(3, 0, 1).exactly({{"x0", 1}, {"x1", 1}, {"x2", 1}}, 1);
    const sonde::Result result = sonde::optimize(square_bowl, space, sonde::minimize, {.budget = 25});
    CHECK(result.trials.size() == 25);
    for (const sonde::Trial& trial : result.trials) CHECK(std::abs(trial.point.vector().sum() - 1) < 1e-9);
}

TEST_CASE("Known constraints that nothing meets are an error before any evaluation") {
    using namespace sonde;
    const auto never = [](const Point&) -> double { throw UsageError("evaluated"); };
    for (const Space& space :
         {unit_square().at_least({{"x0", 1}, {"x1", 1}}, 3), Space{integer("n", 0, 50)}.exactly({{"n", 2}}, 7),
          Space{real("x", 0, 1)}.where([](const Point&) { return false; })}) {
        check_refused([&] { return optimize(never, space, minimize); }, {"no point meets the known constraints"});
    }
}

TEST_CASE("A fixed range stays exact while the other parameter is optimized") {
    const sonde::Result result = sonde::optimize(square_bowl, {{2.5, 2.5}, {0, 1}}, sonde::minimize, {.budget = 20});
    for (const sonde::Trial& trial : result.trials) CHECK(trial.point[0] == 2.5);
    CHECK(result.best().point[1] == Approx(0.6).margin(1e-3));
}

TEST_CASE("A slope is followed to its bound, with no point evaluated twice") {
    const sonde::Result result =
        sonde::optimize([](const sonde::Point& x) { return x[0]; }, {{2, 3}}, sonde::minimize, {.budget = 30});
    CHECK(result.best().value == 2);
    CHECK(all_distinct(result.trials));
}

TEST_CASE("NaN, infinity and a throw fail their trials, and the optimum is still found") {
    const auto flaky = [](const sonde::Trial& trial) {
        if (trial.id == 6) throw std::runtime_error("no licence");
        if (trial.id == 0 || trial.id == 8) return std::nan("");
        return trial.id == 3 ? -std::numeric_limits<double>::infinity() : square_bowl(trial.point);
    };
    const sonde::Result result = sonde::optimize(flaky, unit_square(), sonde::minimize, {.budget = 40});
    CHECK(result.count(sonde::Trial::Status::failed) == 4);
    CHECK(result.trials[0].error == "the objective returned NaN");
    CHECK(result.trials[3].error == "the objective returned -inf");
    CHECK(result.trials[6].error == "no licence");
    CHECK(result.best().value < 1e-4);
}

TEST_CASE("Four asks with no tell between them are well apart, and may be told in any order") {
    sonde::Optimizer optimizer(unit_square(), sonde::minimize);
    for (int round = 0; round < 3; ++round) {
        const std::vector<sonde::Trial> batch = optimizer.ask(4);
        for (std::size_t i = 0; i < 4; ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                CAPTURE(round, i, j);
                CHECK((batch[i].point.vector() - batch[j].point.vector()).norm() > (round == 0 ? 0.05 : 0.005));
            }
        }
        for (const std::size_t i : {2U, 0U, 3U, 1U}) optimizer.tell(batch[i], square_bowl(batch[i].point));
    }
    CHECK(optimizer.pending().empty());
}

TEST_CASE("A small feasible region is found, and until then there is no best") {
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, {.budget = 40});
    while (!optimizer.result().feasible()) {
        CHECK_THROWS_AS(optimizer.result().best(), std::runtime_error);
        const std::optional<sonde::Trial> trial = optimizer.ask();
        REQUIRE(trial);
        const sonde::Point& x = trial->point;
        optimizer.tell(*trial, {.value = square_bowl(x), .constraints = {std::hypot(x[0] - 0.8, x[1] - 0.8) - 0.1}});
    }
    CHECK(optimizer.result().best().constraints[0] <= 0);
}
