// Inputs that break naive Gaussian process arithmetic, with the default options.
#include "support/catch.hpp"
#include "support/runs.hpp"

TEST_CASE("The same point told five times leaves the next one in the box") {
    const double spread = GENERATE(0.0, 0.3);
    sonde::Optimizer optimizer(unit_square(), sonde::minimize);
    for (int i = 0; i < 5; ++i) optimizer.add({0.4, 0.7}, 1 + spread * i);
    REQUIRE(optimizer.result().trials.size() == 5);
    CHECK_THAT(optimizer.result().model().predict({0.4, 0.7}).value, WithinAbs(1 + 2 * spread, 0.3));
    for (int i = 0; i < 8; ++i) {
        const sonde::Trial trial = optimizer.ask().value();
        for (const double value : trial.point.values()) CHECK((value >= 0 && value <= 1));
        optimizer.tell(trial, square_bowl(trial.point));
    }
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
}

TEST_CASE("The scale of the values doesn't matter") {
    const double scale = GENERATE(1e-12, 1.0, 1e12);
    const auto bowl = [&](const sonde::Point& x) { return scale * (x[0] * x[0] + x[1] * x[1]); };
    const sonde::Point best = sonde::optimize(bowl, {{-1, 3}, {-1, 3}}, sonde::minimize, {.budget = 30}).best().point;
    CHECK(std::hypot(best[0], best[1]) < 0.01);
}

TEST_CASE("The scale of a range doesn't matter") {
    const auto bowl = [](const sonde::Point& x) { return std::pow(x[0] / 1e-12 - 2, 2) + std::pow(x[1] / 1e6 - 2, 2); };
    const sonde::Point best =
        sonde::optimize(bowl, {{1e-12, 5e-12}, {1e6, 5e6}}, sonde::minimize, {.budget = 30}).best().point;
    CHECK_THAT(best[0] / 1e-12, WithinAbs(2, 0.01));
    CHECK_THAT(best[1] / 1e6, WithinAbs(2, 0.01));
}

TEST_CASE("A constant objective gives distinct points and no NaN") {
    const sonde::Result result =
        sonde::optimize([](const sonde::Point&) { return 7; }, unit_square(), sonde::minimize, {.budget = 30});
    CHECK(result.count(sonde::Trial::Status::done) == 30);
    CHECK(all_distinct(result.trials));
    for (const sonde::Trial& trial : result.trials) CHECK(std::isfinite(trial.point[0] + trial.point[1]));
    CHECK(result.recommended().value == Approx(7));
    CHECK(result.model().predict({0.1, 0.2}).value == Approx(7));
    CHECK(result.importances().empty());
}
