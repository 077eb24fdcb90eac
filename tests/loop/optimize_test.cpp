#include <atomic>

#include "support/refusal.hpp"
#include "support/runs.hpp"

TEST_CASE("An objective takes any of its argument types") {
    const auto best = [](auto&& objective) {
        const int low = 0;
        return sonde::optimize(objective, {{low, 1}, {0, 1}}, sonde::minimize, random_options(5)).best().value;
    };
    const double expected = best([](const sonde::Point& x) { return x["x1"]; });
    CHECK(best([](auto x) { return x["x1"]; }) == expected);  // NOLINT(*-value-param)
    CHECK(best([](const Eigen::VectorXd& x) { return x[1]; }) == expected);
    CHECK(best([](std::vector<double> x) { return std::array{x[1]}; }) == expected);
    CHECK(best([](const sonde::Trial& trial) { return sonde::Outcome{.value = trial.point[1]}; }) == expected);
    CHECK(best([count = std::make_unique<int>(0)](const sonde::Trial& trial) { return trial.id - --*count; }) == 1);
}

TEST_CASE("Each way of stopping is named in the result") {
    using sonde::StopReason;
    const auto check = [](sonde::Options options, StopReason reason, std::size_t trials) {
        options.strategy = sonde::RandomSearch{};
        const auto rising = [](const sonde::Trial& t) {
            return t.id % 10 < 7 ? static_cast<double>(t.id) : std::nan("");
        };
        const sonde::Result result = sonde::optimize(rising, unit_square(), sonde::maximize, options);
        CHECK(result.stop_reason == reason);
        CHECK(result.trials.size() == trials);
    };
    const auto verdict = [](const sonde::Trial& t) {
        return t.id < 150 ? sonde::Verdict::proceed : sonde::Verdict::stop;
    };
    check({}, StopReason::budget, 100);
    check({.budget = 0}, StopReason::budget, 0);
    check({.target = 120}, StopReason::target, 121);
    check({.time_limit = std::chrono::seconds(0)}, StopReason::time_limit, 0);
    check({.budget = 5, .time_limit = std::chrono::hours(1)}, StopReason::budget, 5);
    check({.failures_in_a_row = 3}, StopReason::failures, 10);
    check({.failures_in_a_row = 4}, StopReason::budget, 100);
    check({.callback = verdict}, StopReason::callback, 151);
    check({.callback = [](const sonde::Trial&) {}}, StopReason::budget, 100);
    check({.callback = [](const sonde::Trial&) { throw sonde::Stop(); }}, StopReason::requested, 1);
}

TEST_CASE("No worker waits for another") {
    // The first trial can end only after the other workers have done all the rest.
    std::atomic<int> finished = 0;
    const auto uneven = [&](const sonde::Trial& trial) {
        while (trial.id == 0 && finished < 29) std::this_thread::yield();
        return ++finished;
    };
    const sonde::Result result = sonde::optimize(uneven, unit_square(), sonde::minimize, {.budget = 30, .workers = 3});
    CHECK(result.trials.size() == 30);
    CHECK(result.trials[0].value == 30);
    CHECK(all_distinct(result.trials));
}

TEST_CASE("An error from a worker or a callback reaches the caller") {
    sonde::Options options = random_options(1'000'000);
    options.workers = 4;
    const auto misspelt = [](const sonde::Trial& trial) { return trial.point[trial.id == 9 ? "y" : "x0"]; };
    check_refused([&] { return sonde::optimize(misspelt, unit_square(), sonde::minimize, options); }, {"\"y\""});
    options.callback = [](const sonde::Trial&) { throw std::out_of_range("from the callback"); };
    CHECK_THROWS_AS(sonde::optimize(square_bowl, unit_square(), sonde::minimize, options), std::out_of_range);
}

TEST_CASE("The same seed gives the same run, and four optimizers in four threads each match theirs") {
    const auto run = [](std::size_t seed) {
        return sonde::optimize(square_bowl, unit_square(), sonde::minimize,
                               {.budget = 15, .seed = static_cast<std::int64_t>(seed)});
    };
    std::array<sonde::Result, 4> results;
    std::vector<std::thread> threads;
    for (std::size_t i = 0; i < 4; ++i) threads.emplace_back([&, i] { results[i] = run(i); });
    for (std::thread& thread : threads) thread.join();
    for (std::size_t i = 0; i < 4; ++i) CHECK(same_trials(results[i].trials, run(i).trials));
    CHECK_FALSE(same_trials(results[0].trials, results[1].trials));
}
