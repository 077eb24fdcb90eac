// The default search where trials differ in cost and in fidelity.
#include "support/refusal.hpp"
#include "support/searches.hpp"
#include "support/training.hpp"

namespace {

double cheap_cost(const sonde::Result& result) {
    double total = 0;
    for (const sonde::Trial& trial : result.trials) total += trial.point.full_fidelity() ? 0 : trial.charge();
    return total;
}

}  // namespace

TEST_CASE("A cheap level leads to the real optimum, and is never the answer") {
    const std::int64_t batch = GENERATE(1, 4);
    const sonde::Result result =
        searches::run_in_batches(meshed_bowl, meshed_square(), sonde::minimize, {.cost_limit = 14}, batch);
    CHECK(cheap_cost(result) > 1);
    CHECK(result.best().point["cells"] == 40);
    CHECK(result.best().value < (batch == 1 ? 1e-5 : 1e-3));
    CHECK(result.recommended().point["cells"] == 40);
    CHECK(result.recommended({{"a", 0.5}}).point["cells"] == 40);
}

TEST_CASE("A cheap level that misleads gets little") {
    const auto objective = [](const sonde::Point& x) {
        sonde::Outcome outcome = meshed_bowl(x);
        if (!x.full_fidelity()) outcome.value = std::sin(9 * x[0]) * std::cos(7 * x[1]);
        return outcome;
    };
    const sonde::Result result = searches::run(objective, meshed_square(), sonde::minimize, {.cost_limit = 30});
    CHECK(result.best().value < 1e-5);
    CHECK(cheap_cost(result) < 30 * 0.23);
}

TEST_CASE("The cheap level rises past those that fail, and those that cost next to nothing") {
    const bool fails = GENERATE(false, true);
    const sonde::Space space{sonde::real("a", 0, 1), sonde::real("b", 0, 1),
                             sonde::fidelity(sonde::integer("cells", 2, 400))};
    const auto objective = [&](const sonde::Point& x) {
        if (fails && x["cells"] < 5) throw std::runtime_error("no mesh");
        return sonde::Outcome{.value = square_bowl(x) + x[0] / x["cells"], .cost = std::pow(x["cells"] / 400, 2)};
    };
    const sonde::Result result = searches::run(objective, space, sonde::minimize, {.cost_limit = 6});
    const auto between = [](const sonde::Trial& trial) {
        return trial.point["cells"] > 40 && trial.point["cells"] < 200;
    };
    CHECK(std::ranges::count_if(result.trials, between) > 10);
}

TEST_CASE("Constraints and fronts are judged at full fidelity") {
    const auto limited = [](const sonde::Point& x) {
        sonde::Outcome outcome = meshed_bowl(x);
        outcome.constraints = {0.6 - x[0] - (x.full_fidelity() ? 0 : 0.1)};
        return outcome;
    };
    const sonde::Trial best = searches::run(limited, meshed_square(), sonde::minimize, {.cost_limit = 20}).best();
    CHECK(best.point[0] >= 0.6);
    CHECK(best.value < 0.09 + 0.003);

    const auto two = [](const sonde::Point& x) {
        return sonde::Outcome{.values = {meshed_bowl(x).value, 1 - x[0]}, .cost = meshed_bowl(x).cost};
    };
    const std::vector<sonde::Trial> front =
        searches::run(two, meshed_square(), {sonde::minimize, sonde::minimize}, {.cost_limit = 15}).pareto_front();
    CHECK(front.size() >= 6);
    for (const sonde::Trial& trial : front) CHECK(trial.point.full_fidelity());
}

TEST_CASE("Other strategies, and asks with conditions, keep to full fidelity") {
    for (const sonde::Trial& trial :
         sonde::optimize(meshed_bowl, meshed_square(), sonde::minimize, random_options(9)).trials)
        CHECK(trial.point["cells"] == 40);
    sonde::Optimizer optimizer(meshed_square(), sonde::minimize);
    for (const sonde::Trial& trial : optimizer.ask(5, {{"a", 0.5}})) CHECK(trial.point["cells"] == 40);
    CHECK(optimizer.ask({{"cells", 20}}).value().point["cells"] == 20);
    check_refused(
        [] { return sonde::Space{sonde::boolean("on"), sonde::fidelity(sonde::real("s", 0, 1).only_if("on", true))}; },
        {"\"s\"", "fidelity"});
}

TEST_CASE("Of two equally good basins, the search explores the cheap one") {
    double stated = 0, ignored = 0;
    for (std::int64_t seed = 0; seed < 8; ++seed) {
        for (double* total : {&stated, &ignored}) {
            const auto objective = [&](const sonde::Point& x) {
                const double cost = std::pow(100, x[0]);
                *total += cost;
                return sonde::Outcome{.value = std::cos(4 * std::numbers::pi * x[0]) + std::pow(x[1] - 0.3, 2),
                                      .cost = total == &stated ? cost : 1};
            };
            CHECK(searches::run(objective, unit_square(), sonde::minimize, {.budget = 30, .seed = seed}).best().value <
                  -0.999);
        }
    }
    CHECK(stated < 0.75 * ignored);
}

TEST_CASE("A cheap level in other units doesn't mislead the model of the run") {
    const auto objective = [](const sonde::Point& x) {
        sonde::Outcome outcome = meshed_bowl(x);
        if (!x.full_fidelity()) outcome.value *= 1000;
        return outcome;
    };
    const sonde::Result result = searches::run(objective, meshed_square(), sonde::minimize, {.cost_limit = 20});
    const sonde::Recommendation there = result.recommended({{"a", 0.4}});
    CHECK(std::abs(there.value - square_bowl(there.point)) < 0.01);
    CHECK(result.importances().back().name == "cells");
}

TEST_CASE("Cheap successes don't hide that the real level fails, or is not allowed") {
    const auto objective = [](const sonde::Point& x) {
        if (x.full_fidelity()) throw std::runtime_error("out of memory");
        return meshed_bowl(x);
    };
    const sonde::Result result =
        sonde::optimize(objective, meshed_square(), sonde::minimize, {.budget = 200, .failures_in_a_row = 5});
    CHECK(result.count(sonde::Trial::Status::failed) == 5);
    check_refused<std::runtime_error>([&] { return result.best(); }, {"full fidelity", "out of memory"});
    check_refused([] { return sonde::Optimizer(meshed_square().at_most({{"cells", 1}}, 30), sonde::minimize).ask(); },
                  {"known constraints"});
}
