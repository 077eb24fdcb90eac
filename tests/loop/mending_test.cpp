// Corrections, amendments and retractions, and what must not survive them.
#include <sonde/run/isolated.hpp>
#include <sstream>

#include "support/refusal.hpp"
#include "support/runs.hpp"

namespace {

std::string summary_of(const sonde::Result& result) { return (std::ostringstream() << result).str(); }

sonde::Space oven_space() { return {sonde::real("heat", 30, 80, sonde::step(5)), sonde::real("time", 1, 10)}; }

}  // namespace

TEST_CASE("Whatever a typo was, its correction leaves the same model and the same next suggestions") {
    using namespace sonde;
    for (const Strategy& strategy : {Strategy(Auto{}), Strategy(Bayes{}), Strategy(RememberingSearch{})}) {
        // The search sees the typo, and saves fits to it. Its suggestions are amended, so both runs end with one
        // record.
        const auto corrected_run = [&](double typo) {
            Optimizer optimizer(unit_square(), minimize, {.strategy = strategy});
            Random random(1);
            for (int i = 0; i < 16; ++i) {
                const Trial trial = *optimizer.ask();
                const Point run(unit_square(), {random.uniform(), random.uniform()});
                optimizer.amend(trial, {{"x0", run[0]}, {"x1", run[1]}});
                optimizer.tell(trial, i == 3 ? typo : square_bowl(run));
            }
            optimizer.correct(3, square_bowl(optimizer.result().trials[3].point));
            for (const Trial& trial : optimizer.result().trials)
                CHECK((!trial.note || (trial.note->global_fit.empty() && !trial.note->log_gain)));
            const double forecast = optimizer.result().model().predict({0.9, 0.1}).value;
            return std::pair(forecast, optimizer.ask()->point);
        };
        CHECK(corrected_run(-815) == corrected_run(-1e9));
        CHECK(corrected_run(815).first == corrected_run(std::nan("")).first);
    }
}

TEST_CASE("A target that a typo reached is unreached by its correction, and a stop on failures by their retraction") {
    using namespace sonde;
    Optimizer optimizer(oven_space(), maximize, {.target = 95, .failures_in_a_row = 2});
    optimizer.tell(*optimizer.ask(), 815);
    CHECK(optimizer.stop_reason() == StopReason::target);
    optimizer.correct(0, 81.5);
    CHECK(optimizer.result().best().value == 81.5);
    for (const Trial& trial : optimizer.ask(2)) optimizer.fail(trial);
    CHECK(optimizer.stop_reason() == StopReason::failures);
    CHECK(optimizer.retract_failed() == 2);
    CHECK(optimizer.stop_reason() == StopReason::none);
    optimizer.correct(0, 96);
    CHECK(optimizer.stop_reason() == StopReason::target);
}

TEST_CASE("A retracted trial gives back its budget, and its starting point gets another turn") {
    using namespace sonde;
    Optimizer optimizer(oven_space(), maximize, {.budget = 6, .starting_points = {{50, 2}, {60, 3}}});
    optimizer.tell(*optimizer.ask(), 1);
    optimizer.amend(0, {{"heat", 52}});
    while (const std::optional<Trial> trial = optimizer.ask()) optimizer.fail(*trial, "no such program");
    CHECK_THAT(summary_of(optimizer.result()), ContainsSubstring("retract_failed()"));
    CHECK(optimizer.retract_failed() == 5);
    CHECK_THAT(summary_of(optimizer.result()), ContainsSubstring("evaluations  1\nretracted    5\n"));
    const std::vector<Trial> again = optimizer.ask(9);
    REQUIRE(again.size() == 5);
    CHECK(again[0].point.values() == std::vector<double>{60, 3});
    CHECK(again[1].point.values() != std::vector<double>{50, 2});
}

