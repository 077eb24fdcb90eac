#include <sonde/journal.hpp>

#include "support/refusal.hpp"
#include "support/runs.hpp"
#include "support/scratch_file.hpp"

namespace {

// Breaks a run off with trial 12 in flight, then runs the same program again.
void check_resumes_exactly(const sonde::Space& space, sonde::Options options) {
    const auto flaky = [](const sonde::Trial& trial) {
        return trial.id == 5 ? std::nan("") : square_bowl(trial.point);
    };
    options.budget = 30;
    const sonde::Result unbroken = sonde::optimize(flaky, space, sonde::minimize, options);

    const ScratchFile file;
    options.journal = sonde::Journal{file.path};
    const auto broken = [&](const sonde::Trial& trial) { return trial.id == 12 ? throw sonde::Stop() : flaky(trial); };
    sonde::optimize(broken, space, sonde::minimize, options);
    std::size_t calls = 0;
    const auto counted = [&](const sonde::Trial& trial) { return ++calls, flaky(trial); };
    CHECK(same_trials(sonde::optimize(counted, space, sonde::minimize, options).trials, unbroken.trials));
    CHECK(calls == unbroken.trials.size() - 12);
    CHECK(same_trials(sonde::load_journal(file.path).trials, unbroken.trials));
    CHECK(file.read().size() < 30'000);
}

}  // namespace

TEST_CASE("A resumed run gives the points of an unbroken one") {
    using namespace sonde;
    const Space mixed = Space{real("a", 1e-3, 1, log_scale), real("b", 0, 1), categorical("c", {"x", "y"}),
                              integer("d", 1, 9).only_if("c", {"y"})}
                            .at_most({{"b", 1}, {"d", 0.1}}, 1);
    check_resumes_exactly(unit_square(), {});
    check_resumes_exactly(mixed, {.seed = -3});
    check_resumes_exactly(unit_square(), {.strategy = Bayes{}});
    check_resumes_exactly(Space::box(8, 0, 1), {.strategy = Rembo{.dimension = 2, .embeddings = 2}});
    check_resumes_exactly(Space::box(1'000'000'000, 0, 1), {.strategy = Rembo{.dimension = 2, .embeddings = 3}});
    check_resumes_exactly(Space::box(1'000'000'000, 0, 1), random_options());
    check_resumes_exactly(unit_square(), {.strategy = RememberingSearch{},
                                          .noise = Noise::known(0.1),
                                          .starting_points = {{0, 0}, {0, 0}, {1, 1}},
                                          .earlier_results = {{{1, 0}, 4}}});
}

TEST_CASE("A finished run evaluates nothing, and goes on with a larger budget or another strategy") {
    const ScratchFile file;
    int calls = 0;
    const auto run = [&](std::int64_t budget, const sonde::Strategy& strategy) {
        return sonde::optimize([&](const sonde::Point&) { return ++calls; }, unit_square(), sonde::minimize,
                               {.budget = budget, .strategy = strategy, .journal = sonde::Journal{file.path}})
            .trials;
    };
    const std::vector<sonde::Trial> first = run(5, sonde::RandomSearch{});
    CHECK(same_trials(run(5, sonde::RandomSearch{}), first));
    std::vector<sonde::Trial> longer = run(8, RememberingSearch{});
    CHECK(calls == 8);
    longer.resize(5);
    CHECK(same_trials(longer, first));
}

TEST_CASE("Earlier results that a program adds at each start are there once") {
    const ScratchFile file;
    for (const int count : {120, 200, 200}) {
        sonde::Optimizer optimizer(unit_square(), sonde::minimize, {.journal = sonde::Journal{file.path}});
        for (int i = 0; i < count; ++i) optimizer.add({i % 50 / 50.0, 0}, i % 7 == 0 ? std::nan("") : i % 2);
        CHECK(std::ssize(optimizer.result().trials) == count);
    }
}

TEST_CASE("One program asks, and a later one tells") {
    const ScratchFile file;
    const auto open = [&](bool saved) {
        sonde::Options options{.strategy = RememberingSearch{}};
        if (saved) options.journal = sonde::Journal{file.path};
        return sonde::Optimizer(unit_square(), {sonde::minimize, sonde::maximize}, options);
    };
    sonde::Optimizer unbroken = open(false);
    unbroken.ask(3);
    const std::vector<sonde::Trial> batch = open(true).ask(3);
    CHECK(same_trials(open(true).pending(), batch));

    const sonde::Outcome outcome{.values = {0.1, 5e-324}, .constraints = {-1e308}};
    unbroken.tell(2, outcome);
    open(true).tell(batch[2], outcome);
    unbroken.abandon(0);
    open(true).abandon(0);
    check_refused([&] { open(true).tell(2, outcome); }, {"already"});

    sonde::Optimizer last = open(true);
    for (sonde::Optimizer* optimizer : {&unbroken, &last}) {
        optimizer->fail(1, "line one\n\"two\"");
        optimizer->ask(2);
    }
    CHECK(same_trials(sonde::load_journal(file.path).trials, unbroken.result().trials));
}

TEST_CASE("A journal from another run is refused, naming the difference, and is left as it is") {
    using namespace sonde;
    const ScratchFile file;
    Options options{.budget = 3, .journal = Journal{file.path}};
    optimize(square_bowl, unit_square(), minimize, options);
    file.write(file.read() + "{\"event\":\"as");
    const std::string before = file.read();
    const auto refused = [&](const Space& space, Direction direction, std::initializer_list<std::string> parts) {
        check_refused<std::exception>([&] { return Optimizer(space, direction, options); }, parts);
        CHECK(file.read() == before);
    };
    refused(unit_square(), maximize, {"minimize", "maximize"});
    refused({{0, 1}, {0, 2}}, minimize, {"\"x1\"", "\"high\":1.0", "\"high\":2.0"});
    refused({{0, 1}}, minimize, {"number of parameters is 2"});
    refused(unit_square().at_most({{"x0", 1}}, 5), minimize, {"linear constraints"});
    refused(unit_square().where([](const Point&) { return false; }), minimize, {"line 2", "known constraint"});
    options.seed = 9;
    refused(unit_square(), minimize, {"seed is 0", "9"});
}

TEST_CASE("A second run on one journal is refused, or waits its turn") {
    const ScratchFile file;
    const auto open = [&](bool wait) {
        return sonde::Optimizer(unit_square(), sonde::minimize,
                                {.journal = sonde::Journal{.path = file.path, .wait = wait}});
    };
    std::optional<sonde::Optimizer> first = open(false);
    std::size_t seen = 0;
    std::thread second([&] { seen = open(true).pending().size(); });
    check_refused<sonde::JournalError>([&] { return open(false); }, {"in use"});
    first->ask(2);
    first.reset();
    second.join();
    CHECK(seen == 2);
}

TEST_CASE("A path that can't hold a journal is refused") {
    const auto open = [](const std::string& path, const sonde::Space& space = unit_square()) {
        return sonde::Optimizer(space, sonde::minimize, {.journal = sonde::Journal{path}});
    };
    const ScratchFile file;
    check_refused<sonde::JournalError>([&] { return open(file.path + "/run.jsonl"); }, {file.path, "can't be opened"});
    check_refused<sonde::JournalError>([&] { return sonde::load_journal(file.path); }, {"empty"});
#ifdef _WIN32
    const std::string no_file = "NUL";
#else
    const std::string no_file = ".";
#endif
    check_refused<sonde::JournalError>([&] { return sonde::load_journal(no_file); }, {"not a regular file"});
    check_refused([&] { return open(file.path, {sonde::categorical("city", {"K\xF6ln"})}); }, {"\"city\"", "UTF-8"});
    for (const std::string other : {"notes", "{\"a\": 1}\n", "{\"a\": [1,", "x,y\n1,2\n"}) {
        file.write(other);
        check_refused<sonde::JournalError>([&] { return open(file.path); }, {"line 1"});
        CHECK(file.read() == other);
    }
}
