// Given conditions, trials from outside the space, readings with their own errors, and the stop on convergence.
#include "support/refusal.hpp"
#include "support/runs.hpp"

namespace {

sonde::Space bakery_space() {
    return {sonde::real("heat", 150, 250), sonde::real("time", 0, 1), sonde::real("air", 10, 35)};
}

// The best heat is 240 - 2 air.
double bakery_loss(const sonde::Point& x) {
    return std::pow((x["heat"] - 240 + 2 * x["air"]) / 20, 2) + 4 * std::pow(x["time"] - 0.4, 2) + x["air"] / 10;
}

}  // namespace

TEST_CASE("Trials under other conditions tell the best point under new ones") {
    using namespace sonde;
    for (std::int64_t seed = 0; seed < 4; ++seed) {
        Optimizer optimizer(bakery_space(), minimize, {.seed = seed});
        for (const double air : {12.0, 33.0, 20.0, 26.0, 15.0, 28.5}) {
            const std::vector<Trial> batch = optimizer.ask(4, {{"air", air}});
            REQUIRE((batch.size() == 4 && all_distinct(batch)));
            for (const Trial& trial : batch) {
                REQUIRE(trial.point["air"] == air);
                optimizer.tell(trial, bakery_loss(trial.point));
            }
        }
        const Recommendation choice = optimizer.result().recommended({{"air", 30}});
        CHECK((choice.trial == -1 && choice.point["air"] == 30));
        CHECK_THAT(choice.point["heat"], WithinAbs(180, 3));
        CHECK_THAT(choice.value, WithinAbs(3, 0.1));
        CHECK(bakery_loss(optimizer.ask({{"air", 30}})->point) < 3.5);
    }
}

TEST_CASE("A recommendation under conditions keeps to the limits and the known constraints") {
    using namespace sonde;
    const Space space = bakery_space().at_most({{"time", 100}, {"air", 1}}, 60);
    Optimizer optimizer(space, minimize);
    Random random(2);
    for (int i = 0; i < 30; ++i) {
        const Trial trial = *optimizer.ask({{"air", 10 + random.below(26)}});
        const Point& x = trial.point;
        optimizer.tell(trial,
                       Outcome{.value = bakery_loss(x), .limits = {at_least("crust", x["heat"] + x["air"], 220)}});
    }
    const Point best = optimizer.result().recommended({{"air", 30}}).point;
    CHECK((best["heat"] >= 190 && best["heat"] < 192));
    CHECK_THAT(best["time"], WithinAbs(0.3, 0.01));
    CHECK(space.allows(best));
}

TEST_CASE("Conditions hold under every strategy and kind of run, and bad ones are refused") {
    using namespace sonde;
    const Space blend =
        Space{real("a", 0, 1), real("b", 0, 1), real("c", 0, 1), categorical("batch", {"old", "new"})}.exactly(
            {{"a", 1}, {"b", 1}, {"c", 1}}, 1);
    for (const Strategy& strategy : {Strategy(Auto{}), Strategy(Bayes{}), Strategy(RandomSearch{})}) {
        Optimizer optimizer(blend, minimize, {.strategy = strategy});
        for (int i = 0; i < 12; ++i) {
            const Trial trial = optimizer.ask({{"a", 0.3}, {"batch", "new"}}).value();
            REQUIRE((trial.point["a"] == 0.3 && trial.point.label("batch") == "new" && blend.allows(trial.point)));
            optimizer.tell(trial, trial.point["b"]);
        }
    }
    Optimizer wide(Space::box(20, 0, 1), {minimize, maximize});
    for (int i = 0; i < 30; ++i) {
        const Trial trial = (i < 20 ? wide.ask() : wide.ask({{"x3", 0.25}, {"x11", 0.75}})).value();
        REQUIRE((i < 20 || (trial.point[3] == 0.25 && trial.point[11] == 0.75)));
        wide.tell(trial, {square_bowl(trial.point), trial.point[3]});
    }
    Optimizer finite({integer("n", 1, 3), boolean("wet")}, minimize);
    CHECK(finite.ask(9, {{"wet", true}}).size() == 3);
    CHECK(finite.stop_reason() == StopReason::conditions_used_up);
    CHECK(finite.ask(9).size() == 3);
    CHECK_FALSE(finite.ask({{"wet", true}}));
    CHECK(finite.stop_reason() == StopReason::used_up);
    check_refused([&] { return finite.ask({{"n", 7}}); }, {"\"n\" is 7"});
    check_refused([&] { return finite.ask({{"dry", true}}); }, {"\"dry\""});
}