TEST_CASE("A mend that can't be made is refused by name, and changes nothing") {
    using namespace sonde;
    const Space space{integer("layers", 1, 4), real("dropout", 0, 1).only_if_at_least("layers", 2),
                      categorical("loss", {"l1", "l2"})};
    Optimizer optimizer(space, minimize, {.starting_points = {{1, 0, 0}}});
    optimizer.ask(3);
    optimizer.tell(0, 1);
    optimizer.retract(2);
    const std::vector<Trial> before = optimizer.result().trials;
    check_refused([&] { optimizer.correct(1, 5); }, {"trial 1 is pending", "tell()"});
    check_refused([&] { optimizer.correct(0, {5, 6}); }, {"2 values"});
    check_refused([&] { optimizer.correct(7, 5); }, {"trial 7"});
    check_refused([&] { optimizer.retract(2); }, {"was retracted"});
    check_refused([&] { optimizer.tell(2, 1); }, {"was retracted"});
    check_refused([&] { optimizer.tell(0, 1); }, {"correct()"});
    check_refused([&] { optimizer.amend(0, {{"layer", 2}}); }, {"\"layer\""});
    check_refused([&] { optimizer.amend(0, {{"loss", "l3"}}); }, {"\"l3\""});
    check_refused([&] { optimizer.amend(0, {{"layers", std::nan("")}}); }, {"\"layers\""});
    check_refused([&] { optimizer.amend(0, {{"layers", 2}}); }, {"\"dropout\" is missing"});
    check_refused([&] { optimizer.amend(0, {{"dropout", 0.1}}); }, {"\"dropout\" doesn't exist"});
    CHECK(same_trials(before, optimizer.result().trials));
}

TEST_CASE("A trial off the grid may be the best; one outside the space is only learnt from") {
    using namespace sonde;
    Optimizer optimizer(oven_space().where([](const Point& x) { return x["time"] < 9; }), maximize);
    const std::vector<Trial> trials = optimizer.ask(3);
    optimizer.amend(trials[0], {{"heat", 62}, {"time", 2}});
    optimizer.amend(trials[1], {{"heat", 95}});
    optimizer.amend(trials[2], {{"time", 9.5}});
    for (const Trial& trial : trials) optimizer.tell(trial, trial.id);
    const Result result = optimizer.result();
    CHECK(result.best().point["heat"] == 62);
    CHECK(result.recommended().trial == 0);
    CHECK_THAT(result.best().point.unit(0), WithinAbs((6.4 + 0.5) / 11, 1e-12));
    CHECK_THAT(summary_of(result), ContainsSubstring("outside the space  2\n"));
    check_refused([&] { optimizer.add({62, 2}, 1); }, {"\"heat\" is 62"});
    check_refused([&] { optimizer.add(result.trials[1].point, 1); }, {"\"heat\" is 95"});
}

TEST_CASE("After any mends, every strategy suggests only points of the space, and the budget adds up") {
    using namespace sonde;
    std::vector<Parameter> many;
    for (int i = 0; i < 14; ++i) many.push_back(integer("p" + std::to_string(i), 0, 40, step(2)));
    const Space mixed = Space{real("a", 0.1, 10, log_scale), integer("n", 1, 9), ordinal("tile", {8, 16, 64}),
                              real("b", 0, 1).only_if_at_most("n", 5), real("fixed", 2, 2)}
                            .at_most({{"a", 1}, {"n", 1}}, 14);
    for (std::int64_t seed = 0; seed < 8; ++seed) {
        const Space space = seed % 2 == 0 ? mixed : Space(many);
        Optimizer optimizer(space, minimize,
                            {.budget = 30, .seed = seed, .strategy = seed < 6 ? Strategy(Auto{}) : Bayes{}});
        Random random(seed);
        while (const std::optional<Trial> trial = optimizer.ask()) {
            REQUIRE((trial->point.on_grid() && space.allows(trial->point)));
            optimizer.tell(*trial, std::pow(trial->point[0] - 3, 2) + trial->point[2]);
            const Trial any = optimizer.result().trials[static_cast<std::size_t>(random.below(trial->id + 1))];
            const std::int64_t action = any.counts() ? random.below(8) : -1;
            if (action == 0) optimizer.retract(any);
            if (action == 1) optimizer.correct(any, 100 * random.normal());
            if (action == 2) optimizer.amend(any, {{space.name(0), std::pow(30, random.normal()) - 1}});
            if (action == 3) optimizer.amend(any, {{space.name(4), 3 * random.uniform()}, {space.name(2), 11}});
        }
        const Result result = optimizer.result();
        CHECK(result.count(sonde::Trial::Status::done) == 30);
        CHECK(space.allows(result.recommended().point));
    }
}

