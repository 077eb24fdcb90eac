// What reports and costs do to a run, whatever its search.
#include <atomic>
#include <sstream>

#include "support/refusal.hpp"
#include "support/runs.hpp"
#include "support/training.hpp"

TEST_CASE("A hopeless trial is stopped, and is neither failed nor the best") {
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, random_options(5));
    const auto follow = [&](double end) {
        const sonde::Trial trial = optimizer.ask().value();
        for (int step = 1; step <= 20; ++step)
            if (optimizer.report(trial, step, end + 1.0 / step) == sonde::Verdict::stop) return step;
        optimizer.tell(trial, end + 0.05);
        return 20;
    };
    CHECK(follow(1) == 20);
    CHECK(follow(0.5) == 20);
    const int last = follow(10);
    CHECK(last <= 5);

    const sonde::Result result = optimizer.result();
    const sonde::Trial& stopped = result.trials[2];
    CHECK((stopped.stopped() && stopped.finished() && !stopped.failed() && !stopped.feasible()));
    CHECK(std::ssize(stopped.curve) == last);
    CHECK(result.best().id == 1);
    CHECK(result.cost() == 40 + last);
    CHECK(optimizer.ask(10).size() == 2);
    check_refused([&] { optimizer.tell(2, 1.0); }, {"trial 2", "report() said to stop"});

    optimizer.correct(2, 0.1);
    CHECK(optimizer.result().best().id == 2);
    CHECK(std::ssize(optimizer.result().best().curve) == last);
}

TEST_CASE("A report of NaN ends a trial, and one of infinity says nothing") {
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, {.budget = 9});
    const sonde::Trial trial = optimizer.ask().value();
    CHECK(optimizer.report(trial, 0, HUGE_VAL) == sonde::Verdict::proceed);
    CHECK(optimizer.report(trial, 1, std::nan(""), 2.5) == sonde::Verdict::stop);
    CHECK(optimizer.result().cost() == 2.5);
    check_refused<std::runtime_error>([&] { return optimizer.result().best(); }, {"ran to its end"});
    CHECK(optimizer.ask(9).size() == 8);
}

TEST_CASE("A wrong step or cost is refused, and changes nothing") {
    sonde::Options options = random_options();
    options.cost_limit = 100;
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, options);
    const std::vector<sonde::Trial> trials = optimizer.ask(3);
    optimizer.report(trials[0], 3, 1);
    check_refused([&] { return optimizer.report(trials[0], 3, 1); }, {"trial 0", "step 3 after step 3"});
    check_refused([&] { return optimizer.report(trials[1], -1, 1); }, {"step -1"});
    check_refused([&] { return optimizer.report(trials[1], std::nan(""), 1); }, {"finite"});
    check_refused([&] { return optimizer.report(trials[1], 1, 1, -2); }, {"cost is -2"});
    check_refused([&] { optimizer.tell(trials[1], 1.0); }, {"no cost", "cost_limit"});
    check_refused([&] { optimizer.tell(trials[1], {.value = 1, .cost = -1}); }, {"cost is -1"});
    check_refused([&] { optimizer.tell(trials[1], {.cost = HUGE_VAL}); }, {"cost is inf"});
    CHECK(optimizer.pending().size() == 3);

    optimizer.tell(trials[0], 1.0);
    optimizer.tell(trials[1], {.value = 1, .cost = 7});
    optimizer.tell(trials[2], {.cost = 20});
    CHECK(optimizer.result().cost() == 30);
    optimizer.correct(1, 2.0);
    optimizer.retract(2);
    CHECK(optimizer.result().cost() == 10);

    options.cost_limit = -1;
    check_refused([&] { return sonde::Optimizer(unit_square(), sonde::minimize, options); }, {"cost_limit is -1"});
    sonde::Optimizer two(unit_square(), {sonde::minimize, sonde::minimize});
    check_refused([&] { return two.report(two.ask().value(), 1, 1); }, {"one objective"});
}

