// Inputs that break naive Gaussian process arithmetic, with the default options.
#include "support/catch.hpp"
#include "support/runs.hpp"
#include "support/searches.hpp"

TEST_CASE("The same point told five times doesn't hinder the search") {
    const double spread = GENERATE(0.0, 0.003);
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, {.budget = 30, .seed = GENERATE(range(0, 4))});
    for (int i = 0; i < 5; ++i) optimizer.add({0.4, 0.7}, 0.02 + spread * (i - 2));
    REQUIRE(optimizer.result().trials.size() == 5);
    const sonde::Model model = optimizer.result().model();
    CHECK(model.noisy() == (spread > 0));
    CHECK_THAT(model.predict({0.4, 0.7}).value, WithinAbs(0.02, spread));
    while (const std::optional<sonde::Trial> trial = optimizer.ask()) optimizer.tell(*trial, square_bowl(trial->point));
    CHECK(searches::unreplaced(optimizer.result()).best().value < 1e-3);
}

TEST_CASE("Forty crowded samples leave every prediction finite") {
    sonde::Optimizer optimizer({{0, 1}}, sonde::minimize);
    for (int i = 0; i < 40; ++i) {
        const double x = 0.499 + 0.002 * i / 39;
        optimizer.add({x}, x * x);
    }
    const sonde::Model model = optimizer.result().model();
    for (int i = 0; i <= 200; ++i) {
        const sonde::Forecast forecast = model.predict({i / 200.0});
        CHECK((std::isfinite(forecast.value) && std::isfinite(forecast.deviation) && forecast.deviation >= 0));
    }
    CHECK_THAT(model.predict({0.5}).value, WithinAbs(0.25, 1e-6));
    CHECK(optimizer.ask().value().point[0] < 0.499);
    searches::unreplaced(optimizer.result());
}

TEST_CASE("The scale of the values doesn't matter") {
    const double scale = GENERATE(1e-12, 1.0, 1e12);
    const auto bowl = [&](const sonde::Point& x) { return scale * (x[0] * x[0] + x[1] * x[1]); };
    const sonde::Point best =
        searches::run(bowl, {{-1, 3}, {-1, 3}}, sonde::minimize, {.budget = 30, .seed = GENERATE(range(0, 4))})
            .best()
            .point;
    CHECK(std::hypot(best[0], best[1]) < 0.01);
}

TEST_CASE("The scale of a range doesn't matter") {
    const auto bowl = [](const sonde::Point& x) { return std::pow(x[0] / 1e-12 - 2, 2) + std::pow(x[1] / 1e6 - 2, 2); };
    const sonde::Point best = searches::run(bowl, {{1e-12, 5e-12}, {1e6, 5e6}}, sonde::minimize,
                                            {.budget = 30, .seed = GENERATE(range(0, 4))})
                                  .best()
                                  .point;
    CHECK_THAT(best[0] / 1e-12, WithinAbs(2, 0.01));
    CHECK_THAT(best[1] / 1e6, WithinAbs(2, 0.01));
}

TEST_CASE("A constant objective is searched in every quarter of the space") {
    const sonde::Result result =
        searches::run([](const sonde::Point&) { return 7; }, unit_square(), sonde::minimize, {.budget = 30});
    CHECK(result.count(sonde::Trial::Status::done) == 30);
    CHECK(all_distinct(result.trials));
    for (const double left : {0.0, 0.5}) {
        for (const double bottom : {0.0, 0.5}) {
            const auto inside = [&](const sonde::Trial& trial) {
                return std::abs(trial.point[0] - left - 0.25) < 0.25 && std::abs(trial.point[1] - bottom - 0.25) < 0.25;
            };
            CHECK(std::ranges::count_if(result.trials, inside) >= 2);
        }
    }
    CHECK(result.recommended().value == Approx(7));
    CHECK(result.model().predict({0.1, 0.2}).value == Approx(7));
    CHECK(result.importances().empty());
}