TEST_CASE("Named limits decide what is feasible, and pass through a child process with the metrics") {
    using namespace sonde;
    const auto amplifier = [](const Point& x) {
        Outcome outcome{.value = x[0] + x[1], .constraints = {x[0] - 2}, .deviation = 1e-4};
        outcome.limits = {at_least("gain", 100 * x[0], 75), within("offset", x[1] - 0.5, -0.002, 0.002)};
        if (x[0] > 0.6) std::swap(outcome.limits[0], outcome.limits[1]);
        outcome.metrics = {{"area", 3 * x[1]}, {"lost", std::nan("")}};
        return outcome;
    };
    const Result result = optimize(isolated(amplifier), unit_square(), minimize, {.budget = 30});
    const Trial best = result.best();
    CHECK_THAT(best.value, WithinAbs(0.75 + 0.498, 0.01));
    CHECK(best.constraints == std::vector{best.point[0] - 2, 75 - best.reading("gain"), -0.002 - best.reading("offset"),
                                          best.reading("offset") - 0.002});
    CHECK(best.metrics == std::vector<Metric>{{"area", 3 * best.point[1]}});
    CHECK(best.deviation == 1e-4);
    CHECK_THAT(summary_of(result), ContainsSubstring(" (at least 75)\noffset "));
    CHECK(result.importances("area")[0].name == "x1");
    CHECK_THAT(result.model("gain").predict({0.4, 0.4}).value, WithinAbs(40, 1));
    check_refused([&] { return result.model("gian"); }, {"\"gian\"", "\"gain\", \"offset\", \"area\""});
}

TEST_CASE("A mistake in an outcome is refused, and the summary of an infeasible run names what blocks it") {
    using namespace sonde;
    Optimizer optimizer(unit_square(), minimize, random_options());
    const auto with = [](double gain, double noise) {
        return Outcome{.value = 1, .limits = {at_least("gain", gain, 75), at_most("noise", noise, 1e-6)}};
    };
    optimizer.ask(4);
    optimizer.tell(0, with(80, 9e-6));
    optimizer.tell(1, with(74, 1e-6));
    optimizer.tell(2, with(20, 2e-6));
    const auto refused = [&](const Outcome& outcome, const std::string& part) {
        check_refused([&] { optimizer.tell(3, outcome); }, {part});
    };
    refused({.value = 1, .limits = {at_least("gain", 1, 75)}}, "\"noise\" at most");
    refused({.value = 1, .limits = {within("gain", 1, 2, 1)}}, "from 2 to 1");
    refused({.value = 1, .limits = {at_least("gain", 1, 75)}, .metrics = {{"gain", 1}}}, "twice");
    refused({.value = 1, .metrics = {{"\xFF", 1}}}, "UTF-8");
    refused({.value = 1, .deviation = -1}, "deviation is -1");
    optimizer.tell(3, with(std::nan(""), 0));
    CHECK_THAT(optimizer.result().trials[3].error, ContainsSubstring("\"gain\""));
    CHECK_THAT(summary_of(optimizer.result()),
               ContainsSubstring("nearest      trial 1\n") &&
                   ContainsSubstring("blocked by   gain = 74 (at least 75)\nevaluations"));
}

TEST_CASE("A parameter may exist only from some value of a number") {
    using namespace sonde;
    const Space space{integer("layers", 1, 3), ordinal("second", {8, 16}).only_if_at_least("layers", 2),
                      boolean("skip").only_if_within("second", 10, 20)};
    const Result result = optimize([](const Point& x) { return x[0]; }, space, minimize);
    CHECK(result.stop_reason == StopReason::used_up);
    CHECK(result.trials.size() == 1 + 2 * (1 + 2));
    for (const Trial& trial : result.trials)
        CHECK(trial.point.active("skip") == (trial.point["layers"] >= 2 && trial.point["second"] == 16));
    check_refused([] { return Space{boolean("on"), real("x", 0, 1).only_if_at_least("on", 1)}; }, {"must be a number"});
    check_refused([] { return real("x", 0, 1).only_if_within("n", 2, 1); }, {"from 2 to 1"});
}