TEST_CASE("A cost limit takes the place of the default budget, on any number of workers") {
    sonde::Options options = random_options();
    options.cost_limit = 15;
    options.workers = GENERATE(1, 8);
    const auto objective = [](const sonde::Point& x) { return sonde::Outcome{.value = x[0], .cost = 0.1}; };
    const sonde::Result result = sonde::optimize(objective, unit_square(), sonde::minimize, options);
    CHECK(result.stop_reason == sonde::StopReason::cost_limit);
    CHECK(result.trials.size() == 150);
}

TEST_CASE("A run whose trials cost nothing ends all the same") {
    sonde::Options options = random_options();
    options.cost_limit = 1;
    const auto broken = [](const sonde::Point&) -> double { throw std::runtime_error("no licence"); };
    const sonde::Result result = sonde::optimize(broken, unit_square(), sonde::minimize, options);
    CHECK(result.stop_reason == sonde::StopReason::failures);
    CHECK(result.stop_message == "100 trials in a row cost nothing");
}

TEST_CASE("An objective reports through its second argument, and states the cost of a stopped trial") {
    std::atomic<int> steps = 0;
    const auto objective = [&](const sonde::Trial& trial, const sonde::Reporter& report) {
        int taken = 0;
        const double value = train_on_bowl(trial.point, [&](double step, double reading) {
            ++taken;
            return report(step, reading);
        });
        steps += taken;
        return sonde::Outcome{.value = value, .cost = 2 * taken};
    };
    sonde::Options options = random_options(40);
    options.workers = GENERATE(1, 4);
    const sonde::Result result = sonde::optimize(objective, unit_square(), sonde::minimize, options);
    CHECK(result.trials.size() == 40);
    CHECK(result.count(sonde::Trial::Status::stopped) >= 10);
    CHECK(result.cost() == 2 * steps);
    CHECK(std::ssize(result.best().curve) == training_steps);
}

TEST_CASE("An objective that ignores the verdict keeps its result") {
    const auto objective = [](const sonde::Point& x, auto& report) {
        return train_on_bowl(x,
                             [&](double step, double value) { return report(step, value), sonde::Verdict::proceed; });
    };
    const sonde::Result result = sonde::optimize(objective, unit_square(), sonde::minimize, random_options(20));
    CHECK(result.count(sonde::Trial::Status::done) == 20);
}

TEST_CASE("Steps out of order end optimize() with an error, once the trial is told") {
    int told = 0;
    sonde::Options options = random_options(9);
    options.callback = [&](const sonde::Trial& trial) { told += trial.done() ? 1 : 0; };
    const auto objective = [](const std::vector<double>& x, const sonde::Reporter& report) {
        report(2, x[0]);
        report(1, x[0]);
        return x[0];
    };
    check_refused([&] { return sonde::optimize(objective, unit_square(), sonde::minimize, options); },
                  {"steps must increase"});
    CHECK(told == 1);
}

TEST_CASE("Steps are not mixed with costs in another unit") {
    sonde::Options options = random_options();
    options.cost_limit = 10;
    sonde::Optimizer optimizer(unit_square(), sonde::minimize, options);
    optimizer.report(optimizer.ask().value(), 1000, 1);
    const sonde::Trial second = optimizer.ask().value();
    optimizer.tell(0, {.value = 1, .cost = 1e18});
    optimizer.correct(0, {.value = 1, .cost = 2});
    optimizer.report(second, 500, 1);
    optimizer.fail(second);
    CHECK(optimizer.result().cost() == 3);
    CHECK(optimizer.ask(100).size() == 5);
}

TEST_CASE("Trainings that all diverge count as failures in a row, and the summary says so") {
    sonde::Options options = random_options(50);
    options.failures_in_a_row = 5;
    const auto diverging = [](const sonde::Point&, const sonde::Reporter& report) {
        return report(1, std::nan("")), 0.0;
    };
    std::ostringstream summary;
    summary << sonde::optimize(diverging, unit_square(), sonde::minimize, options);
    CHECK(summary.str().contains("5, of which 5 reported NaN"));
}
