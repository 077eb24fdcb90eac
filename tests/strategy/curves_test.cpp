// The default search where trials report learning curves.
#include "support/catch.hpp"
#include "support/searches.hpp"
#include "support/training.hpp"

namespace {

// `curve(x, share)` is the reading after that share of the steps, and `end(x)` the value of a whole training.
template <class Curve, class End>
sonde::Result trained(const Curve& curve, const End& end, sonde::Direction direction, const sonde::Options& options) {
    const auto objective = [&](const sonde::Point& x, const sonde::Reporter& report) {
        for (int step = 1; step <= training_steps; ++step)
            if (report(step, curve(x, 1.0 * step / training_steps)) == sonde::Verdict::stop) break;
        return end(x);
    };
    return searches::run(objective, unit_square(), direction, options);
}

}  // namespace

TEST_CASE("Reports buy a better result for the same cost") {
    const sonde::Space space = sonde::Space::box(4, 0, 1);
    const auto rugged = [](const sonde::Point& x) {
        double sum = 0;
        for (int i = 0; i < 4; ++i) sum += 1 - std::exp(-20 * std::pow(x[i] - 0.15 - 0.2 * i, 2));
        return sum;
    };
    const auto train = [&](const sonde::Point& x, const sonde::Reporter& report) {
        for (int step = 1; step < training_steps; ++step)
            if (report(step, rugged(x) + std::exp(-0.3 * step)) == sonde::Verdict::stop) break;
        return sonde::Outcome{.value = rugged(x)};
    };
    double with = 0, without = 0;
    for (std::int64_t seed = 0; seed < 4; ++seed) {
        with += searches::run(train, space, sonde::minimize, {.seed = seed, .cost_limit = 12 * training_steps})
                    .best()
                    .value;
        without += searches::run(rugged, space, sonde::minimize, {.budget = 12, .seed = seed}).best().value;
    }
    CHECK(with < without / 2);
}

TEST_CASE("The search finds the best though it is the slowest starter") {
    const auto crossing = [](const sonde::Point& x, double share) {
        return std::lerp(1 - square_bowl(x), square_bowl(x), share * share);
    };
    for (std::int64_t seed = 0; seed < 4; ++seed)
        CHECK(trained(crossing, square_bowl, sonde::minimize, {.budget = 40, .seed = seed}).best().value < 0.01);
}

TEST_CASE("Reports may measure something else than the objective") {
    const auto loss = [](const sonde::Point& x, double share) { return 50 * square_bowl(x) + 3 / share; };
    const auto accuracy = [](const sonde::Point& x) { return 1 - square_bowl(x); };
    const sonde::Result result = trained(loss, accuracy, sonde::maximize, {.budget = 40});
    CHECK(result.best().value > 0.999);
    CHECK(result.count(sonde::Trial::Status::stopped) > 5);
}

TEST_CASE("Only a feasible trial sets the pace, and stopped ones inform the model") {
    const auto train = [](const sonde::Point& x, const sonde::Reporter& report) {
        return sonde::Outcome{.value = train_on_bowl(x, report), .limits = {sonde::at_least("a", x[0], 0.6)}};
    };
    const sonde::Result result = searches::run(train, unit_square(), sonde::minimize, {.budget = 50});
    CHECK(result.best().value < 0.09 + 0.005);
    CHECK(result.recommended().trial == result.best().id);
    const sonde::Model model = result.model();
    CHECK(model.leave_one_out().size() <= static_cast<std::size_t>(result.count(sonde::Trial::Status::done)));
    REQUIRE(result.count(sonde::Trial::Status::stopped) > 0);
    for (const sonde::Trial& trial : result.trials)
        if (trial.stopped()) CHECK(std::abs(model.predict(trial.point).value - square_bowl(trial.point)) < 0.1);
}

TEST_CASE("Jittering curves are stopped early, and still lead to the optimum") {
    sonde::Random random;
    const auto noisy_end = [&](const sonde::Point& x) { return square_bowl(x) + 0.02 * random.normal(); };
    const auto noisy = [&](const sonde::Point& x, double share) { return noisy_end(x) + 0.1 * (1 - share); };
    const sonde::Result result = trained(noisy, noisy_end, sonde::minimize, {.budget = 100});
    CHECK(result.count(sonde::Trial::Status::stopped) > 30);
    CHECK(square_bowl(result.recommended().point) < 0.01);
}

TEST_CASE("A label that is always stopped gets to run to its end") {
    const auto train = [](const sonde::Point& x, const sonde::Reporter& report) {
        const bool late = x.label("method") == "late";
        for (int step = 1; step < training_steps; ++step)
            if (report(step, square_bowl(x) + (late ? 0.35 : 0.3) + 0.1 / step) == sonde::Verdict::stop) break;
        return square_bowl(x) + (late ? 0.1 : 0.3);
    };
    const sonde::Space space{sonde::real("a", 0, 1), sonde::real("b", 0, 1),
                             sonde::categorical("method", {"early", "late"})};
    for (std::int64_t seed = 0; seed < 3; ++seed)
        CHECK(searches::run(train, space, sonde::minimize, {.budget = 80, .seed = seed}).best().value < 0.11);
}
