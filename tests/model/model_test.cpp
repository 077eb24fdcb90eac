#include "support/catch.hpp"
#include "support/objectives.hpp"
#include "support/refusal.hpp"
#include "support/runs.hpp"

TEST_CASE("The model answers in the user's units and sign") {
    const sonde::Space space{sonde::real("rate", 1e-4, 1, sonde::log_scale), sonde::categorical("kind", {"a", "b"})};
    const auto yield = [](const sonde::Point& x) { return 500 - 20 * std::pow(std::log10(x[0]) + 2, 2) + 30 * x[1]; };
    const sonde::Model model = sonde::optimize(yield, space, sonde::maximize, random_options(40)).model();
    const sonde::Forecast forecast = model.predict({1e-3, 1});
    CHECK_THAT(forecast.value, WithinAbs(510, 0.2));
    CHECK(forecast.low < forecast.value);
    CHECK(forecast.value < forecast.high);
    CHECK(forecast.high - forecast.low < 2);
    CHECK_FALSE(model.noisy());
}

TEST_CASE("A search that has converged still leaves a model of the whole space") {
    const std::int64_t seed = GENERATE(range(0, 4));
    const auto branin = [](const sonde::Point& x) { return objectives::branin(x[0], x[1]); };
    const sonde::Model model =
        sonde::optimize(branin, {{-1, 1}, {-1, 1}}, sonde::minimize, {.budget = 120, .seed = seed}).model();
    CHECK_THAT(model.predict({0.1, 0.2}).value, WithinRel(objectives::branin(0.1, 0.2), 0.1));
    CHECK_FALSE(model.noisy());
}

TEST_CASE("Importances are Sobol's total effects") {
    const auto plane = [](const sonde::Point& x) { return x[0] + 3 * x[2]; };
    const std::vector<sonde::Importance> all =
        sonde::optimize(plane, sonde::Space::box(3, 0, 1), sonde::minimize, random_options(30)).importances();
    REQUIRE(all.size() == 3);
    CHECK(all[0].name == "x2");
    CHECK_THAT(all[0].share, WithinAbs(0.9, 0.04));
    CHECK_THAT(all[1].share, WithinAbs(0.1, 0.04));
    CHECK(all[2].share < 1e-3);
}

TEST_CASE("The size of the noise is recovered, and held-out intervals cover their trials") {
    sonde::Random random(1);
    const auto noisy = [&](const sonde::Point& x) { return 10 * square_bowl(x) + 0.2 * random.normal(); };
    const sonde::Model model = sonde::optimize(noisy, unit_square(), sonde::minimize, random_options(150)).model();
    CHECK(model.noisy());
    CHECK_THAT(model.noise_deviation(), WithinRel(0.2, 0.2));
    int covered = 0;
    for (const sonde::HeldOut& one : model.leave_one_out())
        covered += one.forecast.low < one.observed && one.observed < one.forecast.high ? 1 : 0;
    CHECK(covered > 132);
    CHECK(covered < 150);
}

TEST_CASE("A model that can't be had says why") {
    const sonde::Result failed =
        sonde::optimize([](const sonde::Point&) { return NAN; }, unit_square(), sonde::minimize, {.budget = 3});
    check_refused<std::runtime_error>([&] { return failed.model(); }, {"no trial has succeeded"});
    check_refused([&] { return failed.model(1); }, {"objective 1"});
}