TEST_CASE("Results from before a range moved all inform the search") {
    using namespace sonde;
    const auto loss = [](const Point& x) { return std::pow((x["T"] - 92) / 10, 2) + std::pow(x["p"] - 0.3, 2); };
    const Result before = optimize(loss, {real("T", 30, 80, step(5)), real("p", 0, 1)}, minimize, {.budget = 16});
    for (const Parameter& moved : {real("T", 22, 120, step(5)), real("T", 85, 200)}) {
        const Space space{moved, real("p", 0, 1)};
        const Result warm =
            optimize(loss, space, minimize, {.budget = 3, .earlier_results = warm_start(before, space)});
        CHECK(warm.trials.size() == 19);
        CHECK(warm.best().value < 0.1);
        CHECK(optimize(loss, space, minimize, {.budget = 3}).best().value > 0.1);
    }
}

TEST_CASE("A reading counts by its own standard error") {
    using namespace sonde;
    // Precise readings of x, and as many rough ones that all lie too high. Unweighted, the line would run between them.
    Optimizer optimizer({real("x", 0, 1)}, minimize);
    for (int i = 0; i <= 20; ++i) {
        const double x = i / 20.0;
        optimizer.add(
            {x}, i % 2 == 0 ? Outcome{.value = x, .deviation = 0.005} : Outcome{.value = x + 0.3, .deviation = 0.3});
    }
    const Model model = optimizer.result().model();
    CHECK(model.noisy());
    for (const double x : {0.25, 0.55, 0.85}) CHECK_THAT(model.predict({x}).value, WithinAbs(x, 0.02));
}

TEST_CASE("A tolerance stops a smooth run within 200 trials, with no more than that left to gain") {
    using namespace sonde;
    const auto branin = [](const Point& x) {
        constexpr double pi = std::numbers::pi;
        return std::pow(x[1] - 5.1 / (4 * pi * pi) * x[0] * x[0] + 5 / pi * x[0] - 6, 2) +
               10 * (1 - 1 / (8 * pi)) * std::cos(x[0]) + 10;
    };
    for (std::int64_t seed = 0; seed < 3; ++seed) {
        const Result smooth =
            optimize(branin, {{-5, 10}, {0, 15}}, minimize, {.budget = 200, .seed = seed, .tolerance = 0.01});
        CHECK(smooth.stop_reason == StopReason::converged);
        CHECK(smooth.best().value < 0.397888 + 0.01);

        Random random(seed);
        const auto noisy = [&](const Point& x) { return -square_bowl(x) + 0.01 * random.normal(); };
        const Result blurred =
            optimize(noisy, unit_square(), maximize, {.budget = 200, .seed = seed, .tolerance = 0.03});
        CHECK(blurred.stop_reason == StopReason::converged);
        CHECK(square_bowl(blurred.recommended().point) < 0.03);
    }
    const auto limited = [](const Point& x) {
        return Outcome{.value = square_bowl(x), .limits = {at_least("x", x[0], 0.5)}};
    };
    const Result edge = optimize(limited, {real("a", 0, 1), real("b", 0, 1, step(0.1))}, minimize, {.tolerance = 1e-3});
    CHECK((edge.stop_reason == StopReason::converged && edge.trials.size() < 200));
    CHECK_THAT(edge.best().value, WithinAbs(0.04, 1e-3));
}

TEST_CASE("A tolerance is refused where it has no meaning, and a correction can take a stop back") {
    using namespace sonde;
    check_refused([] { return Optimizer(unit_square(), minimize, {.tolerance = 0}); }, {"options.tolerance is 0"});
    check_refused([] { return Optimizer(unit_square(), {minimize, minimize}, {.tolerance = 1}); }, {"one objective"});
    Optimizer optimizer(unit_square(), minimize, {.budget = 200, .tolerance = 0.01});
    check_refused([&] { return optimizer.ask({{"x0", 0.5}}); }, {"options.tolerance"});
    while (const std::optional<Trial> trial = optimizer.ask()) optimizer.tell(*trial, square_bowl(trial->point));
    REQUIRE(optimizer.stop_reason() == StopReason::converged);
    optimizer.correct(optimizer.result().trials.back(), -1);
    CHECK(optimizer.ask());
}
