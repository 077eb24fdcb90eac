#include "support/refusal.hpp"
#include "support/runs.hpp"

TEST_CASE("Options that make no sense are refused by name") {
    using namespace sonde;
    const auto refused = [](const Options& options, std::initializer_list<std::string> parts) {
        check_refused([&] { return Optimizer(unit_square(), minimize, options); }, parts);
    };
    refused({.budget = -1}, {"options.budget is -1"});
    refused({.workers = 0}, {"options.workers is 0"});
    refused({.starting_points = {{0.5, 2}}}, {"\"x1\" is 2"});
    refused({.earlier_results = {{{0.5, 0.5}, {1.0, 2.0}}}}, {"2 values", "needs 1"});
    refused({.target = std::nan("")}, {"options.target"});
    refused({.time_limit = std::chrono::seconds(-1)}, {"options.time_limit is -1"});
    refused({.failures_in_a_row = 0}, {"options.failures_in_a_row is 0"});
    check_refused([] { return Optimizer(Space(), minimize); }, {"empty"});
    check_refused([] { return Optimizer(unit_square(), {minimize, maximize}, {.target = 0}); }, {"one objective"});
    check_refused([] { return Noise::known(-1); }, {"-1"});
}

TEST_CASE("A trial told twice, or one from another run, is refused and changes nothing") {
    sonde::Optimizer optimizer(unit_square(), sonde::minimize);
    sonde::Optimizer twin(unit_square(), sonde::minimize);
    const std::vector<sonde::Trial> batch = optimizer.ask(2);
    const std::vector<sonde::Trial> foreign = twin.ask(3);
    optimizer.tell(batch[1], sonde::Outcome{.value = 1, .constraints = {-1}});
    const sonde::Result before = optimizer.result();

    check_refused([&] { optimizer.tell(batch[1], 2); }, {"trial 1", "already"});
    check_refused([&] { optimizer.abandon(batch[1]); }, {"already"});
    check_refused([&] { optimizer.tell(foreign[0], 2); }, {"another run"});
    check_refused([&] { optimizer.fail(foreign[2]); }, {"trial 2", "never"});
    check_refused([&] { optimizer.tell(batch[0], {1.0, 2.0}); }, {"2 values"});
    check_refused([&] { optimizer.tell(batch[0], 2); }, {"0 constraints", "needs 1"});
    CHECK(same_trials(optimizer.result().trials, before.trials));
    CHECK(optimizer.pending().size() == 1);
}

TEST_CASE("Failed and pending trials cost budget; abandoned and added ones don't") {
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, random_options(3));
    optimizer.add({0.5, 0.5}, 1);
    const std::vector<sonde::Trial> batch = optimizer.ask(10);
    REQUIRE(batch.size() == 3);
    optimizer.fail(batch[0], "the rig caught fire");
    CHECK_FALSE(optimizer.ask());
    CHECK(optimizer.stop_reason() == sonde::StopReason::budget);
    optimizer.abandon(batch[1].id);
    CHECK(optimizer.ask(10).size() == 1);
    const sonde::Result result = optimizer.result();
    CHECK(result.trials[1].error == "the rig caught fire");
    CHECK(result.trials[2].abandoned());
    CHECK(result.count(sonde::Trial::Status::pending) == 2);
}

TEST_CASE("An abandoned point comes again") {
    sonde::Optimizer optimizer({sonde::boolean("on")}, sonde::minimize);
    const std::vector<sonde::Trial> batch = optimizer.ask(3);
    CHECK(optimizer.stop_reason() == sonde::StopReason::used_up);
    optimizer.abandon(batch.at(0));
    CHECK(optimizer.ask().value().point == batch[0].point);
}

TEST_CASE("Starting points come first, except those with an earlier result") {
    sonde::Options options = random_options(3);
    options.starting_points = {{0.1, 0.2}, {0.5, 0.5}, {{"x1", 1}, {"x0", 0}}};
    options.earlier_results = {{{0.5, 0.5}, 7}};
    const sonde::Result result = sonde::optimize(square_bowl, unit_square(), sonde::minimize, options);
    REQUIRE(result.trials.size() == 4);
    CHECK(result.trials[0].added);
    CHECK(result.trials[1].point.values() == std::vector{0.1, 0.2});
    CHECK(result.trials[2].point.values() == std::vector{0.0, 1.0});
}

TEST_CASE("The best is feasible, and the front and its hypervolume follow each direction") {
    using namespace sonde;
    Optimizer single(unit_square(), maximize, random_options());
    check_refused<std::runtime_error>([&] { return single.result().best(); }, {"none has finished"});
    single.add({0, 0}, {.value = 9, .constraints = {0.1}});
    check_refused<std::runtime_error>([&] { return single.result().best(); }, {"constraints"});
    single.add({0, 1}, {.value = 2, .constraints = {0}});
    single.add({1, 1}, {.value = 5, .constraints = {std::nan("")}});
    CHECK(single.result().best().value == 2);
    CHECK(single.result().trials[2].failed());

    Optimizer pair(unit_square(), {minimize, maximize}, random_options());
    pair.add({0, 0}, {.values = {2, 3}, .constraints = {-1}});
    pair.add({0, 1}, {.values = {1, 1}, .constraints = {-1}});
    pair.add({1, 0}, {.values = {3, 2}, .constraints = {-1}});
    pair.add({1, 1}, {.values = {0, 9}, .constraints = {1}});
    const Result result = pair.result();
    REQUIRE(result.pareto_front().size() == 2);
    CHECK(result.pareto_front()[0].id == 1);
    CHECK(result.hypervolume({4, 0}) == 1 * 1 + 2 * 3);
    check_refused([&] { return result.best(); }, {"pareto_front()"});
    check_refused([&] { return result.hypervolume({4}); }, {"needs 2"});
}

TEST_CASE("An optimizer may be shared between threads") {
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, {.budget = 60, .strategy = RememberingSearch{}});
    std::array<std::thread, 4> threads;
    for (std::thread& thread : threads) {
        thread = std::thread([&] {
            while (const auto trial = optimizer.ask()) optimizer.tell(*trial, std::ssize(optimizer.result().trials));
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(optimizer.result().count(sonde::Trial::Status::done) == 60);
}

TEST_CASE("A warm start keeps every result, and one outside the new space is never the best") {
    sonde::Optimizer first(unit_square(), sonde::minimize);
    first.add({0.2, 0.5}, 1);
    first.add({0.8, 0.5}, 2);
    first.add({0.9, 0.5}, std::nan(""));
    const sonde::Space moved{{0.5, 2}, {0, 1}};
    const sonde::Result second =
        sonde::Optimizer(moved, sonde::minimize, {.earlier_results = sonde::warm_start(first.result(), moved)})
            .result();
    REQUIRE(second.trials.size() == 3);
    CHECK(second.trials[0].outside);
    CHECK(second.best().point[0] == 0.8);
    CHECK(second.trials[2].failed());
    check_refused([&] { return sonde::warm_start(second, {sonde::boolean("a"), sonde::boolean("b")}); }, {"\"x0\""});
}
